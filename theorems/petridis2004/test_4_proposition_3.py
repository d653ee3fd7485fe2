"""§4, Formal similarity of DLFE criteria: Proposition 3, with its proof in §A.4."""

import numpy as np
import sympy as sp

import dlfe
from dlfe import exact, hda, lda, maximize, printed
from theorems.draws import (
    balls,
    gaussians,
    homoscedastic,
    nonsingular,
    problems,
    projection,
)
from theorems.petridis2004 import claim
from theorems.petridis2004.optima import is_lda_optimal
from theorems.petridis2004.proofs import DERIVATIONS
from theorems.petridis2004.stored import HALVES, OBLIQUE, general_moments
from theorems.quantities import information, measured, negentropy, rounding
from theorems.runner import AtMost, Equal

SIZES = [(2, 1, 2), (3, 1, 3), (3, 2, 2)]


proposition_3_lda = claim(
    "proposition-3-lda",
    "§4, (26), (A.20)",
    r"The LDA optimal matrices maximise "
    r"$\log \frac{|A^\top \Sigma A|}{\sum_k p_k |A^\top \Sigma_k A|}$.",
    kind="error",
)
proposition_3_lda.printed_proof(DERIVATIONS["proposition-3-lda"], fails_at="A.20")
proposition_3_lda_repaired = proposition_3_lda.repaired(
    r"The LDA criterion is $\log \frac{|A^\top \Sigma A|}{|\sum_k p_k A^\top \Sigma_k A|}$. "
    "The printed form equals it for $m = 1$."
)
proposition_3_lda_repaired.derive(DERIVATIONS["proposition-3-lda-repaired"])

CROSSED = exact.Mixture(HALVES, [[0, 0, 0], [1, 0, 0]], [sp.diag(1, 1, 3), sp.diag(1, 3, 1)])
LAST_TWO_AXES = sp.eye(3)[:, 1:]


@proposition_3_lda.counterexample(CROSSED, evidence="exact")
def some_lda_optimum_maximises_26(problem):
    """Here the LDA optima are the planes that hold e₁. This tries them all at once."""
    plane = sp.Matrix([[1, 0], [0, sp.Symbol("y", real=True)], [0, sp.Symbol("z", real=True)]])
    assert is_lda_optimal(problem, plane)
    rival, optimum = (sp.exp(exact.lda_as_printed(problem, A)) for A in (LAST_TWO_AXES, plane))
    return AtMost(rival, sp.cancel(optimum), "the ratio in (26), against an LDA optimum's")


@proposition_3_lda.search(gaussians(), projection())
@proposition_3_lda_repaired.for_all(problems(), projection(1))
def the_lda_optimum_maximises_26(problem, rival):
    optimum = maximize(lda, problem, np.shape(rival)[1]).matrix
    scores = (printed.lda.estimate(problem, A) for A in (rival, optimum))
    return AtMost(*scores, "(26), against its value at an LDA optimum")


@proposition_3_lda_repaired.identity(SIZES)
def the_sum_goes_inside_the_determinant(n, m, K):
    problem, A = general_moments(n, K), exact.general_matrix("a", n, m)
    terms = [p * A.T * S * A for p, S in zip(problem.priors, problem.covariances, strict=True)]
    yield Equal(A.T * problem.within * A, sum(terms, sp.zeros(m)))
    if m == 1:
        yield Equal(sp.exp(exact.lda_as_printed(problem, A) - exact.lda(problem, A)), 1)


@proposition_3_lda_repaired.for_all(problems(), projection())
def the_repaired_form_is_8(problem, A):
    pooled = np.tensordot(problem.priors, A.T @ problem.covariances @ A, 1)
    total, within = np.linalg.slogdet([A.T @ problem.total @ A, pooled]).logabsdet
    yield Equal(total - within + rounding(problem, A), lda.estimate(problem, A))
    column = A[:, :1]
    yield Equal(printed.lda.estimate(problem, column), lda.estimate(problem, column), "for m = 1")


proposition_3_hda = claim(
    "proposition-3-hda",
    "§4, (27), (A.23)",
    "With the Euclidean complement $A^c$, criterion (10) has the same maximisers as "
    r"$\log \frac{|A^\top \Sigma A|}{\prod_k |A^\top \Sigma_k A|^{p_k}}$, which is (27).",
    kind="convention",
)
proposition_3_hda.printed_proof(DERIVATIONS["proposition-3-hda"], fails_at="A.23")
proposition_3_hda_repaired = proposition_3_hda.repaired(
    r"With a free complement, (10) is at most (27) $- \log |\Sigma|$, with equality when "
    r"$A^\top \Sigma A^c = 0$.",
)
proposition_3_hda_repaired.derive(DERIVATIONS["proposition-3-hda-repaired"])


@proposition_3_hda.counterexample(OBLIQUE, sp.Matrix([4, 1]), sp.Matrix([2, 1]), evidence="exact")
def exactly_at_the_optimum_of_27(problem, rival, optimum):
    assert all(problem.within == S for S in problem.covariances), "(27) must be (8)"
    assert is_lda_optimal(problem, optimum)
    scores = (
        exact.kumar_andreou(problem, A, exact.euclidean_complement(A)) for A in (rival, optimum)
    )
    return AtMost(*map(sp.exp, scores), "exp of (10), against its value at the optimum of (27)")


@proposition_3_hda.search(homoscedastic(), projection())
def the_optimum_of_27_maximises_10(problem, rival):
    """With equal covariances (27) is (8), so its optimum is known without a search."""
    optimum = maximize(lda, problem, np.shape(rival)[1]).matrix
    scores = (printed.hda.estimate(problem, A) for A in (rival, optimum))
    return AtMost(*scores, "(10), against its value at the optimum of (27)")


@proposition_3_hda_repaired.step(SIZES[:2])
def the_best_complement_turns_10_into_27(n, m, K):
    problem, A = general_moments(n, K), exact.general_matrix("a", n, m)
    likelihood = exact.kumar_andreou(problem, A, exact.best_complement(problem, A))
    return Equal(sp.exp(likelihood - exact.hda(problem, A)), 1 / exact.determinant(problem.total))


@proposition_3_hda_repaired.for_all(problems(), nonsingular, projection())
def no_complement_does_better(problem, M, widths):
    A, other = np.hsplit(M, [widths.shape[1]])
    best = dlfe.best_complement(problem, A)
    bound = (
        hda.estimate(problem, A) - np.linalg.slogdet(problem.total).logabsdet + rounding(problem)
    )
    yield Equal(dlfe.kumar_andreou(problem, A) + rounding(problem, np.hstack([A, best])), bound)
    yield AtMost(dlfe.kumar_andreou(problem, A, other) + rounding(problem, M), bound)


proposition_3_mmi = claim(
    "proposition-3-mmi",
    "§4, (28)",
    r"$2 I(\Omega; A^\top X)$ is (27) less $2 (J(A^\top X) - J(A^\top X \mid \Omega))$, for any "
    "densities with finite entropies and nonsingular class covariances.",
)
proposition_3_mmi.derive(DERIVATIONS["proposition-3-mmi"])


@proposition_3_mmi.for_all(problems(), projection(2))
@proposition_3_mmi.for_all(balls(), projection(1))
def information_is_hda_less_negentropy(problem, A):
    surplus = negentropy(problem, A) - measured(dlfe.conditional_negentropy, problem, A)
    return Equal(2 * information(problem, A), hda.estimate(problem, A) - 2 * surplus)
