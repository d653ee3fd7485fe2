"""§7.2 and §7.3: what a projection can lose away from the models, and a closed form for MMI."""

# ruff: noqa: F403, F405

from theorems.derivation import *
from theorems.derivation import facts
from theorems.derivation.vocabulary import *
from theorems.petridis2004.proofs import eigenvectors
from theorems.petridis2004.proofs.criteria import (
    gaussian_classes_have_no_negentropy,
    one_covariance_makes_hda_lda,
    the_information_under_hog,
)
from theorems.petridis2004.proofs.hierarchy import kah_is_zil
from theorems.petridis2004.proofs.information import (
    KEEPS_THE_ERROR,
    a_nonsingular_map_keeps_the_posterior,
    a_source_can_be_widened,
    lost,
    no_projection_gains_information,
    the_loss_is_a_mean_divergence,
    what_keeps_the_posterior_is_bayes_optimal,
)
from theorems.petridis2004.proofs.models import *
from theorems.petridis2004.proofs.negentropy import no_projection_gains_negentropy

error_loss = error(A) - error(X)
information_loss = information(X) - information(A)
hda_loss = hda(X) - hda(A)

information_loss_bounds_error = Derivation("information-loss-bounds-error", [RANK_READ])


@information_loss_bounds_error.shows(
    at_most(error_loss, sqrt(information_loss / 2)), given=[full_rank(A)], on=LOSSY
)
def lost_information_bounds_the_lost_error() -> Steps:
    best, whole, root = max_k(posterior(A)), completed(A), sqrt(lost / 2)
    yield chain(
        posterior(X),
        eq(posterior(whole), a_nonsingular_map_keeps_the_posterior(M=whole)),
        le(posterior(A) + variation(whole, A), facts.variation_bounds(A=whole, B=A)),
        le(posterior(A) + root, facts.pinsker(A=A, B=perpendicular(A))),
        le(best + root, facts.below_maximum(u=posterior(A))),
    )
    yield facts.least_bound(u=posterior(X), v=best + root)
    yield no_projection_gains_information
    yield chain(
        error_loss,
        eq(E(max_k(posterior(X)) - best), definition(error(A)), definition(error(X)), at="1"),
        le(E(root), facts.E_rises(u=max_k(posterior(X)), v=best + root)),
        le(sqrt(E(lost / 2)), facts.jensen_sqrt(u=lost / 2)),
        eq(sqrt(information_loss / 2), the_loss_is_a_mean_divergence, at="A.14"),
    )


hda_loss_bounds_information = Derivation("hda-loss-bounds-information")


@hda_loss_bounds_information.shows(
    at_most(information_loss, hda_loss / 2), given=GAUSSIAN, on=on("gaussian")
)
def lost_hda_bounds_the_lost_information() -> Steps:
    yield chain(
        information_loss,
        le(
            information_loss + (negentropy(X) - negentropy(A)),
            no_projection_gains_negentropy,
            at="A.38",
        ),
        eq(
            hda_loss / 2,
            gaussian_classes_have_no_negentropy(A=X),
            gaussian_classes_have_no_negentropy,
            at="28",
        ),
    )


@hda_loss_bounds_information.lemma(at_most(hda(A), hda(X)), given=GAUSSIAN, on=on("gaussian"))
def no_projection_gains_hda() -> Steps:
    yield chain(
        hda(A),
        le(hda(X) - 2 * information_loss, lost_hda_bounds_the_lost_information),
        le(hda(X), no_projection_gains_information, at="A.12"),
    )


error_loss_bound = Derivation("error-loss-bound", [eigenvectors.SIMILAR])


