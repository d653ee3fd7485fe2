"""§5.2, Equivalence and Bayes optimality of feature extraction criteria."""

import numpy as np

from dlfe import MixtureProblem, examples, hda, lda, maximize, mmi
from theorems.petridis2004 import claim
from theorems.petridis2004.draws import (
    APART,
    FEW,
    LARGE,
    SMALL,
    hog,
    kah,
    projection,
    rival,
    superset,
    zil,
)
from theorems.petridis2004.properties import (
    only_supersets_match_the_source,
    optima_are_bayes_optimal,
    optima_are_the_supersets,
    with_source,
)
from theorems.petridis2004.quantities import information, negentropy
from theorems.petridis2004.stored import shifted_and_stretched
from theorems.runner import OPTIMISED, AtMost, Equal

lemma_4 = claim(
    "lemma-4",
    "§5.2, Lemma 4",
    r"Under KAH, $J(S) = J(X)$, and $J(S) \ge J(A^\top X)$ for every $A$.",
    uses=["equation-a38", "proposition-4-kah-zil"],
)
needs_gaussian_noise = lemma_4.needs(
    "gaussian-noise",
    r"With Gaussian classes on the source and any independent noise, $J(S) \ge J(A^\top X)$.",
)

BIMODAL_NOISE = MixtureProblem(
    np.full(4, 1 / 4), [[-1, -3], [-1, 3], [1, -3], [1, 3]], np.eye(2), [0, 0, 1, 1]
)


@lemma_4.for_all(kah(d=(1, 2)), projection(2))
@needs_gaussian_noise.counterexample(with_source(BIMODAL_NOISE, [[1], [0]], m=1), [0, 1])
@needs_gaussian_noise.search(zil(d=1, noise="mixture", gaussian_source=True), projection(1))
def no_projection_has_more_negentropy(instance, A):
    return AtMost(negentropy(instance.problem, A), negentropy(instance.problem, instance.source))


@lemma_4.for_all(kah(n=SMALL))
@lemma_4.for_all(kah(n=LARGE, separation=APART), instances=FEW)
def the_source_has_all_the_negentropy(instance):
    return Equal(negentropy(instance.problem, instance.source), negentropy(instance.problem))


proposition_5 = claim(
    "proposition-5",
    "§5.2, Prop. 5",
    r"Under KAH with $m \ge d$, the HDA and MMI optimal matrices coincide, and are Bayes optimal.",
    uses=[
        "lemma-3",
        "lemma-4",
        "proposition-2",
        "proposition-3-hda-repaired",
        "proposition-3-mmi",
        "proposition-4-kah-zil",
    ],
)
needs_rank = proposition_5.needs(
    "rank", "Under KAH, every HDA optimal matrix is Bayes optimal, whatever $m$ is."
)
needs_gaussians = proposition_5.needs(
    "gaussians", r"Under ZIL with $m \ge d$, every HDA optimal matrix is Bayes optimal."
)


@proposition_5.for_all(kah(), superset, rival)
def hda_optima_are_the_supersets_of_the_source(instance, *matrices):
    return optima_are_the_supersets(hda, instance, *matrices)


@proposition_5.for_all(kah(m=(1, 2)), superset, rival)
def so_are_the_mmi_optima(instance, *matrices):
    return only_supersets_match_the_source(information, instance, *matrices)


@proposition_5.for_all(kah(), instances=OPTIMISED)
@needs_rank.counterexample(with_source(shifted_and_stretched(3), np.eye(3, 2), m=1))
@needs_rank.search(kah(n=3, surplus=(None, -1)), deep_only=True)
@needs_gaussians.counterexample(with_source(examples.example_3(), [[1], [1]], m=1))
@needs_gaussians.search(zil(n=2))
def hda_optima_are_bayes_optimal(instance):
    return optima_are_bayes_optimal(hda, instance)


proposition_6 = claim(
    "proposition-6",
    "§5.2, Prop. 6",
    r"Under HOG with $m \ge K - 1$, the LDA, HDA and MMI optimal matrices coincide, and are Bayes "
    "optimal.",
    uses=[
        "hda-equals-lda",
        "proposition-3-lda-repaired",
        "proposition-4-hog-kah-repaired",
        "proposition-5",
    ],
)


@proposition_6.for_all(hog(), superset, rival)
def lda_and_hda_have_the_same_optima(instance, *matrices):
    """Here m ≥ d, which m ≥ K − 1 implies."""
    for criterion in (lda, hda):
        yield from optima_are_the_supersets(criterion, instance, *matrices)


@proposition_6.for_all(hog(m=(1, 2)), rival)
@proposition_6.for_all(hog(n=LARGE, m=(3, None)), rival, instances=FEW)
def the_lda_optimum_is_mmi_optimal(instance, A):
    optimum = maximize(lda, instance.problem, instance.m).matrix
    most = information(instance.problem, instance.source)
    yield Equal(information(instance.problem, optimum), most)
    yield from only_supersets_match_the_source(information, instance, A)


@proposition_6.for_all(hog(m=(1, 2)), instances=OPTIMISED)
def all_three_are_bayes_optimal(instance):
    yield optima_are_bayes_optimal(lda, instance)
    yield optima_are_bayes_optimal(hda, instance)
    yield optima_are_bayes_optimal(mmi, instance, starts=2)
