"""§2.1: the Bayes error and the three criteria depend on A only through its span."""

# ruff: noqa: F403, F405

from theorems.derivation import *
from theorems.derivation import facts
from theorems.derivation.vocabulary import *
from theorems.petridis2004.proofs.models import *

subspace_invariance = Derivation("subspace-invariance")


@subspace_invariance.lemma(equal(posterior(A * T), posterior(A)), given=[full_rank(T)], on=LOSSY)
def the_posterior_depends_on_the_span_alone() -> Steps:
    yield chain(A * T * inverse(T), eq(A, facts.cancels(M=T)))
    yield chain(
        posterior(A * T),
        eq(E_given(posterior(A), A * T), facts.tower(A=A, C=T, B=A * T)),
        eq(posterior(A), facts.already_known(A=A * T, C=inverse(T), B=A)),
    )


@subspace_invariance.shows(
    equal(error(A * T), error(A)),
    equal(information(A * T), information(A)),
    given=[full_rank(T)],
    on=LOSSY,
)
def error_and_information_depend_on_the_span_alone() -> Steps:
    same = the_posterior_depends_on_the_span_alone
    yield chain(
        error(A * T),
        eq(1 - E(max_k(posterior(A))), definition(error(A * T)), same, at="1"),
        eq(error(A), definition(error(A)), at="1"),
    )
    yield chain(
        information(A * T),
        eq(class_entropy - E(shannon(posterior(A))), *from_the_posterior(A * T), same, at="13"),
        eq(information(A), *from_the_posterior(A), at="13"),
    )


def scaled(S: Term) -> Citation:
    return facts.det_of_congruence(M=T, N=scatter(S, A))


@subspace_invariance.shows(
    equal(lda(A * T), lda(A)), given=[*DENSITIES, full_rank(T)], on=on("gaussian")
)
def lda_depends_on_the_span_alone() -> Steps:
    yield chain(
        lda(A * T),
        eq(
            log_det(scatter(Sigma, A * T)) - log_det(scatter(W, A * T)),
            definition(lda(A * T)),
            at="8",
        ),
        eq(log_det(scatter(Sigma, A)) - log_det(scatter(W, A)), scaled(Sigma), scaled(W)),
        eq(lda(A), definition(lda(A)), at="8"),
    )


@subspace_invariance.shows(
    equal(hda(A * T), hda(A)), given=[*DENSITIES, full_rank(T)], on=on("gaussian")
)
def hda_depends_on_the_span_alone() -> Steps:
    def ratio(A: Term) -> Term:
        return log_det(scatter(Sigma, A)) - mean_k(log_det(scatter(Sigma_k, A)))

    yield chain(
        hda(A * T),
        eq(ratio(A * T), definition(hda(A * T)), at="27"),
        eq(ratio(A), scaled(Sigma), scaled(Sigma_k)),
        eq(hda(A), definition(hda(A)), at="27"),
    )
