"""Problems, in numbers or in symbols, that more than one section uses."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from dlfe import GaussianProblem, Problem, exact
from dlfe.arrays import ArrayLike
from strategies import Instance
from theorems.runner import Equal, Relation

HALVES = [sp.S.Half, sp.S.Half]

# The first class's prior in the examples, and their two axes.
PRIOR = exact.general_priors(2)[0]
SOURCE, NOISE = (exact.examples.direction(sp.pi * quarters / 4) for quarters in (3, 1))

# Homoscedastic, with a covariance that is no multiple of I: the Euclidean complement is wrong here.
OBLIQUE = exact.Mixture(HALVES, [[0, 0], [1, 1]], 2 * [sp.diag(1, 2)])


def shifted_and_stretched(n: int) -> GaussianProblem:
    """N(0, I) against N(e₁, diag(1, 5, 1, ...)). The source is the first two axes."""
    stretched = np.diag([1, 5, *[1] * (n - 2)])
    return GaussianProblem(HALVES, [np.zeros(n), np.eye(n)[0]], [np.eye(n), stretched])


def with_source(problem: Problem, source: ArrayLike, m: int) -> Instance:
    """A stored instance, for properties that read no noise."""
    return Instance(problem, np.asarray(source), np.empty((problem.dimension, 0)), m)


def general_moments(n: int, K: int) -> exact.Moments:
    """Any priors, any class covariances and any total covariance."""
    covariances = [exact.general_symmetric(f"c{k}_", n) for k in range(K)]
    return exact.Moments(exact.general_priors(K), covariances, exact.general_symmetric("t", n))


def definition_2(problem: exact.Mixture, F: sp.Matrix, C: sp.Matrix) -> Iterator[Relation]:
    """(9): on the complement C all classes agree, and are uncorrelated with the source F."""
    for mean, covariance in zip(problem.means, problem.covariances, strict=True):
        yield Equal(C.T * mean, C.T * problem.mean, "(9), the mean of the noise")
        yield Equal(C.T * covariance * C, C.T * problem.total * C, "(9), its covariance")
        yield Equal(F.T * covariance * C, 0, "(9), its covariance with the source")
