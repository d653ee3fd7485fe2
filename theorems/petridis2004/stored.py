"""Problems, in numbers or in symbols, that more than one section uses."""

from collections.abc import Iterator, Sequence

import sympy as sp

from dlfe import exact
from theorems.runner import Equal, Relation

HALVES = [sp.S.Half, sp.S.Half]

# The first class's prior in the examples, and their two axes.
PRIOR = exact.general_priors(2)[0]
SOURCE, NOISE = (exact.examples.direction(sp.pi * quarters / 4) for quarters in (3, 1))

# Homoscedastic, with a covariance that is no multiple of I: the Euclidean complement is wrong here.
OBLIQUE = exact.Mixture(HALVES, [[0, 0], [1, 1]], 2 * [sp.diag(1, 2)])

# Gaussians with the centres and the moments of Example 3's unit discs.
DISCS = exact.Mixture(
    3 * [sp.Rational(1, 3)],
    [sp.sqrt(2) * sp.Matrix(centre) for centre in ([0, 1], [1, 2], [0, -1])],
    3 * [sp.eye(2) / 4],
    [0, 1, 1],
)


def equally_likely(*means: Sequence[int]) -> exact.Mixture:
    """Gaussian classes with these means, and the covariance I."""
    K = len(means)
    return exact.Mixture(K * [sp.Rational(1, K)], means, K * [sp.eye(len(means[0]))])


def shifted_and_stretched(n: int) -> exact.Mixture:
    """N(0, I) against N(e₁, diag(1, 5, 1, ...)). The source is the first two axes."""
    stretched = sp.diag(1, 5, *[1] * (n - 2))
    return exact.Mixture(HALVES, [sp.zeros(n, 1), sp.eye(n)[:, 0]], [sp.eye(n), stretched])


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
