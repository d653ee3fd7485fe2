"""Five more criteria from the literature, which also show how to write one."""

import numpy as np

from dlfe.arrays import EPS, MOST_ENTRIES, Array, check_limit
from dlfe.criteria.classical import hda
from dlfe.criteria.declaration import criterion
from dlfe.problems import Problem
from dlfe.problems.gaussian import components_of, is_mixture


@criterion
def pca(problem: Problem, A: Array) -> float:
    """tr(AᵀΣA): the variance kept. It ignores the classes, and serves as a control."""
    return float(np.trace(A.T @ problem.total @ A))


@criterion
def trace_ratio(problem: Problem, A: Array) -> float:
    """tr(AᵀBA) / tr(AᵀWA), where B = Σ − W."""
    return float(np.trace(A.T @ problem.between @ A) / np.trace(A.T @ problem.within @ A))


def _separations(problem: Problem, A: Array) -> Array:
    """The roots of the eigenvalues of (AᵀΣA)⁻¹AᵀBA, with those that are rounding set to 0."""
    offsets = np.sqrt(problem.priors) * (A.T @ (problem.means - problem.mean).T)
    whitened = np.linalg.solve(np.linalg.cholesky(A.T @ problem.total @ A), offsets)
    roots = np.linalg.svd(whitened, compute_uv=False)
    return roots[roots**2 > EPS]


@criterion(
    domain=lambda problem, m: m <= len(_separations(problem, np.eye(problem.dimension))),
    invariant=True,
)
def saon(problem: Problem, A: Array) -> float:
    """log(|AᵀBA| / Πₖ |AᵀΣₖA|^pₖ): (27) with B for Σ (footnote 8). It needs m ≤ rank B."""
    roots = _separations(problem, A)
    if len(roots) < A.shape[1]:
        return -np.inf
    return float(2 * np.log(roots).sum()) + float(hda.function(problem, A))


def _overlap_terms(means: Array, covariances: Array) -> tuple[Array, Array]:
    """For each pair of Gaussians, log|S| and the form ΔᵀS⁻¹Δ, where S is their covariances' sum."""
    check_limit(means.size**2, MOST_ENTRIES, "entries in the covariances of its pairs")
    sums, gaps = covariances[:, None] + covariances, means[:, None] - means
    forms = np.vecdot(gaps, np.linalg.solve(sums, gaps[..., None])[..., 0])
    return np.linalg.slogdet(sums).logabsdet, forms


@criterion(invariant=True)
def bhattacharyya(problem: Problem, A: Array) -> float:
    """−Σᵢ<ⱼ √(pᵢpⱼ) exp(−Bᵢⱼ): minus the Bhattacharyya bound on the error, from class moments."""
    logs, forms = _overlap_terms(problem.means @ A, A.T @ problem.covariances @ A)
    own = logs.diagonal()
    distances = forms / 4 + logs / 2 - (own[:, None] + own) / 4
    roots = np.sqrt(problem.priors)
    return float(-roots @ np.triu(np.exp(-distances), 1) @ roots)


@criterion(domain=lambda problem, m: is_mixture(problem))
def quadratic_information(problem: Problem, A: Array) -> float:
    """Σₖ ∫ (p(k, y) − pₖ p(y))² dy for y = Aᵀx, in closed form for Gaussian mixtures."""
    weights, means, covariances, labels = components_of(problem, "this in closed form")
    logs, forms = _overlap_terms(means @ A, A.T @ covariances @ A)
    overlaps = np.exp(-(forms + logs + A.shape[1] * np.log(2 * np.pi)) / 2)
    contrasts = (np.eye(problem.n_classes)[labels] - problem.priors) * weights[:, None]
    return float(np.trace(contrasts.T @ overlaps @ contrasts))
