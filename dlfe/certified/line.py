"""One feature of a Gaussian mixture, with balls for its parameters."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import sympy as sp
from flint import acb, arb, fmpq

from dlfe.certified.balls import enclose, normal_tail, rational, square, total
from dlfe.exact import Mixture

Ball = TypeVar("Ball", arb, acb)


@dataclass(frozen=True)
class Part:
    """A Gaussian times its weight."""

    weight: fmpq
    mean: arb
    deviation: arb

    @cached_property
    def height(self) -> arb:
        return self.weight / (self.deviation * (2 * arb.pi()).sqrt())

    def log_shape(self, x: Ball) -> Ball:
        z = (x - self.mean) / self.deviation
        return z * z / -2

    def density(self, x: Ball) -> Ball:
        return self.log_shape(x).exp() * self.height

    def mass_above(self, x: arb) -> arb:
        return self.weight * normal_tail((x - self.mean) / self.deviation)


# The parts of each class. Their weights sum to 1 over all classes.
Line = Sequence[Sequence[Part]]


def feature(problem: Mixture, axis: Iterable[object]) -> Line:
    """The feature aᵀx, for an exact vector a."""
    a = sp.Matrix(list(axis))
    means = (enclose(a.dot(centre)) for centre in problem.centres)
    return _line(problem, means, (enclose(a.dot(S * a)) for S in problem.spreads))


def along(problem: Mixture, angle: object) -> Line:
    """The feature of a problem in the plane, on the axis at `angle` times π from the first.

    If the angle is a ball, every measure of the line holds its values at all those angles.
    """
    check_plane(problem)
    sine, cosine = enclose(angle).sin_cos_pi()
    # With the double angle, a round covariance gains no width from the angle's.
    sine_2, cosine_2 = (2 * enclose(angle)).sin_cos_pi()
    centres, spreads = ([map(enclose, M) for M in Ms] for Ms in (problem.centres, problem.spreads))
    means = (x * cosine + y * sine for x, y in centres)
    variances = ((a + c + (a - c) * cosine_2) / 2 + b * sine_2 for a, b, _, c in spreads)
    return _line(problem, means, variances)


def _line(problem: Mixture, means: Iterable[arb], variances: Iterable[arb]) -> Line:
    weights = check_weights(problem)
    line: list[list[Part]] = [[] for _ in problem.priors]
    for label, weight, mean, spread in zip(problem.labels, weights, means, variances, strict=True):
        line[label].append(Part(weight, mean, spread.sqrt()))
    return line


def parts_of(line: Line) -> list[Part]:
    return [part for parts in line for part in parts]


def variance(parts: Sequence[Part]) -> arb:
    mean = total(part.weight * part.mean for part in parts)
    return total(p.weight * (square(p.mean - mean) + square(p.deviation)) for p in parts)


def window(parts: Sequence[Part], tolerance: float) -> tuple[arb, arb]:
    """Exact ends, beyond which little mass lies. Each measure bounds what it leaves out."""
    if not 0 < tolerance < 1:
        raise ValueError(f"tolerance must lie between 0 and 1, but is {tolerance}")
    reach = math.sqrt(-2 * math.log(tolerance))
    ends = [float(p.mean + side * reach * p.deviation) for p in parts for side in (-1, 1)]
    return arb(min(ends)), arb(max(ends))


def mass_outside(parts: Sequence[Part], low: arb, high: arb) -> arb:
    return total(p.weight - p.mass_above(low) + p.mass_above(high) for p in parts)


def check_weights(problem: Mixture) -> list[fmpq]:
    weights = [rational(weight) for weight in problem.weights]
    if sum(weights) != 1 or not min(weights) > 0:
        raise ValueError(f"the weights must be positive and sum to 1, but are {weights}")
    return weights


def check_plane(problem: Mixture) -> None:
    if problem.total.rows != 2:
        raise ValueError(f"problem must have 2 dimensions, but has {problem.total.rows}")
