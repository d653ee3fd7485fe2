"""The ranks, spectra and rounding of an integer data set. None of it is computed by `dlfe.ye`."""

from collections.abc import Sequence

import numpy as np
import sympy as sp

from dlfe.arrays import EPS, Array
from dlfe.exact.ye import ExactDataset
from dlfe.problems.finite import exact_rank
from dlfe.ye import Dataset


class Reference:
    """The facts of an integer data set: exact ranks, and spectra from an SVD of the points."""

    def __init__(self, data: Dataset) -> None:
        points = data.points.astype(int)
        n, d = points.shape
        members = data.labels[:, None] == np.unique(data.labels)
        sizes = members.sum(axis=0)
        self.r = exact_rank(points - points[0])
        self.q = exact_rank(n * members.T @ points - np.outer(sizes, points.sum(axis=0)))

        self.centred = points - points.mean(axis=0)
        left, spreads, right = np.linalg.svd(self.centred, full_matrices=False)
        self.total_eigenvalues = spreads[: self.r] ** 2
        self.range_projector = right[: self.r].T @ right[: self.r]
        # The eigenvalues of S_t⁺S_b are the squared correlations between points and classes.
        self.fisher_eigenvalues = np.linalg.svdvals(left[:, : self.r].T @ members / sizes**0.5) ** 2

        # A comparison passes through about eight products and decompositions of order at most
        # n + d. Whitening divides their error by the smallest nonzero eigenvalue.
        self.scatter_error = 8 * (n + d) * EPS * float(np.sum(points**2))
        self.relative_error = self.scatter_error / self.total_eigenvalues[-1]

    def maximum(self, n_features: int) -> float:
        """The largest value of (1): by Ky Fan's theorem, the sum of the top ℓ eigenvalues."""
        return float(self.fisher_eigenvalues[:n_features].sum())


def exactly(data: Dataset) -> ExactDataset:
    return ExactDataset(data.points.astype(int).tolist(), data.labels.tolist())


def floats(matrix: sp.Matrix) -> Array:
    return np.array(matrix.tolist(), dtype=float).reshape(matrix.shape)


def null_part(matrix: sp.Matrix, entries: Array) -> sp.Matrix:
    """A rational (d, ℓ) matrix that the given one sends to 0, from the first rows of `entries`."""
    basis = matrix.to_DM().to_field().nullspace(divide_last=True).to_Matrix().T
    return basis * sp.Matrix(entries)[: basis.cols, :]


def labelled(points: sp.Matrix, sizes: Sequence[int]) -> ExactDataset:
    """The rows as a data set whose classes have the given sizes."""
    return ExactDataset(points, np.repeat(range(len(sizes)), sizes).tolist())
