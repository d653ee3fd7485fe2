"""Information and negentropy of a projection, with their gradients: the inner loop of optimisers.

With y = A.T x, the gradient of H(Y) in A is -E[x s(y).T], where s is the score of Y's density.
That of the information is E[x (s_class(y) - s(y)).T]. Where A keeps the posterior, the integrand
of the second sums to 0 over the classes at every y, so no rule's error can move such an optimum.
"""

from functools import cache
from math import e, pi

import numpy as np
from scipy.special import entr

from dlfe.arrays import Array, ArrayLike, check_columns
from dlfe.measures.gaussian_law import GaussianLaw
from dlfe.measures.grid import lay_grid
from dlfe.measures.integrands import density_entropy, posterior_entropy
from dlfe.measures.panels import batches, lobatto
from dlfe.measures.protocols import floored_exp
from dlfe.measures.sampling import sobol_normals
from dlfe.measures.tolerance import QUICK_SMOOTH, check_size
from dlfe.problems import Problem
from dlfe.problems.gaussian import components_of

# By m, a grid's tolerance and its most points. For parts too unlike to share a grid, there are
# panels with no bisection (nodes, width, negligible mass), and then fixed draws from each part.
_GRIDS = {1: (1e-12, 2e3), 2: (1e-6, 3e4), 3: (2e-3, 6e4)}
_PANELS = {1: (24, 2, 1e-16), 2: (16, 4, 1e-10)}
_DRAWS = 1024


def resolution(m: int) -> float:
    """The accuracy of the two values below for m features: measured, where there is no grid."""
    return QUICK_SMOOTH[min(m, 3)]


def information_and_gradient(problem: Problem, A: ArrayLike) -> tuple[float, Array]:
    """I(Ω; A.T X) and its (n, m) gradient in A, for Gaussian classes and their mixtures."""
    equivocation, gradient = _entropy_and_gradient(problem, A, of_posterior=True)
    return float(entr(problem.priors).sum() - equivocation), -gradient


def negentropy_and_gradient(problem: Problem, A: ArrayLike) -> tuple[float, Array]:
    """J(A.T X) and its (n, m) gradient in A, for Gaussian classes and their mixtures."""
    entropy, gradient = _entropy_and_gradient(problem, A, of_posterior=False)
    A = check_columns(A, problem.dimension)
    spread = problem.total @ A
    gaussian = np.linalg.slogdet(2 * pi * e * A.T @ spread).logabsdet / 2
    return float(gaussian - entropy), spread @ np.linalg.inv(A.T @ spread) - gradient


@np.errstate(under="ignore")
def _entropy_and_gradient(
    problem: Problem, A: ArrayLike, *, of_posterior: bool
) -> tuple[float, Array]:
    """H(Ω|Y) or H(Y), and its gradient."""
    weights, means, covariances, labels = components_of(problem, "this in closed form")
    A = problem.check_projection(A)
    count, m = len(weights), A.shape[1]
    check_size(count, m)
    means, crossed = means - problem.mean, covariances @ A
    law = GaussianLaw(weights, means @ A, A.T @ crossed, labels * of_posterior)
    log_peaks, members = law.log_peaks[:, None], law.members.sums(np.eye(count))
    # Class k's joint density has the gradient -pull[k] @ (density of each part · its z).
    pull = np.einsum("kj,jba->kajb", members, law.inverses).reshape(-1, count * m)
    value, moments = 0.0, np.zeros((count * (m + 1), len(members) * m))
    points, cells = _nodes(law, of_posterior)
    for at in batches(points.shape[1], count * m):
        standard = law.inverses @ (points[:, at] - law.means[:, :, None])
        parts = floored_exp(log_peaks - np.einsum("jaN,jaN->jN", standard, standard) / 2)
        joint = members @ parts
        density = joint.sum(axis=0)
        volumes = (weights / _DRAWS).repeat(_DRAWS)[at] / density if cells is None else cells[at]
        standard *= parts[:, None]
        moved = standard.reshape(count * m, -1)
        slopes = (pull @ moved).reshape(len(joint), m, -1)
        scores = slopes * (volumes / joint)[:, None]
        if of_posterior:
            scores -= slopes.sum(axis=0) * (volumes / density)
        value += float(volumes @ (posterior_entropy if of_posterior else density_entropy)(joint))
        scores = scores.reshape(-1, len(volumes))
        moments[:count] += parts @ scores.T
        moments[count:] += moved @ scores.T
    # Given part j and its z, x has the mean means[j] + regression[j] @ z.
    whiten = np.linalg.inv(law.basis)
    regression = crossed @ (law.inverses @ whiten).swapaxes(1, 2)
    level = np.einsum("kj,jkb->jb", members, moments[:count].reshape(count, -1, m))
    tilt = np.einsum("kj,jakb->jab", members, moments[count:].reshape(count, m, -1, m))
    gradient = (means.T @ level + (regression @ tilt).sum(axis=0)) @ whiten
    return value + (0 if of_posterior else np.linalg.slogdet(law.basis).logabsdet), gradient


def _nodes(law: GaussianLaw, overlap: bool) -> tuple[Array, Array | None]:
    """Points (m, N) and their cells' volumes; or no volumes, if they are draws from each part."""
    m = len(law.basis)
    if m in _GRIDS and (grid := lay_grid(law, _GRIDS[m][0], overlap, _GRIDS[m][1])):
        fixed = [np.tile(axis[grid.line], len(grid.x)) for axis in grid.fixed]
        return np.array([*fixed, grid.x.ravel()]), np.full(grid.x.size, grid.volume)
    if m in _PANELS:
        return _panel_nodes(law, *_PANELS[m])
    return np.hstack(law.means[:, :, None] + law.factors @ _normals(m)), None


def _panel_nodes(
    law: GaussianLaw, order: int, width: float, negligible: float
) -> tuple[Array, Array]:
    rule, sections = lobatto(order), law.sections()
    points, volumes = np.empty((0, 1)), np.ones(1)
    while True:
        line, low, high = sections.panels(np.full(len(volumes), negligible), width)[0]
        x = rule.place(low, high)
        points = np.vstack([points[:, line].repeat(order, axis=1), x.ravel()])
        volumes = np.outer(volumes[line] * (high - low), rule.expansion[:, 0]).ravel()
        if sections.free == 1:
            return points, volumes
        sections = sections.fix(line[:, None], x)


@cache
def _normals(m: int) -> Array:
    """Fixed normal points, with exactly the right mean and covariance."""
    normals = sobol_normals(m, 0, _DRAWS, 1)
    normals = normals - normals.mean(axis=1, keepdims=True)
    return np.linalg.solve(np.linalg.cholesky(normals @ normals.T / _DRAWS), normals)
