"""Appendix A.6: no projection gains negentropy, and the source of a KAH problem loses none."""

# ruff: noqa: F403, F405

from theorems.derivation import *
from theorems.derivation import facts
from theorems.derivation.vocabulary import *
from theorems.petridis2004.proofs.hierarchy import (
    a_shared_mean_adds_no_covariance,
    source_and_noise_are_independent,
    the_noise_has_one_law,
)
from theorems.petridis2004.proofs.models import *

equation_a38 = Derivation(
    "equation-a38",
    [
        RANK_READ,
        "The complement is uncorrelated with A, so that (A.46) needs no conditional negentropy.",
    ],
)


@equation_a38.lemma(
    equal(negentropy(M), negentropy(X)), given=[regular, full_rank(M)], on=on("mixture")
)
def a_nonsingular_map_keeps_the_negentropy() -> Steps:
    yield (
        moved := chain(
            gaussian_entropy(M),
            eq(
                (n * log_2_pi_e + log_det(scatter(Sigma, M))) / 2,
                definition(gaussian_entropy(M)),
                at="19",
            ),
            eq(
                gaussian_entropy(X) + log_det(M),
                facts.det_of_congruence(M=M, N=Sigma),
                definition(gaussian_entropy(X)),
            ),
        )
    )
    yield chain(
        negentropy(M),
        eq(gaussian_entropy(M) - entropy(M), definition(negentropy(M)), at="20"),
        eq(gaussian_entropy(X) - entropy(X), moved, facts.entropy_of_map(A=X, M=M)),
        eq(negentropy(X), definition(negentropy(X)), at="A.39"),
    )


def split(A: Term, A_c: Term) -> Term:
    return gaussian_entropy(A) + gaussian_entropy(A_c) - entropy(beside(A, A_c))


@equation_a38.lemma(
    equal(negentropy(X), split(A, A_c)),
    given=[*DENSITIES, full_rank(beside(A, A_c)), vanishes(A.T * Sigma * A_c)],
    on=on("mixture", A_c=complement(A, Sigma)),
)
def uncorrelated_parts_split_the_gaussian_entropy() -> Steps:
    both, own, other = beside(A, A_c), det(scatter(Sigma, A)), det(scatter(Sigma, A_c))
    yield chain(
        negentropy(X),
        eq(negentropy(both), a_nonsingular_map_keeps_the_negentropy(M=both), at="A.39"),
        eq(
            (n * log_2_pi_e + log_det(scatter(Sigma, both))) / 2 - entropy(both),
            definition(negentropy(both)),
            definition(gaussian_entropy(both)),
            at="A.41",
        ),
        eq(
            (n * log_2_pi_e + log(own) + log(other)) / 2 - entropy(both),
            facts.block_determinant(S=Sigma, A=A, B=A_c),
            facts.log_of_product(a=own, b=other),
            at="A.47",
        ),
        eq(
            split(A, A_c),
            definition(gaussian_entropy(A)),
            definition(gaussian_entropy(A_c)),
            at="A.44",
        ),
    )


@equation_a38.shows(at_most(negentropy(A), negentropy(X)), given=DENSITIES, on=on("mixture"))
def no_projection_gains_negentropy() -> Steps:
    A_c = complement(A, Sigma)
    yield facts.orthogonal_complement(A=A, S=Sigma)
    yield chain(
        negentropy(A),
        eq(gaussian_entropy(A) - entropy(A), definition(negentropy(A)), at="20"),
        le(
            gaussian_entropy(A) - entropy(A) + (gaussian_entropy(A_c) - entropy(A_c)),
            facts.maximal_entropy(A=A_c),
            at="A.46",
        ),
        le(split(A, A_c), facts.subadditivity(A=A, B=A_c), at="A.43"),
        eq(negentropy(X), uncorrelated_parts_split_the_gaussian_entropy(A_c=A_c), at="A.38"),
    )


lemma_4 = Derivation("lemma-4", [KAH_READ, RANK_READ])


@lemma_4.shows(equal(negentropy(X), negentropy(F)), given=KAH, on=on("kah"))
def the_source_keeps_the_negentropy() -> Steps:
    yield chain(
        F.T * Sigma * F_c,
        eq(F.T * W * F_c, a_shared_mean_adds_no_covariance(C=F_c)),
        eq(F.T * mean_k(Sigma_k) * F_c, facts.within, at="6"),
        eq(mean_k(F.T * Sigma_k * F_c), facts.linear_mean(L=F.T, A=Sigma_k, R=F_c)),
        eq(zero(d, n - d), uncorrelated(F, F_c), at="9"),
    )
    yield the_noise_has_one_law
    yield source_and_noise_are_independent
    yield chain(
        negentropy(X),
        eq(split(F, F_c), uncorrelated_parts_split_the_gaussian_entropy(A=F, A_c=F_c), at="A.48"),
        eq(
            gaussian_entropy(F) + gaussian_entropy(F_c) - (entropy(F) + entropy(F_c)),
            facts.independent_entropies(A=F, B=F_c),
            at="A.50",
        ),
        eq(gaussian_entropy(F) - entropy(F), facts.entropy_of_gaussian(A=F_c), at="A.48"),
        eq(negentropy(F), definition(negentropy(F)), at="A.51"),
    )


@lemma_4.shows(at_most(negentropy(A), negentropy(F)), given=[*KAH, full_rank(A)], on=on("kah"))
def the_source_has_the_most_negentropy() -> Steps:
    yield chain(
        negentropy(A),
        le(negentropy(X), no_projection_gains_negentropy, at="A.38"),
        eq(negentropy(F), the_source_keeps_the_negentropy, at="29"),
    )
