"""The measures of AᵀX, at the suite's tolerances and with the projection's rounding counted.

Each takes a problem or an instance, and a matrix A. With no matrix, it is the measure of X.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

import dlfe
from dlfe import Estimate, Problem
from dlfe.arrays import ArrayLike
from dlfe.criteria.rounding import rounding_error
from dlfe.measures.tolerance import KINKED
from dlfe.problems.finite import exact_rank
from dlfe.problems.gaussian import is_mixture
from strategies import Instance
from theorems.laws.findings import error_tolerance

Subject: TypeAlias = Problem | Instance

# A problem is at chance if the Bayes rule avoids less than this share of the errors of guessing.
_CHANCE = 0.01
_CHANCE_DRAWS = 200


def problem_of(subject: Subject) -> Problem:
    return subject.problem if isinstance(subject, Instance) else subject


def _affordable(measure: Callable[..., Estimate], problem: Problem) -> float | None:
    """What is asked of an integral. The relations then use the error that it reports."""
    if problem.dimension > 3:
        return None
    if is_mixture(problem) and measure is not dlfe.bayes_error:
        return KINKED.aim(None, problem.dimension)
    return error_tolerance(problem, problem.dimension)


def rounding(subject: Subject, A: ArrayLike | None = None) -> Estimate:
    """Zero, with the error that a function of the moments of AᵀX inherits from them."""
    problem = problem_of(subject)
    matrix = np.eye(problem.dimension) if A is None else problem.check_projection(A)
    return Estimate(0, rounding_error(problem, matrix))


def measured(
    measure: Callable[..., Estimate], subject: Subject, A: ArrayLike | None = None
) -> Estimate:
    """Any measure of `dlfe` that takes a `tol`."""
    projected = problem_of(subject) if A is None else problem_of(subject).project(A)
    return measure(projected, tol=_affordable(measure, projected)) + rounding(subject, A)


information = partial(measured, dlfe.mutual_information)
bayes_error = partial(measured, dlfe.bayes_error)
negentropy = partial(measured, dlfe.negentropy)


def at_chance(subject: Subject) -> bool:
    """Whether guessing is about as good as the Bayes rule, so that any matrix keeps the error."""
    problem = problem_of(subject)
    posterior = problem.posterior(problem.sample(_CHANCE_DRAWS, rng=0)[0])
    gain = posterior.max(axis=1) - posterior[:, problem.priors.argmax()]
    return bool(gain.mean() < _CHANCE * (1 - problem.priors.max()))


def contains(A: ArrayLike, source: ArrayLike) -> bool:
    """Whether span A contains the span of `source`, exactly. Both are rational."""
    return exact_rank(np.hstack([np.asarray(A), np.asarray(source)])) == exact_rank(A)
