"""The Bayes error of many projections at once, with its gradient: the inner loop of `bayes`.

The classes tie on a boundary, so its movement does not count, to first order. What is left is the
change in each part's lost mass: its moments of order one and two over the region where it loses.
Those are exact along the last feature, and the other features take a fixed rule.
"""

from functools import cache
from math import pi, sqrt

import numpy as np

from dlfe.arrays import Array
from dlfe.measures.decisions import edges_of
from dlfe.measures.gaussian_law import log_volumes, oblique_rotation
from dlfe.measures.gaussian_sections import GaussianSections
from dlfe.measures.protocols import Members, cholesky, floored_exp, inverse, membership
from dlfe.measures.sampling import sobol_normals
from dlfe.measures.tolerance import check_size
from dlfe.problems import Problem
from dlfe.problems.gaussian import components_of

# By m: lines for Gaussian classes, lines for mixtures, and what the decisions on a line may lose.
_RULES = {1: (1, 1, 1e-14), 2: (640, 256, 1e-10), 3: (2048, 256, 1e-8)}
# For two features, the lines are Gauss's nodes between these deviations of every part.
_CUTS = np.array([-5.5, -2.5, -0.8, 0.8, 2.5, 5.5])
_BATCH = 2**17


@np.errstate(under="ignore")
def errors_and_gradients(problem: Problem, stack: Array, fineness: int = 1) -> tuple[Array, Array]:
    """(S, n, m) -> (S,) and (S, n, m), for Gaussian classes and their mixtures."""
    count, (_, n, m) = len(components_of(problem, "this in closed form").weights), stack.shape
    check_size(count, m)
    for_gaussians, for_mixtures, loss = _RULES[min(m, 3)]
    lines = min(fineness * (for_gaussians if count == problem.n_classes else for_mixtures), 2**13)
    step = _BATCH // (count * max(n, lines) * m) + 1
    stacks = np.split(stack, range(step, len(stack), step))
    results = [_of_a_batch(problem, each, lines, loss) for each in stacks]
    errors, gradients = map(np.concatenate, zip(*results, strict=True))
    return errors, gradients


def _of_a_batch(problem: Problem, stack: Array, lines: int, loss: float) -> tuple[Array, Array]:
    weights, means, covariances, labels = components_of(problem, "this in closed form")
    members, means, m = membership(labels), means - problem.mean, stack.shape[-1]
    whiten = inverse(cholesky(stack.mT @ problem.within @ stack)).mT @ oblique_rotation(m)
    stack = stack @ whiten
    # From here on, the leading axes are the part and the matrix.
    crossed = covariances[:, None] @ stack
    centres, factors = (means @ stack).swapaxes(0, 1), cholesky(stack.mT @ crossed)
    inverses = inverse(factors)
    z, log_masses = _lines(weights, centres[..., :-1], factors[..., :-1, :-1], lines)
    along = centres[..., -1:] + (factors[..., -1:, :-1] @ z)[..., 0, :]
    lost, first, second = _lost_moments(members, log_masses, along, factors[..., -1, -1:], loss)

    errors = lost.sum(axis=2)
    firsts, seconds = np.empty(centres.shape), np.empty(factors.shape)
    firsts[..., :-1], firsts[..., -1] = np.vecdot(z, lost[:, :, None]), first.sum(axis=2)
    seconds[..., :-1, :-1] = z * lost[:, :, None] @ z.mT - errors[..., None, None] * np.eye(m - 1)
    seconds[..., -1, :-1] = seconds[..., :-1, -1] = np.vecdot(z, first[:, :, None])
    seconds[..., -1, -1] = second.sum(axis=2)
    pulls = means[:, None, :, None] * firsts[:, :, None] + crossed @ inverses.mT @ seconds
    return errors.sum(axis=0), (pulls @ inverses).sum(axis=0) @ whiten.mT


def _lines(weights: Array, centres: Array, factors: Array, count: int) -> tuple[Array, Array]:
    """Where about `count` lines are in each part's standard units, and the log of its mass there.

    The shapes are (J, S, m - 1, N) and (J, S, N).
    """
    parts, matrices, d = centres.shape
    log_weights = np.log(weights)[:, None, None]
    if d == 0:
        return np.empty((parts, matrices, 0, 1)), log_weights.repeat(matrices, axis=1)
    if d == 1:
        cuts = np.sort((centres + factors[..., 0] * _CUTS).swapaxes(0, 1).reshape(matrices, -1))
        nodes, shares = _gauss(max(2, count // cuts.shape[1]))
        widths = np.diff(cuts)[..., None]
        points = (cuts[:, :-1, None] + widths * nodes).reshape(matrices, 1, -1)
        volumes = (widths * shares).reshape(matrices, -1)
    else:
        each = 1 << (max(8, count // parts).bit_length() - 1)
        normals = sobol_normals(d, 0, each, min(parts, 64)).reshape(d, -1, each)
        draws = centres[..., None] + factors @ normals.swapaxes(0, 1)[np.arange(parts) % 64, None]
        points = draws.transpose(1, 2, 0, 3).reshape(matrices, d, -1)
    z = inverse(factors) @ (points - centres[..., None])
    logs = log_weights - log_volumes(factors)[..., None] - (z * z).sum(axis=2) / 2
    if d > 1:
        volumes = (weights / each).repeat(each) / floored_exp(logs.copy()).sum(axis=0)
    return z, logs + np.log(volumes + 1e-300)


def _lost_moments(
    members: Members, log_masses: Array, means: Array, spreads: Array, loss: float
) -> tuple[Array, Array, Array]:
    """Each part's integrals of 1, z and z² - 1 over where it loses on each line: (J, S, N)."""
    shape, parts = means.shape, len(means)
    flat = [
        np.broadcast_to(each, shape).reshape(parts, -1) for each in (log_masses, means, spreads)
    ]
    sections = GaussianSections(members, flat[0], flat[1][None], flat[2], np.empty(0), (parts,))
    edges = edges_of(sections, np.full(flat[0].shape[1], loss))
    masses, heights = np.exp(log_masses), edges.sign * np.exp(-(edges.z**2) / 2) / sqrt(2 * pi)
    lost = edges.lost_shares(flat[0].shape).reshape(shape)
    first, second = (
        edges.sums(each, flat[0].shape).reshape(shape) for each in (heights, heights * edges.z)
    )
    return masses * lost, masses * first, masses * second


@cache
def _gauss(order: int) -> tuple[Array, Array]:
    nodes, shares = np.polynomial.legendre.leggauss(order)
    return (nodes + 1) / 2, shares / 2
