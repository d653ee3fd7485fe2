"""Two routes to the range of S_t: through the covariance matrix, and through the Gram matrix (§4).

Each gives a (d, r) matrix T whose columns span the range of S_t, with TᵀS_tT = I.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from dlfe.arrays import EPS, Array, orthonormalize
from dlfe.ye.dataset import Dataset, blocks, scatter


def rank_tolerance(data: Dataset) -> float:
    """The share of the largest eigenvalue of a scatter or Gram matrix that rounding can fake.

    Summing N terms errs by about √N·ε, and an eigensolver of order p by p·ε. Both act on both
    sides of the comparison with zero, in the matrix and in the data that it was formed from.
    """
    order, terms = sorted(data.points.shape)
    return float(4 * (np.sqrt(terms) + order) * EPS)


class Whitening(ABC):
    """The map T. `tol` is the share of the largest eigenvalue below which one counts as zero."""

    units: Array  # (d,), the length of one unit of each feature in the route's own coordinates
    eigenvalues: Array  # (r,), those of the route's own matrix, in the order of T's columns
    between_factor: Array  # (k, r), the matrix H with TᵀS_bT = HᵀH

    def __init__(self, data: Dataset, matrix: Array, tol: float | None) -> None:
        self.data = data
        self.tol = rank_tolerance(data) if tol is None else check_tolerance(tol)
        check_spread(matrix)
        values, vectors = np.linalg.eigh(matrix)
        kept = values > self.tol * values[-1]
        self.rank = int(kept.sum())
        self.eigenvalues, self._vectors = values[kept], vectors[:, kept]
        self._null_vectors = vectors[:, ~kept]
        # Whitened quantities err by the tolerance times the condition number, at worst. That
        # bound nears 1 as the matrix nears a lower rank, while the true error stays far below.
        self.resolution = float(min(self.tol * values[-1] / self.eigenvalues[0], self.tol**0.5))

    @abstractmethod
    def lift(self, coordinates: Array) -> Array:
        """T @ coordinates: directions in the whitened space, as directions in the data's space."""

    @abstractmethod
    def whitened_points(self) -> Array:
        """The (n, r) matrix with rows Tᵀ(a_i − c). Its columns are orthonormal."""


class CovarianceWhitening(Whitening):
    """By the d × d matrix S_t, scaled to a unit diagonal so that units do not decide its rank."""

    def __init__(self, data: Dataset, tol: float | None = None) -> None:
        self.units = np.sqrt(np.diag(data.total))
        varying = self.units > 0
        units = self.units[varying, None]
        super().__init__(data, data.total[np.ix_(varying, varying)] / units / units.T, tol)
        weights = self._vectors / np.sqrt(self.eigenvalues)
        matrix = weights / units

        # Undoing the scaling tilts the weights of collinear features out of the range of S_t.
        # The shortest weights that give the same scores lie inside it.
        collinear = np.linalg.norm(self._null_vectors, axis=1) > self.resolution
        scaled_range = np.linalg.svd(self._null_vectors[collinear]).U[:, len(units) - self.rank :]
        spanning = units[collinear] * scaled_range
        basis = orthonormalize(spanning)
        matrix[collinear] = basis @ np.linalg.solve(
            spanning.T @ basis, scaled_range.T @ weights[collinear]
        )
        self._matrix = np.zeros((data.dimension, self.rank))
        self._matrix[varying] = matrix
        self.between_factor = data.between_factor @ self._matrix

    def lift(self, coordinates: Array) -> Array:
        return self._matrix @ coordinates

    def whitened_points(self) -> Array:
        return self.data.centred @ self._matrix


class GramWhitening(Whitening):
    """By the n × n Gram matrix of the centred points. It forms no d × d matrix, nor even T."""

    def __init__(self, data: Dataset, tol: float | None = None) -> None:
        self.units = np.ones(data.dimension)
        self.data = data
        super().__init__(data, scatter(self._centred_features()), tol)
        self.between_factor = data.between_factor_of(self._vectors)

    def lift(self, coordinates: Array) -> Array:
        weights = (self._vectors / self.eigenvalues) @ coordinates
        return np.vstack([features @ weights for features in self._centred_features()])

    def whitened_points(self) -> Array:
        return self._vectors

    def _centred_features(self) -> Iterator[Array]:
        data = self.data
        for columns in blocks(data.dimension, data.n_points):
            yield (data.points[:, columns] - data.centroid[columns]).T


def whiten(data: Dataset, tol: float | None = None) -> Whitening:
    """Take the route with the smaller matrix."""
    route = GramWhitening if data.dimension > data.n_points else CovarianceWhitening
    return route(data, tol)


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
