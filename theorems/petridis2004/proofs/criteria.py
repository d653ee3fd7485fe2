"""§2.2, §4 and Appendix A.4: the three criteria in one form, and the three steps that are wrong."""

# ruff: noqa: F403, F405

from theorems.derivation import *
from theorems.derivation import facts
from theorems.derivation.steps import Theorem
from theorems.derivation.vocabulary import *
from theorems.petridis2004.proofs.models import *

total, by_class = log_det(scatter(Sigma, A)), scatter(Sigma_k, A)
averaged = facts.linear_mean(L=A.T, A=Sigma_k, R=A)

proposition_3_lda = Derivation("proposition-3-lda")


@proposition_3_lda.shows(
    equal(lda(A), total - log(mean_k(det(by_class)))), given=DENSITIES, on=on("gaussian")
)
def the_lda_criterion_as_printed() -> Steps:
    yield (
        denominator := chain(
            det(scatter(W, A)),
            eq(det(scatter(mean_k(Sigma_k), A)), facts.within, at="6"),
            eq(mean_k(det(by_class)), averaged, at="A.20"),
        )
    )
    yield chain(
        lda(A), eq(total - log(mean_k(det(by_class))), definition(lda(A)), denominator, at="26")
    )


proposition_3_lda_repaired = Derivation("proposition-3-lda-repaired")


@proposition_3_lda_repaired.shows(
    equal(lda(A), total - log_det(mean_k(by_class))), given=DENSITIES, on=on("gaussian")
)
def the_sum_stays_inside_the_determinant() -> Steps:
    yield chain(
        lda(A),
        eq(total - log_det(scatter(W, A)), definition(lda(A)), at="8"),
        eq(total - log_det(scatter(mean_k(Sigma_k), A)), facts.within, at="6"),
        eq(total - log_det(mean_k(by_class)), averaged, at="A.20"),
    )


a = matrix("a", n, 1)
variance_k = scatter(Sigma_k, a)


@proposition_3_lda_repaired.shows(
    equal(lda(a), log_det(scatter(Sigma, a)) - log(mean_k(det(variance_k)))),
    given=[regular, full_rank(a)],
    on=on("gaussian"),
)
def for_one_feature_the_printed_form_holds() -> Steps:
    average = mean_k(det(variance_k))
    yield (
        denominator := chain(
            det(mean_k(variance_k)),
            eq(det(average * identity(1)), facts.one_by_one(S=variance_k)),
            eq(average, facts.det_of_number(a=average), at="A.20"),
        )
    )
    yield chain(
        lda(a),
        eq(
            log_det(scatter(Sigma, a)) - log_det(mean_k(variance_k)),
            the_sum_stays_inside_the_determinant(A=a),
        ),
        eq(log_det(scatter(Sigma, a)) - log(average), denominator, at="26"),
    )


Q, both = matrix("Q", n, n), beside(A, A_c)
COMPLETED = [*DENSITIES, full_rank(both)]
SPHERING = equal(scatter(Sigma, Q), X)
UNCORRELATED, EUCLIDEAN = vanishes(A.T * Sigma * A_c), vanishes(A.T * A_c)
noise = log_det(scatter(Sigma, A_c))