@error_loss_bound.shows(at_most(error_loss, sqrt(hda_loss) / 2), given=GAUSSIAN, on=on("gaussian"))
def lost_hda_bounds_the_lost_error() -> Steps:
    yield no_projection_gains_information
    yield no_projection_gains_hda
    yield chain(information_loss / 2, le(hda_loss / 4, lost_hda_bounds_the_lost_information))
    yield chain(
        error_loss,
        le(sqrt(information_loss / 2), lost_information_bounds_the_lost_error),
        le(sqrt(hda_loss / 4), facts.sqrt_rises(a=information_loss / 2, b=hda_loss / 4)),
        eq(sqrt(hda_loss) / 2, facts.sqrt_of_quarter(a=hda_loss)),
    )


discarded = top_log_eigenvalues(eigenvectors.whitened, n) - top_log_eigenvalues(
    eigenvectors.whitened, m
)


@error_loss_bound.shows(
    equal(hda_loss, discarded),
    given=[*HOG, full_rank(A), lda_optimal(A)],
    on=on("hog", A=eigenvectors.Q * eigenvectors.top * T),
)
def lda_loses_the_discarded_eigenvalues() -> Steps:
    yield chain(
        hda_loss,
        eq(
            lda(X) - lda(A),
            one_covariance_makes_hda_lda(A=X),
            one_covariance_makes_hda_lda,
            at="34",
        ),
        eq(
            discarded,
            eigenvectors.the_value_of_the_whole_space,
            eigenvectors.the_value_at_any_optimum,
        ),
    )


lda_information_shortfall = Derivation("lda-information-shortfall", [RANK_READ])
B = matrix("B", n, m)


@lda_information_shortfall.shows(
    at_most(information(B), information(A) + negentropy(A)),
    given=[*HOG, full_rank(A), lda_optimal(A), full_rank(B)],
    on=on("hog", A=eigenvectors.Q * eigenvectors.top * T),
)
def lda_falls_short_by_at_most_its_negentropy() -> Steps:
    yield chain(
        information(B),
        eq(lda(B) / 2 - negentropy(B), the_information_under_hog(A=B), definition(lda(B)), at="35"),
        le(lda(B) / 2, definition(negentropy(B)), facts.maximal_entropy(A=B)),
        le(lda(A) / 2, lda_optimal.beats),
        eq(information(A) + negentropy(A), the_information_under_hog, definition(lda(A)), at="35"),
    )


pairwise_bound_optimal = Derivation(
    "pairwise-bound-optimal",
    [
        KAH_READ,
        "ρ is the integral of the root of two classes' densities. For Gaussians, −log ρ is the "
        "closed form of the Bhattacharyya distance.",
    ],
)
pairwise_optimal = optimum(pairwise_bound)


@pairwise_bound_optimal.shows(
    *KEEPS_THE_ERROR,
    given=[*KAH, full_rank(A), at_most(d, m), pairwise_optimal(A)],
    on=around_source("kah"),
)
def a_maximiser_of_the_pairwise_bound_is_bayes_optimal() -> Steps:
    wider = extension(F, m)
    least, own = mean_j(affinity(X)), mean_j(affinity(A))
    yield kah_is_zil
    yield a_source_can_be_widened(G=F)
    yield chain(
        mean_k(log(own)),
        eq(-pairwise_bound(A), definition(pairwise_bound(A))),
        le(-pairwise_bound(wider), pairwise_optimal.beats(B=wider)),
        eq(
            mean_k(log(least)),
            definition(pairwise_bound(wider)),
            facts.sufficient_keeps_affinity(A=wider),
        ),
    )
    yield facts.affinity_rises(A=A)
    yield facts.mean_j_rises(u=affinity(X), v=affinity(A))
    yield facts.log_rises(a=least, b=own)
    yield chain(log(own), le(log(least), facts.mean_k_rises_strictly(u=log(least), v=log(own))))
    yield facts.exp_rises(a=own, b=least)
    yield facts.mean_j_rises_strictly(u=affinity(X), v=affinity(A))
    yield facts.affinity_kept_is_sufficient(A=A)
    yield what_keeps_the_posterior_is_bayes_optimal
