"""Three routes to the range of S_t: the covariance matrix, the Gram matrix (§4), and the points.

Each gives a (d, r) matrix T whose columns span the range of S_t, with TᵀS_tT = I.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from math import hypot

import numpy as np

from dlfe.arrays import EPS, Array, complement, orthonormalize
from dlfe.ye.dataset import Dataset, blocks, scatter
from dlfe.ye.rank import negligible, root_of_scatter, rounding, row_space, row_weights

# Above this share of the largest, an eigenvalue of a matrix of squares keeps half of its digits.
CLEAR_SHARE = EPS**0.5
# Above this share of the largest, a singular value keeps three digits.
LEAST_LENGTH = 1e3 * EPS
LARGEST_TILT = 1e-3


def rank_tolerance(data: Dataset) -> float:
    """The share of the largest eigenvalue of a scatter or Gram matrix that rounding can fake.

    Summing N terms errs by about √N·ε, and an eigensolver of order p by p·ε. Both act on both
    sides of the comparison with zero, in the matrix and in the data that it was formed from.
    """
    order, terms = sorted(data.points.shape)
    return float(4 * (np.sqrt(terms) + order) * EPS)


class Whitening(ABC):
    """The map T. `tol` is the share of the largest eigenvalue below which one counts as zero.

    By default T's columns lie in the range of S_t. Given `units`, they are instead the shortest
    that give their scores when each feature is measured in its unit.
    """

    data: Dataset
    tol: float
    units: Array  # (d,), the length of one unit of each feature in the route's own coordinates
    eigenvalues: Array  # (r,), those of S_t in these units, rising, in the order of T's columns
    between_factor: Array  # (k, r), the matrix H with TᵀS_bT = HᵀH
    resolution: float  # the error of whitened quantities

    @property
    def rank(self) -> int:
        return len(self.eigenvalues)

    @abstractmethod
    def lift(self, coordinates: Array) -> Array:
        """T @ coordinates: directions in the whitened space, as directions in the data's space."""

    @abstractmethod
    def whitened_points(self) -> Array:
        """The (n, r) matrix with rows Tᵀ(a_i − c). Its columns are orthonormal."""

    def _decompose(self, matrix: Array, tol: float | None) -> Array:
        """Keep the nonzero eigenvalues of a scatter or Gram matrix, and return their vectors."""
        self.tol = rank_tolerance(self.data) if tol is None else check_tolerance(tol)
        check_spread(matrix)
        values, vectors = np.linalg.eigh(matrix)
        kept = values > self.tol * values[-1]
        self.eigenvalues = values[kept]
        # Whitened quantities err by the tolerance times the condition number, at worst. That
        # bound nears 1 as the matrix nears a lower rank, while the true error stays far below.
        self.resolution = float(min(self.tol * values[-1] / self.eigenvalues[0], self.tol**0.5))
        return vectors[:, kept]


class _StoredWhitening(Whitening):
    """A route that forms T."""

    def lift(self, coordinates: Array) -> Array:
        return self._matrix @ coordinates

    def whitened_points(self) -> Array:
        return self.data.centred @ self._matrix

    def _store(self, vectors: Array, tilt: float | None) -> None:
        """Form T from the eigenvectors. `tilt` is their error, if T must be moved to the range."""
        units = self.units[self.data.varying, None]
        weights = vectors / np.sqrt(self.eigenvalues)
        matrix = weights / units
        if tilt is not None and self.rank < len(units):
            # Undoing the scaling tilts the weights of collinear features out of the range of S_t.
            # The shortest weights that give the same scores lie inside it.
            null_vectors = complement(vectors)
            collinear = np.linalg.norm(null_vectors, axis=1) > tilt
            scaled_range = complement(null_vectors[collinear])
            spanning = units[collinear] * scaled_range
            basis = orthonormalize(spanning)
            matrix[collinear] = basis @ np.linalg.solve(
                spanning.T @ basis, scaled_range.T @ weights[collinear]
            )
        self._matrix = np.zeros((self.data.dimension, self.rank))
        self._matrix[self.data.varying] = matrix
        self.between_factor = self.data.between_factor @ self._matrix


class CovarianceWhitening(_StoredWhitening):
    """By the d × d matrix S_t, scaled to a unit diagonal so that units do not decide its rank."""

    def __init__(self, data: Dataset, tol: float | None = None, units: Array | None = None) -> None:
        self.data = data
        self.units = data.lengths if units is None else units
        scales = self.units[data.varying]
        matrix = data.total[np.ix_(data.varying, data.varying)] / scales[:, None] / scales
        self._vectors = self._decompose(matrix, tol)
        self._store(self._vectors, self.resolution if units is None else None)

    def leftover(self) -> float:
        """The length of the points, in `units`, in the directions that were dropped."""
        data = self.data
        dropped = np.zeros((data.dimension, data.varying.sum() - self.rank))
        dropped[data.varying] = complement(self._vectors) / self.units[data.varying, None]
        rows = blocks(data.n_points, data.dimension)
        return hypot(*(np.linalg.norm((data.points[at] - data.centroid) @ dropped) for at in rows))