def sphered_determinants(derivation: Derivation, orthogonal: Term, last_term: Term) -> Theorem:
    """(A.21) to (A.27), where the complement is `orthogonal` and (A.27) ends in `last_term`."""
    a, a_c, whole = inverse(Q) * A, inverse(Q) * A_c, inverse(Q) * both
    conclusion = -2 * log_det(Q) + 2 * log_det(both) + last_term
    metric = Sigma if orthogonal is UNCORRELATED else X

    @derivation.shows(
        equal(noise, conclusion),
        given=[*COMPLETED, orthogonal, full_rank(Q), SPHERING],
        on=on("gaussian", Q=whitener(Sigma), A_c=complement(A, metric)),
    )
    def the_noise_term_after_sphering() -> Steps:
        yield (
            sphered := chain(
                inverse(Q).T * inverse(Q),
                eq(scatter(scatter(Sigma, Q), inverse(Q)), SPHERING, at="A.21"),
                eq(Sigma, facts.cancels(M=Q)),
            )
        )
        yield (
            unsphered := chain(
                log_det(inverse(Q)),
                eq(log_det(inverse(Q) * Q) - log_det(Q), facts.det_of_product(M=inverse(Q), N=Q)),
                eq(-log_det(Q), facts.cancels(M=Q), facts.det_of_identity(r=n)),
            )
        )
        if orthogonal is UNCORRELATED:
            yield chain(a.T * a_c, eq(A.T * Sigma * A_c, sphered), eq(zero(m, n - m), orthogonal))
        yield (
            blocks := chain(
                det(whole.T * whole),
                eq(
                    det(beside(a, a_c).T * beside(a, a_c)),
                    facts.block_columns(L=inverse(Q), A=A, B=A_c),
                ),
                eq(
                    det(a.T * a) * det(a_c.T * a_c),
                    facts.block_determinant(S=X, A=a, B=a_c),
                    at="A.23",
                ),
            )
        )
        yield chain(
            noise,
            eq(log_det(a_c.T * a_c), sphered, at="A.22"),
            eq(
                log_det(whole.T * whole) - log_det(a.T * a),
                blocks,
                facts.log_of_product(a=det(a.T * a), b=det(a_c.T * a_c)),
                at="A.24",
            ),
            eq(log_det(whole.T * whole) - total, sphered, at="A.25"),
            eq(
                2 * log_det(whole) - total,
                facts.det_of_congruence(M=whole, N=X),
                facts.det_of_identity(r=n),
                at="A.26",
            ),
            eq(
                -2 * log_det(Q) + 2 * log_det(both) - total,
                facts.det_of_product(M=inverse(Q), N=both),
                unsphered,
                at="A.26",
            ),
            eq(conclusion, at="A.27"),
        )

    return the_noise_term_after_sphering


proposition_3_hda = Derivation(
    "proposition-3-hda", ["The paper goes on from (A.27) to (A.30), which is (27)."]
)
sphered_determinants(proposition_3_hda, EUCLIDEAN, -total)

equation_a27 = Derivation("equation-a27")
sphered_determinants(equation_a27, UNCORRELATED, total)

equation_a27_repaired = Derivation("equation-a27-repaired")
the_noise_term = sphered_determinants(equation_a27_repaired, UNCORRELATED, -total)

proposition_3_hda_repaired = Derivation(
    "proposition-3-hda-repaired", ["The left sides are criterion (10)."]
)
classes = mean_k(log_det(by_class))
likelihood = -noise - classes + 2 * log_det(both)


@proposition_3_hda_repaired.shows(
    equal(likelihood, hda(A) - log_det(Sigma)),
    given=[*COMPLETED, UNCORRELATED],
    on=on("gaussian", A_c=complement(A, Sigma)),
)
def an_uncorrelated_complement_gives_hda() -> Steps:
    Q = whitener(Sigma)
    yield (whitened := facts.whitens(S=Sigma))
    yield (
        constant := chain(
            log_det(Sigma) + 2 * log_det(Q),
            eq(log_det(scatter(Sigma, Q)), facts.det_of_congruence(M=Q, N=Sigma)),
            eq(0, whitened, facts.det_of_identity(r=n), at="A.21"),
        )
    )
    yield chain(
        likelihood,
        eq(total - classes + 2 * log_det(Q), the_noise_term(Q=Q), at="A.28"),
        eq(hda(A) - log_det(Sigma), definition(hda(A)), constant, at="A.29"),
    )


@proposition_3_hda_repaired.shows(
    at_most(likelihood, hda(A) - log_det(Sigma)), given=COMPLETED, on=on("gaussian")
)
def no_complement_gives_more() -> Steps:
    yield chain(
        likelihood,
        eq(
            -noise - classes + log_det(scatter(Sigma, both)) - log_det(Sigma),
            facts.det_of_congruence(M=both, N=Sigma),
        ),
        le(total - classes - log_det(Sigma), facts.fischer(S=Sigma, A=A, B=A_c)),
        eq(hda(A) - log_det(Sigma), definition(hda(A)), at="27"),
    )


