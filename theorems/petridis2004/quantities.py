"""The measures of AᵀX, at the suite's tolerances and with the projection's rounding counted."""

from collections.abc import Callable
from functools import partial

import numpy as np

import dlfe
from dlfe import Estimate, Problem
from dlfe.arrays import ArrayLike
from dlfe.criteria.rounding import rounding_error


def tolerance(dimension: int) -> float:
    """What is asked of an integral. The relations then use the error that it reports."""
    return {1: 1e-9, 2: 1e-6, 3: 1e-4}.get(dimension, 1e-3)


def _affordable(measure: Callable[..., Estimate], problem: Problem) -> float:
    """`tolerance`, but for the integrals that would take up most of a run."""
    n = problem.dimension
    if isinstance(problem, dlfe.BallProblem) and n == 2:
        return 1e-5
    if measure is dlfe.bayes_error and type(problem) is dlfe.MixtureProblem:
        return {2: 1e-5, 3: 5e-4}.get(n, tolerance(n))
    of_log_density = measure not in (dlfe.bayes_error, dlfe.mutual_information, dlfe.equivocation)
    return 3e-3 if of_log_density and n > 3 else tolerance(n)


def rounding(problem: Problem, A: ArrayLike | None = None) -> Estimate:
    """Zero, with the error that a function of the moments of AᵀX inherits from them."""
    matrix = np.eye(problem.dimension) if A is None else problem.check_projection(A)
    return Estimate(0, rounding_error(problem, matrix))


def measured(
    measure: Callable[..., Estimate], problem: Problem, A: ArrayLike | None = None
) -> Estimate:
    """The measure of AᵀX, or of X itself."""
    projected = problem if A is None else problem.project(A)
    return measure(projected, tol=_affordable(measure, projected)) + rounding(problem, A)


information = partial(measured, dlfe.mutual_information)
bayes_error = partial(measured, dlfe.bayes_error)
negentropy = partial(measured, dlfe.negentropy)
