"""The eigenvectors that maximise (1), and two members of Ye's family built from them."""

import numpy as np

from dlfe.arrays import Array, orthonormalize
from dlfe.ye.dataset import Dataset
from dlfe.ye.whitening import Whitening, whiten


def discriminants(whitening: Whitening) -> tuple[Array, Array]:
    """The q nonzero eigenvalues of S_t⁺S_b, largest first, and their eigenvectors as G (d, q).

    GᵀS_tG = I, and GᵀS_bG is the diagonal matrix of the eigenvalues. Equal eigenvalues leave a
    choice, and on undersampled data all are 1. The shortest vector then comes first: it has the
    widest margin, and rounding has no say in the result.
    """
    _, roots, rotation = np.linalg.svd(whitening.between_factor, full_matrices=False)
    values = roots[: whitening.data.n_classes - 1] ** 2
    values = values[values > whitening.tol]
    coordinates = rotation[: len(values)].T
    steps = np.flatnonzero(-np.diff(values) > whitening.resolution)
    for tied in np.split(coordinates, steps + 1, axis=1):
        squared_lengths = tied.T / whitening.eigenvalues @ tied
        tied[:] = tied @ np.linalg.eigh(squared_lengths).eigenvectors
    return values, with_fixed_signs(whitening.lift(coordinates), whitening.units)


def with_fixed_signs(G: Array, units: Array) -> Array:
    """Flip columns so that each one's heaviest feature has a positive weight.

    Of features that are equally heavy but for rounding, such as x and −x, the first decides.
    """
    weights = np.abs(units[:, None] * G)
    heaviest = np.isclose(weights / weights.max(axis=0), 1).argmax(axis=0)
    return G * np.sign(G[heaviest, np.arange(G.shape[1])])


def ulda(data: Dataset, n_features: int | None = None, tol: float | None = None) -> Array:
    """Uncorrelated LDA: the member of Ye's family with GᵀS_tG = I. By default ℓ = rank S_b."""
    _, G = discriminants(whiten(data, tol))
    return G[:, : check_width(n_features, G.shape[1], "n_features")]


def olda(data: Dataset, n_features: int | None = None, tol: float | None = None) -> Array:
    """Orthogonal LDA: the member of Ye's family with GᵀG = I. By default ℓ = rank S_b."""
    return orthonormalize(ulda(data, n_features, tol))


def check_width(width: int | None, rank: int, name: str) -> int:
    if rank == 0:
        raise ValueError(
            "the class means coincide, so the between-class scatter has rank 0 and no direction "
            "separates them; use HDA or MMI, which see other differences"
        )
    if width is not None and not (isinstance(width, int | np.integer) and 1 <= width <= rank):
        raise ValueError(
            f"{name} is {width}, but the between-class scatter has rank {rank} (at most the "
            f"number of classes less one); ask for 1 to {rank}, or use HDA or MMI for more"
        )
    return rank if width is None else width
