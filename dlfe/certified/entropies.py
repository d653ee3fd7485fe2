"""Entropy, information and negentropy on a line."""

from collections.abc import Sequence

from flint import acb, arb

from dlfe.certified.balls import TOLERANCE, normal_tail, square, total
from dlfe.certified.line import Line, Part, mass_outside, parts_of, variance, window


def entropy(line: Line, tolerance: float = TOLERANCE) -> arb:
    """H(X)."""
    return _entropy(parts_of(line), tolerance)


def class_entropy(line: Line) -> arb:
    """H(Ω)."""
    priors = (total(part.weight for part in parts) for parts in line)
    return -total(prior * prior.log() for prior in priors)


def mutual_information(line: Line, tolerance: float = TOLERANCE) -> arb:
    """H(Ω) + H(X) − H(Ω, X)."""
    joint = total(_entropy(parts, tolerance) for parts in line)
    return class_entropy(line) + entropy(line, tolerance) - joint


def negentropy(line: Line, tolerance: float = TOLERANCE) -> arb:
    """H_g − H."""
    gaussian = (2 * arb.pi() * arb.const_e() * variance(parts_of(line))).log() / 2
    return gaussian - entropy(line, tolerance)


def _entropy(parts: Sequence[Part], tolerance: float) -> arb:
    """−∫ f log f, where f is the sum of the parts."""
    if len(parts) == 1:
        return parts[0].weight * (0.5 - parts[0].height.log())
    if not all(part.deviation > 0 for part in parts):
        return arb.nan()

    def integrand(x: acb, analytic: bool) -> acb:
        f = sum((part.density(x) for part in parts), acb(0))
        return -f * f.log(analytic=analytic)

    low, high = window(parts, tolerance)
    inside = acb.integral(integrand, low, high, abs_tol=tolerance, rel_tol=tolerance)
    return inside.real + _tails(parts, low, high)


def _tails(parts: Sequence[Part], low: arb, high: arb) -> arb:
    """The rest of −∫ f log f. Each part is at most f, and f at most the sum of their heights."""
    least = -mass_outside(parts, low, high) * total(p.height for p in parts).log()
    most = arb(0)
    for part in parts:
        for z in ((part.mean - low) / part.deviation, (high - part.mean) / part.deviation):
            # −∫ g log g beyond z deviations, for the part g.
            edge = z * (-square(z) / 2).exp() / (2 * arb.pi()).sqrt()
            most += part.weight * (edge / 2 + normal_tail(z) * (0.5 - part.height.log()))
    return least.union(most)
