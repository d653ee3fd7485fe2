"""The measures' tolerances and limits of size, and the refusal of what lies beyond them."""

from math import inf
from numbers import Real
from typing import NamedTuple

from dlfe.estimate import Estimate

MOST_DIMENSIONS = 32
# Components or classes: on a line, and in more dimensions.
MOST_PARTS = 2000, 100


class ToleranceError(ValueError):
    """The tolerance cannot be met for this problem. A larger `tol` can."""


class Ladder(NamedTuple):
    """Tolerances in 1, 2, 3 and more dimensions."""

    default: tuple[float, float, float, float]
    finest: tuple[float, float, float, float]

    def aim(self, tol: float | None, dimension: int, scale: float = 1) -> float:
        """The tolerance to aim at, for an integral of size `scale`."""
        rung = min(dimension, 4) - 1
        if tol is None:
            return self.default[rung] * scale
        if tol < self.finest[rung] * scale:
            raise ToleranceError(
                f"tol={float(tol):g} is out of reach for an integral in {dimension} dimension(s); "
                f"ask for {self.finest[rung] * scale:g} or more"
            )
        return float(tol)

    def attempts(self, tol: float | None, dimension: int, scale: float = 1) -> list[float]:
        """With no `tol`, an integrand that is too rough for the default tries the coarser rungs."""
        rungs = range(dimension, 4) if tol is None else [dimension]
        return [self.aim(tol, rung, scale) for rung in rungs]


# Entropies and expectations; Bayes errors; and any measure of classes whose shape is not known.
SMOOTH = Ladder(default=(1e-10, 1e-8, 1e-5, 1e-3), finest=(1e-13, 1e-11, 1e-8, 1e-5))
KINKED = Ladder(default=(1e-10, 1e-7, 1e-4, 1e-3), finest=(1e-13, 1e-10, 1e-6, 1e-5))
GENERAL = Ladder(default=(1e-9, 1e-6, 5e-4, 1e-3), finest=(1e-11, 1e-9, 1e-6, 1e-4))
# The accuracy of the values that optimisers climb, for 1, 2 and more features.
QUICK_SMOOTH = {1: 1e-12, 2: 1e-6, 3: 1e-2}
QUICK_KINKED = {1: 1e-12, 2: 1e-4, 3: 1e-2}


class Budget:
    """Work that an adaptive rule may do before it gives up."""

    def __init__(self, amount: float) -> None:
        self.left = amount

    def spend(self, amount: float) -> None:
        self.left -= amount
        if self.left < 0:
            raise too_rough()


def too_rough() -> ToleranceError:
    return ToleranceError(
        "tol cannot be met: the integrand is too rough, or its rounding errors are too large; "
        "ask for a larger tol"
    )


def check_size(parts: int, dimension: int, most: int = MOST_DIMENSIONS) -> None:
    if dimension > most:
        raise ValueError(
            f"problem needs an integral in {dimension} dimensions, and the limit is "
            f"{most}; project it first"
        )
    if parts > MOST_PARTS[dimension > 1]:
        raise ValueError(
            f"problem has {parts} components, and the limit is {MOST_PARTS[0]} on a line and "
            f"{MOST_PARTS[1]} beyond; merge some, or project it on a line"
        )


def check_positive(tol: float | None) -> None:
    if tol is not None and not (isinstance(tol, float | Real) and 0 < tol < inf):
        raise ValueError(f"tol must be a positive number, or None for the default, but is {tol!r}")


def check_met(estimate: Estimate, tol: float | None) -> Estimate:
    """The estimate, unless its error is past a tolerance that was asked for."""
    if tol is not None and estimate.error > tol:
        raise ToleranceError(
            f"tol={float(tol):g} is below what rounding, or a rough integrand, allows here; "
            f"ask for {2 * estimate.error:.0e} or more, or leave tol out"
        )
    return estimate
