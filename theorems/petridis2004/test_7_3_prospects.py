"""§7.3, Prospects: the necessary conditions that the paper asks for. Proofs: docs/theory.md."""

import numpy as np
import sympy as sp

import dlfe
from dlfe import Estimate, exact, examples, hda, is_hog, is_kah, is_sufficient, is_zil, lda
from dlfe.problems.finite import exact_rank
from theorems.petridis2004 import claim
from theorems.petridis2004.draws import gaussians, hog, kah, mixtures, rival, superset, zil
from theorems.petridis2004.properties import (
    contains,
    only_supersets_match_the_source,
    optima_are_bayes_optimal,
    optima_are_the_supersets,
    with_source,
    without_one_source_axis,
)
from theorems.petridis2004.quantities import bayes_error, information
from theorems.runner import OPTIMISED, Equal, Holds, Less, Undecided

minimal_source = claim(
    "minimal-source",
    "§7.3",
    r"For Gaussian classes let $L = \Sigma^{-1} \operatorname{span}\{\mu_k - \mu, "
    r"\operatorname{range}(\Sigma_k - \Sigma_j)\}$. Then $A$ keeps the posterior if and only if "
    r"$\operatorname{span} A \supseteq L$. So among Gaussian classes, ZIL is KAH.",
    uses=["proposition-4-kah-zil"],
    extension=True,
)


@minimal_source.for_all(kah(), evidence="exact")
def the_planted_source_is_l(instance):
    """Σ maps the source to the span of the class differences."""
    problem = exact.Mixture(*instance.exact)
    differences = np.array(exact.class_differences(problem))
    yield Equal(exact_rank(differences), instance.d)
    image = np.array(problem.total * sp.Matrix(instance.source.astype(int)))
    yield Holds(contains(image, differences), "Σ · source spans the differences")


@minimal_source.for_all(kah(), superset, rival)
def the_posterior_is_kept_by_supersets_alone(instance, *matrices):
    problem = instance.problem
    for A in (*matrices, without_one_source_axis(instance)):
        yield Equal(is_sufficient(problem, A), contains(A, instance.source), "kept, contains L")
    yield Holds(is_kah(problem) and is_zil(problem), "KAH and ZIL")


NO_WITNESS = Undecided("no point was found at which some class wins")


def probes(problem):
    x, y = problem.sample(100, rng=0)
    # A rare or a wide class may win only far out.
    return np.vstack([problem.means, x, 4 * x - 3 * problem.means[y]])


def clear_wins(problem, x):
    """(N, K): does the class win at the point? If so it wins on an open set, by continuity."""
    posterior = problem.posterior(x)
    return posterior > 1.01 * np.sort(posterior, axis=1)[:, -2:-1]


def every_class_wins(problem):
    return clear_wins(problem, probes(problem)).any(axis=0).all()


bayes_necessary = claim(
    "bayes-optimality-necessary",
    "§7.3",
    "For Gaussian classes of which each wins on a set of positive measure, $A$ keeps the Bayes "
    r"error if and only if $\operatorname{span} A \supseteq L$. Without that hypothesis, a smaller "
    "subspace may keep it.",
    uses=["minimal-source", "lemma-2"],
    extension=True,
)


@bayes_necessary.for_all(kah(m=(1, 2)), superset, rival)
def the_error_is_kept_by_supersets_alone(instance, *matrices):
    if not every_class_wins(instance.problem):
        return NO_WITNESS
    return only_supersets_match_the_source(lambda P, A: -bayes_error(P, A), instance, *matrices)


needs_winners = bayes_necessary.needs(
    "winners",
    r"For any Gaussian classes, $A$ keeps the Bayes error only if $\operatorname{span} A "
    r"\supseteq L$.",
)

NEVER_WINS = dlfe.GaussianProblem(
    [0.45, 0.45, 0.1], [[-1, 0], [1, 0], [0, 0]], [np.eye(2), np.eye(2), np.diag([1, 0.5])]
)


def decision_changes_unseen(problem, A):
    """Do two classes win on one line along which Aᵀx is constant? Then A loses error."""
    x, steps = probes(problem), np.outer([1, -1], 4.0 ** np.arange(-1, 6)).reshape(-1, 1, 1)

    def changes_along(direction):
        wins = clear_wins(problem, (x + steps * direction).reshape(-1, problem.dimension))
        return wins.reshape(len(steps), len(x), -1).any(axis=0).sum(axis=1).max() > 1

    # A whole basis, since any one direction may be almost pure noise.
    return any(map(changes_along, (problem.total @ dlfe.best_complement(problem, A)).T))


