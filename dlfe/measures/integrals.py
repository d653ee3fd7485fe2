"""The choice of a rule for a problem."""

from collections.abc import Callable

import numpy as np

from dlfe.arrays import EPS, Array
from dlfe.estimate import Estimate
from dlfe.measures.ball_law import BallLaw
from dlfe.measures.gaussian_law import GaussianLaw
from dlfe.measures.laws import Integrand, Law
from dlfe.measures.nested import Scheme, nested_integral
from dlfe.measures.sobol import sobol_integral
from dlfe.problems import BallProblem, FiniteProblem, MixtureProblem, Problem

# For smooth integrands, by dimension: the finer the usual tolerance, the closer the nodes.
SCHEMES = {1: Scheme(32, 2), 2: Scheme(24, 4), 3: Scheme(24, 8)}
_MOST_PARTS = 100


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
    check_part_count(law)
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


def check_part_count(law: Law) -> None:
    if len(law.basis) > 1 and len(law.weights) > _MOST_PARTS:
        raise ValueError(
            f"problem has {len(law.weights)} components, and beyond one dimension the limit is "
            f"{_MOST_PARTS}; merge some, or project it on a line"
        )


def check_mixture(problem: Problem) -> MixtureProblem:
    if not isinstance(problem, MixtureProblem):
        raise ValueError(
            f"problem is a {type(problem).__name__}, for which this measure is not defined; "
            "give a problem with a density, such as a GaussianProblem or a MixtureProblem"
        )
    return problem
