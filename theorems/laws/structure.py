"""The four laws that compare two values of a criterion."""

from dataclasses import dataclass
from math import isinf, isnan

import numpy as np

from dlfe import Criterion, Estimate, Problem
from dlfe.arrays import Array, ArrayLike, orthonormalize
from dlfe.criteria.declaration import Function
from dlfe.criteria.rounding import rounding_error
from dlfe.solvers.landscape import check_values
from theorems.laws.noise import noise
from theorems.runner.relations import AtMost, Comparison, Equal, Judgement, Relation, Undecided

OUTSIDE_DOMAIN = Undecided("the instance is outside the criterion's domain")

Side = tuple[Problem, Array]


def basis_invariance(criterion: Function, problem: Problem, A: ArrayLike, T: ArrayLike) -> Relation:
    """f(P, AT) = f(P, A) for a nonsingular T."""
    A, T = problem.check_projection(A), np.asarray(T, dtype=float)
    rounding = rounding_error(problem, A @ T, np.abs(A) @ np.abs(T))
    return _compare(Equal, criterion, (problem, A @ T), (problem, A), rounding)


def affine_equivariance(
    criterion: Function, problem: Problem, A: ArrayLike, M: ArrayLike, b: ArrayLike
) -> Relation:
    """f(MᵀX + b, A) = f(X, MA) for a nonsingular M."""
    moved, M = problem.transform(M, b), np.asarray(M, dtype=float)
    A = moved.check_projection(A)
    rounding = rounding_error(problem, M @ A, np.abs(M) @ np.abs(A))
    return _compare(Equal, criterion, (moved, A), (problem, M @ A), rounding)


def label_invariance(
    criterion: Function, problem: Problem, A: ArrayLike, order: ArrayLike
) -> Relation:
    """The order of the classes plays no part."""
    A = problem.check_projection(A)
    return _compare(Equal, criterion, (problem.relabel(order), A), (problem, A))


def monotonicity(criterion: Function, problem: Problem, A: ArrayLike) -> Relation:
    """Once the two or more columns of A are orthonormalized, the last does not lower the value."""
    A = orthonormalize(problem.check_projection(A))
    return _compare(AtMost, criterion, (problem, A[:, :-1]), (problem, A))


def estimate(criterion: Criterion, problem: Problem, A: Array) -> Estimate:
    """The criterion's value and resolution. Infinity is a value, and NaN is an error."""
    result = criterion.estimate(problem, A)
    if isnan(result.value):
        check_values(np.array([result.value]), A[None])
    return result


@dataclass(frozen=True, kw_only=True)
class _Unbounded(Comparison[Estimate]):
    """A `relation` with an infinite side, which no error estimate can blur."""

    relation: type[Comparison]

    def judge(self) -> Judgement:
        left, right = float(self.left), float(self.right)
        sign = (left > right) - (left < right)
        return Judgement("holds" if sign in self.relation.signs else "refuted")

    def __str__(self) -> str:
        return str(self.relation(self.left, self.right, self.note))


def _compare(
    relation: type[Comparison], function: Function, left: Side, right: Side, rounding: float = 0.0
) -> Relation:
    """`rounding` is the relative error that building the two sides has already made."""
    criterion = Criterion.of(function)
    if not all(criterion.domain(problem, A.shape[1]) for problem, A in (left, right)):
        return OUTSIDE_DOMAIN
    first, second = estimate(criterion, *left), estimate(criterion, *right)

    def judged(error: float) -> Relation:
        if isinf(error):
            return Undecided("the criterion's value is all rounding")
        if isinf(first.value) or isinf(second.value):
            return _Unbounded(first, second, criterion.name, relation=relation)
        error += rounding * max(1.0, abs(second.value))
        return relation(first, second, criterion.name, error=error)

    # Measuring takes many calls, so it waits for a suspicion.
    if judged(0.0).judge().verdict != "refuted":
        return judged(0.0)
    return judged(noise(criterion, *left) + noise(criterion, *right))
