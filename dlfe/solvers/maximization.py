"""`maximize`: the best projection of a given size, for any criterion."""

from dataclasses import replace
from numbers import Integral

import numpy as np

from dlfe.arrays import Array, ArrayLike, Seed, orthonormalize
from dlfe.criteria.declaration import Criterion, Function
from dlfe.problems import Problem
from dlfe.problems.base import check_problem
from dlfe.solvers.landscape import Landscape
from dlfe.solvers.search import CLOSED_FORM, Maximum, explore, polish


@np.errstate(under="ignore")
def maximize(
    criterion: Function,
    problem: Problem,
    m: int,
    rng: Seed = 0,
    *,
    starts: int | None = None,
    containing: ArrayLike | None = None,
    blind: bool = False,
) -> Maximum:
    """The orthonormal (n, m) matrix at which `criterion(problem, A)` is largest.

    A declared closed form is used as it is. Otherwise this is the best of `starts` local searches,
    which is no proof of a global maximum. The default is 32 starts if the criterion declares a
    stacked gradient, and 8 or 16 if not. The same `rng` gives the same result.

    `containing`, of shape (n, d), admits only the subspaces that contain its span. `blind` ignores
    the closed form, the guide and the class moments, and starts at random.
    """
    declared = Criterion.of(criterion)
    fixed = check_search(declared, problem, m, starts, containing)
    if declared.solution and not blind and not fixed.size:
        return closed_form(declared, problem, m)
    generator = np.random.default_rng(rng)
    landscape = Landscape(declared, problem, m, generator, fixed)
    search = explore(landscape, generator, starts, blind)
    polished = [polish(landscape, search.scale, each) for each in search.contenders[:2]]
    # A gradient routine may trade accuracy for speed, so the criterion has the last word.
    finalists = [
        replace(each, value=float(declared.function(problem, each.matrix))) for each in polished
    ]
    return max(finalists, key=lambda finalist: finalist.value)


def closed_form(criterion: Criterion, problem: Problem, m: int) -> Maximum:
    """An orthonormal basis of the declared solution."""
    assert criterion.solution is not None
    matrix = orthonormalize(check_solution(problem, criterion.solution(problem, m), m))
    return Maximum(matrix, float(criterion.function(problem, matrix)), CLOSED_FORM)


def check_solution(problem: Problem, solution: ArrayLike, m: int) -> Array:
    matrix = problem.check_projection(solution, "the declared solution")
    if matrix.shape[1] != m:
        raise ValueError(f"the declared solution has {matrix.shape[1]} column(s), but m is {m}")
    return matrix


def check_search(
    criterion: Criterion, problem: Problem, m: int, starts: int | None, containing: ArrayLike | None
) -> Array:
    """Check the arguments, and return `containing` as an (n, d) matrix with d >= 0."""
    check_problem(problem)
    n = problem.dimension
    if not isinstance(m, Integral) or not 1 <= m <= n:
        raise ValueError(f"m is {m!r}, but must be a whole number of features from 1 to {n}")
    if starts is not None and (not isinstance(starts, Integral) or starts < 1):
        raise ValueError(f"starts is {starts!r}, but must be a whole number, at least 1")
    if not criterion.domain(problem, m):
        raise ValueError(f"this problem with m = {m} is outside the domain of {criterion.name}")
    if containing is None or np.asarray(containing).shape == (n, 0):
        return np.empty((n, 0))
    fixed = problem.check_projection(containing, "containing")
    if fixed.shape[1] > m:
        raise ValueError(f"containing has {fixed.shape[1]} columns, so m must be at least that")
    return fixed
