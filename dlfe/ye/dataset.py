"""A labelled data set and its three scatter matrices (Ye 2008, §1)."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import EPS, MOST_ENTRIES, Array, ArrayLike, Labels, LabelsLike, check_limit

# Large data pass through float64 in pieces that stay in the cache, and are never copied whole.
BLOCK_ENTRIES = 2**18
SHORTEST_BLOCK = 256
# Points within this many ranges of zero, judged by this many of them, are summed as they are.
NEAR, PROBES = 32, 8
# Anything smaller is too small to square.
LEAST_SPREAD = np.float64(1e-150)


class Dataset:
    """n labelled points in d dimensions, one point a row.

    Classes are numbered in order of first appearance, so no result depends on their names.
    Scatter matrices are sums, as in the paper, and are formed only when asked for. A float32 or
    float64 array is kept without a copy: do not change it afterwards. `precision` is the relative
    error of each feature, and by default follows from the type of the points.
    """

    def __init__(
        self, points: ArrayLike, labels: LabelsLike, precision: Array | None = None
    ) -> None:
        self.points, names = check_dataset(points, labels)
        self.n_points, self.dimension = self.points.shape
        given = feature_precision(points) if precision is None else precision
        self.precision: Array = np.broadcast_to(given, self.dimension)
        classes = np.unique(names)
        codes, first_rows = np.searchsorted(classes, names), np.full(len(classes), self.n_points)
        np.minimum.at(first_rows, codes, np.arange(self.n_points))
        self.labels: Labels = np.argsort(np.argsort(first_rows))[codes]
        self.sizes = np.bincount(self.labels)
        self.n_classes = len(self.sizes)

        # Measured from one of the points, a constant column is exactly zero at any offset.
        origin = self.points[0].astype(float)
        with np.errstate(invalid="ignore", over="ignore"):
            self._least_ranges = np.ptp(self.points[spaced(self.n_points, PROBES)], axis=0)
            near = np.all(np.abs(origin) <= NEAR * self._least_ranges)
            if near and self.points.dtype == np.float64:
                origin[:] = 0
            sums = np.zeros((self.n_classes, self.dimension))
            for rows in blocks(self.n_points, self.dimension, self.n_classes):
                piece = self.points[rows]
                sums += self.class_sums(piece - origin if origin.any() else piece, rows)
        check_finite(sums)
        check_finite(self._least_ranges)
        shift = sums.sum(axis=0) / self.n_points
        self.centroid: Array = origin + shift
        self.class_offsets: Array = sums / self.sizes[:, None] - shift  # rows c_i − c

    def __repr__(self) -> str:
        return f"Dataset({self.points.tolist()}, {self.labels.tolist()})"

    @property
    def centred(self) -> Array:
        """The rows a_i − c."""
        return self.points - self.centroid

    @cached_property
    def varying(self) -> NDArray[np.bool_]:
        """Which features vary by more than their rounding."""
        width = np.maximum(2 * self.precision * np.abs(self.centroid), LEAST_SPREAD)
        # A few rows usually settle it.
        varying = self._least_ranges > width
        return varying if varying.all() else np.ptp(self.points, axis=0) > width

    @property
    def between_factor(self) -> Array:
        """The (k, d) matrix H with S_b = HᵀH."""
        return np.sqrt(self.sizes)[:, None] * self.class_offsets

    def check_square(self) -> None:
        """Refuse a d × d matrix that is both large and larger than the data."""
        limit = max(MOST_ENTRIES, self.points.size)
        check_limit(self.dimension**2, limit, "entries in a d × d matrix")

    @cached_property
    def between(self) -> Array:
        """S_b, the scatter of the class centroids, each counted once for each of its points."""
        self.check_square()
        return scatter([self.between_factor])

    @cached_property
    def within(self) -> Array:
        """S_w, the scatter of the points about their class centroids."""
        self.check_square()
        return scatter(
            self.points[rows] - self.centroid - self.class_offsets[self.labels[rows]]
            for rows in blocks(self.n_points, self.dimension)
        )

    @cached_property
    def total(self) -> Array:
        """S_t, the scatter of the points about the global centroid."""
        self.check_square()
        # Points that a scaler has centred need no copy, and lose under a bit by correcting later.
        if self.points.dtype == np.float64 and np.all(4 * abs(self.centroid) <= self._least_ranges):
            raw, mean = scatter([self.points]), np.sqrt(self.n_points) * self.centroid
            if np.all(2 * mean**2 <= raw.diagonal()):
                return raw - np.outer(mean, mean)
        return scatter(
            self.points[rows] - self.centroid for rows in blocks(self.n_points, self.dimension)
        )

    @cached_property
    def lengths(self) -> Array:
        """The length of each centred feature: the root of the diagonal of S_t."""
        if self.dimension <= self.n_points:
            return np.sqrt(np.diag(self.total))
        return np.concatenate([np.linalg.norm(each, axis=0) for _, each in self.centred_columns()])

    def centred_columns(self) -> Iterator[tuple[slice, Array]]:
        """`centred` in pieces of whole columns, each with its place."""
        for columns in blocks(self.dimension, self.n_points):
            yield columns, self.points[:, columns] - self.centroid[columns]

    def select(self, rows: Labels | slice) -> "Dataset":
        """Some of the points. Their classes are numbered afresh."""
        return Dataset(self.points[rows], self.labels[rows], self.precision)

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


def spaced(length: int, count: int) -> Labels | slice:
    """At most `count` indices, spread over range(length) with no period that data could share."""
    if length <= count:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(length, count, replace=False))


def feature_precision(points: ArrayLike) -> Array:
    """The relative error of a few operations in the type of the points, or of a frame's columns."""
    types = points.dtypes if hasattr(points, "dtypes") else [np.asarray(points).dtype]
    # By name, since the libraries of frames each have types of their own.
    names = np.array([str(each).lower() for each in types])
    narrow = [np.char.find(names, name) >= 0 for name in ("float16", "float32")]
    return np.select(narrow, [2.0**-10, 2.0**-22], 16 * EPS)


def scatter(pieces: Iterable[Array]) -> Array:
    """The sum of the outer products of all the pieces' rows."""
    with np.errstate(invalid="ignore", over="ignore"):
        result = np.asarray(sum(piece.T @ piece for piece in pieces))
    check_finite(result)
    return result


def check_dataset(points: ArrayLike, labels: LabelsLike) -> tuple[NDArray, NDArray]:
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
