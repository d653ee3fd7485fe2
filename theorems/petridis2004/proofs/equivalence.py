"""§5.2 and Proposition 1: where the criteria have the same optima, and those are Bayes optimal.

The paper applies Lemma 4 to every matrix that keeps the posterior, though it is stated for the F of
(9). The first three lemmas fill that gap: for Gaussian classes, any such matrix is an F.
"""

# ruff: noqa: F403, F405

from theorems.derivation import *
from theorems.derivation import facts
from theorems.derivation.definitions import Optimum, notation
from theorems.derivation.vocabulary import *
from theorems.petridis2004.proofs.criteria import (
    COMPLETED,
    an_uncorrelated_complement_gives_hda,
    gaussian_classes_have_no_negentropy,
    likelihood,
    no_complement_gives_more,
    one_covariance_makes_hda_lda,
)
from theorems.petridis2004.proofs.hierarchy import (
    a_shared_mean_adds_no_covariance,
    hog_is_kah,
    hog_noise,
    hog_source,
    kah_is_zil,
)
from theorems.petridis2004.proofs.information import (
    KEEPS_THE_ERROR,
    a_source_can_be_widened,
    an_mmi_optimum_is_bayes_optimal,
    an_mmi_optimum_keeps_the_posterior,
    the_source_keeps_error_and_information,
    to_keep_the_information_is_to_keep_the_posterior,
    what_keeps_the_posterior_is_mmi_optimal,
)
from theorems.petridis2004.proofs.loss import (
    lost_hda_bounds_the_lost_information,
    no_projection_gains_hda,
)
from theorems.petridis2004.proofs.models import *
from theorems.petridis2004.proofs.negentropy import the_source_keeps_the_negentropy

proposition_5 = Derivation("proposition-5", [KAH_READ])
SUFFICIENT = [*GAUSSIAN, keeps_posterior(A)]

# The precision of x given Aᵀx, in class k.
precision = notation(
    "the conditional precision",
    "P_k(#0)",
    [A],
    inverse(Sigma_k) - A * inverse(scatter(Sigma_k, A)) * A.T,
    DENSITIES,
)
P = precision(A)
SHARED_PRECISION, SHARED_CENTRE = equal(P, mean_k(P)), equal(P * mu_k, mean_k(P * mu_k))


@proposition_5.lemma(
    SHARED_PRECISION, SHARED_CENTRE, equal(P.T, P), given=SUFFICIENT, on=around_source("kah")
)
def the_rest_has_one_law_given_a_sufficient_projection() -> Steps:
    def log_normal(A: Term) -> list[Citation]:
        return [
            facts.gaussian_classes(A=A),
            facts.log_of_normal(z=A.T * (x - mu_k), S=scatter(Sigma_k, A)),
        ]

    yield (
        ratio := chain(
            density_k(X),
            eq(posterior(X) * density(X) / prior, facts.bayes_rule(A=X)),
            eq(posterior(A) * density(X) / prior, keeps_posterior(A), at="18"),
            eq(density_k(A) * (density(X) / density(A)), facts.bayes_rule(A=A)),
        )
    )
    constant = log_det(Sigma_k) - log_det(scatter(Sigma_k, A)) + (n - m) * log_2_pi
    shared = -2 * log(density(X) / density(A))
    yield chain(
        trace(scatter(P, x - mu_k)) + constant,
        eq(
            2 * log(density_k(A)) - 2 * log(density_k(X)),
            definition(P),
            *log_normal(A),
            *log_normal(X),
        ),
        eq(shared, ratio, facts.log_of_product(a=density_k(A), b=density(X) / density(A))),
    )
    yield chain(P.T, eq(P, definition(P)))
    yield facts.equal_quadratics(P=P, c=constant, g=shared)


rest = complement(A, W)


