"""Equation (18): does a projection keep the posterior?

The posterior of the problem is compared with that of its projection, point by point. No formula
for the source is used, so the two can be checked against each other.
"""

from math import gcd

import numpy as np

from dlfe.arrays import Array, ArrayLike
from dlfe.models.whitening import TOL, Whitened, check_arguments
from dlfe.problems import BallProblem, FiniteProblem, MixtureProblem, Problem
from dlfe.problems.finite import rationals

PROBES = 32  # About each component, besides those between components.
BATCH = 1024


def is_sufficient(problem: Problem, A: ArrayLike, *, tol: float = TOL) -> bool:
    """Whether p(class | A.T @ x) = p(class | x), almost everywhere.

    For Gaussians and mixtures, `tol` bounds the change in a log density ratio. For balls it bounds
    the change in the posterior, and the depth of an overlap in radii. Finite problems are exact.
    """
    check_arguments(problem, tol)
    matrix = problem.check_projection(A)
    if isinstance(problem, FiniteProblem):
        return _merges_only_equal_posteriors(problem, rationals(A).reshape(matrix.shape))
    if isinstance(problem, BallProblem):
        return _keeps_posterior_in_balls(problem, matrix, tol)
    assert isinstance(problem, MixtureProblem)
    return _keeps_density_ratios(Whitened(problem), matrix, tol)


def _merges_only_equal_posteriors(problem: FiniteProblem, A: ArrayLike) -> bool:
    images = [tuple(image) for image in (problem.points @ A).tolist()]
    odds = [tuple(row // gcd(*row)) for row in problem.counts]
    return len(set(zip(images, odds, strict=True))) == len(set(images))


def _keeps_density_ratios(whitened: Whitened, A: Array, tol: float) -> bool:
    """Ratios rather than posteriors, which round to 0 and 1 where classes lie far apart."""
    problem = whitened.problem
    frame = np.linalg.qr(whitened.factor.T @ A).Q
    projected = problem.project(frame)
    # A log density's rounding is quadratic and linear in the distance, in standard deviations.
    narrowest = np.linalg.eigvalsh(problem.components.covariances)[:, 0]
    quadratic = (whitened.covariance_errors / narrowest).max()
    linear = whitened.mean_error / np.sqrt(narrowest.min())
    probes = _mixture_probes(problem)
    for x in np.array_split(probes, 1 + len(probes) // BATCH):
        full = problem.log_densities(x)
        lost = full - projected.log_densities(x @ frame)
        distance = 1 + np.sqrt(2 * abs(full))
        slack = tol / 2 + distance * (quadratic * distance + linear)
        if ((lost - slack).max(axis=1) > (lost + slack).min(axis=1)).any():
            return False
    return True


def _mixture_probes(problem: MixtureProblem) -> Array:
    """Points about each component, and where one component of a class gives way to another.

    The ratios are analytic, so almost any point would do in exact arithmetic. These are the
    places where a difference is not too small for floats.
    """
    _, means, covariances, labels = problem.components
    i, j = np.nonzero(labels[:, None] == labels)
    i, j = (np.concatenate([rows, np.arange(len(labels)).repeat(PROBES)]) for rows in (i, j))
    factors = np.linalg.cholesky(covariances)
    # Entry (i, j) is the distance of μ_j from component i, in that one's standard deviations.
    distances = np.linalg.norm(np.linalg.solve(factors, means.T - means[..., None]), axis=1).clip(1)
    near, far = distances[i, j, None], distances[j, i, None]
    jitter = np.random.default_rng(0).standard_normal((len(i), problem.dimension))
    border = means[i] + (means[j] - means[i]) * far / (near + far)
    return border + np.einsum("pab,pb->pa", factors[i], jitter) / near


def _keeps_posterior_in_balls(problem: BallProblem, A: Array, tol: float) -> bool:
    """Probe each ball inside, and at its edge towards each other one, where overlaps begin."""
    frame = np.linalg.qr(problem.factor.T @ A).Q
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
