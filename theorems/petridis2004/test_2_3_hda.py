"""§2.3, The HDA criterion."""

import sympy as sp

from dlfe import exact, examples, hda, is_hog, is_kah, is_kah_as_printed, lda
from theorems.petridis2004 import claim
from theorems.petridis2004.draws import homoscedastic, priors, projection
from theorems.petridis2004.properties import general_moments, splits_as_in_9
from theorems.runner import Equal, Holds, Less

PRIOR = exact.general_priors(2)[0]

figure_1_kah = claim(
    "figure-1-kah",
    "§2.3, Fig. 1",
    r"The problem of Fig. 1 is KAH with $d = 1$ and its source at $3\pi/4$. It is not HOG.",
)


@figure_1_kah.identity()
def the_classes_agree_on_the_noise_axis():
    source, noise = (exact.examples.direction(sp.pi * quarters / 4) for quarters in (3, 1))
    return splits_as_in_9(exact.examples.example_1(PRIOR), source, noise)


@figure_1_kah.for_all(priors)
def figure_1_is_kah_and_not_hog(prior):
    problem = examples.example_1(prior)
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

PRINTED = -sp.Matrix([[1, -1], [-1, 1]]) / sp.sqrt(2)
ROTATION = sp.rot_axis3(3 * sp.pi / 4)[:2, :2]


@figure_1_matrix.counterexample(PRINTED, sp.S.Half, evidence="exact")
@figure_1_matrix_repaired.identity([(ROTATION, PRIOR)])
@figure_1_matrix_repaired.for_all(priors.map(lambda _: ROTATION), priors, evidence="exact")
def it_mixes_source_and_noise(B, prior):
    """x = Bᵀ(s, ζ), so the columns of B⁻¹ extract s and ζ."""
    yield Less(0, abs(B.det()), "a mixing matrix is nonsingular")
    unmixing = B.inv()
    yield from splits_as_in_9(exact.examples.example_1(prior), unmixing[:, 0], unmixing[:, 1])


hda_equals_lda = claim(
    "hda-equals-lda",
    "§2.3, (34)",
    "When all classes have one covariance, the HDA and LDA criteria are equal, for every $m$.",
)


@hda_equals_lda.identity([(2, 1, 2), (3, 1, 3), (3, 2, 2)])
def the_weighted_product_collapses(n, m, K):
    general, A = general_moments(n, K), exact.general_matrix("a", n, m)
    problem = exact.Moments(general.priors, K * general.covariances[:1], general.total)
    return Equal(exact.hda(problem, A), exact.lda(problem, A))


@hda_equals_lda.for_all(homoscedastic(), projection())
def the_criteria_agree(problem, A):
    return Equal(hda.estimate(problem, A), lda.estimate(problem, A))
