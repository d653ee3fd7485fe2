"""True values that share no code with dlfe.measures, and problems to try them on."""

from functools import reduce
from itertools import pairwise, product
from typing import NamedTuple

import mpmath
import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import brentq
from scipy.special import entr, ndtr

from dlfe import GaussianProblem, MixtureProblem


class Truth(NamedTuple):
    information: float
    error: float
    negentropy: float


def assert_honest(estimate, truth, tol=np.inf):
    assert abs(estimate.value - truth) <= estimate.error <= tol


def random_problem(rng, n, classes=3, extra=0, ratio=10.0, spread=1.0):
    """Variances lie within `ratio` of one another. With no `extra` parts, classes are Gaussian."""
    count = classes + extra
    axes = np.linalg.qr(rng.normal(size=(count, n, n))).Q
    factors = axes * ratio ** rng.uniform(-0.25, 0.25, size=(count, 1, n))
    parts = rng.dirichlet(np.full(count, 2)), spread * rng.normal(size=(count, n))
    if not extra:
        return GaussianProblem(*parts, factors @ factors.mT)
    return MixtureProblem(*parts, factors @ factors.mT, np.arange(count) % classes)


def with_a_part_halved(problem):
    """The same law, written so that no route for Gaussian classes applies."""
    weights, *rest = (np.concatenate([array, array[:1]]) for array in problem.components)
    weights[[0, -1]] /= 2
    return MixtureProblem(weights, *rest)


def product_problem(factors):
    """Independent coordinates, each with its own class, seen through a shear."""
    chosen = list(product(*(list(zip(*each.components, strict=True)) for each in factors)))
    problem = MixtureProblem(
        [np.prod([part[0] for part in parts]) for parts in chosen],
        [np.concatenate([part[1] for part in parts]) for parts in chosen],
        [block_diag(*[part[2] for part in parts]) for parts in chosen],
        [str([part[3] for part in parts]) for parts in chosen],
    )
    return problem.transform(np.tri(problem.dimension))


def product_truth(factors):
    def combine(a, b):
        error = 1 - (1 - a.error) * (1 - b.error)
        return Truth(a.information + b.information, error, a.negentropy + b.negentropy)

    return reduce(combine, map(truth_on_a_line, factors))


def with_noise(problem, n):
    """The problem, with independent Gaussian coordinates added and mixed in."""
    weights, means, covariances, labels = problem.components
    added = n - problem.dimension
    covariances = [block_diag(each, np.eye(added)) for each in covariances]
    padded = MixtureProblem(weights, np.pad(means, ((0, 0), (0, added))), covariances, labels)
    return padded.transform(np.tri(n).T)


_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)


def truth_on_a_line(problem):
    """By brute force: Gauss's rule on cells of a quarter of every part's standard deviation."""
    weights, means, covariances, labels = problem.components
    means, spreads = means.ravel(), np.sqrt(covariances.ravel())
    members = labels == np.unique(labels)[:, None]

    def joint(x):
        z = (np.reshape(x, (-1, 1)) - means) / spreads
        return members @ (weights * np.exp(-z * z / 2) / (spreads * np.sqrt(2 * np.pi))).T

    def lead(x, a, b):
        return np.subtract(*joint(x)[[a, b], 0])

    cuts = np.unique(means + spreads * np.arange(-10, 10.1, 0.25)[:, None])
    halves = np.diff(cuts)[:, None] / 2
    x, widths = (cuts[:-1, None] + halves * (1 + _NODES)).ravel(), (halves * _WEIGHTS).ravel()
    densities = joint(x)
    entropy = entr(densities.sum(axis=0)) @ widths
    information = entr(problem.priors).sum() + entropy - entr(densities).sum(axis=0) @ widths

    # Every tie of any two classes that are both on top near it.
    winners, ties = densities.argmax(axis=0), [cuts[0], cuts[-1]]
    for i in np.flatnonzero(np.diff(winners)):
        signs = np.sign(densities[:, None, i : i + 2] - densities[:, i : i + 2]).prod(axis=2)
        for pair in np.argwhere(np.triu(signs < 0)):
            ties.append(brentq(lead, x[i], x[i + 1], args=tuple(pair), xtol=1e-13))
        ties += [x[i], x[i + 1]]
    masses = weights * np.diff(ndtr((np.sort(ties)[:, None] - means) / spreads), axis=0)
    error = 1 - (masses @ members.T).max(axis=1).sum()
    return Truth(information, error, np.log(2 * np.pi * np.e * problem.total[0, 0]) / 2 - entropy)


def truth_by_mpmath(problem, joint, cuts):
    """For any densities on a line. `joint(x)` lists them; `cuts` holds every edge and scale."""

    def h(p):
        return -p * mpmath.log(p) if p else 0

    def winner(x):
        return np.argmax(joint(x))

    def boundary(low, high):
        first = winner(low)
        for _ in range(50):
            middle = (low + high) / 2
            low, high = (middle, high) if winner(middle) == first else (low, middle)
        return low

    with mpmath.workdps(18):
        cuts = sorted(map(mpmath.mpf, set(cuts)))
        probes = [x for a, b in pairwise(cuts) for x in mpmath.linspace(a, b, 12)]
        ties = [boundary(a, b) for a, b in pairwise(probes) if winner(a) != winner(b)]
        cuts = sorted(cuts + ties)
        entropy = mpmath.quad(lambda x: h(sum(joint(x))), cuts)
        both = mpmath.quad(lambda x: sum(map(h, joint(x))), cuts)
        return Truth(
            float(sum(map(h, problem.priors)) + entropy - both),
            float(1 - mpmath.quad(lambda x: max(joint(x)), cuts)),
            float(mpmath.log(2 * mpmath.pi * mpmath.e * problem.total[0, 0]) / 2 - entropy),
        )


def gaussian_truth_by_mpmath(problem):
    weights, means, covariances, labels = problem.components
    parts = list(zip(weights, means.ravel(), np.sqrt(covariances.ravel()), labels, strict=True))

    def joint(x):
        densities = [mpmath.mpf(0)] * problem.n_classes
        for weight, mean, spread, label in parts:
            densities[label] += mpmath.npdf(x, mean, spread) * weight
        return densities

    cuts = [mean + z * spread for _, mean, spread, _ in parts for z in (-10, -4, 0, 4, 10)]
    return truth_by_mpmath(problem, joint, cuts)
