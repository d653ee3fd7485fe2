"""The three criteria of Petridis and Perantonis (2004): LDA (8), HDA (27) and MMI (15)."""

import numpy as np

from dlfe import measures
from dlfe.arrays import Array
from dlfe.criteria.declaration import criterion
from dlfe.estimate import Estimate
from dlfe.problems import MixtureProblem, Problem


def log_ratio(total: Array, weights: Array, covariances: Array, A: Array) -> Array:
    """log|AᵀΣA| − Σₖ wₖ log|AᵀCₖA|, for one matrix or a stack of them."""
    return _log_determinants(A.mT @ total @ A) - (
        _log_determinants(A.mT[..., None, :, :] @ covariances @ A[..., None, :, :]) @ weights
    )


def log_ratio_and_gradient(
    total: Array, weights: Array, covariances: Array, A: Array
) -> tuple[Array, Array]:
    """`log_ratio` and its derivative, from ∂ log|AᵀCA| = 2CA(AᵀCA)⁻¹."""
    signed = np.concatenate([[1.0], -weights])
    images = np.concatenate([total[None], covariances]) @ A[..., None, :, :]
    projected = A.mT[..., None, :, :] @ images
    values = _log_determinants(projected) @ signed
    return values, (images @ (2 * signed[:, None, None] * np.linalg.inv(projected))).sum(axis=-3)


def _log_determinants(covariances: Array) -> Array:
    signs, logarithms = np.linalg.slogdet(covariances)
    check_nonsingular(signs)
    return logarithms


def check_nonsingular(signs: Array) -> None:
    if signs.min() <= 0:
        raise ValueError(
            "problem has a covariance that is singular along A, so the criterion is not finite; "
            "drop the directions in which a class does not vary"
        )


def _pooled(problem: Problem) -> tuple[Array, Array, Array]:
    return problem.total, np.ones(1), problem.within[None]


def _per_class(problem: Problem) -> tuple[Array, Array, Array]:
    return problem.total, problem.priors, problem.covariances


def lda_solution(problem: Problem, m: int) -> Array:
    """The top m eigenvectors of W⁻¹Σ, scaled so that AᵀWA = I."""
    check_nonsingular(np.linalg.slogdet(problem.within).sign)
    whitener = np.linalg.inv(np.linalg.cholesky(problem.within)).T
    # Σ − W has the same eigenvectors, and keeps them when the means nearly coincide.
    vectors = np.linalg.eigh(whitener.T @ problem.between @ whitener).eigenvectors
    return whitener @ vectors[:, ::-1][:, :m]


@criterion(
    value_and_gradient=lambda problem, A: log_ratio_and_gradient(*_pooled(problem), A),
    stacked=True,
    solution=lda_solution,
    invariant=True,
)
def lda(problem: Problem, A: Array) -> float:
    """(8): log(|AᵀΣA| / |AᵀWA|)."""
    return float(log_ratio(*_pooled(problem), A))


@criterion(
    value_and_gradient=lambda problem, A: log_ratio_and_gradient(*_per_class(problem), A),
    stacked=True,
    invariant=True,
)
def hda(problem: Problem, A: Array) -> float:
    """(27): log(|AᵀΣA| / Πₖ |AᵀΣₖA|^pₖ)."""
    return float(log_ratio(*_per_class(problem), A))


@criterion(
    value_and_gradient=lambda problem, A: measures.information_and_gradient(problem, A),
    gradient_domain=lambda problem: isinstance(problem, MixtureProblem),
    invariant=True,
)
def mmi(problem: Problem, A: Array) -> Estimate:
    """(15): the mutual information of AᵀX and the class, in nats, at the default tolerance."""
    return measures.mutual_information(problem.project(A))
