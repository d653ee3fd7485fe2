"""§3, The ZIL model and conditions for Bayes optimality of the MMI criterion."""

import numpy as np
import sympy as sp

from dlfe import certified, examples, is_kah, is_sufficient, mmi
from dlfe.exact import finite
from theorems.draws import (
    FEW,
    LARGE,
    MAX_N,
    SMALL,
    contenders,
    echelon_matrices,
    kah,
    lattice_projections,
    lattices,
    students,
    superset,
    zil,
)
from theorems.laws import bayes_optimality
from theorems.petridis2004 import claim
from theorems.petridis2004.optima import a_bayes_optimal_axis_scores_as_high
from theorems.petridis2004.proofs import DERIVATIONS
from theorems.petridis2004.stored import shifted_and_stretched
from theorems.quantities import at_chance, bayes_error, information
from theorems.runner import OPTIMISED, Equal, Holds, Less

figure_3_zil = claim(
    "figure-3-zil",
    "§3, Fig. 3",
    r"The three discs of Fig. 3 are ZIL and not KAH: the axis $s$ at $\pi/4$ keeps the posterior, "
    r"and the axis $\zeta$ at $3\pi/4$ does not.",
)


@figure_3_zil.example(examples.example_3())
def s_is_sufficient_and_zeta_is_not(problem):
    s, zeta = examples.direction(np.pi / 4), examples.direction(3 * np.pi / 4)
    yield Holds(is_sufficient(problem, s), "s is sufficient")
    yield Holds(not is_sufficient(problem, zeta), "ζ is not")
    yield Holds(not is_kah(problem), "not KAH")
    # The posteriors that the text gives, at the middle of each disc's shadow.
    yield Equal(problem.project(s).posterior([1, 3, -1])[:, 0], [1.0, 0.0, 0.0])
    yield Equal(problem.project(zeta).posterior([1, -1])[:, 0], [0.5, 0.0])


lemma_1 = claim(
    "lemma-1",
    "§3, Lemma 1",
    "A problem that is ZIL with dimension $d$ is ZIL with every $d'$ such that $d < d' < n$.",
)
lemma_1.derive(DERIVATIONS["lemma-1"])


@lemma_1.for_all(lattices(n=(3, 5), surplus=(1, None)), evidence="exact")
def any_noise_may_join_a_lattice_source(instance):
    for extra in echelon_matrices(instance.n - instance.d, instance.m - instance.d):
        widened = np.hstack([instance.source, instance.noise @ extra])
        yield Holds(is_sufficient(instance.problem, widened), f"{widened.tolist()} is sufficient")


@lemma_1.for_all(zil(n=(3, MAX_N), surplus=(1, None)), superset)
def any_noise_may_join_the_source(instance, A):
    for width in range(instance.d, instance.m + 1):
        yield Holds(is_sufficient(instance.problem, A[:, :width]), f"{width} columns suffice")


lemma_2 = claim(
    "lemma-2",
    "§3, Lemma 2",
    r"Under ZIL, $P_e(\Omega \mid X) = P_e(\Omega \mid S)$ and $I(\Omega; X) = I(\Omega; S)$.",
)
lemma_2.derive(DERIVATIONS["lemma-2"])


@lemma_2.for_all(lattices(n=(2, 6)), evidence="exact", unless=at_chance)
def a_lattice_source_loses_nothing(instance):
    X, S = instance.problem, instance.problem.project(instance.source)
    yield Equal(finite.bayes_error(X), finite.bayes_error(S), "the Bayes error")
    yield Equal(finite.mutual_information(X), finite.mutual_information(S), "the information")


@lemma_2.for_all(zil(n=SMALL), unless=at_chance)
@lemma_2.for_all(zil(n=LARGE), instances=FEW, unless=at_chance)
@lemma_2.for_all(students(n=2), instances=OPTIMISED, unless=at_chance)
@lemma_2.for_all(students(n=3), instances=FEW, unless=at_chance)
def the_source_loses_nothing(instance):
    yield Equal(bayes_error(instance), bayes_error(instance, instance.source), "the Bayes error")
    yield Equal(information(instance), information(instance, instance.source), "the information")


lemma_3 = claim(
    "lemma-3",
    "§3, Lemma 3",
    r"Under ZIL with $m \ge d$, a matrix $A$ is MMI optimal if and only if "
    r"$p(\omega_k \mid x) = p(\omega_k \mid A^\top x)$ almost everywhere.",
)
lemma_3.derive(DERIVATIONS["lemma-3"])


@lemma_3.for_all(lattices(), evidence="exact")
def lattice_optima_are_the_sufficient_matrices(instance):
    problem, matrices = instance.problem, lattice_projections(instance)
    scores = [finite.mutual_information(problem.project(A)) for A in matrices]
    best = max(scores)
    for A, score in zip(matrices, scores, strict=True):
        yield Equal(score == best, is_sufficient(problem, A), f"optimal, sufficient: {A.tolist()}")


@lemma_3.for_all(zil(m=(1, 2)), contenders)
@lemma_3.for_all(zil(n=LARGE, m=(3, None)), contenders, instances=FEW)
@lemma_3.for_all(students(m=1), contenders, instances=OPTIMISED)
@lemma_3.for_all(students(m=2), contenders, instances=FEW)
def optima_are_the_sufficient_matrices(instance, matrices):
    most = information(instance, instance.source)
    for A in matrices:
        relation = Equal if is_sufficient(instance.problem, A) else Less
        yield relation(information(instance, A), most, "the information, against the source's")


proposition_2 = claim(
    "proposition-2",
    "§3, Prop. 2",
    r"Under ZIL with $m \ge d$, every MMI optimal matrix is Bayes optimal.",
)
proposition_2.derive(DERIVATIONS["proposition-2"])
needs_zil = proposition_2.needs(
    "zil", "Every MMI optimal matrix is Bayes optimal, even with no source of $m$ dimensions."
)


@proposition_2.for_all(lattices(), evidence="exact", unless=at_chance)
def lattice_optima_have_the_least_error(instance):
    projected = [instance.problem.project(A) for A in lattice_projections(instance)]
    scores = [finite.mutual_information(features) for features in projected]
    best, least = max(scores), min(map(finite.bayes_error, projected))
    for features, score in zip(projected, scores, strict=True):
        if score == best:
            yield Equal(finite.bayes_error(features), least, "the Bayes error of an MMI optimum")


@proposition_2.for_all(zil(m=(1, 2)), instances=OPTIMISED, unless=at_chance)
@proposition_2.for_all(students(n=2), instances=FEW, unless=at_chance)
@needs_zil.search(kah(n=3, surplus=(None, -1)), deep_only=True)
def mmi_optima_are_bayes_optimal(instance):
    return bayes_optimality(mmi, instance.problem, instance.source, instance.m, starts=3)


@needs_zil.counterexample(shifted_and_stretched(2), sp.S.Half, 0, evidence="certified")
def some_mmi_optimum_is_bayes_optimal(problem, favourite, rival):
    return a_bayes_optimal_axis_scores_as_high(
        certified.mutual_information, problem, favourite, rival
    )
