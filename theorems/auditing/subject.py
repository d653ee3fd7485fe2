"""The criterion under audit: guarded against its own failures, and given a resolution."""

import contextlib
import dataclasses
import sys
from math import isfinite, isnan

import numpy as np

from dlfe import Criterion, Estimate, Problem, gradient_error
from dlfe.arrays import Array
from dlfe.criteria.declaration import Function
from dlfe.examples import direction, example_1
from dlfe.solvers.frames import random_frames

# A user's call of `sys.exit()` must not end the audit, least of all with a status of 0.
FAILURES = (Exception, SystemExit)


def raised(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"called sys.exit({'' if error.code is None else repr(error.code)})"
    return f"raised {type(error).__name__}: {error}"


class CriterionError(Exception):
    """The criterion gave no value at a valid `problem` and `matrix`."""

    def __init__(self, cause: str, problem: Problem, matrix: Array) -> None:
        super().__init__(cause)
        self.problem, self.matrix = problem, matrix


def assumed_accuracy(m: int) -> float:
    """The relative error allowed to a criterion that declares none.

    It covers one that is built on this package's measures at their default tolerances, which are
    coarser in three dimensions.
    """
    return 1e-7 if m <= 2 else 1e-4


def guarded(function: Function) -> Criterion:
    """The same criterion, but it raises `CriterionError` on any failure and has a resolution."""
    declared = Criterion.of(function)
    unit = _typical_size(declared)

    def evaluate(problem: Problem, A: Array) -> float | Estimate:
        try:
            result = declared.function(problem, A.copy())
            value = float(result)
        except FAILURES as error:
            raise CriterionError(raised(error), problem, A) from error
        if isnan(value):
            raise CriterionError("returned NaN", problem, A)
        if declared.resolution is not None or isinstance(result, Estimate):
            return result
        return Estimate(value, assumed_accuracy(A.shape[1]) * max(unit, abs(value)))

    evaluate.__name__ = declared.name
    return dataclasses.replace(declared, function=evaluate)


def _typical_size(criterion: Criterion) -> float:
    """The size of its values on an ordinary problem. A failure there is for the laws to report."""
    problem, sizes = example_1(), []
    for angle in (0.0, 1.0, 2.0):
        with contextlib.suppress(*FAILURES):
            if criterion.domain(problem, 1):
                sizes.append(abs(criterion(problem, direction(angle))))
    return max(filter(isfinite, sizes), default=0.0) or 1.0


def check_repeatable(criterion: Criterion, problem: Problem, A: Array) -> None:
    """Noise that was not declared would pass for a violation of any law."""
    first, second = criterion.estimate(problem, A), criterion.estimate(problem, A)
    if abs(first.value - second.value) > (first.error + second.error) / 2:
        raise CriterionError(
            f"returned {first.value!r} and then {second.value!r} for the same arguments; "
            "seed its random numbers, or declare its resolution",
            problem,
            A,
        )


def check_gradient(criterion: Criterion, problem: Problem, A: Array) -> None:
    """A wrong gradient would stop every search at matrices that are no maximisers."""
    if criterion.value_and_gradient and criterion.gradient_domain(problem):
        A = random_frames(1, len(A), A.shape[1], np.random.default_rng(0))[0]
        if (error := gradient_error(criterion, problem, A)) > 0.1:
            cause = f"declares a gradient that is {error:.0%} off its finite differences"
            raise CriterionError(cause, problem, A)


def reference(function: Function) -> tuple[str, str]:
    """A line of code that makes the criterion available, and the name that it then has."""
    declared = Criterion.of(function)
    name, module = declared.name, getattr(declared.function, "__module__", "__main__")
    if module != "__main__" and getattr(sys.modules.get(module), name, None) is function:
        return f"from {module} import {name}", name
    name = name if name.isidentifier() and hasattr(declared.function, "__name__") else "criterion"
    return f"# `{name}` is the criterion that was audited.", name