@proposition_5.lemma(*kah(A, rest), given=SUFFICIENT, on=around_source("kah"))
def a_sufficient_projection_is_a_kah_source() -> Steps:
    orthogonal, N = facts.orthogonal_complement(A=A, S=W), W * rest
    yield the_rest_has_one_law_given_a_sufficient_projection
    yield (
        undone := chain(
            Sigma_k * mean_k(P) * N,
            eq(Sigma_k * P * N, SHARED_PRECISION),
            eq(N, definition(P), orthogonal, facts.cancels(M=Sigma_k)),
        )
    )
    yield (
        on_average := chain(
            W * mean_k(P) * N,
            eq(mean_k(Sigma_k) * mean_k(P) * N, facts.within, at="6"),
            eq(mean_k(Sigma_k * mean_k(P) * N), facts.linear_mean(L=X, A=Sigma_k, R=mean_k(P) * N)),
            eq(N, undone),
        )
    )
    yield (
        solved := chain(
            mean_k(P) * N,
            eq(inverse(W) * W * mean_k(P) * N, facts.cancels(M=W)),
            eq(inverse(W) * N, on_average),
            eq(rest, facts.cancels(M=W)),
        )
    )
    yield (alike := chain(Sigma_k * rest, eq(Sigma_k * mean_k(P) * N, solved), eq(N, undone)))
    yield (
        centre := chain(
            rest.T * mu_k,
            eq((P * N).T * mu_k, SHARED_PRECISION, solved),
            eq(N.T * P * mu_k, equal(P.T, P)),
            eq(N.T * mean_k(P * mu_k), SHARED_CENTRE),
        )
    )
    yield chain(
        rest.T * mu,
        eq(rest.T * mean_k(mu_k), facts.overall_mean, at="4"),
        eq(mean_k(rest.T * mu_k), facts.linear_mean(L=rest.T, A=mu_k, R=identity(1))),
        eq(rest.T * mu_k, centre, at="9"),
    )
    yield chain(A.T * Sigma_k * rest, eq(zero(m, n - m), alike, orthogonal, at="9"))
    yield chain(
        scatter(Sigma_k, rest),
        eq(scatter(Sigma, rest), alike, a_shared_mean_adds_no_covariance(C=rest), at="9"),
    )


@proposition_5.lemma(equal(hda(A), hda(X)), given=SUFFICIENT, on=around_source("kah"))
def a_sufficient_projection_keeps_hda() -> Steps:
    yield a_sufficient_projection_is_a_kah_source
    yield chain(
        hda(A),
        eq(2 * information(A) + 2 * negentropy(A), gaussian_classes_have_no_negentropy, at="33"),
        eq(
            2 * information(X) + 2 * negentropy(X),
            the_source_keeps_error_and_information(G=A),
            the_source_keeps_the_negentropy(F=A, F_c=rest),
        ),
        eq(hda(X), gaussian_classes_have_no_negentropy(A=X), at="33"),
    )


ENOUGH_FEATURES = [*KAH, full_rank(A), at_most(d, m)]


@proposition_5.shows(
    hda_optimal(A),
    *KEEPS_THE_ERROR,
    given=[*ENOUGH_FEATURES, mmi_optimal(A)],
    on=around_source("kah"),
)
def an_mmi_optimum_is_hda_optimal() -> Steps:
    rival = hda_optimal.rival(A)
    yield kah_is_zil
    yield an_mmi_optimum_keeps_the_posterior(G=F)
    yield hda_optimal.rival_is_admissible
    yield chain(
        hda(rival),
        le(hda(X), no_projection_gains_hda(A=rival)),
        eq(hda(A), a_sufficient_projection_keeps_hda),
    )
    yield hda_optimal.unbeaten
    yield an_mmi_optimum_is_bayes_optimal(G=F)


