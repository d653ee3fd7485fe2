"""The rank of a data set, decided from the points at the precision in which they were given.

Scaling rows and columns leaves a rank as it is. So each column is measured against its own
rounding, and a wild row, whose rounding may exceed the spread of all the others, is scaled down.
"""

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import Array
from dlfe.ye.dataset import PROBES, Dataset, blocks, spaced

# Centring or rescaling hides the rounding that the data had before. This share of a feature's
# spread allows for an offset of 1e5 spreads in float64.
HIDDEN_ROUNDING = 1e-11
# An entry is wild if it is this many times as far from the median as nine in ten are.
WILD = 20
TYPICAL_ROWS = 1000


def rounding(data: Dataset, centre: Array, lengths: Array, mass: float) -> Array:
    """The length that rounding can give each column, for `mass` rows of these centred lengths."""
    own = data.precision * np.hypot(np.sqrt(mass) * centre, lengths) + HIDDEN_ROUNDING * lengths
    # The errors of many more columns than rows add up.
    return own * np.sqrt(max(1, data.varying.sum() / data.n_points))


def negligible(data: Dataset, units: Array) -> float:
    """A length, in `units`, that is surely rounding. It goes by typical rows, not by a wild one."""
    probes = data.points[spaced(data.n_points, PROBES)][:, data.varying] / units[data.varying]
    step = np.median(np.abs(np.diff(probes, axis=0)).mean(axis=1))
    return float(HIDDEN_ROUNDING * np.sqrt(data.n_points) * step)


def tame_range(points: NDArray[np.floating], precision: Array) -> tuple[Array, Array]:
    """Each column's median, and the distance from it beyond which an entry is wild.

    Entries that equal the median do not count, so a sparse column's other values are not wild.
    """
    middle = np.median(points, axis=0).astype(float)
    distances = np.sort(np.abs(points - middle), axis=0)
    zeros = np.sum(distances <= precision * np.abs(middle), axis=0)
    places = zeros + 9 * (len(points) - 1 - zeros) // 10
    usual = distances[places, np.arange(len(middle))]
    return middle, np.where(zeros < len(points), WILD * usual, np.inf)


def row_weights(data: Dataset) -> Array:
    """For each point, the factor of at most 1 that brings all its entries into the tame range."""
    middle, reach = tame_range(data.points[spaced(data.n_points, TYPICAL_ROWS)], data.precision)
    excess = [
        np.max(np.abs(data.points[rows] - middle) / reach, axis=1, initial=1)
        for rows in blocks(data.n_points, data.dimension)
    ]
    return 1 / np.concatenate(excess)


def root_of_scatter(data: Dataset, weights: Array) -> tuple[Array, Array]:
    """A matrix R for which RᵀR is the scatter of the weighted points, and its columns' rounding.

    R has only the features that vary, and at most min(n, d) rows. Nothing is squared to find it.
    """
    squares, centre = weights**2, data.centroid
    pieces = list(blocks(data.n_points, data.dimension, 4 * data.dimension))
    if weights.min() < 1:
        origin = data.points[weights.argmax()].astype(float)
        shift = sum(squares[rows] @ (data.points[rows] - origin) for rows in pieces)
        centre = origin + shift / squares.sum()
    root = np.empty((0, data.varying.sum()))
    for rows in pieces:
        piece = weights[rows, None] * (data.points[rows] - centre)
        root = np.vstack([root, piece[:, data.varying]])
        if len(root) > root.shape[1]:
            root = np.asarray(np.linalg.qr(root, mode="r"))
    lengths = np.zeros(data.dimension)
    lengths[data.varying] = np.linalg.norm(root, axis=0)
    return root, rounding(data, centre, lengths, squares.sum())[data.varying]


def row_space(root: Array, noise: Array) -> Array:
    """Columns that span the rows of `root`, less the directions that are no longer than `noise`."""
    vectors, lengths, _ = np.linalg.svd((root / noise).T, full_matrices=False)
    return noise[:, None] * vectors[:, lengths > 1]
