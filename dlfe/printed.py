"""Formulas of Petridis and Perantonis (2004) exactly as printed, so that they can be refuted.

Use none of these in earnest. `docs/errata.md` gives the repair of each.
"""

import numpy as np

from dlfe import measures
from dlfe.arrays import Array, complement
from dlfe.bounds import Bounds, bounds_from_equivocation, lda_eigenvalues
from dlfe.criteria import criterion
from dlfe.criteria.classical import lda_solution
from dlfe.criteria.kumar_andreou import kumar_andreou
from dlfe.criteria.rounding import rounding_error
from dlfe.estimate import Estimate
from dlfe.problems import Problem

_LOG_2_PI_E = float(np.log(2 * np.pi * np.e))


@criterion(invariant=True)
def lda(problem: Problem, A: Array) -> float:
    """(26): log(|AᵀΣA| / Σₖ pₖ|AᵀΣₖA|), with the sum outside the determinant."""
    projected = problem.project(A)
    log_volumes = np.linalg.slogdet(projected.covariances).logabsdet
    average = np.logaddexp.reduce(np.log(problem.priors) + log_volumes)
    return float(np.linalg.slogdet(projected.total).logabsdet - average)


@criterion(
    invariant=True,
    resolution=lambda problem, A: rounding_error(problem, np.hstack([A, complement(A)])),
)
def hda(problem: Problem, A: Array) -> float:
    """(10), with the Euclidean complement of §2.3."""
    return kumar_andreou(problem, A, complement(A))


def negentropy(problem: Problem, tol: float | None = None) -> Estimate:
    """(20): H − H_g."""
    return measures.entropy(problem, tol) - measures.gaussian_entropy(problem)


def information(problem: Problem, tol: float | None = None) -> Estimate:
    """(35): ½ log((2πe)ᵐ |W| / |Σ|) − J, for a problem that is projected already."""
    log_ratio = -np.log(lda_eigenvalues(problem)).sum()
    return (problem.dimension * _LOG_2_PI_E + log_ratio) / 2 - measures.negentropy(problem, tol)


def lda_error_bounds(problem: Problem, m: int, tol: float | None = None) -> Bounds:
    """(36), whose information is ½ Σᵢ log((2πe)ᵐ λᵢ) − J. It is read in bits."""
    gain = (m * _LOG_2_PI_E + np.log(lda_eigenvalues(problem)[:m])).sum() / 2
    information = gain - measures.negentropy(problem.project(lda_solution(problem, m)), tol)
    return bounds_from_equivocation(
        measures.class_entropy(problem) - information, problem.n_classes
    )
