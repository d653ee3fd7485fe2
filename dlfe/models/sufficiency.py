"""Equation (18): does a projection keep the posterior?

The posterior of the problem is compared with that of its projection, point by point. No formula
for the source is used, so the two can be checked against each other.
"""

from collections.abc import Iterator
from functools import singledispatch
from math import gcd

import numpy as np

from dlfe.arrays import Array, ArrayLike, check_limit
from dlfe.criteria.rounding import rounding_error
from dlfe.models.whitening import TOL, Whitened, check_pairs, check_question
from dlfe.problems import BallProblem, FiniteProblem, MixtureProblem, Problem
from dlfe.problems.finite import rationals

PROBES = 32  # About each component, besides those between components.
BATCH = 2**21  # Numbers in one array.
DRAWS = 1024  # From each class whose shape is not known.
UNDERFLOW = -600.0


@np.errstate(under="ignore")
def is_sufficient(problem: Problem, A: ArrayLike, *, tol: float = TOL) -> bool:
    """Whether p(class | A.T @ x) = p(class | x), almost everywhere.

    `tol` bounds the change in a log density ratio. For balls it bounds the change in the
    posterior, and the depth of an overlap in radii. Finite problems are exact.
    """
    check_question(problem, tol)
    return _keeps_posterior(problem, np.asarray(A).reshape(problem.check_projection(A).shape), tol)


@singledispatch
def _keeps_posterior(problem: Problem, A: Array, tol: float) -> bool:
    """Probe at draws from each class, and further from its mean, where tails may differ."""
    check_limit(problem.n_classes, 300, "classes")
    A, rng = A.astype(float), np.random.default_rng(0)
    projected = problem.project(A)
    rounding = rounding_error(problem, np.eye(len(A))) + rounding_error(problem, A)
    for k, mean in enumerate(problem.means):
        offsets = problem.checked_draw(k, DRAWS, rng) - mean
        x = mean + np.vstack([offsets, 3 * offsets[: DRAWS // 4]])
        with np.errstate(all="ignore"):
            full, kept = problem.log_densities(x), projected.log_densities(x @ A)
        slack = tol / 2 + 16 * rounding * (1 + abs(np.nan_to_num(full, posinf=0, neginf=0)))
        if _ratios_differ(full, kept, slack):
            return False
    return True


def _ratios_differ(full: Array, kept: Array, slack: Array) -> bool:
    """Whether, at some point, `full - kept` is not the same for every class.

    These are log densities, since posteriors round to 0 and 1 where classes lie far apart. A
    density of 0 may have underflowed, so it stands for anything below exp(UNDERFLOW).
    """
    with np.errstate(invalid="ignore"):
        least = full - np.where(np.isneginf(kept), UNDERFLOW, kept) - slack
        most = np.where(np.isneginf(full), UNDERFLOW, full) - kept + slack
    return bool((least.max(axis=1) > most.min(axis=1)).any())


@_keeps_posterior.register
def _merges_only_equal_posteriors(problem: FiniteProblem, A: Array, tol: float) -> bool:
    images = [tuple(image) for image in (problem.points @ rationals(A)).tolist()]
    odds = [tuple(row // gcd(*row)) for row in problem.counts]
    return len(set(zip(images, odds, strict=True))) == len(set(images))


@_keeps_posterior.register
def _keeps_density_ratios(problem: MixtureProblem, A: Array, tol: float) -> bool:
    check_pairs(problem)
    whitened = Whitened(problem)
    problem = whitened.problem
    frame = np.linalg.qr(whitened.factor.T @ A.astype(float)).Q
    projected = problem.project(frame)
    # A log density's rounding is quadratic and linear in the distance, in standard deviations.
    narrowest = np.linalg.eigvalsh(problem.components.covariances)[:, 0]
    quadratic = (whitened.covariance_errors / narrowest).max()
    linear = whitened.mean_error / np.sqrt(narrowest.min())
    for x in _mixture_probes(problem):
        full = problem.log_densities(x)
        distance = 1 + np.sqrt(2 * abs(full))
        slack = tol / 2 + distance * (quadratic * distance + linear)
        if _ratios_differ(full, projected.log_densities(x @ frame), slack):
            return False
    return True


def _mixture_probes(problem: MixtureProblem) -> Iterator[Array]:
    """Points about each component, and where one component of a class gives way to another.

    The ratios are analytic, so almost any point would do in exact arithmetic. These are the
    places where a difference is not too small for floats.
    """
    _, means, covariances, labels = problem.components
    i, j = np.nonzero(labels[:, None] == labels)
    i, j = (np.concatenate([rows, np.arange(len(labels)).repeat(PROBES)]) for rows in (i, j))
    factors = np.linalg.cholesky(covariances)
    # Entry (i, j) is the distance of μ_j from component i, in that one's standard deviations.
    standard = (
        np.linalg.solve(F, (means - mean).T) for F, mean in zip(factors, means, strict=True)
    )
    distances = np.array([np.linalg.norm(each, axis=0) for each in standard]).clip(1)
    rng, step = np.random.default_rng(0), BATCH // max(problem.dimension**2, len(labels)) + 1
    for at in range(0, len(i), step):
        own, other = i[at : at + step], j[at : at + step]
        near, far = distances[own, other, None], distances[other, own, None]
        jitter = rng.standard_normal((len(own), problem.dimension))
        border = means[own] + (means[other] - means[own]) * far / (near + far)
        yield border + np.einsum("pab,pb->pa", factors[own], jitter) / near


@_keeps_posterior.register
def _keeps_posterior_in_balls(problem: BallProblem, A: Array, tol: float) -> bool:
    """Probe each ball inside, and at its edge towards each other one, where overlaps begin."""
    check_limit(len(problem.radii), min(300, 10_000 // problem.dimension), "balls")
    frame = np.linalg.qr(problem.factor.T @ A.astype(float)).Q
    problem = problem.transform(np.linalg.inv(problem.factor).T)
    centres, (count, n) = problem.centres, problem.centres.shape
    towards = centres - centres[:, None]
    rng = np.random.default_rng(0)
    steps = np.hstack([towards, towards @ frame @ frame.T, rng.standard_normal((count, PROBES, n))])
    steps /= np.maximum(np.linalg.norm(steps, axis=2, keepdims=True), np.finfo(float).tiny)
    steps = np.hstack([steps * (1 - tol), steps * rng.random((*steps.shape[:2], 1))])
    projected = problem.project(frame)
    return all(
        abs(_even_posterior(problem, x) - _even_posterior(projected, x @ frame)).max() <= tol
        for x in centres[:, None] + problem.radii[:, None, None] * steps
    )


def _even_posterior(problem: Problem, x: Array) -> Array:
    """Under equal priors: they play no part in sufficiency, and a rare class would hide."""
    odds = problem.posterior(x) / problem.priors
    return odds / odds.sum(axis=1, keepdims=True)
