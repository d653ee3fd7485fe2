"""Two Gaussian classes in any dimension, by one integral along a line of the complex plane.

For joint densities p and q, both min(p, q) and the posterior's entropy times p + q are p times a
function of q/p. Its Mellin transform turns their integrals over space into

    (1/π) Re ∫ M(s) k(s) / (s(1 - s)) dt  over t > 0,  where  s = c + it,  M(s) = ∫ p^(1-s) q^s dx

for any c in (0, 1). M has a closed form, and its modulus falls with t. k is 1 for the Bayes error,
and π / sin(πs) for the equivocation.
"""

from collections.abc import Callable
from itertools import pairwise
from math import ceil, exp, log, log2, pi

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack
from scipy.special import spherical_jn

from dlfe.arrays import EPS, Array, Labels
from dlfe.estimate import Estimate
from dlfe.measures.panels import Panels, lobatto, refine, unresolved
from dlfe.measures.protocols import ROUNDINGS
from dlfe.measures.tolerance import ToleranceError
from dlfe.problems import Components

Complex = NDArray[np.complex128]
# t -> the logarithm of the integrand, with a continuous imaginary part
LogIntegrand = Callable[[Array], Complex]

_ORDER = 20
# The trapezoid rule takes one of these numbers of nodes, or leaves a slow decay to Filon's method.
_COUNTS = 96 * 2 ** np.arange(6)
_FIRST_NODES = np.r_[np.arange(96.0), _COUNTS - 1]
_LINES = np.linspace(0, 1, 33, dtype=np.complex128)[1:-1]
# Below this value, the integral is taken again through the saddle of M, where nothing cancels.
_SMALL = 1e-3
_TINY = 1e-300


class GaussianPair:
    """Coordinates in which Σ₁ + αΣ₂ = I, Σ₁ is tridiagonal, and the means differ on the first axis.

    They cost far less than eigenvectors. α brings the two covariances to one size.
    """

    def __init__(self, parts: Components) -> None:
        weights, means, (first, second), _ = parts
        n = len(first)
        self.alpha = exp(np.log(first.diagonal() / second.diagonal()).sum() / n)
        both = first + self.alpha * second
        factor = lapack.dpotrf(both.T, lower=1)[0]
        whitener, bordered = lapack.dtrtri(factor, lower=1)[0], np.zeros((n + 1, n + 1), order="F")
        bordered[1:, 0] = whitener @ (means[1] - means[0])
        bordered[1:, 1:] = lapack.dsygst(first.T, factor, lower=1)[0]
        _, diagonal, beside, *_ = lapack.dsytrd(bordered, lower=1, lwork=32 * n, overwrite_a=1)
        self.diagonal, self.squares = diagonal[:0:-1, None], beside[::-1, None] ** 2

        shares = lapack.dsterf(diagonal[1:], beside[1:])[0]
        if not EPS < shares[0] <= shares[-1] < 1 - EPS:
            raise ToleranceError(
                "the two classes' shapes differ by more than float64 can hold; "
                "drop the directions in which one of them hardly varies"
            )
        variances = np.array([shares, 1 - shares])
        own, other = np.add.reduce(np.log(variances), 1).tolist()
        self.logs = log(weights[0]) + (other - n * log(self.alpha)) / 2, log(weights[1]) + own / 2
        # A share is rounded as a variance would be if nothing cancelled in it.
        inflation = both.diagonal() @ np.vecdot(whitener.T, whitener.T) / n
        self.rounding = EPS * (ROUNDINGS + inflation * np.add.reduce(1 / variances, None))

    def bayes_error(self, tol: float) -> Estimate:
        found = self._integral(0.5, 0, None, tol)
        if found.value > _SMALL:
            return found
        sizes = self._log_m(_LINES).real
        return self._integral(_LINES[sizes.argmin()].real, sizes.min(), None, tol)

    def equivocation(self, tol: float) -> Estimate:
        return self._integral(0.5, 0, lambda t: log(2 * pi) - np.logaddexp(pi * t, -pi * t), tol)

    def _log_m(self, s: Complex) -> Complex:
        """From the pivots of sΣ₁ + (1 - s)Σ₂, whose angles are continuous: each is acute."""
        rest = 1 - s
        level = rest / self.alpha
        pivots, couplings = level + self.diagonal * (s - level), self.squares * (s - level) ** 2
        for (previous, pivot), coupling in zip(pairwise(pivots), couplings, strict=False):
            pivot -= coupling / previous
        angles = np.add.reduce(np.arctan2(pivots.imag, pivots.real))
        volumes = np.add.reduce(np.log(abs(pivots))) + 1j * angles
        distances = self.squares[-1] / pivots[-1]
        return rest * self.logs[0] + s * self.logs[1] - (volumes + s * rest * distances) / 2

    def _integral(
        self, c: float, log_size: float, log_kernel: Callable[[Array], Array] | None, tol: float
    ) -> Estimate:
        """Within `tol` times exp(`log_size`), which bounds M(c) and is at most 1."""

        def log_integrand(t: Array) -> Complex:
            s = c + 1j * t
            logs = self._log_m(s) - np.log(pi * s * (1 - s)) - log_size
            return logs + log_kernel(t) if log_kernel else logs

        size, tol = exp(log_size), min(tol, 1e-4)
        if size < _TINY:
            return Estimate(0, 4 * _TINY)
        # With a step of 2π/T, the trapezoid rule errs by exp(-T min(c, 1 - c)). The kernel doubles
        # the poles at 0 and 1, which adds a factor of 2 + T.
        period = (log(1 / tol) - log_size + (7 if log_kernel else 3)) / min(c, 1 - c)
        value = _by_trapezoids(log_integrand, 2 * pi / period, tol / 4)
        if value is None:
            value = _by_filon(log_integrand, tol)
        rounding = self.rounding * min(1, 4 * size * (1 - log_size))
        return Estimate(size * value, tol * size / 2 + rounding)


