"""Problems whose measures are known without `dlfe.measures`: lines, and products of lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import product

import numpy as np
from scipy.linalg import block_diag
from scipy.special import entr, expit

from dlfe import BallProblem, Estimate, GaussianProblem, MixtureProblem, Problem
from dlfe.arrays import EPS, Array

PAIR = GaussianProblem([0.3, 0.7], [0, 1.5], [1, 2.5])
TRIPLE = GaussianProblem([0.2, 0.5, 0.3], [-1, 0.5, 3], [0.3, 4, 0.3])
BIMODAL = MixtureProblem([0.25, 0.4, 0.35], [-1, 0.5, 3], [0.8, 2, 1], [0, 1, 0])


@dataclass(frozen=True)
class Known:
    """A problem with its H(Ω|X), H(X), H(X|Ω) and Bayes error."""

    problem: Problem
    equivocation: Estimate
    entropy: Estimate
    conditional_entropy: Estimate
    bayes_error: Estimate

    @property
    def mutual_information(self) -> Estimate:
        return self.entropy - self.conditional_entropy

    @property
    def negentropy(self) -> Estimate:
        return _gaussian_entropy(self.problem.total) - self.entropy

    @property
    def conditional_negentropy(self) -> Estimate:
        own = zip(self.problem.priors, self.problem.covariances, strict=True)
        return sum((p * _gaussian_entropy(C) for p, C in own), -self.conditional_entropy)

    def mixed(self) -> "Known":
        """The same after an affine map that leaves no axis and no unit as it was."""
        n = self.problem.dimension
        M = mixing(n)
        gain = Estimate(np.linalg.slogdet(M).logabsdet, 4 * n * EPS)
        return Known(
            self.problem.transform(M, np.arange(3, n + 3)),
            self.equivocation,
            self.entropy + gain,
            self.conditional_entropy + gain,
            self.bayes_error,
        )


def mixing(n: int) -> Array:
    return 2 * np.eye(n) + np.tri(n, k=-1) / 2 - np.eye(n, k=1)


def _gaussian_entropy(covariance: Array) -> Estimate:
    value = np.linalg.slogdet(2 * np.pi * np.e * covariance).logabsdet / 2
    return Estimate(value, 8 * len(covariance) * EPS * np.linalg.cond(covariance))


@cache
def on_a_line(problem: Problem) -> Known:
    """Each definition, integrated between the points where its integrand is not smooth."""

    def joint(x: Array) -> Array:
        return problem.priors * np.exp(problem.log_densities(x))

    def definitions(x: Array) -> Array:
        p = joint(x)
        total = p.sum(axis=1)
        conditional = entr(p / problem.priors) @ problem.priors
        both = entr(p).sum(axis=1)
        return np.array([both - entr(total), entr(total), conditional, total - p.max(axis=1)])

    cuts = _features(problem)
    return Known(problem, *_tanh_sinh(definitions, np.union1d(cuts, _boundaries(joint, cuts))))


def _features(problem: Problem) -> Array:
    if isinstance(problem, BallProblem):
        return np.unique(problem.centres + problem.factor * np.outer(problem.radii, [-1, 1]))
    assert isinstance(problem, MixtureProblem)
    _, means, variances, _ = problem.components
    return np.unique(means + np.sqrt(variances[:, 0]) * np.arange(-9, 10))


def _boundaries(joint: Callable[[Array], Array], cuts: Array) -> Array:
    """Where the likeliest class changes, by subdividing again and again."""
    low, high = cuts[:-1], cuts[1:]
    for _ in range(6):
        x = np.linspace(low, high, 33, axis=1)
        row, column = np.nonzero(np.diff(joint(x.ravel()).argmax(axis=1).reshape(x.shape)))
        low, high = x[row, column], x[row, column + 1]
    return low


def _tanh_sinh(f: Callable[[Array], Array], cuts: Array) -> list[Estimate]:
    """The trapezoid rule after a change of variable. Twice the step gives the error."""
    t, step = np.linspace(-3.2, 3.2, 129, retstep=True)
    u = expit(np.pi * np.sinh(t))
    x = cuts[:-1, None] + np.outer(np.diff(cuts), u)
    weights = np.outer(np.diff(cuts), np.pi * np.cosh(t) * u * u[::-1] * step)
    terms = f(x.ravel()).reshape(-1, *x.shape) * weights
    return [
        Estimate(
            own.sum(), abs(own.sum() - 2 * own[:, ::2].sum()) + 32 * EPS * (1 + abs(own).sum())
        )
        for own in terms
    ]


def side_by_side(factors: Sequence[MixtureProblem], noise: int = 0) -> MixtureProblem:
    """Independent problems, whose classes combine, beside `noise` standard normal coordinates."""
    rows = []
    for parts in product(*(zip(*factor.components, strict=True) for factor in factors)):
        weights, means, covariances, labels = zip(*parts, strict=True)
        rows.append(
            (
                np.prod(weights),
                np.concatenate([*means, np.zeros(noise)]),
                block_diag(*covariances, np.eye(noise)),
                np.ravel_multi_index(labels, [factor.n_classes for factor in factors]),
            )
        )
    weights, means, covariances, labels = zip(*rows, strict=True)
    if len(set(labels)) == len(labels):
        return GaussianProblem(weights, means, covariances)
    return MixtureProblem(weights, means, covariances, labels)


def product_of(lines: Sequence[MixtureProblem], noise: int = 0) -> Known:
    """Entropies add up, and the chances of a right decision multiply."""
    known = [on_a_line(line) for line in lines]
    zero, white = Estimate(0, 0), noise * _gaussian_entropy(np.eye(1))
    return Known(
        side_by_side(lines, noise),
        sum((each.equivocation for each in known), zero),
        sum((each.entropy for each in known), white),
        sum((each.conditional_entropy for each in known), white),
        reduce(lambda a, b: a + b - a.value * b.value, (each.bayes_error for each in known)),
    ).mixed()


def derivative(f: Callable[[Array], Estimate], A: Array, step: float) -> tuple[Array, float]:
    """Central differences at two steps, extrapolated, and their error in the worst entry."""
    slopes, error = np.zeros(A.size), 0.0
    for entry, move in enumerate(step * np.eye(A.size).reshape(-1, *A.shape)):
        near, far = ((f(A + k * move) - f(A - k * move)) / (2 * k * step) for k in (1, 2))
        slope = (4 * near - far) / 3
        slopes[entry], error = slope.value, max(error, slope.error + abs((near - far).value))
    return slopes.reshape(A.shape), error
