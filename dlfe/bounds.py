"""Bounds on the Bayes error, on information and on negentropy. `docs/theory.md` has the proofs."""

from typing import NamedTuple

import numpy as np

from dlfe import measures
from dlfe.arrays import EPS, MOST_ENTRIES, Array, ArrayLike, check_limit
from dlfe.criteria import hda, lda
from dlfe.criteria.classical import lda_eigenvalues
from dlfe.criteria.rounding import rounding_error
from dlfe.estimate import Estimate
from dlfe.models import is_hog
from dlfe.problems import GaussianProblem, Problem
from dlfe.solvers import maximize

__all__ = [
    "Bounds",
    "bayes_error_bounds",
    "error_loss_bound",
    "fano_bound",
    "information_bounds",
    "lda_eigenvalues",
    "lda_error_bounds",
    "negentropy_bounds",
    "pairwise_divergences",
]


class Bounds(NamedTuple):
    """Each end is an estimate of the bound itself. Neither is cut to the quantity's range."""

    lower: Estimate
    upper: Estimate


def bounds_from_equivocation(equivocation: Estimate, n_classes: int) -> Bounds:
    """(16), from H(Ω|X) in nats. For two classes its lower end is undefined, and 0 stands in."""
    bits = equivocation / np.log(2)
    lower = (bits - 1) / np.log2(n_classes - 1) if n_classes > 2 else Estimate(0, 0)
    return Bounds(lower, bits / 2)


def bayes_error_bounds(problem: Problem, tol: float | None = None) -> Bounds:
    """(16): (H − 1) / log₂(K − 1) ≤ error ≤ H / 2, where H is the equivocation in bits."""
    return bounds_from_equivocation(measures.equivocation(problem, tol), problem.n_classes)


def fano_bound(problem: Problem, tol: float | None = None) -> Estimate:
    """The least error e that Fano's inequality h(e) + e log(K − 1) ≥ H(Ω|X) allows."""
    from scipy.special import entr

    equivocation = measures.equivocation(problem, tol)
    K = problem.n_classes
    # Both ends of the equivocation's interval at once, since the inverse can be very steep.
    targets = equivocation.value + (equivocation.error + 8 * K * EPS) * np.array([-1, 1])
    low, width = np.zeros(2), 1 - 1 / K
    while width > EPS:
        width /= 2
        e = low + width
        low = np.where(entr(e) + entr(1 - e) + e * np.log(K - 1) < targets, e, low)
    return Estimate(low.mean(), (low[1] - low[0]) / 2 + width)


def lda_error_bounds(
    problem: Problem, m: int, tol: float | None = None, *, second_order: bool = False
) -> Bounds:
    """(36), repaired: bounds on the Bayes error of LDA's m features, under HOG.

    They are (16) with I = ½ Σ log λᵢ − J. With `second_order`, `negentropy_bounds` takes the
    place of J, so that nothing is integrated.
    """
    check_hog(problem)
    A = maximize(lda, problem, m).matrix
    projected = problem.project(A)
    if second_order:
        J = negentropy_bounds(GaussianProblem(problem.priors, projected.means, projected.within))
    else:
        J = Bounds(*2 * [measures.negentropy(projected, tol)])
    gaussian_part = measures.class_entropy(problem) - lda.estimate(problem, A) / 2
    return Bounds(
        bounds_from_equivocation(gaussian_part + J.lower, problem.n_classes).lower,
        bounds_from_equivocation(gaussian_part + J.upper, problem.n_classes).upper,
    )


def pairwise_divergences(problem: Problem) -> tuple[Array, Array]:
    """The (K, K) Bhattacharyya and Kullback-Leibler divergences from class i to class j.

    They are those of Gaussians with the classes' moments.
    """
    entries = (problem.n_classes * (problem.dimension + 1)) ** 2
    check_limit(entries, MOST_ENTRIES, "moments over all pairs of classes")
    first, second = problem.covariances[:, None], problem.covariances[None, :]
    shifts = (problem.means[:, None] - problem.means[None, :])[..., None]

    def log_det(covariances: Array) -> Array:
        return np.linalg.slogdet(covariances).logabsdet

    def mahalanobis(covariances: Array) -> Array:
        return (shifts * np.linalg.solve(covariances, shifts)).sum(axis=(2, 3))

    average = (first + second) / 2
    spread = log_det(average) - (log_det(first) + log_det(second)) / 2
    trace = np.linalg.solve(second, first - second).trace(axis1=2, axis2=3)
    return (
        mahalanobis(average) / 8 + spread / 2,
        (mahalanobis(second) + trace + log_det(second) - log_det(first)) / 2,
    )


def information_bounds(problem: Problem) -> Bounds:
    """Φ(Bhattacharyya) ≤ I ≤ min(Φ(KL), G) for Gaussian classes, from their moments alone.

    Φ(D) = −Σᵢ pᵢ log Σⱼ pⱼ exp(−Dᵢⱼ), and G is half of the HDA criterion (27).
    """
    check_gaussian_classes(problem)
    priors = problem.priors
    rounding = rounding_error(problem, np.eye(problem.dimension))
    values = (float(-priors @ np.log(np.exp(-D) @ priors)) for D in pairwise_divergences(problem))
    lower, upper = (Estimate(value, rounding * (1 + value)) for value in values)
    return Bounds(lower, min(upper, _gaussian_gain(problem), key=float))


def negentropy_bounds(problem: Problem) -> Bounds:
    """max(0, G − Φ(KL)) ≤ J ≤ G − Φ(Bhattacharyya) for Gaussian classes, since J = G − I."""
    information, gain = information_bounds(problem), _gaussian_gain(problem)
    return Bounds(gain - information.upper, gain - information.lower)


def error_loss_bound(problem: Problem, A: ArrayLike) -> Estimate:
    """½√ΔH, where ΔH is what A loses of the HDA criterion (27). Nothing is integrated.

    For Gaussian classes, the Bayes error of AᵀX exceeds that of X by no more than this.
    """
    kept = hda.estimate(problem, A)
    check_gaussian_classes(problem)
    loss = 2 * _gaussian_gain(problem) - kept
    low, middle, high = np.sqrt(np.maximum(loss.value + loss.error * np.array([-1, 0, 1]), 0)) / 2
    return Estimate(middle, max(middle - low, high - middle))


def _gaussian_gain(problem: Problem) -> Estimate:
    return hda.estimate(problem, np.eye(problem.dimension)) / 2


def check_hog(problem: Problem) -> None:
    if not is_hog(problem):
        raise ValueError(
            "problem must have Gaussian classes with one covariance (HOG); "
            "otherwise use bayes_error_bounds(problem.project(A))"
        )


def check_gaussian_classes(problem: Problem) -> None:
    if not isinstance(problem, GaussianProblem):
        raise ValueError(
            f"problem is a {type(problem).__name__}, but the second-order bounds hold for a "
            "GaussianProblem only; use mutual_information or negentropy"
        )
