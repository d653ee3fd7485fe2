"""A criterion, and what it may declare about itself."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import SupportsFloat, TypedDict, Unpack, overload

import numpy as np

from dlfe.arrays import Array, ArrayLike
from dlfe.criteria.rounding import rounding_error
from dlfe.estimate import Estimate
from dlfe.problems import Problem
from dlfe.problems.base import check_problem

Function = Callable[[Problem, Array], float | Estimate]
# The value is a float or an Estimate, or an array for a stack of matrices.
Gradient = Callable[[Problem, Array], tuple[SupportsFloat, Array]]


def _always(*_: object) -> bool:
    return True


@dataclass(frozen=True, eq=False, repr=False)
class Criterion:
    """A function (problem, A) -> float, where larger is better, with optional declarations.

    - `value_and_gradient(problem, A)` gives the value and its (n, m) derivative, on the problems
      that `gradient_domain(problem)` accepts. If `stacked`, it also takes (S, n, m) stacks.
      If its value is coarser than the criterion's own, it returns an `Estimate`.
    - `solution(problem, m)` is a maximiser in closed form.
    - `resolution` is the error of a value beyond rounding: a number, or a function (problem, A).
      The criterion may instead return an `Estimate`.
    - `domain(problem, m)` says where the criterion is defined.
    - `invariant` says that the value depends on A only through its span.
    - `guide` is a much cheaper criterion, whose maxima are good places to start.
    """

    function: Function
    value_and_gradient: Gradient | None = None
    gradient_domain: Callable[[Problem], bool] = _always
    stacked: bool = False
    solution: Callable[[Problem, int], Array] | None = None
    resolution: Callable[[Problem, Array], float] | float | None = None
    domain: Callable[[Problem, int], bool] = _always
    invariant: bool = False
    guide: Criterion | None = None

    def __post_init__(self) -> None:
        check_declarations(self)
        name = getattr(self.function, "__name__", type(self.function).__name__)
        self.__dict__.update(__name__=name, __doc__=self.function.__doc__)

    @staticmethod
    def of(function: Function) -> Criterion:
        """A criterion as it is, or a plain function as one that declares nothing."""
        return function if isinstance(function, Criterion) else Criterion(function)

    @property
    def name(self) -> str:
        return self.__dict__["__name__"]

    def __repr__(self) -> str:
        return f"<criterion {self.name}>"

    @np.errstate(under="ignore")
    def __call__(self, problem: Problem, A: ArrayLike) -> float:
        return float(self.function(problem, check_arguments(problem, A)))

    @np.errstate(under="ignore")
    def estimate(self, problem: Problem, A: ArrayLike) -> Estimate:
        """The value, and its resolution: the rounding, plus the error that is declared."""
        A = check_arguments(problem, A)
        own = Estimate.of(self.function(problem, A))
        if abs(own.value) == float("inf"):
            return Estimate(own.value, 0.0)
        declared = self.resolution(problem, A) if callable(self.resolution) else self.resolution
        rounding = rounding_error(problem, A) * max(1.0, abs(own.value))
        return Estimate(own.value, own.error + (declared or 0.0) + rounding)


class Declarations(TypedDict, total=False):
    """The optional fields of a `Criterion`, as keywords."""

    value_and_gradient: Gradient | None
    gradient_domain: Callable[[Problem], bool]
    stacked: bool
    solution: Callable[[Problem, int], Array] | None
    resolution: Callable[[Problem, Array], float] | float | None
    domain: Callable[[Problem, int], bool]
    invariant: bool
    guide: Criterion | None


@overload
def criterion(function: Function, /, **declarations: Unpack[Declarations]) -> Criterion: ...
@overload
def criterion(**declarations: Unpack[Declarations]) -> Callable[[Function], Criterion]: ...
def criterion(
    function: Function | None = None, /, **declarations: Unpack[Declarations]
) -> Criterion | Callable[[Function], Criterion]:
    """Make a function a `Criterion`: `@criterion`, or `@criterion(domain=..., invariant=True)`."""
    if function is None:
        return lambda function: Criterion(function, **declarations)
    return Criterion(function, **declarations)


def check_declarations(declared: Criterion) -> None:
    if not callable(declared.function):
        raise ValueError(
            f"criterion must be a function (problem, A) -> float, but is {declared.function!r}"
        )
    for name in ("value_and_gradient", "gradient_domain", "solution", "domain"):
        given = getattr(declared, name)
        if not (callable(given) or (given is None and "domain" not in name)):
            raise ValueError(f"{name} must be a function, but is {given!r}; see help(Criterion)")
    if not isinstance(declared.guide, Criterion | None):
        raise ValueError(f"guide must be a Criterion, such as dlfe.hda, but is {declared.guide!r}")
    resolution = declared.resolution
    if not (resolution is None or callable(resolution) or 0 <= resolution < float("inf")):
        raise ValueError(f"resolution is {resolution!r}; give a finite number >= 0, or a function")


def check_arguments(problem: Problem, A: ArrayLike) -> Array:
    check_problem(problem)
    return problem.check_projection(A)
