"""A labelled data set and its three scatter matrices (Ye 2008, §1)."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import Array, ArrayLike, Labels

# Large data pass through float64 in pieces that stay in the cache, and are never copied whole.
BLOCK_ENTRIES = 2**18
SHORTEST_BLOCK = 256


class Dataset:
    """n labelled points in d dimensions, one point a row.

    Classes are numbered in order of first appearance, so no result depends on their names.
    Scatter matrices are sums, as in the paper, and are formed only when asked for. A float32 or
    float64 array is kept without a copy: do not change it afterwards.
    """

    def __init__(self, points: ArrayLike, labels: ArrayLike) -> None:
        self.points, names = check_dataset(points, labels)
        self.n_points, self.dimension = self.points.shape
        classes = np.unique(names)
        codes, first_rows = np.searchsorted(classes, names), np.full(len(classes), self.n_points)
        np.minimum.at(first_rows, codes, np.arange(self.n_points))
        self.labels: Labels = np.argsort(np.argsort(first_rows))[codes]
        self.sizes = np.bincount(self.labels)
        self.n_classes = len(self.sizes)

        # Measured from one of the points, a constant column is exactly zero at any offset.
        origin = self.points[0].astype(float)
        with np.errstate(invalid="ignore", over="ignore"):
            sums = np.zeros((self.n_classes, self.dimension))
            for rows in blocks(self.n_points, self.dimension, self.n_classes):
                sums += self.class_sums(self.points[rows] - origin, rows)
        check_finite(sums)
        shift = sums.sum(axis=0) / self.n_points
        self.centroid: Array = origin + shift
        self.class_offsets: Array = sums / self.sizes[:, None] - shift  # rows c_i − c

    def __repr__(self) -> str:
        return f"Dataset({self.points.tolist()}, {self.labels.tolist()})"

    @property
    def centred(self) -> Array:
        """The rows a_i − c."""
        return self.points - self.centroid

    @property
    def between_factor(self) -> Array:
        """The (k, d) matrix H with S_b = HᵀH."""
        return np.sqrt(self.sizes)[:, None] * self.class_offsets

    @cached_property
    def between(self) -> Array:
        """S_b, the scatter of the class centroids, each counted once for each of its points."""
        return scatter([self.between_factor])

    @cached_property
    def within(self) -> Array:
        """S_w, the scatter of the points about their class centroids."""
        return scatter(
            self.points[rows] - self.centroid - self.class_offsets[self.labels[rows]]
            for rows in blocks(self.n_points, self.dimension)
        )

    @cached_property
    def total(self) -> Array:
        """S_t, the scatter of the points about the global centroid."""
        return scatter(
            self.points[rows] - self.centroid for rows in blocks(self.n_points, self.dimension)
        )

    def class_sums(self, values: Array, rows: slice = slice(None)) -> Array:
        """Add up, class by class, values that have one row for each of the given points."""
        from scipy.sparse import csc_array

        count = len(values)
        entries = np.ones(count), self.labels[rows], np.arange(count + 1)
        return csc_array(entries, shape=(self.n_classes, count)) @ values

    def between_factor_of(self, features: Array) -> Array:
        """The `between_factor` of centred features of the same points."""
        return self.class_sums(features) / np.sqrt(self.sizes)[:, None]


def blocks(length: int, width: int, shortest: int = SHORTEST_BLOCK) -> Iterator[slice]:
    """Cut range(length) into slices of about BLOCK_ENTRIES / width items."""
    step = max(BLOCK_ENTRIES // width, shortest)
    return (slice(start, start + step) for start in range(0, length, step))


def scatter(pieces: Iterable[Array]) -> Array:
    """The sum of the outer products of all the pieces' rows."""
    with np.errstate(invalid="ignore", over="ignore"):
        result = np.asarray(sum(piece.T @ piece for piece in pieces))
    check_finite(result)
    return result


def check_dataset(points: ArrayLike, labels: ArrayLike) -> tuple[NDArray, NDArray]:
    points, labels = np.asarray(points), np.asarray(labels)
    if points.dtype.kind not in "biufO":
        raise ValueError(f"points must be real numbers, not {points.dtype}; convert them first")
    if points.dtype not in (np.float32, np.float64):
        points = points.astype(float)
    if points.ndim != 2 or points.size == 0:
        raise ValueError(f"points has shape {points.shape}; pass an (n, d) array, one point a row")
    if labels.shape != points.shape[:1]:
        raise ValueError(
            f"labels has shape {labels.shape}; pass one label for each of the {len(points)} points"
        )
    if np.any(labels != labels):
        raise ValueError("labels contains NaN; drop the points that have no label")
    if np.all(labels == labels[0]):
        raise ValueError("labels names only one class; pass points from at least two")
    return points, labels


def check_finite(summary: Array) -> None:
    """Check the points through a sum over all of them, which saves a pass."""
    if not np.isfinite(summary).all():
        raise ValueError(
            "points (X) contains NaN, infinity or values too large to square; "
            "drop or impute the missing values, or rescale"
        )
