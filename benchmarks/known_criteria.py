"""Criteria whose standing is known from theory, for measuring the audit's power.

All are plain functions that declare nothing. Each near miss breaks one named law in one corner
only, or by very little. Each sound criterion obeys the structural laws, and the Bayes laws up to
the named model.
"""

import numpy as np

from dlfe.criteria.classical import log_ratio
from dlfe.criteria.literature import bhattacharyya

NEAR_MISSES, SOUND = {}, {}
STRUCTURAL = ["basis-invariance", "affine-equivariance", "label-invariance", "monotonicity"]
HOG, KAH, ZIL = "bayes-optimal-hog", "bayes-optimal-kah", "bayes-optimal-zil"


def breaks(law):
    def register(function):
        NEAR_MISSES[function] = law
        return function

    return register


def obeys(*bayes_laws):
    def register(function):
        SOUND[function] = [*STRUCTURAL, *bayes_laws]
        return function

    return register


def fisher(between, within, A):
    return log_ratio(between + within, np.ones(1), within[None], A)


def eigenvalues(problem, A):
    """Those of (AᵀWA)⁻¹AᵀBA, in rising order."""
    root = np.linalg.inv(np.linalg.cholesky(A.T @ problem.within @ A)) @ A.T
    return np.linalg.eigvalsh(root @ problem.between @ root.T)


def scatter(problem, weights):
    offsets = problem.means - weights @ problem.means / weights.sum()
    return offsets.T * weights @ offsets


@obeys(HOG)
def plain_lda(problem, A):
    """Proposition 1."""
    return fisher(problem.between, problem.within, A)


@obeys(HOG, KAH)
def plain_hda(problem, A):
    """Proposition 5."""
    return log_ratio(problem.total, problem.priors, problem.covariances, A)


@obeys(HOG)
def hotelling_trace(problem, A):
    """It rises strictly with each eigenvalue, so it has the maximisers of LDA."""
    return eigenvalues(problem, A).sum()


@obeys(HOG)
def tiny_pillai_trace(problem, A):
    """Likewise, and a small factor changes nothing."""
    values = eigenvalues(problem, A)
    return 1e-6 * (values / (1 + values)).sum()


@obeys(HOG, KAH)
def huge_divergence(problem, A):
    """The Gaussians' mean Kullback-Leibler divergence, which only a sufficient projection keeps."""
    means, covariances = problem.means @ A, A.T @ problem.covariances @ A
    gaps = means[:, None] - means
    moments = covariances[:, None] + gaps[..., None] * gaps[..., None, :]
    traces = np.einsum("jab,ijab->ij", np.linalg.inv(covariances), moments)
    return 1e6 * problem.priors @ (traces - A.shape[1]) @ problem.priors


@obeys(HOG, KAH)
def plain_bhattacharyya(problem, A):
    """Each pair's distance is a divergence too."""
    return bhattacharyya.function(problem, A)


@obeys(HOG, KAH)
def pooled_hda(problem, A):
    """Shrinking each covariance towards W gives another KAH problem with the same source."""
    return log_ratio(problem.total, problem.priors, (problem.covariances + problem.within) / 2, A)


@breaks(HOG)
def ignores_rare_classes(problem, A):
    """Only under very unequal priors: a class below 0.2% is left out."""
    weights = np.where(problem.priors < 0.002, 0, problem.priors)
    return fisher(scatter(problem, weights), problem.within, A)


@breaks(HOG)
def pca_when_means_are_close(problem, A):
    """Only when the means nearly coincide: within 0.03 deviations, it falls back on PCA."""
    if np.trace(np.linalg.solve(problem.within, problem.between)) < 0.03**2:
        return np.trace(A.T @ problem.total @ A)
    return plain_lda(problem, A)


@breaks(KAH)
def lda_when_variances_differ(problem, A):
    """Only for very unequal variances: beyond a ratio of 30, it falls back on LDA."""
    sizes = np.linalg.eigvalsh(problem.covariances)[:, -1]
    return (plain_lda if sizes.max() > 30 * sizes.min() else plain_hda)(problem, A)


@breaks(HOG)
def column_by_column(problem, A):
    """Only for m > 1: it takes the features for uncorrelated."""
    return np.log(np.diag(A.T @ problem.total @ A) / np.diag(A.T @ problem.within @ A)).sum()


@breaks(HOG)
def two_largest_eigenvalues(problem, A):
    """Only for d > 2, and through a tie: the third direction is free."""
    return np.log1p(eigenvalues(problem, A)[-2:]).sum()


@breaks(HOG)
def largest_eigenvalue(problem, A):
    """Only for K > 2, and through a tie: the second direction is free."""
    return eigenvalues(problem, A)[-1]


@breaks(HOG)
def product_of_eigenvalues(problem, A):
    """Only for m > d, and through a tie: it is then 0 everywhere."""
    return eigenvalues(problem, A).prod()


@breaks(KAH)
def capped_hda(problem, A):
    """Only through a tie: all that keep 90% of the whole problem's value score alike."""
    return min(plain_hda(problem, A), 0.9 * plain_hda(problem, np.eye(len(A))))


@breaks(HOG)
def prefers_the_first_axis(problem, A):
    """By a small bias of 1e-3."""
    return plain_lda(problem, A) + 1e-3 * A[0] @ A[0]


@breaks(KAH)
def ridge_hda(problem, A):
    """By a small bias: a ridge of 1e-2 on each covariance tilts the optimum."""
    ridge = 1e-2 * np.eye(len(A))
    return log_ratio(problem.total + ridge, problem.priors, problem.covariances + ridge, A)


@breaks(ZIL)
def hda_beyond_its_model(problem, A):
    """Only where second moments mislead, as in Example 3."""
    return plain_hda(problem, A)


@breaks("basis-invariance")
def jittered_lda(problem, A):
    """By a jitter of 1e-9 on the projected matrices, which only a very short A feels."""
    jitter = 1e-9 * np.eye(A.shape[1])
    total, within = (A.T @ each @ A + jitter for each in (problem.total, problem.within))
    return np.log(np.linalg.det(total) / np.linalg.det(within))


@breaks("affine-equivariance")
def ridge_lda(problem, A):
    """By a ridge of 1e-8 on W, which only very small units feel."""
    return fisher(problem.between, problem.within + 1e-8 * np.eye(len(A)), A)


@breaks("label-invariance")
def first_five_classes(problem, A):
    """Only for K > 5: later classes are left out."""
    weights = problem.priors * (np.arange(problem.n_classes) < 5)
    return fisher(scatter(problem, weights), problem.within, A)


@breaks("monotonicity")
def penalised_hda(problem, A):
    """By a penalty of 1e-5 on each column, which shows only where a column adds nothing."""
    return plain_hda(problem, A) - 1e-5 * A.shape[1]
