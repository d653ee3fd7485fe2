"""§7.3, Prospects: "never worse", and some of the necessary conditions that the paper asks for."""

import numpy as np
import sympy as sp

import dlfe
from dlfe import exact, hda, is_kah, is_zil, lda, maximize
from dlfe.exact import RationalGaussians
from dlfe.problems.finite import exact_rank
from theorems.draws import contenders, gaussians, kah, superset, without_last_axis, zil
from theorems.laws import bayes_optimality
from theorems.petridis2004 import claim
from theorems.petridis2004.decisions import a_class_may_never_win, loses_error
from theorems.petridis2004.proofs import DERIVATIONS
from theorems.quantities import at_chance, bayes_error, contains, information
from theorems.runner import OPTIMISED, AtMost, Equal, Holds, Less

never_worse = claim(
    "never-worse",
    "§7.3",
    r"Under ZIL, MMI never has a larger Bayes error than LDA or HDA. We read this with $m \ge d$, "
    "as in the proposition that it rests on.",
)
never_worse.derive(DERIVATIONS["never-worse"])


@never_worse.for_all(zil(m=(1, 2)), superset, instances=2 * OPTIMISED, unless=at_chance)
def mmi_has_the_least_error_of_the_three(instance, optimum):
    """A superset of the source is MMI optimal, by Lemma 3."""
    error, most = bayes_error(instance, optimum), information(instance, optimum)
    for criterion in (lda, hda):
        rival = maximize(criterion, instance.problem, instance.m).matrix
        yield AtMost(information(instance, rival), most, f"{criterion.name}'s information")
        yield AtMost(
            error, bayes_error(instance, rival), f"MMI's error, against {criterion.name}'s"
        )


minimal_source = claim(
    "minimal-source",
    "§7.3",
    r"For Gaussian classes let $L = \Sigma^{-1} \operatorname{span}\{\mu_k - \mu, "
    r"\operatorname{range}(\Sigma_k - \Sigma_j)\}$. Then $A$ keeps the posterior if and only if "
    r"$\operatorname{span} A \supseteq L$. So among Gaussian classes, ZIL is KAH with a free "
    "complement.",
    uses=["proposition-4-kah-zil"],
    extension=True,
)


@minimal_source.for_all(kah(), contenders, evidence="exact")
def the_posterior_is_kept_by_the_supersets_of_l(instance, matrices):
    """span A holds L exactly when ΣA spans the class differences."""
    problem, moments = RationalGaussians(*instance.exact), exact.Mixture(*instance.exact)
    differences, total = np.array(exact.class_differences(moments)), np.array(moments.total)
    for A in matrices:
        holds_l = contains(total @ A.astype(int), differences)
        yield Equal(problem.keeps_posterior(A), holds_l, "keeps the posterior, contains L")


@minimal_source.for_all(kah().map(lambda instance: instance.problem) | gaussians())
def among_gaussians_zil_is_kah(problem):
    return Equal(is_zil(problem), is_kah(problem), "ZIL, KAH")


bayes_necessary = claim(
    "bayes-optimality-necessary",
    "§7.3",
    "For Gaussian classes of which each wins on a set of positive measure, $A$ keeps the Bayes "
    r"error if and only if $\operatorname{span} A \supseteq L$.",
    uses=["minimal-source", "lemma-2"],
    extension=True,
)
needs_winners = bayes_necessary.needs(
    "winners",
    r"For any Gaussian classes, $A$ keeps the Bayes error only if $\operatorname{span} A "
    r"\supseteq L$.",
)

NEVER_WINS = exact.Mixture(
    [sp.Rational(twentieths, 20) for twentieths in (9, 9, 2)],
    [[-1, 0], [1, 0], [0, 0]],
    [sp.eye(2), sp.eye(2), sp.diag(1, sp.S.Half)],
)


@bayes_necessary.for_all(kah(m=(1, 2)), contenders, unless=a_class_may_never_win)
def the_error_is_kept_by_supersets_alone(instance, matrices):
    least = bayes_error(instance, instance.source)
    for A in matrices:
        relation = Equal if contains(A, instance.source) else Less
        yield relation(least, bayes_error(instance, A), "the source's Bayes error, against A's")


@bayes_necessary.for_all(kah(), unless=a_class_may_never_win)
@needs_winners.search(kah(n=3))
def the_last_source_axis_is_needed(instance):
    A = without_last_axis(instance)
    return Holds(loses_error(instance.problem, A), "a matrix that misses part of L loses error")


