"""Statements that several sections of the paper make, each written once."""

from collections.abc import Callable, Iterator

import numpy as np
import sympy as sp

from dlfe import Criterion, Estimate, Problem, exact, pairwise_divergences
from dlfe.arrays import Array, ArrayLike
from dlfe.criteria.declaration import Function
from dlfe.problems.finite import exact_rank
from strategies import Instance
from theorems.laws import bayes_optimality
from theorems.runner import Equal, Holds, Less, Relation

# The criteria take logarithms of what a divergence adds up, and weigh it by priors. So they may
# see only a small share of a loss in divergence.
_FAR_ABOVE = 1e6


def with_source(problem: Problem, source: Array, m: int) -> Instance:
    """A stored instance. The laws read no noise, so none is given."""
    return Instance(problem, source, np.empty((problem.dimension, 0)), m)


def optima_are_bayes_optimal(
    criterion: Function, instance: Instance, starts: int | None = None
) -> Relation:
    """The audit's law: no maximiser has a larger Bayes error than a rival of its size."""
    return bayes_optimality(criterion, instance.problem, instance.source, instance.m, starts=starts)


def contains(A: Array, source: Array) -> bool:
    """Whether span A contains the span of `source`, exactly. Both are rational."""
    return exact_rank(np.hstack([A, source])) == exact_rank(A)


def only_supersets_match_the_source(
    score: Callable[[Problem, ArrayLike], Estimate], instance: Instance, *matrices: Array
) -> Iterator[Relation]:
    """A matrix scores as the source does if it contains the source, and otherwise less."""
    best = score(instance.problem, instance.source)
    for A in matrices:
        relation = Equal if contains(A, instance.source) else Less
        yield relation(score(instance.problem, A), best)


def without_one_source_axis(instance: Instance) -> Array:
    """The rival that is likeliest to tie: the source but for its last axis, and then noise."""
    return np.hstack([instance.source[:, :-1], instance.noise])[:, : instance.m]


def optima_are_the_supersets(
    criterion: Criterion, instance: Instance, *matrices: Array
) -> Iterator[Relation]:
    """`only_supersets_match_the_source` for a closed form, where a tie can count.

    A tie refutes if the matrix discards class differences far above the criterion's resolution.
    """
    problem = instance.problem

    def divergence(A: Array) -> Array:
        return pairwise_divergences(problem.project(A))[1]

    matrices = (*matrices, without_one_source_axis(instance))
    relations = only_supersets_match_the_source(criterion.estimate, instance, *matrices)
    for A, relation in zip(matrices, relations, strict=True):
        judgement = relation.judge()
        if isinstance(relation, Less) and judgement.verdict == "inconclusive" and judgement.margin:
            discarded = (divergence(instance.source) - divergence(A)).max()
            yield Holds(
                discarded < _FAR_ABOVE * judgement.margin.tolerance, f"no tie in {relation}"
            )
        yield relation


def splits_as_in_9(
    problem: exact.Mixture, F: sp.Matrix, complement: sp.Matrix
) -> Iterator[Relation]:
    """(9): on the complement all classes agree, and are uncorrelated with the source."""
    C = complement
    for mean, covariance in zip(problem.means, problem.covariances, strict=True):
        yield Equal(C.T * mean, C.T * problem.mean, "noise mean")
        yield Equal(C.T * covariance * C, C.T * problem.total * C, "noise covariance")
        yield Equal(F.T * covariance * C, 0, "covariance of source and noise")


def general_moments(n: int, K: int) -> exact.Moments:
    """Any priors, any class covariances and any total covariance."""
    covariances = [exact.general_symmetric(f"c{k}_", n) for k in range(K)]
    return exact.Moments(exact.general_priors(K), covariances, exact.general_symmetric("t", n))