@needs_winners.counterexample(with_source(NEVER_WINS, np.eye(2), m=1))
@needs_winners.search(kah(n=3))
def the_last_source_axis_is_needed(instance):
    """Unlike a comparison of two integrals, this fails on a tie."""
    A = without_one_source_axis(instance)
    return Holds(decision_changes_unseen(instance.problem, A), "the decision needs more than A")


@bayes_necessary.for_all(kah())
def the_decision_needs_the_source_and_no_more(instance):
    if not every_class_wins(instance.problem):
        yield NO_WITNESS
        return
    yield the_last_source_axis_is_needed(instance)
    yield Holds(not decision_changes_unseen(instance.problem, instance.source), "no more")


@bayes_necessary.example(NEVER_WINS)
def a_class_that_never_wins_may_be_ignored(problem):
    yield Equal(bayes_error(problem, [1, 0]), Estimate(0.24278973, 1e-8))
    yield Equal(bayes_error(problem, [1, 0]), bayes_error(problem))
    yield Less(information(problem, [1, 0]), information(problem))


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
    means = instance.exact.means
    return exact_rank(means - means[0])


@lda_necessary.for_all(kah(m=(1, 3)), instances=OPTIMISED)
def lda_is_bayes_optimal_if_the_means_span_the_source(instance):
    if rank_of_the_means(instance) < instance.d:
        return Undecided("q < d")
    return optima_are_bayes_optimal(lda, instance)


@lda_necessary.for_all(kah(m=(1, 2)))
@lda_necessary.for_all(kah(K=2, d=(2, None)))
def an_optimum_that_is_filled_with_noise_loses_unless_they_do(instance):
    """LDA's q useful directions are optimal with any others, so take those from the noise."""
    problem, q = instance.problem, rank_of_the_means(instance)
    if not every_class_wins(problem):
        yield NO_WITNESS
        return
    optimum = dlfe.maximize(lda, problem, instance.m).matrix
    # The first columns of an optimum are the useful ones, and the rest of the source comes last.
    useful = optimum[:, :q]
    taken = np.hstack([useful, instance.noise])
    A = np.hstack([taken, dlfe.best_complement(problem, taken)])[:, : instance.m]
    yield Equal(lda.estimate(problem, A), lda.estimate(problem, optimum), scale=1)
    relation = Equal if q == instance.d else Less
    yield relation(bayes_error(problem, instance.source), bayes_error(problem, A))


one_source = claim(
    "one-source-suffices",
    "§7.3",
    "With $d = 1$, class means that are not all equal, and noise that is independent of source "
    "and class, LDA and HDA find the source, whatever the classes' shapes.",
    uses=["subspace-invariance"],
    extension=True,
)


@one_source.identity([(2,), (3,)])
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


@one_source.for_all(zil(d=1, noise=("gaussian", "mixture")), superset, rival)
def both_peak_on_the_supersets_of_the_source(instance, *matrices):
    centres = instance.recipe.source.centres
    if (centres == centres[0]).all():
        yield Undecided("all class means are equal")
        return
    for criterion in (lda, hda):
        yield from optima_are_the_supersets(criterion, instance, *matrices)


hierarchy_strict = claim(
    "hierarchy-strict",
    "§5.1, Fig. 4",
    r"(HOG with $q < n$) $\subsetneq$ KAH $\subsetneq$ ZIL, and some problems are in none.",
    uses=["proposition-4-hog-kah-repaired", "proposition-4-kah-zil"],
    extension=True,
)


@hierarchy_strict.example(examples.example_1(), (False, True, True))
@hierarchy_strict.example(examples.example_2(), (False, False, True))
def it_is_in_exactly_these_models(problem, expected):
    return Equal([is_hog(problem), is_kah(problem), is_zil(problem)], expected, "HOG, KAH, ZIL")


def planted(instance, expected):
    found = dlfe.source_subspace(instance.problem)
    yield it_is_in_exactly_these_models(instance.problem, expected)
    yield Equal(found.shape[1], instance.d, "the source's dimension")
    yield Holds(is_sufficient(instance.problem, found), "the source found is sufficient")


@hierarchy_strict.for_all(hog())
def hog_is_in_all_three(instance):
    return planted(instance, (True, True, True))


@hierarchy_strict.for_all(kah(strict=True))
def strict_kah_is_not_hog(instance):
    return planted(instance, (False, True, True))


@hierarchy_strict.for_all(zil(strict=True))
def strict_zil_is_not_kah(instance):
    return planted(instance, (False, False, True))


@hierarchy_strict.for_all(gaussians() | mixtures())
def a_problem_with_no_structure_is_in_none(problem):
    return it_is_in_exactly_these_models(problem, (False, False, False))
