"""§3 and Appendices A.1 to A.3: what a sufficient projection keeps, for any law."""

# ruff: noqa: F403, F405

from theorems.derivation import *
from theorems.derivation import facts
from theorems.derivation.vocabulary import *
from theorems.petridis2004.proofs.invariance import the_posterior_depends_on_the_span_alone
from theorems.petridis2004.proofs.models import *

equation_a7 = Derivation("equation-a7")


@equation_a7.lemma(keeps_posterior(M), given=[full_rank(M)], on=on("finite"))
def a_nonsingular_map_keeps_the_posterior() -> Steps:
    yield the_posterior_depends_on_the_span_alone(A=X, T=M)


@equation_a7.lemma(
    equal(information(X), information(A)), given=[keeps_posterior(A)], on=around_source("finite")
)
def the_posterior_fixes_the_information() -> Steps:
    yield chain(
        information(X),
        eq(class_entropy - equivocation(X), definition(information(X)), at="13"),
        eq(class_entropy - E(shannon(posterior(X))), definition(equivocation(X)), at="12"),
        eq(class_entropy - E(shannon(posterior(A))), keeps_posterior(A), at="A.8"),
        eq(information(A), *from_the_posterior(A), at="A.9"),
    )


@equation_a7.shows(equal(information(M), information(X)), given=[full_rank(M)], on=on("finite"))
def a_nonsingular_map_keeps_the_information() -> Steps:
    yield a_nonsingular_map_keeps_the_posterior
    yield the_posterior_fixes_the_information(A=M)


@equation_a7.lemma(
    equal(information(M), information(X)), given=[regular, full_rank(M)], on=on("mixture")
)
def the_same_by_the_papers_route_for_densities() -> Steps:
    yield chain(
        information(M),
        eq(entropy(M) - mean_k(entropy_k(M)), *by_symmetry(M), at="A.6"),
        eq(
            entropy(X) + log_det(M) - (mean_k(entropy_k(X)) + log_det(M)),
            facts.entropy_of_map(A=X, M=M),
            at="A.7",
        ),
        eq(information(X), *by_symmetry(X), at="A.7"),
    )


equation_a12 = Derivation("equation-a12", [RANK_READ])
lost = divergence(A, perpendicular(A))


@equation_a12.lemma(equal(information(X), information(A) + E(lost)), given=[full_rank(A)], on=LOSSY)
def the_loss_is_a_mean_divergence() -> Steps:
    yield chain(
        information(X),
        eq(
            information(completed(A)),
            a_nonsingular_map_keeps_the_information(M=completed(A)),
            at="A.13",
        ),
        eq(information(A) + E(lost), facts.chain_rule(A=A, B=perpendicular(A)), at="A.14"),
    )


@equation_a12.shows(at_most(information(A), information(X)), given=[full_rank(A)], on=LOSSY)
def no_projection_gains_information() -> Steps:
    yield chain(
        information(A),
        le(information(A) + E(lost), at_most(0, E(lost)), at="A.15"),
        eq(information(X), the_loss_is_a_mean_divergence, at="A.12"),
    )


lemma_1 = Derivation("lemma-1", [ZIL_READ, "The paper's d′ is m."])
C = matrix("C", m, d)
wider = extension(G, m)


@lemma_1.lemma(
    keeps_posterior(A),
    given=[keeps_posterior(G), equal(A * C, G)],
    on=on("finite", A=wider, C=pseudoinverse(wider) * G),
)
def more_features_keep_the_posterior_too() -> Steps:
    yield chain(
        posterior(A),
        eq(E_given(posterior(X), A), facts.tower(A=X, C=A, B=A), at="A.1"),
        eq(E_given(posterior(G), A), keeps_posterior(G), at="A.1"),
        eq(posterior(G), facts.already_known(A=A, C=C, B=G), at="A.1"),
        eq(posterior(X), keeps_posterior(G), at="A.2"),
    )


@lemma_1.shows(*zil(wider), given=[*ZIL, at_most(d, m), at_most(m, n)], on=on("finite"))
def a_source_can_be_widened() -> Steps:
    yield facts.extension_spans(A=G, s=m)
    yield more_features_keep_the_posterior_too(A=wider, C=pseudoinverse(wider) * G)


lemma_2 = Derivation("lemma-2", [ZIL_READ])
G_c = matrix("G_c", n, n - d)


@lemma_2.lemma(
    keeps_posterior(beside(G, G_c)),
    given=[full_rank(G), full_rank(beside(G, G_c))],
    on=on("finite", G_c=F_c),
)
def source_and_noise_are_the_observation() -> Steps:
    yield chain(
        posterior(X),
        eq(
            posterior(beside(G, G_c)),
            a_nonsingular_map_keeps_the_posterior(M=beside(G, G_c)),
            at="A.4",
        ),
    )


