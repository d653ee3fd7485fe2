"""Ye's whitening with a ridge on S_t, and the one rule by which LDA, HDA and MMI choose it.

A ridge acts like independent noise in every feature. The rule is a formula in the number of
distinct rows for each feature, so it has no boundary to cross and no minimum to miss.
"""

import math

import numpy as np
from scipy.special import chdtri

from dlfe.arrays import EPS, Array
from dlfe.estimators.base import Amount, check_amount
from dlfe.estimators.copies import originals
from dlfe.estimators.spreads import spreads
from dlfe.ye import Dataset, Whitening, whiten
from dlfe.ye.dataset import spaced

# No class counts as narrower than this share of the total variance, so every score is finite.
LEAST_VARIANCE = EPS**0.5

# The ridge fades around this many rows a feature, lest it hide differences in spread or shape.
FADING_ROWS = 12
# What is left damps float32 rounding that a scaler has passed on as if it were a feature.
LEAST_RIDGE = 1e-7
# By this many rows a feature only that is left, so more rows need not be looked at.
ENOUGH_ROWS = 60
# The ridge gives way to a smaller one that fits the labels better by over this many nats.
DECISIVE = 8


class RidgeWhitening(Whitening):
    """The map T with Tᵀ(S_t + ρI)T = I, for ρ = ridge × variance in the plain map's units."""

    def __init__(self, plain: Whitening, ridge: float, variance: float) -> None:
        self._plain, self.ridge = plain, ridge
        self.data, self.units = plain.data, plain.units
        self.tol, self.resolution = plain.tol, plain.resolution
        self.eigenvalues = plain.eigenvalues + ridge * variance
        self.noise: Array = ridge * variance / self.eigenvalues  # the diagonal of ρTᵀT
        self._scales = np.sqrt(plain.eigenvalues / self.eigenvalues)
        self.between_factor = plain.between_factor * self._scales

    def lift(self, coordinates: Array) -> Array:
        return self._plain.lift(self._scales[:, None] * coordinates)

    def whitened_points(self) -> Array:
        return self._plain.whitened_points() * self._scales


def regularised(data: Dataset, ridge: Amount) -> RidgeWhitening:
    """The whitening for an estimator's `ridge` parameter."""
    check_amount(ridge, "ridge", np.inf)
    if ridge != "auto":
        plain = whiten(data)
        return RidgeWhitening(plain, ridge, plain.eigenvalues.mean())

    rows = spaced(data.n_points, max(ENOUGH_ROWS * data.dimension, 1000))
    units, tame_scatter = spreads(data, rows)
    plain = whiten(data, units=units)
    copied = originals(data.points[rows])
    distinct = data.n_points * len(np.unique(copied)) / len(copied)
    features = data.varying.sum()
    variance = tame_scatter / features
    # Only a wild row can make one eigenvalue larger than the sum of them all without it.
    values = plain.eigenvalues[plain.eigenvalues < 2 * tame_scatter] / variance
    amount = _by_formula(values, features, distinct, data.n_classes)
    amount *= _share_allowed(plain, amount * variance, distinct)
    return RidgeWhitening(plain, float(amount), variance)


def _by_formula(values: Array, features: int, rows: float, classes: int) -> float:
    """More for fewer rows; less for clear correlations, and for more classes to tell apart.

    `values` are the eigenvalues of the covariance, in units of a feature's variance. Their mean
    square is 1 + features / rows for uncorrelated features. The powers were fitted on real data.
    """
    load = features / rows
    correlation = max(float(values @ values) / features - load, 1)
    fade = math.exp(-((FADING_ROWS * load) ** -2))
    return float(2 * (load / correlation) ** 0.75 / math.sqrt(classes - 1) * fade + LEAST_RIDGE)


def _share_allowed(plain: Whitening, amount: float, rows: float) -> float:
    """The share of a ridge to keep, which is 1 unless it hides a clear difference of the means.

    Regression on the class indicators spans the same space as LDA, and its fit is a sum over the
    eigenvalues. That is trusted only as the rows pass 1.5 to 3 times the rank, since with fewer
    any labels can be fitted.
    """
    values, targets = plain.eigenvalues, plain.data.n_classes - 1
    if amount < values[0] / 100:
        return 1.0
    logs = np.linspace(0, np.log(values[0] / 100 / amount), 64)
    lost = 1 / (1 + values / amount / np.exp(logs)[:, None])
    explained = np.sum(plain.between_factor**2, axis=0)
    residuals = max(targets - explained.sum(), LEAST_VARIANCE) + lost**2 @ explained
    # By chance a direction explains χ² / rows of the residual. If most explain more, the rows are
    # fewer than they look: they may be near copies.
    typical = np.quantile(explained, 0.5, method="lower") + EPS
    independent = min(rows, chdtri(targets, 0.5) * residuals[0] / targets / typical)
    trust = np.clip(independent / plain.rank / 1.5 - 1, 0, 1)
    # Akaike's criterion, in nats.
    fits = targets * (lost.sum(axis=1) - (rows - 1 - plain.rank) / 2 * np.log(residuals))
    gains = np.maximum.accumulate(fits - fits[0])
    if gains[-1] <= DECISIVE:
        return 1.0
    return float(np.exp(trust * np.interp(gains[-1] - DECISIVE**2 / gains[-1], gains, logs)))