equation_25 = Derivation("equation-25")


@equation_25.shows(
    equal(conditional_negentropy(A), mean_k(gaussian_entropy_k(A)) - mean_k(entropy_k(A))),
    given=DENSITIES,
    on=on("mixture"),
)
def conditional_negentropy_splits() -> Steps:
    yield chain(
        conditional_negentropy(A),
        eq(
            mean_k(gaussian_entropy_k(A) - entropy_k(A)),
            definition(conditional_negentropy(A)),
            at="24",
        ),
        eq(mean_k(gaussian_entropy_k(A)) - mean_k(entropy_k(A)), at="25"),
    )


proposition_3_mmi = Derivation("proposition-3-mmi")


@proposition_3_mmi.shows(
    equal(2 * information(A), hda(A) - 2 * (negentropy(A) - conditional_negentropy(A))),
    given=DENSITIES,
    on=on("mixture"),
)
def information_is_hda_less_negentropy() -> Steps:
    gap = negentropy(A) - conditional_negentropy(A)
    yield chain(
        2 * information(A),
        eq(2 * (entropy(A) - mean_k(entropy_k(A))), *by_symmetry(A), at="A.31"),
        eq(
            2 * (gaussian_entropy(A) - mean_k(gaussian_entropy_k(A))) - 2 * gap,
            definition(negentropy(A)),
            conditional_negentropy_splits,
            at="A.32",
        ),
        eq(
            total - classes - 2 * gap,
            definition(gaussian_entropy(A)),
            definition(gaussian_entropy_k(A)),
            at="A.33",
        ),
        eq(hda(A) - 2 * gap, definition(hda(A)), at="28"),
    )


@proposition_3_mmi.lemma(
    equal(hda(A), 2 * information(A) + 2 * negentropy(A)), given=GAUSSIAN, on=on("gaussian")
)
def gaussian_classes_have_no_negentropy() -> Steps:
    yield (
        none := chain(
            conditional_negentropy(A),
            eq(
                mean_k(gaussian_entropy_k(A) - entropy_k(A)),
                definition(conditional_negentropy(A)),
                at="24",
            ),
            eq(0, facts.entropy_of_gaussian_class(A=A)),
        )
    )
    yield chain(
        hda(A),
        eq(
            2 * information(A) + 2 * negentropy(A),
            information_is_hda_less_negentropy,
            none,
            at="33",
        ),
    )


hda_equals_lda = Derivation(
    "hda-equals-lda", ["How (27) stands to (10) is the repair of Proposition 3."]
)


@hda_equals_lda.shows(equal(hda(A), lda(A)), given=[*DENSITIES, EQUAL_COVARIANCES], on=on("hog"))
def one_covariance_makes_hda_lda() -> Steps:
    yield chain(
        hda(A),
        eq(total - classes, definition(hda(A)), at="27"),
        eq(total - log_det(scatter(W, A)), EQUAL_COVARIANCES, at="34"),
        eq(lda(A), definition(lda(A)), at="8"),
    )


equation_35_repaired = Derivation("equation-35-repaired")


@equation_35_repaired.shows(
    equal(information(A), (total - log_det(scatter(W, A))) / 2 - negentropy(A)),
    given=[*HOG, full_rank(A)],
    on=on("hog"),
)
def the_information_under_hog() -> Steps:
    yield chain(
        information(A),
        eq(hda(A) / 2 - negentropy(A), gaussian_classes_have_no_negentropy, at="31"),
        eq(lda(A) / 2 - negentropy(A), one_covariance_makes_hda_lda, at="34"),
        eq((total - log_det(scatter(W, A))) / 2 - negentropy(A), definition(lda(A)), at="35"),
    )