@proposition_5.shows(
    mmi_optimal(A),
    *KEEPS_THE_ERROR,
    given=[*ENOUGH_FEATURES, hda_optimal(A)],
    on=around_source("kah"),
)
def an_hda_optimum_is_mmi_optimal() -> Steps:
    wider = extension(F, m)
    yield kah_is_zil
    yield a_source_can_be_widened(G=F)
    yield chain(
        information(X),
        le(information(A) + (hda(X) - hda(A)) / 2, lost_hda_bounds_the_lost_information),
        eq(information(A) + (hda(wider) - hda(A)) / 2, a_sufficient_projection_keeps_hda(A=wider)),
        le(information(A), hda_optimal.beats(B=wider)),
    )
    yield to_keep_the_information_is_to_keep_the_posterior
    yield what_keeps_the_posterior_is_mmi_optimal
    yield an_mmi_optimum_is_bayes_optimal(G=F)


best_likelihood = likelihood.replaced({A_c: complement(A, Sigma)})


@proposition_5.shows(
    equal(best_likelihood, hda(A) - log_det(Sigma)),
    at_most(likelihood, best_likelihood),
    given=COMPLETED,
    on=on("gaussian"),
)
def hda_is_criterion_10_with_the_best_complement() -> Steps:
    yield facts.orthogonal_complement(A=A, S=Sigma)
    yield chain(
        likelihood,
        le(hda(A) - log_det(Sigma), no_complement_gives_more),
        eq(
            best_likelihood, an_uncorrelated_complement_gives_hda(A_c=complement(A, Sigma)), at="27"
        ),
    )


proposition_6 = Derivation(
    "proposition-6", ["That it fails for the literal (10) is shown by a counterexample, not here."]
)
ENOUGH_FOR_THE_MEANS = [*HOG, full_rank(A), at_most(K - 1, m)]
HOG_SOURCE = {"F": hog_source, "F_c": hog_noise}


def the_means_fit() -> Steps:
    yield hog_is_kah
    yield chain(q, le(K - 1, facts.rank_of_means), le(m, at_most(K - 1, m)))


def same_optimum(known: Optimum, wanted: Optimum) -> Steps:
    """From LDA to HDA or back, since (34) makes them one function."""
    rival = wanted.rival(A)
    yield wanted.rival_is_admissible
    yield chain(
        wanted.criterion(rival),
        eq(known.criterion(rival), one_covariance_makes_hda_lda(A=rival), at="34"),
        le(known.criterion(A), known.beats(B=rival)),
        eq(wanted.criterion(A), one_covariance_makes_hda_lda, at="34"),
    )
    yield wanted.unbeaten


@proposition_6.shows(
    hda_optimal(A),
    mmi_optimal(A),
    *KEEPS_THE_ERROR,
    given=[*ENOUGH_FOR_THE_MEANS, lda_optimal(A)],
    on=around_source("hog"),
)
def an_lda_optimum_is_optimal_for_all() -> Steps:
    yield from same_optimum(lda_optimal, hda_optimal)
    yield from the_means_fit()
    yield an_hda_optimum_is_mmi_optimal(**HOG_SOURCE)


@proposition_6.shows(
    lda_optimal(A), given=[*HOG, full_rank(A), hda_optimal(A)], on=around_source("hog")
)
def an_hda_optimum_is_lda_optimal() -> Steps:
    yield from same_optimum(hda_optimal, lda_optimal)


@proposition_6.shows(
    lda_optimal(A), given=[*ENOUGH_FOR_THE_MEANS, mmi_optimal(A)], on=around_source("hog")
)
def an_mmi_optimum_is_lda_optimal() -> Steps:
    yield from the_means_fit()
    yield an_mmi_optimum_is_hda_optimal(**HOG_SOURCE)
    yield an_hda_optimum_is_lda_optimal


proposition_1 = Derivation("proposition-1")


@proposition_1.shows(
    *KEEPS_THE_ERROR, given=[*ENOUGH_FOR_THE_MEANS, lda_optimal(A)], on=around_source("hog")
)
def an_lda_optimum_is_bayes_optimal() -> Steps:
    yield an_lda_optimum_is_optimal_for_all
