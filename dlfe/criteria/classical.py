"""The criteria of Petridis and Perantonis (2004): LDA (8), HDA (27), MMI (15) and Bayes (2)."""

import numpy as np

from dlfe.arrays import Array, check_nonsingular, inverted
from dlfe.criteria.declaration import check_arguments, criterion
from dlfe.criteria.overlaps import overlap_information
from dlfe.estimate import Estimate
from dlfe.measures import bayes_error, information_and_gradient, mutual_information
from dlfe.measures.error_gradient import errors_and_gradients
from dlfe.measures.gradients import resolution
from dlfe.measures.tolerance import QUICK_KINKED
from dlfe.problems import Problem
from dlfe.problems.gaussian import is_mixture


def log_ratio(total: Array, weights: Array, covariances: Array, A: Array) -> float:
    """log|AᵀΣA| − Σₖ wₖ log|AᵀCₖA|."""
    signs, logarithms = np.linalg.slogdet(A.T @ np.concatenate([total[None], covariances]) @ A)
    check_nonsingular(signs)
    return float(logarithms[0] - weights @ logarithms[1:])


def log_ratio_and_gradient(
    total: Array, weights: Array, covariances: Array, A: Array
) -> tuple[Array, Array]:
    """`log_ratio` and its derivative, for a matrix or a stack: ∂ log|AᵀCA| = 2CA(AᵀCA)⁻¹."""
    *stack, n, m = A.shape
    signed = np.concatenate([[1.0], -weights])
    # Row (i, k) of `images` is column i of CₖA. In this layout the large products are few.
    images = A.mT.reshape(-1, n) @ np.concatenate([total, *covariances]).T
    images = images.reshape(*stack, m * len(signed), n)
    projected = (images @ A).reshape(-1, m, len(signed), m)
    logarithms, inverses = inverted(projected.transpose(1, 3, 0, 2))
    factors = (2 * signed * inverses).transpose(2, 0, 3, 1).reshape(*stack, -1, m)
    return (logarithms @ signed).reshape(stack), images.mT @ factors


def _pooled(problem: Problem) -> tuple[Array, Array, Array]:
    return problem.total, np.ones(1), problem.within[None]


def _per_class(problem: Problem) -> tuple[Array, Array, Array]:
    return problem.total, problem.priors, problem.covariances


def lda_eigensystem(within: Array, between: Array) -> tuple[Array, Array]:
    """The eigenvalues of W⁻¹Σ, largest first, and their eigenvectors."""
    check_nonsingular(np.linalg.slogdet(within).sign)
    whitener = np.linalg.inv(np.linalg.cholesky(within)).T
    # Σ − W has the same eigenvectors, and keeps them when the means nearly coincide.
    values, vectors = np.linalg.eigh(whitener.T @ between @ whitener)
    return 1 + values[::-1], whitener @ vectors[:, ::-1]


def lda_eigenvalues(problem: Problem) -> Array:
    """The eigenvalues of W⁻¹Σ, largest first."""
    return lda_eigensystem(problem.within, problem.between)[0]


def lda_solution(problem: Problem, m: int) -> Array:
    """The top m eigenvectors of W⁻¹Σ, scaled so that AᵀWA = I."""
    return lda_eigensystem(problem.within, problem.between)[1][:, :m]


@criterion(
    value_and_gradient=lambda problem, A: log_ratio_and_gradient(*_pooled(problem), A),
    stacked=True,
    resolution=0,
    solution=lda_solution,
    invariant=True,
)
def lda(problem: Problem, A: Array) -> float:
    """(8): log(|AᵀΣA| / |AᵀWA|)."""
    return log_ratio(*_pooled(problem), A)


@criterion(
    value_and_gradient=lambda problem, A: log_ratio_and_gradient(*_per_class(problem), A),
    stacked=True,
    resolution=0,
    invariant=True,
)
def hda(problem: Problem, A: Array) -> float:
    """(27): log(|AᵀΣA| / Πₖ |AᵀΣₖA|^pₖ)."""
    return log_ratio(*_per_class(problem), A)


def _quick_information(problem: Problem, A: Array) -> tuple[Estimate, Array]:
    value, gradient = information_and_gradient(problem, A)
    return Estimate(value, resolution(A.shape[1])), gradient


@criterion(
    value_and_gradient=_quick_information,
    gradient_domain=is_mixture,
    guide=overlap_information,
    invariant=True,
)
def mmi(problem: Problem, A: Array) -> Estimate:
    """(15): the mutual information of AᵀX and the class, in nats, at the default tolerance."""
    return mutual_information(problem.project(A))


def _quick_accuracy(problem: Problem, A: Array) -> tuple[Estimate | Array, Array]:
    if np.ndim(A) > 2:
        errors, gradients = errors_and_gradients(problem, A)
        return -errors, -gradients
    # One matrix can afford a finer rule. Its error is stated as the one that a climb meets.
    A = check_arguments(problem, A)
    errors, gradients = errors_and_gradients(problem, A[None], fineness=16)
    return Estimate(-errors[0], QUICK_KINKED[min(A.shape[1], 3)]), -gradients[0]


@criterion(
    value_and_gradient=_quick_accuracy,
    gradient_domain=is_mixture,
    guide=overlap_information,
    stacked=True,
    invariant=True,
)
def bayes(problem: Problem, A: Array) -> Estimate:
    """(2): minus the Bayes error of AᵀX, at the default tolerance."""
    return -bayes_error(problem.project(A))
