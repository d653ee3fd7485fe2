"""Ye's whitening with a ridge on S_t, and the choice of that ridge from the data.

A ridge acts like independent noise in every feature. Its size is a share of the mean nonzero
eigenvalue of S_t, with the features standardised unless they outnumber the rows.
"""

import numpy as np

from dlfe.arrays import EPS, Array
from dlfe.ye import Whitening

# No class counts as narrower than this share of the total variance, so every score is finite.
LEAST_VARIANCE = EPS**0.5

_RIDGES = np.logspace(-6, 2, 33)


class RidgeWhitening(Whitening):
    """The map T with Tᵀ(S_t + ρI)T = I. Rescaling the columns of the plain map gives it."""

    def __init__(self, plain: Whitening, ridge: float) -> None:
        self._plain = plain
        self.data, self.units, self.rank = plain.data, plain.units, plain.rank
        self.tol, self.resolution = plain.tol, plain.resolution
        self.eigenvalues = plain.eigenvalues + ridge * plain.eigenvalues.mean()
        kept = plain.eigenvalues / self.eigenvalues
        self.noise: Array = 1 - kept  # the diagonal of ρTᵀT
        self._scales = np.sqrt(kept)
        self.between_factor = plain.between_factor * self._scales

    def lift(self, coordinates: Array) -> Array:
        return self._plain.lift(self._scales[:, None] * coordinates)

    def whitened_points(self) -> Array:
        return self._plain.whitened_points() * self._scales


def cross_validated_ridge(plain: Whitening) -> float:
    """The ridge that best predicts the class indicators, by generalised cross-validation.

    Regression on the indicators spans the same space as LDA. In whitened coordinates its residual
    and its degrees of freedom are sums over the eigenvalues, so this never looks at the rows.
    """
    values, data = plain.eigenvalues, plain.data
    kept = values / (values + _RIDGES[:, None] * values.mean())
    explained = np.sum(plain.between_factor**2, axis=0)
    # Split so that a perfect fit leaves no rounding behind.
    unexplained = max(data.n_classes - 1 - explained.sum(), LEAST_VARIANCE**1.5)
    residuals = unexplained + (1 - kept) ** 2 @ explained
    freedom = data.n_points - 1 - plain.rank + np.sum(1 - kept, axis=1)
    return float(_RIDGES[np.argmin(residuals / freedom**2)])


def fading_ridge(plain: Whitening) -> float:
    """The cross-validated ridge, held to one that fades quickly as the rows come to dominate.

    Cross-validation sees only the class means. Left alone, it would drown the directions in which
    classes differ in spread or shape, and all directions if the means are equal.
    """
    return min(cross_validated_ridge(plain), 3 * (plain.rank / plain.data.n_points) ** 2)
