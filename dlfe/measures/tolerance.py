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


def check_tolerance(tol: float | None, dimension: int, limits: Limits) -> float:
    """The tolerance to aim at, for an integral over `dimension` coordinates."""
    column = min(dimension, 4) - 1
    if tol is None:
        return limits.default[column]
    if not isinstance(tol, Real) or not 0 < tol < inf:
        raise ValueError(f"tol must be a positive number, or None for the default, but is {tol!r}")
    if tol < limits.finest[column]:
        raise ToleranceError(
            f"tol={float(tol):g} is out of reach for an integral in {dimension} dimension(s); "
            f"ask for {limits.finest[column]:g} or more"
        )
    return float(tol)


def check_met(estimate: Estimate, tol: float | None) -> Estimate:
    """The estimate, unless rounding has pushed its error past a tolerance that was asked for."""
    if tol is not None and estimate.error > check_tolerance(tol, 1, SMOOTH):
        raise ToleranceError(
            f"tol={float(tol):g} is below what float64 can resolve for this problem; "
            f"ask for {2 * estimate.error:.0e} or more, or leave tol out"
        )
    return estimate
