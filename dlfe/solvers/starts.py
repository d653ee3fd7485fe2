"""The subspaces that class moments suggest as starting points."""

import numpy as np

from dlfe.arrays import EPS, Array, orthonormalize

# Arithmetic that thin starts may cost, and a variance that keeps their columns apart.
_MOST_SOLVING, _THINNEST = 2 * 10**7, 1e-8


def moment_starts(priors: Array, covariances: Array, m: int) -> Array:
    """(S, n, m) subspaces in which classes stand out, given coordinates in which Σ = I.

    They are where the classes are narrow on average (the LDA solution), where each one is narrow,
    and where they differ from the whole in either sense.
    """
    variances, axes = np.linalg.eigh(covariances)
    logarithms = np.log(np.maximum(variances, EPS))[:, None, :]
    pooled = np.stack(
        [covariances, (axes * logarithms) @ axes.mT, -(axes * logarithms**2) @ axes.mT]
    )
    pooled_axes = np.linalg.eigh(np.einsum("k,skab->sab", priors, pooled)).eigenvectors
    return np.concatenate([pooled_axes, axes])[:, :, :m]


def principal_starts(covariance: Array, m: int) -> Array:
    """The m principal axes of most variance, and those of least."""
    axes = np.linalg.eigh(covariance).eigenvectors
    return np.stack([axes[:, ::-1], axes])[:, :, :m]


def thin_starts(covariances: Array, count: int, m: int, rng: np.random.Generator) -> Array:
    """Random subspaces that lean towards where a random few of the classes are all narrow.

    Such a hill can be far too steep for a uniform start to find.
    """
    classes, n, _ = covariances.shape
    count = min(count, _MOST_SOLVING // n**3)
    blends = np.tensordot(rng.dirichlet(np.full(classes, 1 / classes), count), covariances, 1)
    ridged = blends + _THINNEST * np.eye(n)
    return orthonormalize(np.linalg.solve(ridged, rng.standard_normal((count, n, m))).astype(float))
