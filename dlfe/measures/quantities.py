"""Entropies and information in nats, the Bayes error, and expectations.

Numbers are those of the 2004 paper's equations.
"""

from collections.abc import Callable, Iterable
from functools import partial, wraps
from math import e, fsum, log, pi
from typing import Protocol

import numpy as np

from dlfe.arrays import EPS, Array
from dlfe.estimate import Estimate
from dlfe.measures.finite_rules import finite_sum
from dlfe.measures.protocols import UserFunction, condition, inverse
from dlfe.measures.rules import rules_for
from dlfe.measures.tolerance import check_met, check_positive
from dlfe.problems import Problem
from dlfe.problems.base import check_problem


class Measure(Protocol):
    __name__: str

    def __call__(self, problem: Problem, tol: float | None = None) -> Estimate: ...


def _measure(function: Callable[[Problem, float | None], Estimate]) -> Measure:
    """Check the arguments and the result's error. Densities underflow, whatever the caller set."""

    @wraps(function)
    @np.errstate(under="ignore")
    def measure(problem: Problem, tol: float | None = None) -> Estimate:
        check_problem(problem)
        check_positive(tol)
        return check_met(function(problem, tol), tol)

    return measure


@_measure
def class_entropy(problem: Problem, tol: float | None = None) -> Estimate:
    """H(Ω), equation (11)."""
    return _class_entropy(problem)


def _class_entropy(problem: Problem) -> Estimate:
    value = -fsum(prior * log(prior) for prior in problem.priors.tolist())
    return Estimate(value, 4 * EPS * (1 + value))


def _within(found: Estimate, most: float) -> Estimate:
    if 0 <= found.value <= most:
        return found
    return Estimate(min(max(found.value, 0), most), found.error)


@_measure
def equivocation(problem: Problem, tol: float | None = None) -> Estimate:
    """H(Ω|X): the mean entropy of the posterior. It is kept within [0, H(Ω)]."""
    return _within(rules_for(problem).equivocation(tol), _class_entropy(problem).value)


@_measure
def mutual_information(problem: Problem, tol: float | None = None) -> Estimate:
    """I(Ω; X) = H(Ω) - H(Ω|X), from the posterior. It is kept within [0, H(Ω)]."""
    prior = _class_entropy(problem)
    return _within(prior - rules_for(problem).equivocation(tol), prior.value)


@_measure
def bayes_error(problem: Problem, tol: float | None = None) -> Estimate:
    """The least probability of a wrong class. It is kept within [0, 1 - largest prior]."""
    return _within(rules_for(problem).bayes_error(tol), fsum(sorted(problem.priors.tolist())[:-1]))


def expectation(problem: Problem, f: UserFunction, tol: float | None = None) -> Estimate:
    """E f(X), where `f` maps points (N, n) to values (N,).

    `f` may have kinks and jumps, and may be large in the tails. Where its mean size is above 1,
    the default and finest tolerances grow with it. With no `tol`, a rough `f` gets a wider error.
    """
    return _measure(lambda problem, tol: rules_for(problem).expectation(f, tol))(problem, tol)


@_measure
def entropy(problem: Problem, tol: float | None = None) -> Estimate:
    """H(X), the integral of -p log p. For a finite problem it is the sum."""
    return rules_for(problem).entropy(tol)


@_measure
def conditional_entropy(problem: Problem, tol: float | None = None) -> Estimate:
    """H(X|Ω): the classes' entropies, averaged."""
    rules = rules_for(problem)
    return _averaged(problem, [rules.entropy(tol, k) for k in range(problem.n_classes)])


@_measure
def gaussian_entropy(problem: Problem, tol: float | None = None) -> Estimate:
    """H_g(X), equation (19): the entropy of the Gaussian with the same covariance."""
    return _gaussian_entropy(problem.total)


@_measure
def conditional_gaussian_entropy(problem: Problem, tol: float | None = None) -> Estimate:
    """H_g(X|Ω), equation (22)."""
    return _averaged(problem, map(_gaussian_entropy, problem.covariances))


def _gaussian_entropy(covariance: Array) -> Estimate:
    factor = _checked_factor(covariance)
    terms = log(2 * pi * e) / 2 + np.log(factor.diagonal())
    rounding = 2 * EPS * float(condition(covariance, inverse(factor)))
    return finite_sum(terms) + Estimate(0, rounding)


@_measure
def negentropy(problem: Problem, tol: float | None = None) -> Estimate:
    """J(X) = H_g(X) - H(X), which is (20) with the sign that makes it non-negative."""
    return _negentropy(None, problem, tol)


def class_negentropies(problem: Problem, tol: float | None = None) -> tuple[Estimate, ...]:
    """J(X|ω_k) for each class, equation (23)."""
    check_problem(problem)
    return tuple(_measure(partial(_negentropy, k))(problem, tol) for k in range(problem.n_classes))


def _negentropy(given: int | None, problem: Problem, tol: float | None) -> Estimate:
    rules = rules_for(problem)
    rules.check_density()
    covariance = problem.total if given is None else problem.covariances[given]
    return _gaussian_entropy(covariance) - rules.entropy(tol, given)


@_measure
def conditional_negentropy(problem: Problem, tol: float | None = None) -> Estimate:
    """J(X|Ω), equation (24)."""
    return _averaged(problem, class_negentropies(problem, tol))


def _averaged(problem: Problem, per_class: Iterable[Estimate]) -> Estimate:
    terms = (prior * term for prior, term in zip(problem.priors, per_class, strict=True))
    return sum(terms, Estimate(0, 0))


def _checked_factor(covariance: Array) -> Array:
    try:
        return np.linalg.cholesky(covariance).astype(float)
    except np.linalg.LinAlgError:
        raise ValueError(
            "problem has a singular covariance, so its Gaussian entropy is -infinity; "
            "project it on the directions in which it varies"
        ) from None
