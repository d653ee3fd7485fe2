"""§3, The ZIL model and conditions for Bayes optimality of the MMI criterion."""

import numpy as np

from dlfe import examples, is_kah, is_sufficient, mmi
from dlfe.exact import finite
from theorems.petridis2004 import claim
from theorems.petridis2004.draws import (
    FEW,
    LARGE,
    MAX_N,
    SMALL,
    echelon_matrices,
    kah,
    lattice_projections,
    lattices,
    rival,
    superset,
    zil,
)
from theorems.petridis2004.properties import optima_are_bayes_optimal, with_source
from theorems.petridis2004.quantities import bayes_error, information
from theorems.petridis2004.stored import shifted_and_stretched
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


@lemma_1.for_all(lattices(n=(3, 4), surplus=(1, None)), evidence="exact")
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
    uses=["equation-a7"],
)


@lemma_2.for_all(lattices(n=(2, 6)), evidence="exact")
def a_lattice_source_loses_nothing(instance):
    for measure in (finite.bayes_error, finite.mutual_information):
        yield Equal(measure(instance.problem.project(instance.source)), measure(instance.problem))


@lemma_2.for_all(zil(n=SMALL))
@lemma_2.for_all(zil(n=LARGE), instances=FEW)
def the_source_loses_nothing(instance):
    for measure in (bayes_error, information):
        yield Equal(measure(instance.problem, instance.source), measure(instance.problem))


lemma_3 = claim(
    "lemma-3",
    "§3, Lemma 3",
    r"Under ZIL with $m \ge d$, a matrix $A$ is MMI optimal if and only if "
    r"$p(\omega_k \mid x) = p(\omega_k \mid A^\top x)$ almost everywhere.",
    uses=["lemma-1", "lemma-2", "equation-a12"],
)


def mmi_optima(instance):
    """Each of `lattice_projections`, and whether it has the most information among them."""
    matrices = lattice_projections(instance)
    scores = [finite.mutual_information(instance.problem.project(A)) for A in matrices]
    best = max(scores)
    return [(A, score == best) for A, score in zip(matrices, scores, strict=True)]


@lemma_3.for_all(lattices(), evidence="exact")
def lattice_optima_are_the_sufficient_matrices(instance):
    for A, optimal in mmi_optima(instance):
        yield Equal(
            optimal, is_sufficient(instance.problem, A), f"optimal, sufficient {A.tolist()}"
        )


@lemma_3.for_all(zil(m=(1, 2)), superset, rival)
@lemma_3.for_all(zil(n=LARGE, m=(3, None)), superset, rival, instances=FEW)
def optima_are_the_sufficient_matrices(instance, *matrices):
    most = information(instance.problem, instance.source)
    for A in matrices:
        relation = Equal if is_sufficient(instance.problem, A) else Less
        yield relation(information(instance.problem, A), most)


proposition_2 = claim(
    "proposition-2",
    "§3, Prop. 2",
    r"Under ZIL with $m \ge d$, every MMI optimal matrix is Bayes optimal.",
    uses=["lemma-2", "lemma-3"],
)
needs_zil = proposition_2.needs(
    "zil", "Every MMI optimal matrix is Bayes optimal, even with no source of $m$ dimensions."
)


@proposition_2.for_all(lattices(), evidence="exact")
def lattice_optima_keep_the_error(instance):
    least = finite.bayes_error(instance.problem)
    for A, optimal in mmi_optima(instance):
        if optimal:
            yield Equal(finite.bayes_error(instance.problem.project(A)), least)


@proposition_2.for_all(zil(m=(1, 2)), instances=OPTIMISED)
@needs_zil.counterexample(with_source(shifted_and_stretched(2), np.eye(2), m=1), 8)
@needs_zil.search(kah(n=3, surplus=(None, -1)), deep_only=True)
def mmi_optima_are_bayes_optimal(instance, starts=3):
    return optima_are_bayes_optimal(mmi, instance, starts)
