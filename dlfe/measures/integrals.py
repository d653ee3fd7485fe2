"""The choice of a rule for a problem, and the expectation of a user's function."""

from collections.abc import Callable, Sequence

import numpy as np

from dlfe.arrays import EPS, Array, ArrayLike, check_floats
from dlfe.estimate import Estimate
from dlfe.measures.ball_law import BallLaw
from dlfe.measures.gaussian_law import GaussianLaw
from dlfe.measures.laws import Integrand, Law
from dlfe.measures.nested import Scheme, nested_integral
from dlfe.measures.sobol import sobol_integral
from dlfe.measures.tolerance import SMOOTH, check_met, check_tolerance
from dlfe.problems import BallProblem, FiniteProblem, MixtureProblem, Problem

# For smooth integrands, by dimension: the finer the usual tolerance, the higher the order.
SCHEMES = {1: Scheme(32, 2), 2: Scheme(24, 4), 3: Scheme(16, 5)}


def law_of(problem: Problem, given: int | None = None) -> Law:
    """The joint law of a continuous problem, or the law of X in the class `given`."""
    if isinstance(problem, BallProblem):
        parts = (problem.weights, problem.centres, problem.radii, problem.labels)
    else:
        parts = check_mixture(problem).components
    if given is not None:
        weights, centres, spreads, labels = (array[parts[3] == given] for array in parts)
        parts = (weights / weights.sum(), centres, spreads, labels - given)
    if isinstance(problem, BallProblem):
        return BallLaw(*parts, problem.factor, problem.ball_dimension)
    return GaussianLaw(*parts)


def integral(
    law: Law,
    integrand: Integrand,
    tol: float,
    scheme: Scheme | None,
    control: Callable[[Array], Array] | None = None,
) -> Estimate:
    """The integral over the law's working coordinates: within `tol`, if rounding allows.

    It is by nested panels, or by quasi-Monte Carlo if there is no `scheme`.
    """
    tol = max(tol, 2 * law.rounding)
    if scheme:
        found = nested_integral(law.sections(), integrand, tol, scheme)
    else:
        found = sobol_integral(law, integrand, tol, control)
    return Estimate(found.value, found.error + law.rounding * max(1, abs(found.value)))


def joint_table(problem: FiniteProblem) -> Array:
    """(K, N): the probability of each class and point."""
    return (problem.counts / problem.denominator).astype(float).T


def finite_sum(terms: Array) -> Estimate:
    """A sum of terms that each took a few roundings."""
    return Estimate(terms.sum(), EPS * (8 + np.log2(terms.size)) * (1 + np.abs(terms).sum()))


def expectation(
    problem: Problem, f: Callable[[Array], ArrayLike], tol: float | None = None
) -> Estimate:
    """E f(X), where `f` maps points (N, n) to values (N,).

    `f` may have kinks and jumps, and may grow like a polynomial. The nodes follow the problem's
    density, so a feature of `f` that is far narrower than the density's can pass unseen.
    """
    if isinstance(problem, FiniteProblem):
        values = check_values(f, problem.points.astype(float))
        return check_met(finite_sum(joint_table(problem).sum(axis=0) * values), tol)
    law, n = law_of(problem), problem.dimension

    def integrand(joint: Array, coordinates: Sequence[Array]) -> Array:
        points = np.stack(np.broadcast_arrays(*coordinates), axis=-1).reshape(-1, n)
        density = joint.sum(axis=0)
        # Only where there is mass: outside a ball, f need not be defined.
        there = density.ravel() > _NO_MASS
        values = np.zeros(len(points))
        if there.any():
            values[there] = check_values(f, law.origin + points[there] @ law.basis.T)
        return density * values.reshape(density.shape)

    # Nothing is known of f's size, so the panels reach much further out than for an entropy.
    scheme = SCHEMES[n]._replace(cutoff=1e-20) if n in SCHEMES else None
    return check_met(integral(law, integrand, check_tolerance(tol, n, SMOOTH), scheme), tol)


_NO_MASS = 1e-200


def check_values(f: Callable[[Array], ArrayLike], points: Array) -> Array:
    values = check_floats(f(points), "f(x)")
    if values.shape not in ((len(points),), (len(points), 1)):
        raise ValueError(
            f"f(x) has shape {values.shape} for x of shape {points.shape}; "
            "return one number for each row of x"
        )
    return values.ravel()


def check_mixture(problem: Problem) -> MixtureProblem:
    if not isinstance(problem, MixtureProblem):
        raise ValueError(
            f"problem is a {type(problem).__name__}, which this measure is not defined for; "
            "give a GaussianProblem or a MixtureProblem"
        )
    return problem
