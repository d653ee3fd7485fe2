"""The Bayes error on a line, and in a plane that can be cut into lines."""

from collections.abc import Sequence
from functools import reduce

from flint import acb, arb

from dlfe.certified.balls import TOLERANCE, square, total
from dlfe.certified.line import Line, Part, check_plane, feature, mass_outside, parts_of, window
from dlfe.exact import Mixture


def bayes_error(line: Line, tolerance: float = TOLERANCE) -> arb:
    """The error at the middle of the parameters' balls, widened by as much as they can move it."""
    if not all(part.deviation > 0 for part in parts_of(line)):
        return arb.nan()
    middle = [[Part(p.weight, p.mean.mid(), p.deviation.mid()) for p in parts] for parts in line]
    # No rule can use both of two equal classes, and no bisection would tell them apart.
    distinct = [parts for k, parts in enumerate(middle) if parts not in middle[:k]]
    low, high = window(parts_of(middle), tolerance)
    correct = _correct(distinct, low, high, tolerance) + _tails(parts_of(middle), low, high)
    return 1 - correct + arb(0, total(map(_drift, parts_of(line))).upper())


def _correct(classes: Line, low: arb, high: arb, tolerance: float) -> arb:
    """The integral of the largest joint density, between two exact ends."""
    cell = low.union(high)
    densities = [total(part.density(cell) for part in parts) for parts in classes]
    leader = max(range(len(classes)), key=lambda k: densities[k].mid())
    leads = (density - densities[leader] for k, density in enumerate(densities) if k != leader)
    # No rule gains more than this over always answering with the leader.
    gain = (high - low) * reduce(arb.max, (lead.upper() for lead in leads), arb(0))
    if gain > tolerance and low < (cut := cell.mid()) < high:
        return _correct(classes, low, cut, tolerance) + _correct(classes, cut, high, tolerance)
    mass = total(p.mass_above(low) - p.mass_above(high) for p in classes[leader])
    return mass + gain.union(0)


def _tails(parts: Sequence[Part], low: arb, high: arb) -> arb:
    """Any share of the mass beyond the ends may be classified rightly, or wrongly."""
    return mass_outside(parts, low, high).union(0)


def _drift(part: Part) -> arb:
    """Bounds the total variation from the middle part to any other in its balls.

    Half of ∫|∂f| is 1/(σ√(2π)) for the mean, and √(2/(πe))/σ for the deviation: both below 1/(2σ).
    """
    return part.weight * (part.mean.rad() + part.deviation.rad()) / (2 * part.deviation.lower())


def bayes_error_in_a_plane(problem: Mixture, tolerance: float = TOLERANCE) -> arb:
    """For two Gaussian classes with diagonal covariances, which x shifts and does not stretch.

    At each y the best rule is one threshold on x, whose error has a closed form.
    """
    check_plane(problem)
    check_shifted_pair(problem)
    first, second = parts_of(feature(problem, [1, 0]))
    distance = abs(first.mean - second.mean) / first.deviation
    one, other = parts = parts_of(feature(problem, [0, 1]))

    def integrand(y: acb, _: bool) -> acb:
        """It is analytic everywhere."""
        odds = one.log_shape(y) - other.log_shape(y) + (one.height / other.height).log()
        missed = [(odds * s + square(distance) / 2) / (distance * arb(2).sqrt()) for s in (1, -1)]
        return (one.density(y) * missed[0].erfc() + other.density(y) * missed[1].erfc()) / 2

    low, high = window(parts, tolerance)
    inside = acb.integral(integrand, low, high, abs_tol=tolerance, rel_tol=tolerance)
    return inside.real + _tails(parts, low, high)


def check_shifted_pair(problem: Mixture) -> None:
    if not (
        sorted(problem.labels) == [0, 1]
        and all(spread.is_diagonal() for spread in problem.spreads)
        and problem.spreads[0][0, 0] == problem.spreads[1][0, 0]
        and problem.centres[0][0] != problem.centres[1][0]
    ):
        raise ValueError(
            "problem must have two Gaussian classes with diagonal covariances, and on the first "
            "axis one variance and two means"
        )
