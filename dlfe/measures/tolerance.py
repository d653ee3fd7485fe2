"""Default tolerances, and the refusal of those that cannot be met."""

from math import inf
from numbers import Real
from typing import NamedTuple

from dlfe.estimate import Estimate


class ToleranceError(ValueError):
    """The tolerance cannot be met for this problem. A larger `tol` can."""


class Limits(NamedTuple):
    """Tolerances in 1, 2, 3 and more dimensions."""

    default: tuple[float, ...]
    finest: tuple[float, ...]


SMOOTH = Limits(default=(1e-10, 1e-8, 1e-5, 1e-3), finest=(1e-13, 1e-11, 1e-8, 1e-5))
KINKED = Limits(default=(1e-10, 1e-7, 1e-4, 1e-3), finest=(1e-13, 1e-10, 1e-6, 1e-5))


def check_tolerance(tol: float | None, dimension: int, limits: Limits, scale: float = 1) -> float:
    """The tolerance to aim at, for an integral of size `scale` over `dimension` coordinates."""
    column = min(dimension, 4) - 1
    if tol is None:
        return limits.default[column] * scale
    if check_positive(tol) < limits.finest[column] * scale:
        raise ToleranceError(
            f"tol={float(tol):g} is out of reach for an integral in {dimension} dimension(s); "
            f"ask for {limits.finest[column] * scale:g} or more"
        )
    return float(tol)


def check_positive(tol: float) -> float:
    if not isinstance(tol, float | Real) or not 0 < tol < inf:
        raise ValueError(f"tol must be a positive number, or None for the default, but is {tol!r}")
    return tol


def check_met(estimate: Estimate, tol: float | None) -> Estimate:
    """The estimate, unless its error is past a tolerance that was asked for."""
    if tol is not None and estimate.error > check_positive(tol):
        raise ToleranceError(
            f"tol={float(tol):g} is below what rounding, or a rough integrand, allows here; "
            f"ask for {2 * estimate.error:.0e} or more, or leave tol out"
        )
    return estimate
