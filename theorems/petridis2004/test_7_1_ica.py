"""§7.1, LDA as a special case of ICA."""

import sympy as sp

from dlfe import certified, non_gaussianity
from theorems.draws import contenders, hog, kah
from theorems.laws import bayes_optimality
from theorems.petridis2004 import claim
from theorems.petridis2004.optima import a_bayes_optimal_axis_scores_as_high
from theorems.petridis2004.stored import equally_likely
from theorems.quantities import at_chance, contains, negentropy
from theorems.runner import OPTIMISED, Equal, Less

unsupervised_recovery = claim(
    "unsupervised-recovery",
    "§7.1",
    r"Under KAH with $m \ge d$, the matrices that maximise $J(A^\top X)$ are those that contain "
    "the minimal source. So they are Bayes optimal, and finding them needs no labels.",
    uses=["lemma-4", "minimal-source"],
)
needs_rank = unsupervised_recovery.needs(
    "rank", r"Under KAH, every maximiser of $J(A^\top X)$ is Bayes optimal, whatever $m$ is."
)

TRIANGLE = equally_likely([0, 0], [4, 0], [2, 3])


@unsupervised_recovery.for_all(kah(m=(1, 2)), contenders)
def negentropy_peaks_on_the_supersets_of_the_source(instance, matrices):
    most = negentropy(instance, instance.source)
    for A in matrices:
        relation = Equal if contains(A, instance.source) else Less
        yield relation(
            non_gaussianity.estimate(instance.problem, A), most, "J, against the source's"
        )


@unsupervised_recovery.for_all(kah(m=(1, 2)), instances=OPTIMISED, unless=at_chance)
@needs_rank.search(hog(n=3, surplus=(None, -1)), deep_only=True)
def negentropy_optima_are_bayes_optimal(instance):
    return bayes_optimality(
        non_gaussianity, instance.problem, instance.source, instance.m, starts=2
    )


@needs_rank.counterexample(TRIANGLE, sp.Rational(1, 5), 0, evidence="certified")
def some_negentropy_optimum_is_bayes_optimal(problem, favourite, rival):
    return a_bayes_optimal_axis_scores_as_high(certified.negentropy, problem, favourite, rival)