def _by_trapezoids(log_integrand: LogIntegrand, step: float, tol: float) -> float | None:
    """None, if the tail is too long. Beyond t it is at most the modulus there, times t + 1/t."""
    values, ends = np.exp(log_integrand(step * _FIRST_NODES)), step * (_COUNTS - 1)
    enough = abs(values[_COUNTS[0] :]) * (ends + 1 / ends) <= tol
    if not enough[-1]:
        return None
    total = values[: _COUNTS[0]].real.sum() - values[0].real / 2
    if not enough[0]:
        further = np.arange(_COUNTS[0], _COUNTS[enough.argmax()])
        for nodes in np.array_split(further, 1 + len(further) // 512):
            total += np.exp(log_integrand(step * nodes)).real.sum()
    return step * total


def _by_filon(log_integrand: LogIntegrand, tol: float) -> float:
    """Panels up to t = 2/tol, beyond which lies less than tol/(2π).

    M may turn millions of times in a panel. So take out its mean rate, expand the rest, and
    integrate each Legendre polynomial against the turning exactly.
    """
    rule, degrees = lobatto(_ORDER), np.arange(_ORDER)

    def on_panels(_: Labels, low: Array, high: Array) -> tuple[Array, Array]:
        logs = log_integrand(rule.place(low, high).ravel()).reshape(-1, _ORDER)
        turn = (logs[:, -1:] - logs[:, :1]).imag / 2
        coefficients = np.exp(logs - 1j * turn * (2 * rule.nodes - 1)) @ rule.expansion
        moments = (1j * np.copysign(1, turn)) ** degrees * spherical_jn(degrees, np.abs(turn))
        values = (coefficients * moments).sum(axis=1).real * (high - low)
        return values[None], unresolved(coefficients) * (high - low)

    cuts = np.r_[0, 2.0 ** np.arange(-2, ceil(log2(2 / tol)) + 1)]
    return refine(on_panels, Panels.between(cuts[None]), np.array([tol / 4]), _ORDER)[0][0, 0]
