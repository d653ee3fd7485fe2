"""§2.3, The HDA criterion."""

import numpy as np
import scipy.linalg
import sympy as sp

import dlfe
from dlfe import exact, examples, hda, is_hog, is_kah, is_kah_as_printed, lda
from theorems.draws import homoscedastic, nonsingular, problems, projection
from theorems.petridis2004 import claim
from theorems.petridis2004.proofs import DERIVATIONS
from theorems.petridis2004.stored import NOISE, PRIOR, SOURCE, definition_2, general_moments
from theorems.quantities import rounding
from theorems.runner import Equal, Holds, Less

figure_1_kah = claim(
    "figure-1-kah",
    "§2.3, Fig. 1",
    r"The problem of Fig. 1 is KAH with $d = 1$ and its source at $3\pi/4$, under either "
    "complement. It is not HOG.",
)


@figure_1_kah.identity()
def the_classes_differ_on_the_source_alone():
    problem = exact.examples.example_1(PRIOR)
    yield from definition_2(problem, SOURCE, NOISE)
    yield Less(*(exact.volume(SOURCE, S) for S in problem.covariances), "not HOG")


@figure_1_kah.example(examples.example_1())
def figure_1_is_kah_and_not_hog(problem):
    yield Holds(is_kah(problem) and is_kah_as_printed(problem), "KAH, under both readings")
    yield Holds(not is_hog(problem), "not HOG")


figure_1_matrix = claim(
    "figure-1-matrix",
    "§2.3, Fig. 1",
    r"The matrix $B$ with rows $-(1, -1)/\sqrt{2}$ and $-(-1, 1)/\sqrt{2}$ mixes the source and "
    "the noise of Fig. 1.",
    kind="misprint",
)
figure_1_matrix_repaired = figure_1_matrix.repaired(
    r"The rotation by $3\pi/4$, with rows $-(1, -1)/\sqrt{2}$ and $-(1, 1)/\sqrt{2}$, mixes the "
    "source and the noise of Fig. 1.",
    uses=["figure-1-kah"],
)


@figure_1_matrix.counterexample(-sp.Matrix([[1, -1], [-1, 1]]) / sp.sqrt(2), evidence="exact")
@figure_1_matrix_repaired.identity([(-sp.Matrix([[1, -1], [1, 1]]) / sp.sqrt(2),)])
def it_mixes_source_and_noise(B):
    """x = Bᵀ(s, ζ), so the columns of B⁻¹ extract s and ζ."""
    yield Less(0, abs(B.det()), "a mixing matrix is nonsingular")
    unmixing = B.inv()
    yield from definition_2(exact.examples.example_1(PRIOR), unmixing[:, 0], unmixing[:, 1])


equation_10 = claim(
    "equation-10",
    "§2.3, (10)",
    r"Criterion (10) is a maximum likelihood. Among the Gaussian models that satisfy (9) for given "
    r"$A$ and $A^c$, the largest mean log-likelihood is half of (10), less $\frac{n}{2} "
    r"\log 2\pi e$.",
)


@equation_10.for_all(problems(), nonsingular, projection())
def the_best_model_has_the_likelihood_10(problem, M, widths):
    n, m = widths.shape
    source, noise = problem.project(M[:, :m]), problem.project(M[:, m:])
    # The best model gives each class its own moments on the source, and the overall ones elsewhere.
    means = np.hstack([source.means, np.tile(noise.mean, (problem.n_classes, 1))])
    covariances = np.array([scipy.linalg.block_diag(S, noise.total) for S in source.covariances])

    def log_likelihood(means, covariances):
        """E log N(x; μₖ, Σₖ), for the model with these moments of Mᵀx. It is taken in x."""
        precisions = M @ np.linalg.inv(covariances) @ M.T
        gaps = problem.means - np.linalg.solve(M.T, means.T).T
        moments = problem.covariances + gaps[:, :, None] * gaps[:, None, :]
        distances = (precisions * moments).sum(axis=(1, 2))
        logs = np.linalg.slogdet(precisions / (2 * np.pi)).logabsdet
        return (
            problem.priors @ (logs - distances) / 2 + n * rounding(problem, M) + rounding(problem)
        )

    likelihood = dlfe.kumar_andreou(problem, M[:, :m], M[:, m:])
    most = (likelihood - n * np.log(2 * np.pi * np.e)) / 2
    yield Equal(log_likelihood(means, covariances), most, scale=1)
    # Any integer matrix serves to move the parameters within (9).
    step = widths[:, 0] / 8
    stretch = scipy.linalg.block_diag(*(np.outer(part, part) for part in np.split(step, [m])))
    yield Less(log_likelihood(means + step, covariances), most, "other means")
    yield Less(log_likelihood(means, covariances * (1 + stretch)), most, "other covariances")


footnote_5 = claim(
    "footnote-5",
    "§2.3, footnote 5",
    r"Negating one column of $A$ changes the sign of $|\tilde{A}|$, and nothing else in (10). So "
    r"$|\tilde{A}| > 0$ is no constraint.",
)


@footnote_5.identity([(2, 1, 2), (3, 1, 3), (3, 2, 2)])
def a_column_changes_the_sign_alone(n, m, K):
    problem, M = general_moments(n, K), exact.general_matrix("a", n, n)
    flipped = M * sp.diag(-1, sp.eye(n - 1))
    yield Equal(exact.determinant(flipped), -exact.determinant(M))
    yield Equal(*(exact.kumar_andreou(problem, B[:, :m], B[:, m:]) for B in (flipped, M)))


hda_equals_lda = claim(
    "hda-equals-lda",
    "§2.3, (34)",
    "When all classes have one covariance, the HDA criterion (27) equals the LDA criterion, for "
    "every $m$. (27) is (10) with a free complement.",
)
hda_equals_lda.derive(DERIVATIONS["hda-equals-lda"])


@hda_equals_lda.identity([(2, 1, 2), (3, 1, 3), (3, 2, 2)])
def the_weighted_product_collapses(n, m, K):
    general, A = general_moments(n, K), exact.general_matrix("a", n, m)
    problem = exact.Moments(general.priors, K * general.covariances[:1], general.total)
    return Equal(exact.hda(problem, A), exact.lda(problem, A))


@hda_equals_lda.for_all(homoscedastic(), projection())
def the_criteria_agree(problem, A):
    return Equal(hda.estimate(problem, A), lda.estimate(problem, A))
