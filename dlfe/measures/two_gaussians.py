"""Two Gaussian classes in any dimension, by one integral along a line of the complex plane.

For joint densities p and q, both min(p, q) and the posterior's entropy times p + q are sqrt(pq)
times a function of log(q/p). Its Fourier transform turns their integrals over space into

    (1/π) Re ∫ M(1/2 + it) k(t) / (1/4 + t²) dt  over t > 0,  where  M(s) = ∫ p^(1-s) q^s dx

is known in closed form. k is 1 for the Bayes error, and π / cosh(πt) for the equivocation.
"""

from collections.abc import Callable
from math import ceil, log2, pi

import numpy as np
from scipy.special import spherical_jn

from dlfe.arrays import Array, Labels
from dlfe.estimate import Estimate
from dlfe.measures.gaussian_law import GaussianLaw
from dlfe.measures.panels import Panels, lobatto, refine, unresolved

_ORDER = 20


def two_gaussian_error(law: GaussianLaw, tol: float) -> Estimate:
    # |M| <= 1/2, so what lies beyond t = 1/tol is below tol/(2π).
    return _transform_integral(law, np.ones_like, 1 / tol, tol)


def two_gaussian_equivocation(law: GaussianLaw, tol: float) -> Estimate:
    # Beyond t = 16, the kernel is below 1e-20.
    return _transform_integral(law, lambda t: pi / np.cosh(pi * t), 16, tol)


def _transform_integral(
    law: GaussianLaw, kernel: Callable[[Array], Array], end: float, tol: float
) -> Estimate:
    # In the first class's standard units, the second has independent coordinates.
    axes, spreads, _ = np.linalg.svd(law.inverses[0] @ law.factors[1])
    shifts = axes.T @ law.inverses[0] @ (law.means[1] - law.means[0])
    log_first, log_second = np.log(law.weights)
    rule, degrees = lobatto(_ORDER), np.arange(_ORDER)

    def on_panels(_: Labels, low: Array, high: Array) -> tuple[Array, Array]:
        t = rule.place(low, high)
        s = 0.5 + 1j * t
        blend = 1 + (1 - s[..., None]) * (spreads**2 - 1)
        log_m = (1 - s) * (log_first + np.log(spreads).sum()) + s * log_second
        log_m -= (np.log(blend).sum(axis=2) + (0.25 + t * t) * (shifts**2 / blend).sum(axis=2)) / 2
        # Filon's method: M may turn millions of times in a panel, so take out its mean rate,
        # expand the rest, and integrate each Legendre polynomial against the turning exactly.
        turn = (log_m[:, -1:] - log_m[:, :1]).imag / 2
        slow = np.exp(log_m - 1j * turn * (2 * rule.nodes - 1)) * kernel(t) / (0.25 + t * t)
        coefficients = slow @ rule.expansion
        moments = (1j * np.copysign(1, turn)) ** degrees * spherical_jn(degrees, np.abs(turn))
        widths = (high - low) / pi
        values = (coefficients * moments).sum(axis=1).real * widths
        return values[None], unresolved(coefficients) * widths

    cuts = np.r_[0, 2.0 ** np.arange(-2, max(ceil(log2(end)), 0) + 1)]
    values, errors = refine(on_panels, Panels.between(cuts[None]), np.array([tol / 2]), _ORDER)
    return Estimate(values[0, 0], errors[0] + tol / 4 + law.rounding)