@needs_winners.counterexample(NEVER_WINS, evidence="exact")
def the_first_axis_keeps_the_error_only_if_it_contains_l(problem):
    """It does keep the error, since the Bayes rule never reads y."""
    x, y = sp.symbols("x y", real=True)
    first, second, third = (
        sp.log(prior) + exact.log_gaussian(sp.Matrix([x, y]), mean, S)
        for prior, mean, S in zip(problem.priors, problem.means, problem.covariances, strict=True)
    )
    constant, rest = sp.expand(third - (first + second) / 2).as_independent(x, y)
    assert (constant.is_negative, rest.is_nonpositive) == (True, True), "the third must never win"
    assert not sp.expand(first - second).has(y), "x must decide between the other two"
    differences, total = exact.class_differences(problem), problem.total
    return Holds(contains(total[:, 0], differences), "an axis that keeps the error contains L")


lda_necessary = claim(
    "lda-optimality-necessary",
    "§7.3",
    "For Gaussian classes of which each wins on a set of positive measure, and with "
    r"$\dim L \le m < n$, every LDA optimal matrix is Bayes optimal if and only if the rank $q$ of "
    r"$\Sigma - W$ is $\dim L$.",
    uses=["bayes-optimality-necessary", "lda-eigenvectors"],
    extension=True,
)


def rank_of_the_means(instance):
    means = instance.recipe.moments().means
    return exact_rank(means - means[0])


def at_chance_or_with_short_means(instance):
    return rank_of_the_means(instance) < instance.d or at_chance(instance)


@lda_necessary.for_all(kah(m=(1, 3)), instances=OPTIMISED, unless=at_chance_or_with_short_means)
def lda_is_bayes_optimal_if_the_means_span_the_source(instance):
    return bayes_optimality(lda, instance.problem, instance.source, instance.m)


@lda_necessary.for_all(kah() | kah(short_means=True), unless=a_class_may_never_win)
def an_optimum_that_is_filled_with_noise_loses_unless_they_do(instance):
    """LDA's q useful directions are optimal with any others, so take those from the noise."""
    problem, q = instance.problem, rank_of_the_means(instance)
    optimum = maximize(lda, problem, instance.m).matrix
    taken = np.hstack([optimum[:, :q], instance.noise])
    A = np.hstack([taken, dlfe.best_complement(problem, taken)])[:, : instance.m]
    yield Equal(lda.estimate(problem, A), lda.estimate(problem, optimum), "A is optimal", scale=1)
    yield Equal(loses_error(problem, A), q < instance.d, "A loses error, q < dim L")


one_source = claim(
    "one-source-suffices",
    "§7.3",
    "With $d = 1$, class means that are not all equal, and noise that is independent of source "
    "and class, LDA and HDA find the source, whatever the classes' shapes. HDA is (27), which is "
    "(10) with a free complement.",
    uses=["subspace-invariance"],
    extension=True,
)


@one_source.step([(2,), (3,)])
def noise_strictly_lowers_both_criteria(K):
    """The feature is s plus noise of variance t. The slopes in t are sums of negative terms."""
    t, between, *variances = sp.symbols(f"t b v:{K}", positive=True)
    p = exact.general_priors(K)
    noisy = [variance + t for variance in variances]
    within = sp.Matrix(p).dot(noisy)
    problem = exact.Moments(p, [[v] for v in noisy], [within + between])
    lda_slope = -between / (within * (within + between))
    jensen_gap = sum(
        p[i] * p[j] * (variances[i] - variances[j]) ** 2 / (within * noisy[i] * noisy[j])
        for i in range(K)
        for j in range(i)
    )
    for criterion, slope in ((exact.lda, lda_slope), (exact.hda, lda_slope - jensen_gap)):
        yield Equal(criterion(problem, sp.eye(1)).diff(t), slope)
        yield Less(slope, 0)


def equal_means(instance):
    return rank_of_the_means(instance) == 0


@one_source.for_all(
    zil(d=1, noise=("gaussian", "mixture")), contenders, evidence="exact", unless=equal_means
)
def both_peak_on_the_supersets_of_the_source(instance, matrices):
    moments = RationalGaussians(*instance.recipe.moments())
    for criterion in (moments.lda, moments.hda):
        for A in matrices:
            relation = Equal if contains(A, instance.source) else Less
            yield relation(criterion(A), criterion(instance.source), "A's score, the source's")
