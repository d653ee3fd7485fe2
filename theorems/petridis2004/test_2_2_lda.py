"""§2.2, The LDA criterion."""

from itertools import combinations

import numpy as np
import scipy.linalg
import sympy as sp

from dlfe import certified, exact, lda, maximize
from theorems.draws import FEW, LARGE, SMALL, contenders, hog, kah, problems, projection
from theorems.laws import bayes_optimality
from theorems.petridis2004 import claim
from theorems.petridis2004.optima import is_lda_optimal
from theorems.petridis2004.proofs import DERIVATIONS
from theorems.petridis2004.stored import equally_likely, shifted_and_stretched
from theorems.quantities import at_chance, bayes_error, rounding
from theorems.runner import OPTIMISED, AtMost, Equal, Holds, Less

lda_eigenvectors = claim(
    "lda-eigenvectors",
    "§2.2, (8)",
    r"The top $m$ eigenvectors of $W^{-1}\Sigma$ maximise "
    r"$\log \frac{|A^\top \Sigma A|}{|A^\top W A|}$, and the maximum is "
    r"$\sum_{i=1}^m \log \lambda_i$.",
)
lda_eigenvectors.derive(DERIVATIONS["lda-eigenvectors"])


@lda_eigenvectors.step([(2, 1), (3, 1), (3, 2), (4, 2)])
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
    maximum = np.log(values[-m:]).sum() + values[-1] * rounding(problem)
    yield Equal(lda.estimate(problem, vectors[:, -m:]), maximum)
    yield AtMost(lda.estimate(problem, A), maximum)


@lda_eigenvectors.for_all(problems(), projection(), instances=2 * OPTIMISED)
def no_search_beats_the_eigenvectors(problem, A):
    found = maximize(lda, problem, A.shape[1], blind=True).matrix
    return the_maximum_is_the_sum_of_log_eigenvalues(problem, found)


footnote_4 = claim(
    "footnote-4",
    "§2.2, footnote 4",
    r"LDA has other forms with the same maximisers. The footnote names none; two usual ones are "
    r"the traces of $(A^\top W A)^{-1} A^\top B A$ and $(A^\top \Sigma A)^{-1} A^\top B A$, where "
    r"$B = \Sigma - W$.",
    uses=["lda-eigenvectors"],
)


@footnote_4.for_all(problems(), projection())
def the_trace_forms_peak_where_8_does(problem, A):
    optimum = maximize(lda, problem, A.shape[1]).matrix
    falls_short = Less(lda.estimate(problem, A), lda.estimate(problem, optimum)).judge()
    relation = Less if falls_short.verdict == "holds" else AtMost

    def trace(A, scatter):
        value = np.trace(np.linalg.solve(A.T @ scatter @ A, A.T @ problem.between @ A))
        return value + (1 + value) * rounding(problem, A)

    for scatter in (problem.within, problem.total):
        yield relation(trace(A, scatter), trace(optimum, scatter))


proposition_1 = claim(
    "proposition-1",
    "§2.2, Prop. 1",
    r"Under HOG with $m \ge K - 1$, every LDA optimal matrix is Bayes optimal, and keeps the "
    "Bayes error of the full problem.",
)
proposition_1.derive(DERIVATIONS["proposition-1"])
needs_rank = proposition_1.needs(
    "rank", "Under HOG, every LDA optimal matrix is Bayes optimal, whatever $m$ is."
)
needs_equal_covariances = proposition_1.needs(
    "equal-covariances",
    r"Under KAH with $m \ge d$ and $m \ge K - 1$, every LDA optimal matrix is Bayes optimal.",
)

ONE_CLASS_FAR_AWAY = equally_likely([-2, 0], [2, 0], [0, 12])


def enough_features(sizes):
    return sizes.m >= sizes.K - 1


@proposition_1.for_all(hog(where=enough_features), instances=OPTIMISED, unless=at_chance)
@needs_rank.search(hog(n=3, surplus=(None, -1)), deep_only=True)
@needs_equal_covariances.search(kah(n=SMALL, where=enough_features))
def lda_optima_are_bayes_optimal(instance):
    return bayes_optimality(lda, instance.problem, instance.source, instance.m)


@needs_rank.counterexample(ONE_CLASS_FAR_AWAY, [0, 1], [1, 0], evidence="certified")
def no_axis_errs_less_than_ldas(problem, optimum, rival):
    assert is_lda_optimal(problem, sp.Matrix(optimum))
    errors = (certified.bayes_error(certified.feature(problem, A)) for A in (optimum, rival))
    return AtMost(*errors, "the Bayes error of an LDA optimum, against a rival's")


@needs_equal_covariances.counterexample(
    shifted_and_stretched(3), sp.eye(3)[:, ::2], sp.eye(3, 2), evidence="certified"
)
def no_plane_errs_less_than_ldas(problem, optimum, rival):
    assert is_lda_optimal(problem, optimum)
    errors = (certified.bayes_error_in_a_plane(problem.project(A)) for A in (optimum, rival))
    return AtMost(*errors, "the Bayes error of an LDA optimum, against a rival's")


@proposition_1.for_all(hog(n=SMALL, where=enough_features), unless=at_chance)
@proposition_1.for_all(hog(n=LARGE, where=enough_features), instances=FEW, unless=at_chance)
def lda_keeps_the_full_error(instance):
    optimum = maximize(lda, instance.problem, instance.m).matrix
    return Equal(bayes_error(instance, optimum), bayes_error(instance))


@proposition_1.for_all(hog(where=enough_features), contenders, evidence="exact")
def lda_optima_keep_the_posterior(instance, matrices):
    """And with it the Bayes error, by (1)."""
    problem = exact.RationalGaussians(*instance.exact)
    best = max(map(problem.lda, matrices))
    for A in matrices:
        if problem.lda(A) == best:
            yield Holds(problem.keeps_posterior(A), "an LDA optimum keeps the posterior")
