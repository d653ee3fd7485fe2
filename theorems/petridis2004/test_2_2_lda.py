"""§2.2, The LDA criterion."""

from itertools import combinations

import numpy as np
import scipy.linalg
import sympy as sp

from dlfe import GaussianProblem, exact, lda, lda_eigenvalues, maximize
from theorems.petridis2004 import claim
from theorems.petridis2004.draws import FEW, LARGE, SMALL, hog, kah, problems, projection
from theorems.petridis2004.properties import optima_are_bayes_optimal, with_source
from theorems.petridis2004.quantities import bayes_error, rounding
from theorems.petridis2004.stored import shifted_and_stretched
from theorems.runner import OPTIMISED, AtMost, Equal

lda_eigenvectors = claim(
    "lda-eigenvectors",
    "§2.2, (8)",
    r"The top $m$ eigenvectors of $W^{-1}\Sigma$ maximise "
    r"$\log \frac{|A^\top \Sigma A|}{|A^\top W A|}$, and the maximum is "
    r"$\sum_{i=1}^m \log \lambda_i$.",
)


@lda_eigenvectors.identity([(2, 1), (3, 1), (3, 2), (4, 2)])
def the_ratio_averages_products_of_eigenvalues(n, m):
    """In the eigenbasis, with weights that are squared minors. So the largest product wins."""
    eigenvalues, A = sp.symbols(f"l:{n}", positive=True), exact.general_matrix("a", n, m)
    weights = {rows: sp.det(A[rows, :]) ** 2 for rows in combinations(range(n), m)}
    products = sum(w * sp.prod(eigenvalues[i] for i in rows) for rows, w in weights.items())
    yield Equal(exact.volume(A, sp.diag(*eigenvalues)), products)
    yield Equal(exact.volume(A, sp.eye(n)), sum(weights.values()))


@lda_eigenvectors.for_all(problems(), projection())
def the_maximum_is_the_sum_of_log_eigenvalues(problem, A):
    m = A.shape[1]
    values, vectors = scipy.linalg.eigh(problem.total, problem.within)
    # An eigenvalue is known to the rounding of the largest one.
    error = rounding(problem).error * values[-1]
    maximum = np.log(values[-m:]).sum()
    yield Equal(lda.estimate(problem, vectors[:, -m:]), maximum, error=error)
    yield Equal(lda.estimate(problem, maximize(lda, problem, m).matrix), maximum, error=error)
    yield AtMost(lda.estimate(problem, A), maximum, error=error)
    yield Equal(lda_eigenvalues(problem), values[::-1], error=error)


@lda_eigenvectors.for_all(problems(), projection(), instances=2 * OPTIMISED)
def no_search_beats_the_eigenvectors(problem, A):
    found, solved = (maximize(lda, problem, A.shape[1], blind=blind) for blind in (True, False))
    return AtMost(lda.estimate(problem, found.matrix), lda.estimate(problem, solved.matrix))


proposition_1 = claim(
    "proposition-1",
    "§2.2, Prop. 1",
    r"Under HOG with $m \ge K - 1$, every LDA optimal matrix is Bayes optimal, and keeps the "
    "Bayes error of the full problem.",
    uses=["lda-eigenvectors"],
)
needs_rank = proposition_1.needs(
    "rank", "Under HOG, every LDA optimal matrix is Bayes optimal, whatever $m$ is."
)
needs_equal_covariances = proposition_1.needs(
    "equal-covariances",
    r"Under KAH with $m \ge d$ and $m \ge K - 1$, every LDA optimal matrix is Bayes optimal.",
)

ONE_CLASS_FAR_AWAY = GaussianProblem(np.full(3, 1 / 3), [[-2, 0], [2, 0], [0, 12]], np.eye(2))


def enough_features(sizes):
    return sizes.m >= sizes.K - 1


@proposition_1.for_all(hog(where=enough_features), instances=OPTIMISED)
@needs_rank.counterexample(with_source(ONE_CLASS_FAR_AWAY, np.eye(2), m=1))
@needs_rank.search(hog(n=3, surplus=(None, -1)), deep_only=True)
@needs_equal_covariances.counterexample(with_source(shifted_and_stretched(3), np.eye(3, 2), m=2))
@needs_equal_covariances.search(kah(n=SMALL, where=enough_features))
def lda_optima_are_bayes_optimal(instance):
    return optima_are_bayes_optimal(lda, instance)


@proposition_1.for_all(hog(n=SMALL, where=enough_features))
@proposition_1.for_all(hog(n=LARGE, where=enough_features), instances=FEW)
def lda_keeps_the_full_error(instance):
    A = maximize(lda, instance.problem, instance.m).matrix
    return Equal(bayes_error(instance.problem, A), bayes_error(instance.problem))
