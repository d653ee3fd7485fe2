"""§7.2, Bounds for suboptimal LDA, and the conjecture on negentropy that ends it."""

import numpy as np
import sympy as sp
from flint import arb

import dlfe
from dlfe import Estimate, GaussianProblem, certified, exact, hda, lda, maximize, mmi, printed
from theorems.draws import gaussians, homoscedastic, projection
from theorems.petridis2004 import claim
from theorems.petridis2004.proofs import DERIVATIONS
from theorems.petridis2004.stored import equally_likely
from theorems.quantities import bayes_error, information, measured, negentropy
from theorems.runner import OPTIMISED, AtMost, Equal


def on_a_line(*means):
    """Equally likely classes of unit variance, with these means and one axis of noise."""
    K = len(means)
    return GaussianProblem(np.full(K, 1 / K), np.outer(means, [1, 0]), np.eye(2))


FIRST_AXIS = np.eye(2, 1)
LOG_2_PI_E = (2 * arb.pi()).log() + 1

equation_35 = claim(
    "equation-35",
    "§7.2, (35)",
    r"Under HOG, $I = \frac{1}{2} \log \left( (2\pi e)^m "
    r"\frac{|A^\top W A|}{|A^\top \Sigma A|} \right) - J(A^\top X)$.",
    kind="misprint",
)
equation_35_repaired = equation_35.repaired(
    r"Under HOG, $I = \frac{1}{2} \log \frac{|A^\top \Sigma A|}{|A^\top W A|} - J(A^\top X)$.",
)
equation_35_repaired.derive(DERIVATIONS["equation-35-repaired"])


@equation_35.counterexample(equally_likely([-1, 0], [1, 0]), [1, 0], evidence="certified")
def for_one_feature_it_is_the_information(problem, A):
    line, gain = certified.feature(problem, A), certified.enclose(exact.lda(problem, sp.Matrix(A)))
    formula = (LOG_2_PI_E - gain) / 2 - certified.negentropy(line)
    return Equal(formula, certified.mutual_information(line), "(35)")


@equation_35.search(homoscedastic(), projection(1))
def the_printed_formula_is_the_information(problem, A):
    return Equal(measured(printed.information, problem, A), information(problem, A), "(35)")


@equation_35_repaired.for_all(homoscedastic(), projection(2))
def information_is_half_of_lda_less_negentropy(problem, A):
    return Equal(lda.estimate(problem, A) / 2 - negentropy(problem, A), information(problem, A))


equation_36 = claim(
    "equation-36",
    "§7.2, (36)",
    r"Under HOG, LDA's Bayes error obeys the bounds (16) with "
    r"$I = \frac{1}{2} \sum_{i=1}^m \log((2\pi e)^m \lambda_i) - J(A^\top X)$.",
    kind="misprint",
    uses=["equation-35"],
)
equation_36_repaired = equation_36.repaired(
    r"Under HOG, the Bayes error of an LDA optimal $A$ obeys (16), in bits, with "
    r"$I = \frac{1}{2} \sum_{i=1}^m \log \lambda_i - J(A^\top X)$. It still does with second-order "
    "bounds in place of $J$.",
    uses=["equation-16", "equation-35-repaired", "lda-eigenvectors"],
)


def encloses(bounds, value, name):
    yield AtMost(bounds.lower, value, f"{name}, the lower bound")
    yield AtMost(value, bounds.upper, f"{name}, the upper bound")


@equation_36.counterexample(equally_likely([-1, 0], [0, 0], [1, 0]), evidence="certified")
def for_one_feature_the_upper_bound_holds(problem):
    angle, log_eigenvalue = certified.lda_peak(problem)
    line = certified.along(problem, angle)
    formula = (LOG_2_PI_E + log_eigenvalue) / 2 - certified.negentropy(line)
    bits = (certified.class_entropy(line) - formula) / arb.const_log2()
    return AtMost(certified.bayes_error(line), bits / 2, "(36), the upper bound")


@equation_36.search(homoscedastic(), projection(1))
def the_printed_bounds_enclose_the_error(problem, A):
    m = A.shape[1]
    error = bayes_error(problem, maximize(lda, problem, m).matrix)
    return encloses(printed.lda_error_bounds(problem, m), error, "(36)")


@equation_36_repaired.for_all(homoscedastic(), projection(2))
def the_repaired_bounds_enclose_the_error(problem, A):
    m = A.shape[1]
    optimum = maximize(lda, problem, m).matrix
    error = bayes_error(problem, optimum)
    yield from encloses(dlfe.lda_error_bounds(problem, m), error, "(36)")
    yield from encloses(dlfe.lda_error_bounds(problem, m, second_order=True), error, "with no J")


second_order = claim(
    "negentropy-second-order-bounds",
    "§7.2, conjecture",
    r"Let $G$ be half of (27), and $\Phi(D) = -\sum_i p_i \log \sum_j p_j e^{-D_{ij}}$. For "
    r"Gaussian classes, $\max(0, G - \Phi(\mathrm{KL})) \le J \le G - "
    r"\Phi(\mathrm{Bhattacharyya})$. These bounds can be loose, and the eigenvalues "
    "alone do not fix $J$.",
    uses=["proposition-3-mmi"],
    extension=True,
)


@second_order.for_all(gaussians(), projection(2))
def the_pairwise_bounds_enclose_it(problem, A):
    return encloses(dlfe.negentropy_bounds(problem.project(A)), negentropy(problem, A), "J")


@second_order.example(on_a_line(-7, 0, 7), on_a_line(-5, -3, 8))
def equal_eigenvalues_with_unequal_negentropy(first, second):
    yield Equal(hda.estimate(first, FIRST_AXIS), hda.estimate(second, FIRST_AXIS))
    yield Equal(negentropy(first, FIRST_AXIS), Estimate(0.66054443, 1e-8))
    yield Equal(negentropy(second, FIRST_AXIS), Estimate(0.89718610, 1e-8))


shortfall = claim(
    "lda-information-shortfall",
    "§7.2",
    r"Under HOG, let $\hat{A}$ be LDA optimal. No $A$ of the same size has "
    r"$I(\Omega; A^\top X) > I(\Omega; \hat{A}^\top X) + J(\hat{A}^\top X)$.",
    extension=True,
)
shortfall.derive(DERIVATIONS["lda-information-shortfall"])


@shortfall.for_all(homoscedastic(), projection(2))
def no_projection_gains_more_than_the_negentropy(problem, A):
    optimum = maximize(lda, problem, A.shape[1]).matrix
    ceiling = information(problem, optimum) + negentropy(problem, optimum)
    return AtMost(information(problem, A), ceiling)


@shortfall.for_all(homoscedastic(K=(3, 5)), instances=OPTIMISED)
def nor_does_the_mmi_optimum(problem):
    best = maximize(mmi, problem, 1, starts=2).matrix
    return no_projection_gains_more_than_the_negentropy(problem, best)