class GramWhitening(Whitening):
    """By the n × n Gram matrix of the centred points. It forms no d × d matrix, nor even T."""

    def __init__(self, data: Dataset, tol: float | None = None, units: Array | None = None) -> None:
        self.data = data
        self.units = np.ones(data.dimension) if units is None else units
        self._scales = np.divide(1, self.units, out=np.zeros(data.dimension), where=data.varying)
        self._vectors = self._decompose(scatter(self._scaled_features()), tol)
        self.between_factor = data.between_factor_of(self._vectors)

    def lift(self, coordinates: Array) -> Array:
        data, weights = self.data, ((self._vectors / self.eigenvalues) @ coordinates).T
        # Centring afterwards saves a copy, and costs no more than the points' own rounding.
        sums = [weights @ data.points[:, at] for at in blocks(data.dimension, data.n_points)]
        centred = np.hstack(sums) - np.outer(weights.sum(axis=1), data.centroid)
        return (centred * self._scales * self._scales).T

    def whitened_points(self) -> Array:
        return self._vectors

    def leftover(self) -> float:
        """The length of the points, in `units`, in the directions that were dropped."""
        dropped = complement(self._vectors)
        return hypot(*(np.linalg.norm(piece @ dropped) for piece in self._scaled_features()))

    def _scaled_features(self) -> Iterator[Array]:
        for columns, piece in self.data.centred_columns():
            piece *= self._scales[columns]
            yield piece.T


class PointWhitening(_StoredWhitening):
    """By singular values of the points. It is the slowest route, and sees twice the digits."""

    def __init__(self, data: Dataset, units: Array | None = None) -> None:
        self.data, self.tol = data, rank_tolerance(data)
        standardised = units is None and data.dimension <= data.n_points
        if units is None:
            units = data.lengths if standardised else np.ones(data.dimension)
        self.units, scales = units, units[data.varying]

        root, noise = root_of_scatter(data, np.ones(data.n_points))
        span, weights = row_space(root, noise), row_weights(data)
        if weights.min() < 1:
            tamed = row_space(*root_of_scatter(data, weights))
            span = tamed if tamed.shape[1] > span.shape[1] else span
        check_spread(span)
        basis = np.linalg.qr(span / scales[:, None]).Q
        _, lengths, rotation = np.linalg.svd(root / scales @ basis, full_matrices=False)
        kept = lengths > LEAST_LENGTH * lengths[0]
        if not kept.all():
            check_tame(weights)
        self.eigenvalues = lengths[kept][::-1] ** 2
        self.resolution = self.tol * float(lengths[0] / lengths[kept][-1])
        self.resolution = min(self.resolution, self.tol**0.5)
        # The null vectors are as inexact as the data, next to the thinnest direction kept.
        tilt = min(float(np.max(noise / scales) / lengths[kept][-1]), LARGEST_TILT)
        self._store(basis @ rotation[kept][::-1].T, tilt if standardised else None)


def whiten(data: Dataset, tol: float | None = None, units: Array | None = None) -> Whitening:
    """Take the route with the smaller matrix, or the points themselves if it leaves a doubt.

    A given `tol` leaves none.
    """
    wide = data.dimension > data.n_points
    squares = GramWhitening(data, tol, units) if wide else CovarianceWhitening(data, tol, units)
    return squares if tol is not None or _is_clear(squares) else PointWhitening(data, units)


def _is_clear(whitening: CovarianceWhitening | GramWhitening) -> bool:
    """Whether all that was kept is far above rounding, and the points show nothing else."""
    data, values = whitening.data, whitening.eigenvalues
    # No feature is longer than the longest direction.
    lengths = np.sqrt(values[-1]) * whitening.units
    noise = rounding(data, data.centroid, lengths, data.n_points)[data.varying]
    floor = max(CLEAR_SHARE * values[-1], np.max(noise / whitening.units[data.varying]) ** 2)
    full = whitening.rank == min(data.n_points - 1, data.varying.sum())
    return values[0] > floor and (full or whitening.leftover() <= negligible(data, whitening.units))


def check_tolerance(tol: float) -> float:
    if not 0 <= tol < 1:
        raise ValueError(f"tol is {tol}; pass a relative tolerance in [0, 1), or None")
    return tol


def check_spread(matrix: Array) -> None:
    if not matrix.any():
        raise ValueError(
            "points (X) has no spread: every feature is constant or too small to square; "
            "pass features that vary, or rescale them"
        )


def check_tame(weights: Array) -> None:
    if weights.min() < CLEAR_SHARE:
        raise ValueError(
            f"row {weights.argmin()} of points (X) is so far from the others that float64 loses "
            "their differences; if it stands for missing values, drop or impute it"
        )
