"""The closed forms of `dlfe`, stated a second time in SymPy."""

import sympy as sp

from dlfe.exact.problems import Mixture, Moments, determinant, weighted_sum


def volume(A: sp.Matrix, covariance: sp.Matrix) -> sp.Expr:
    """|AᵀCA|."""
    return determinant(A.T * covariance * A)


def _mean_log_volume(problem: Moments, A: sp.Matrix) -> sp.Expr:
    return weighted_sum(problem.priors, [sp.log(volume(A, S)) for S in problem.covariances])


def lda(problem: Moments, A: sp.Matrix) -> sp.Expr:
    """(8)."""
    return sp.log(volume(A, problem.total)) - sp.log(volume(A, problem.within))


def lda_as_printed(problem: Moments, A: sp.Matrix) -> sp.Expr:
    """(26)."""
    average = weighted_sum(problem.priors, [volume(A, S) for S in problem.covariances])
    return sp.log(volume(A, problem.total)) - sp.log(average)


def hda(problem: Moments, A: sp.Matrix) -> sp.Expr:
    """(27)."""
    return sp.log(volume(A, problem.total)) - _mean_log_volume(problem, A)


def kumar_andreou(problem: Moments, A: sp.Matrix, complement: sp.Matrix) -> sp.Expr:
    """(10)."""
    jacobian = determinant(A.row_join(complement)) ** 2
    return sp.log(jacobian / volume(complement, problem.total)) - _mean_log_volume(problem, A)


def euclidean_complement(A: sp.Matrix) -> sp.Matrix:
    """A basis of the null space of Aᵀ, with no denominators."""
    return A.T.to_DM().nullspace().to_Matrix().T


def best_complement(problem: Moments, A: sp.Matrix) -> sp.Matrix:
    return euclidean_complement(problem.total * A)


def class_entropy(problem: Moments) -> sp.Expr:
    """(11)."""
    return -sum(prior * sp.log(prior) for prior in problem.priors)


def gaussian_entropy(covariance: sp.Matrix) -> sp.Expr:
    """(19) and (21)."""
    return (covariance.rows * sp.log(2 * sp.pi * sp.E) + sp.log(determinant(covariance))) / 2


def conditional_gaussian_entropy(problem: Moments, A: sp.Matrix) -> sp.Expr:
    """(22), for the features AᵀX."""
    return weighted_sum(
        problem.priors, [gaussian_entropy(A.T * S * A) for S in problem.covariances]
    )


def _mahalanobis(problem: Mixture, i: int, j: int, covariance: sp.Matrix) -> sp.Expr:
    shift = problem.means[i] - problem.means[j]
    return (shift.T * covariance.inv() * shift)[0]


def kullback_leibler(problem: Mixture, i: int, j: int) -> sp.Expr:
    """From class i to class j, taken as Gaussians."""
    ratio = problem.covariances[j].inv() * problem.covariances[i]
    distance = _mahalanobis(problem, i, j, problem.covariances[j])
    return (distance + ratio.trace() - ratio.rows - sp.log(determinant(ratio))) / 2


def bhattacharyya(problem: Mixture, i: int, j: int) -> sp.Expr:
    first, second = problem.covariances[i], problem.covariances[j]
    average = (first + second) / 2
    spread = determinant(average) ** 2 / determinant(first * second)
    return _mahalanobis(problem, i, j, average) / 8 + sp.log(spread) / 4


def homoscedastic_bayes_error(problem: Mixture) -> sp.Expr:
    """For two Gaussian classes with one covariance and distinct means."""
    distance = sp.sqrt(_mahalanobis(problem, 0, 1, problem.within))
    p, q = problem.priors
    shift = sp.log(p / q) / distance
    tails = [sp.erfc((distance / 2 + sign * shift) / sp.sqrt(2)) / 2 for sign in (1, -1)]
    return weighted_sum(problem.priors, tails)


def class_differences(problem: Mixture) -> sp.Matrix:
    """Columns that span the μₖ − μ and the ranges of the Σₖ − Σ₁. Σ⁻¹ maps their span to L."""
    return sp.Matrix.hstack(
        *(mean - problem.mean for mean in problem.means),
        *(covariance - problem.covariances[0] for covariance in problem.covariances),
    )