@lemma_2.shows(
    equal(error(X), error(G)), equal(information(X), information(G)), given=ZIL, on=on("finite")
)
def the_source_keeps_error_and_information() -> Steps:
    yield chain(
        error(X),
        eq(1 - E(max_k(posterior(X))), definition(error(X)), at="1"),
        eq(1 - E(max_k(posterior(G))), keeps_posterior(G), at="A.5"),
        eq(error(G), definition(error(G)), at="A.5"),
    )
    yield chain(
        information(X), eq(information(G), the_posterior_fixes_the_information(A=G), at="A.9")
    )


lemma_3 = Derivation("lemma-3", [ZIL_READ])
ENOUGH_FEATURES = [*ZIL, full_rank(A), at_most(d, m)]


@lemma_3.lemma(
    keeps_posterior(A),
    given=[full_rank(A), at_most(information(X), information(A))],
    on=around_source("finite"),
)
def to_keep_the_information_is_to_keep_the_posterior() -> Steps:
    yield chain(
        E(lost),
        eq(information(X) - information(A), the_loss_is_a_mean_divergence, at="A.17"),
        le(0, at_most(information(X), information(A)), at="A.18"),
    )
    yield chain(
        posterior(X),
        eq(posterior(completed(A)), a_nonsingular_map_keeps_the_posterior(M=completed(A))),
        eq(posterior(A), facts.gibbs(A=A, B=perpendicular(A)), at="A.19"),
    )


@lemma_3.shows(
    keeps_posterior(A), given=[*ENOUGH_FEATURES, mmi_optimal(A)], on=around_source("finite")
)
def an_mmi_optimum_keeps_the_posterior() -> Steps:
    yield a_source_can_be_widened
    yield chain(
        information(X),
        eq(information(wider), the_source_keeps_error_and_information(G=wider)),
        le(information(A), mmi_optimal.beats(B=wider), at="A.16"),
    )
    yield to_keep_the_information_is_to_keep_the_posterior


@lemma_3.shows(mmi_optimal(A), given=zil(A), on=around_source("finite"))
def what_keeps_the_posterior_is_mmi_optimal() -> Steps:
    rival = mmi_optimal.rival(A)
    yield mmi_optimal.rival_is_admissible
    yield chain(
        information(rival),
        le(information(X), no_projection_gains_information(A=rival), at="A.12"),
        eq(information(A), the_source_keeps_error_and_information(G=A), at="A.16"),
    )
    yield mmi_optimal.unbeaten


proposition_2 = Derivation("proposition-2", [ZIL_READ])


@proposition_2.lemma(at_most(error(X), error(A)), on=LOSSY)
def no_projection_lowers_the_error() -> Steps:
    best, best_given_A = max_k(posterior(X)), E_given(max_k(posterior(X)), A)
    yield chain(
        max_k(posterior(A)),
        eq(max_k(E_given(posterior(X), A)), facts.tower(A=X, C=A, B=A)),
        le(best_given_A, facts.jensen_max(u=posterior(X), A=A)),
    )
    yield chain(
        error(X),
        eq(1 - E(best), definition(error(X)), at="1"),
        eq(1 - E(best_given_A), facts.total_expectation(u=best, A=A)),
        le(1 - E(max_k(posterior(A))), facts.E_rises(u=max_k(posterior(A)), v=best_given_A)),
        eq(error(A), definition(error(A)), at="1"),
    )


KEEPS_THE_ERROR = bayes_optimal(A), equal(error(A), error(X))


@proposition_2.lemma(*KEEPS_THE_ERROR, given=zil(A), on=around_source("finite"))
def what_keeps_the_posterior_is_bayes_optimal() -> Steps:
    rival = bayes_optimal.rival(A)
    yield bayes_optimal.rival_is_admissible
    yield chain(
        error(A),
        eq(error(X), the_source_keeps_error_and_information(G=A)),
        le(error(rival), no_projection_lowers_the_error(A=rival)),
    )
    yield bayes_optimal.unbeaten


@proposition_2.shows(
    *KEEPS_THE_ERROR, given=[*ENOUGH_FEATURES, mmi_optimal(A)], on=around_source("finite")
)
def an_mmi_optimum_is_bayes_optimal() -> Steps:
    yield an_mmi_optimum_keeps_the_posterior
    yield what_keeps_the_posterior_is_bayes_optimal


never_worse = Derivation(
    "never-worse", [ZIL_READ, "B is any matrix of full rank, such as one that LDA or HDA finds."]
)
B = matrix("B", n, m)


@never_worse.shows(
    at_most(error(A), error(B)),
    given=[*ENOUGH_FEATURES, mmi_optimal(A), full_rank(B)],
    on=around_source("finite"),
)
def no_other_method_has_a_smaller_error() -> Steps:
    yield an_mmi_optimum_is_bayes_optimal
    yield bayes_optimal.beats
