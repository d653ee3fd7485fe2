"""The spread of each feature, in proportion to which the automatic ridge blurs it."""

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import Array, Labels
from dlfe.ye import Dataset
from dlfe.ye.dataset import LEAST_SPREAD, blocks, check_finite
from dlfe.ye.rank import tame_range

# The total variance joins the within-class one with the weight of this many rows.
TOTAL_ROWS = 4
# Below this kurtosis a column has no wild entry, unless wild ones are over a tenth of it.
TAME_KURTOSIS = 7
# No unit is a smaller share of the deviation, so that one wild entry is never too wild for float64.
LEAST_SHARE = 1e-12


def spreads(data: Dataset, rows: Labels | slice) -> tuple[Array, float]:
    """A unit for each feature, and the trace of S_t in those units if wild entries are left out.

    A unit is the within-class deviation, widened for a feature with heavy tails: one that is
    rarely nonzero will vary far more in new rows than a few rows show. Only `rows` are read.
    """
    points = data.points[rows]
    count, partial = len(points), len(points) < data.n_points
    centre = points.mean(axis=0, dtype=float) if partial else data.centroid
    pieces = blocks(data.dimension, 2 * count, 16)
    variances, kurtoses = np.hstack([_moments(points[:, at] - centre[at]) for at in pieces])
    deviations = data.lengths / np.sqrt(data.n_points) if partial else np.sqrt(variances)
    unseen = np.sqrt(variances) <= data.precision * np.abs(centre)
    variances[unseen], kurtoses[unseen] = deviations[unseen] ** 2, 1
    # A part is read only when the rows are so many that the ridge is slight, whatever its shape.
    between = np.zeros_like(variances) if partial else data.sizes @ data.class_offsets**2 / count

    suspects = np.flatnonzero(data.varying & (kurtoses > TAME_KURTOSIS))
    for piece in blocks(len(suspects), 4 * count, 16):
        at = suspects[piece]
        tame = _tamed(points[:, at], data.precision[at])
        if not partial:
            between[at] = np.sum(data.between_factor_of(tame) ** 2, axis=0) / count
        variances[at], kurtoses[at] = _moments(tame)

    freedom = max(count - data.n_classes, 0) + TOTAL_ROWS
    within = np.maximum(variances - between, 0)
    blended = count / freedom * within + TOTAL_ROWS / freedom * variances
    units = np.maximum(np.sqrt(blended) * kurtoses**0.25, LEAST_SHARE * deviations)
    units[~data.varying] = 1
    return units, data.n_points * float(np.sum(variances / units**2, where=data.varying))


def _moments(centred: Array) -> Array:
    """The variance and the kurtosis of each column, which it overwrites."""
    with np.errstate(over="ignore"):
        squares = np.square(centred, out=centred)
        variances = np.full(len(squares), 1 / len(squares)) @ squares
    check_finite(variances)
    squares *= 1 / (variances + LEAST_SPREAD**2)
    kurtoses = np.einsum("nd,nd->d", squares, squares) / len(squares)
    return np.array([variances, np.maximum(kurtoses, 1)])


def _tamed(columns: NDArray[np.floating], precision: Array) -> Array:
    """The columns, centred, with the median in place of each wild entry."""
    middle, reach = tame_range(columns, precision)
    offsets = columns - middle
    offsets[np.abs(offsets) > reach] = 0
    return offsets - offsets.mean(axis=0)
