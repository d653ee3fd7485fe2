"""The Bayes error."""

from collections.abc import Iterable

from dlfe.arrays import Array
from dlfe.estimate import Estimate
from dlfe.measures.decisions import error_between_roots, error_by_subdivision
from dlfe.measures.gaussian_law import GaussianLaw
from dlfe.measures.integrals import (
    SCHEMES,
    check_mixture,
    finite_sum,
    integral,
    joint_table,
    law_of,
)
from dlfe.measures.line import error_on_a_line
from dlfe.measures.nested import Scheme
from dlfe.measures.tolerance import KINKED, check_met, check_tolerance
from dlfe.measures.two_gaussians import is_two_gaussians, two_gaussian_error
from dlfe.problems import BallProblem, FiniteProblem, GaussianProblem, Problem

# From this tolerance up, mixtures in three dimensions are quicker by quasi-Monte Carlo.
_SAMPLED = 3e-4


def bayes_error(problem: Problem, tol: float | None = None) -> Estimate:
    """The least probability of a wrong class. It is kept within [0, 1 - largest prior]."""
    if isinstance(problem, FiniteProblem):
        found = finite_sum(lost_mass(joint_table(problem)))
    elif is_two_gaussians(problem):
        law = GaussianLaw(*problem.components)
        found = two_gaussian_error(law, check_tolerance(tol, 1, KINKED))
    elif isinstance(problem, GaussianProblem) and problem.dimension == 1:
        found = error_on_a_line(problem.components)
    else:
        aim = check_tolerance(tol, problem.dimension, KINKED)
        found = integral(law_of(problem), lost_mass, aim, _scheme(problem, aim))
    value = min(max(found.value, 0), 1 - max(problem.priors.tolist()))
    return check_met(Estimate(value, found.error), tol)


def lost_mass(joint: Array, _: Iterable[Array] = ()) -> Array:
    """The density of all classes but the likeliest."""
    return joint.sum(axis=0) - joint.max(axis=0)


def _scheme(problem: Problem, tol: float) -> Scheme | None:
    n = problem.dimension
    if n > 3:
        return None
    # A class may win on an island that lies between nodes, where bisection would never look. One
    # of width δ holds a mass of order δ^(n + 2), so the first nodes are close enough for `tol`.
    scheme = Scheme(order=16, width=min(6 * n**1.5 * tol ** (1 / (n + 2)), 5))
    if isinstance(problem, BallProblem):
        # Whole balls have flat densities, and so no islands.
        return SCHEMES[n] if problem.ball_dimension == n else scheme
    if len(check_mixture(problem).components.weights) == problem.n_classes:
        return scheme._replace(along_lines=error_between_roots)
    if n == 3 and tol >= _SAMPLED:
        return None
    return scheme._replace(along_lines=error_by_subdivision)
