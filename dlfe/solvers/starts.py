"""The subspaces that class moments suggest as starting points."""

import numpy as np

from dlfe.arrays import EPS, Array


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
