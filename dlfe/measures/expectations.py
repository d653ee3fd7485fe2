"""The expectation of a user's own function."""

from collections.abc import Callable, Iterable
from math import exp

import numpy as np

from dlfe.arrays import Array, ArrayLike, check_floats
from dlfe.estimate import Estimate
from dlfe.measures.integrals import SCHEMES, finite_sum, integral, joint_table, law_of
from dlfe.measures.laws import FLOOR
from dlfe.measures.tolerance import SMOOTH, check_met, check_tolerance
from dlfe.problems import FiniteProblem, Problem

Function = Callable[[Array], ArrayLike]

# Nothing is known of how f grows, so the panels reach much further out than for an entropy.
_CUTOFF = 1e-10


def expectation(problem: Problem, f: Function, tol: float | None = None) -> Estimate:
    """E f(X), where `f` maps points (N, n) to values (N,).

    `f` may have kinks and jumps, and may grow like a polynomial. Where its typical size is above
    1, the default and finest tolerances grow with it. The nodes follow the problem's density, so
    a feature of `f` that is far narrower than the density's can pass unseen.
    """
    if isinstance(problem, FiniteProblem):
        values = check_values(f, problem.points.astype(float))
        return check_met(finite_sum(joint_table(problem).sum(axis=0) * values), tol)
    law, n = law_of(problem), problem.dimension
    scale = max(1.0, float(np.abs(check_values(f, problem.sample(256, rng=0)[0])).mean()))
    aim = check_tolerance(tol, n, SMOOTH, scale) / scale

    def integrand(joint: Array, coordinates: Iterable[Array]) -> Array:
        points = np.stack(np.broadcast_arrays(*coordinates), axis=-1)
        density = joint.sum(axis=0)
        # Only where there is mass: outside a ball, f need not be defined.
        there = density > exp(FLOOR / 2)
        values = np.zeros_like(density)
        if there.any():
            values[there] = check_values(f, law.origin + points[there] @ law.basis.T)
        return density * values / scale

    if n not in SCHEMES:
        return check_met(scale * integral(law, integrand, aim, None), tol)
    # A line can miss the tip of a region where f jumps. Other nodes miss a different amount.
    scheme = SCHEMES[n]._replace(cutoff=_CUTOFF)
    found = integral(law, integrand, aim / 2, scheme)
    other = integral(law, integrand, aim / 2, scheme._replace(order=scheme.order - 5))
    return check_met(scale * (found + Estimate(0, 4 * abs(found.value - other.value))), tol)


def check_values(f: Function, points: Array) -> Array:
    values = check_floats(f(points), "f(x)")
    if values.shape not in ((len(points),), (len(points), 1)):
        raise ValueError(
            f"f(x) has shape {values.shape} for x of shape {points.shape}; "
            "return one number for each row of x"
        )
    return values.ravel()
