"""The generalised Fisher criterion (1), and equivalence of transformations (Definition 1.1)."""

import numpy as np

from dlfe.arrays import Array, ArrayLike, check_floats
from dlfe.ye.dataset import Dataset
from dlfe.ye.whitening import check_tolerance, rank_tolerance


def criterion(data: Dataset, G: ArrayLike, tol: float | None = None) -> float:
    """trace((GᵀS_tG)⁺ GᵀS_bG), for a (d, ℓ) matrix of any rank.

    This is the between-class scatter of an orthonormal basis of the projected data, so it needs
    no d × d matrix. A combination of features counts as constant when it cancels to `tol` times
    the size of its terms.
    """
    G = check_transformation(G, data.dimension, "G")
    tol = rank_tolerance(data) if tol is None else check_tolerance(tol)
    sizes = _term_sizes(data, G)
    features = data.centred @ G[:, sizes > 0] / sizes[sizes > 0]
    basis, spreads, _ = np.linalg.svd(features, full_matrices=False)
    return float(np.sum(data.between_factor_of(basis[:, spreads > tol]) ** 2))


def are_equivalent(data: Dataset, G1: ArrayLike, G2: ArrayLike, tol: float | None = None) -> bool:
    """Is there a v with G₁ᵀ(a_i − v) = G₂ᵀ(a_i − v) for every point? If so, v = c will do.

    Features count as equal when they differ by `tol` times the size of their terms. By default,
    that is a difference whose scatter is too small to add to the rank of S_t.
    """
    G1 = check_transformation(G1, data.dimension, "G1")
    G2 = check_transformation(G2, data.dimension, "G2", G1.shape[1])
    tol = np.sqrt(rank_tolerance(data)) if tol is None else check_tolerance(tol)
    differences = np.linalg.norm(data.centred @ (G1 - G2), axis=0)
    return bool(np.all(differences <= tol * (_term_sizes(data, G1) + _term_sizes(data, G2))))


def _term_sizes(data: Dataset, G: Array) -> Array:
    """The length that each centred feature would have if none of its terms cancelled."""
    return np.linalg.norm(data.centred, axis=0) @ np.abs(G)


def check_transformation(G: ArrayLike, rows: int, name: str, columns: int | None = None) -> Array:
    """A finite matrix of the given shape and of any rank. A vector is one column."""
    matrix = check_floats(G, name)
    if matrix.ndim == 1:
        matrix = matrix[:, None]
    if matrix.ndim != 2 or len(matrix) != rows or columns not in (None, matrix.shape[1]):
        raise ValueError(
            f"{name} has shape {np.asarray(G).shape}; pass a ({rows}, {columns or 'ℓ'}) matrix, "
            "one column for each feature"
        )
    return matrix
