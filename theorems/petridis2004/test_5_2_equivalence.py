"""§5.2, Equivalence and Bayes optimality of feature extraction criteria.

The checks of Propositions 5 and 6 show that each criterion has the same optima: the matrices that
keep the posterior. Among the `contenders` is one that contains the source.
"""

import sympy as sp

from dlfe import certified, exact, hda, lda, maximize, mmi
from dlfe.exact import RationalGaussians
from theorems.draws import APART, FEW, LARGE, SMALL, contenders, hog, kah, projection, superset, zil
from theorems.laws import bayes_optimality
from theorems.petridis2004 import claim
from theorems.petridis2004.optima import shadow_distances
from theorems.petridis2004.proofs import DERIVATIONS
from theorems.petridis2004.stored import DISCS, shifted_and_stretched
from theorems.quantities import at_chance, information, negentropy
from theorems.runner import OPTIMISED, AtMost, Equal, Less

lemma_4 = claim(
    "lemma-4",
    "§5.2, Lemma 4",
    r"Under KAH, with either complement, $J(S) = J(X)$, and $J(S) \ge J(A^\top X)$ for every $A$.",
)
lemma_4.derive(DERIVATIONS["lemma-4"])
needs_gaussian_noise = lemma_4.needs(
    "gaussian-noise",
    r"With Gaussian classes on the source and any independent noise, $J(S) \ge J(A^\top X)$.",
)

BIMODAL_NOISE = exact.Mixture(
    4 * [sp.Rational(1, 4)], [[-1, -3], [-1, 3], [1, -3], [1, 3]], 4 * [sp.eye(2)], [0, 0, 1, 1]
)


@lemma_4.for_all(kah(m=(1, 2)), lambda instance: projection(2)(instance) | superset(instance))
@needs_gaussian_noise.search(zil(d=1, noise="mixture", gaussian_source=True), projection(1))
def no_projection_has_more_negentropy(instance, A):
    return AtMost(negentropy(instance, A), negentropy(instance, instance.source), "(29)")


@needs_gaussian_noise.counterexample(BIMODAL_NOISE, [0, 1], [1, 0], evidence="certified")
def the_noise_has_no_more_negentropy(problem, noise, source):
    sides = (certified.negentropy(certified.feature(problem, A)) for A in (noise, source))
    return AtMost(*sides, "(29)")


@lemma_4.for_all(kah(n=SMALL))
@lemma_4.for_all(kah(n=LARGE, separation=APART), instances=FEW)
def the_source_has_all_the_negentropy(instance):
    return Equal(negentropy(instance, instance.source), negentropy(instance), "(A.51)")


proposition_5 = claim(
    "proposition-5",
    "§5.2, Prop. 5",
    r"Under KAH with $m \ge d$, the HDA and MMI optimal matrices coincide, and are Bayes optimal. "
    "HDA is (27), which is (10) with a free complement.",
)
proposition_5.derive(DERIVATIONS["proposition-5"])
needs_rank = proposition_5.needs(
    "rank", "Under KAH, every HDA optimal matrix is Bayes optimal, whatever $m$ is."
)
needs_gaussians = proposition_5.needs(
    "gaussians", r"Under ZIL with $m \ge d$, every HDA optimal matrix is Bayes optimal."
)


@proposition_5.for_all(kah(), contenders, evidence="exact")
def hda_optima_are_those_that_keep_the_posterior(instance, matrices):
    problem = RationalGaussians(*instance.exact)
    best = max(map(problem.hda, matrices))
    for A in matrices:
        yield Equal(problem.hda(A) == best, problem.keeps_posterior(A), "HDA optimal, sufficient")


@proposition_5.for_all(kah(m=(1, 2)), contenders)
def mmi_optima_are_the_hda_optima(instance, matrices):
    problem = RationalGaussians(*instance.exact)
    best, most = max(map(problem.hda, matrices)), information(instance, instance.source)
    for A in matrices:
        relation = Equal if problem.hda(A) == best else Less
        yield relation(mmi.estimate(instance.problem, A), most, "(15), against the source's")


@proposition_5.for_all(kah(), instances=OPTIMISED, unless=at_chance)
@needs_rank.search(kah(n=3, surplus=(None, -1)), deep_only=True)
@needs_gaussians.search(zil(n=2))
def hda_optima_are_bayes_optimal(instance):
    return bayes_optimality(hda, instance.problem, instance.source, instance.m)


@needs_rank.counterexample(shifted_and_stretched(3), [0, 1, 0], [1, 0, 0], evidence="certified")
def no_axis_errs_less_than_hdas(problem, optimum, rival):
    axes = sp.Matrix(optimum), exact.general_matrix("a", len(optimum), 1)
    best, other = (sp.exp(2 * exact.hda(problem, A)) for A in axes)
    # Both parts of the fraction are sums of even powers.
    assert all(part.is_nonnegative for part in sp.fraction(sp.cancel(best - other)))
    errors = (certified.bayes_error(certified.feature(problem, A)) for A in (optimum, rival))
    return AtMost(*errors, "the Bayes error of an HDA optimum, against a rival's")


@needs_gaussians.counterexample(evidence="certified")
def hda_separates_the_discs():
    """In Example 3 the source has no error. Nor has an optimum, only if its shadows are apart."""
    for distance in shadow_distances(certified.hda_peak(DISCS).angle):
        yield AtMost(2, distance, "a disc's width, against the distance between two shadows")


proposition_6 = claim(
    "proposition-6",
    "§5.2, Prop. 6",
    r"Under HOG with $m \ge K - 1$, the LDA, HDA and MMI optimal matrices coincide, and are Bayes "
    "optimal. HDA is (27): this needs the free complement, and fails for the literal (10).",
)
proposition_6.derive(DERIVATIONS["proposition-6"])


@proposition_6.for_all(hog(), contenders, evidence="exact")
def lda_and_hda_optima_are_those_that_keep_the_posterior(instance, matrices):
    """Here m ≥ d, which m ≥ K − 1 implies."""
    problem = RationalGaussians(*instance.exact)
    for criterion in (problem.lda, problem.hda):
        best = max(map(criterion, matrices))
        for A in matrices:
            yield Equal(criterion(A) == best, problem.keeps_posterior(A), "optimal, sufficient")


@proposition_6.for_all(hog(m=(1, 2)), contenders)
@proposition_6.for_all(hog(n=LARGE, m=(3, None)), contenders, instances=FEW)
def mmi_optima_are_the_lda_optima(instance, matrices):
    problem = RationalGaussians(*instance.exact)
    best = max(map(problem.lda, matrices))
    most = information(instance, maximize(lda, instance.problem, instance.m).matrix)
    for A in matrices:
        relation = Equal if problem.lda(A) == best else Less
        yield relation(information(instance, A), most, "the information, against LDA's")


@proposition_6.for_all(hog(m=(1, 2)), instances=OPTIMISED, unless=at_chance)
def all_three_are_bayes_optimal(instance):
    for criterion, starts in ((lda, None), (hda, None), (mmi, 2)):
        yield bayes_optimality(
            criterion, instance.problem, instance.source, instance.m, starts=starts
        )
