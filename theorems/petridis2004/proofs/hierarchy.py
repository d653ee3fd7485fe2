"""§5.1 and Appendix A.5: HOG within KAH within ZIL."""

# ruff: noqa: F403, F405

from theorems.derivation import *
from theorems.derivation import facts
from theorems.derivation.vocabulary import *
from theorems.petridis2004.proofs.information import a_nonsingular_map_keeps_the_posterior
from theorems.petridis2004.proofs.models import *

proposition_4_kah_zil = Derivation("proposition-4-kah-zil", [KAH_READ, ZIL_READ])
both = beside(F, F_c)
normal_noise = normal_density(F_c.T * (x - mu), scatter(Sigma, F_c))


@proposition_4_kah_zil.lemma(
    equal(density_k(F_c), normal_noise), equal(density(F_c), normal_noise), given=KAH, on=on("kah")
)
def the_noise_has_one_law() -> Steps:
    yield (
        in_each_class := chain(
            density_k(F_c),
            eq(
                normal_density(F_c.T * (x - mu_k), scatter(Sigma_k, F_c)),
                facts.gaussian_classes(A=F_c),
            ),
            eq(normal_noise, shared_mean(F_c), shared_covariance(F_c), at="9"),
        )
    )
    yield chain(
        density(F_c),
        eq(mean_k(density_k(F_c)), definition(density(F_c))),
        eq(normal_noise, in_each_class),
    )


FACTORISED = equal(density_k(both), density_k(F) * density(F_c))
INDEPENDENT = equal(density(both), density(F) * density(F_c))


@proposition_4_kah_zil.shows(FACTORISED, INDEPENDENT, given=KAH, on=on("kah"))
def source_and_noise_are_independent() -> Steps:
    def normal(A: Term) -> Term:
        return normal_density(A.T * (x - mu_k), scatter(Sigma_k, A))

    yield chain(
        density_k(both),
        eq(normal(both), facts.gaussian_classes(A=both), at="A.34"),
        eq(
            normal(F) * normal(F_c),
            facts.uncorrelated_normals(S=Sigma_k, A=F, B=F_c, z=x - mu_k),
            at="A.35",
        ),
        eq(
            density_k(F) * density_k(F_c),
            facts.gaussian_classes(A=F),
            facts.gaussian_classes(A=F_c),
            at="A.35",
        ),
        eq(density_k(F) * density(F_c), the_noise_has_one_law, at="A.35"),
    )
    yield chain(
        density(both),
        eq(mean_k(density_k(both)), definition(density(both)), at="A.36"),
        eq(mean_k(density_k(F)) * density(F_c), FACTORISED, at="A.36"),
        eq(density(F) * density(F_c), definition(density(F)), at="A.36"),
    )


@proposition_4_kah_zil.shows(equal(posterior(both), posterior(F)), *zil(F), given=KAH, on=on("kah"))
def kah_is_zil() -> Steps:
    yield (
        ignores_noise := chain(
            posterior(both),
            eq(prior * density_k(both) / density(both), facts.bayes_rule(A=both), at="A.37"),
            eq(
                prior * density_k(F) * density(F_c) / (density(F) * density(F_c)),
                source_and_noise_are_independent,
                at="A.37",
            ),
            eq(posterior(F), facts.bayes_rule(A=F), at="A.37"),
        )
    )
    yield chain(
        posterior(X),
        eq(posterior(F), a_nonsingular_map_keeps_the_posterior(M=both), ignores_noise, at="17"),
    )


C = matrix("C", n, size("s"))
offset = mu_k - mu
between = mean_k(offset * offset.T)


@proposition_4_kah_zil.lemma(
    equal(Sigma * C, W * C), vanishes(D.T * C), given=[regular, shared_mean(C)], on=on("kah", C=F_c)
)
def a_shared_mean_adds_no_covariance() -> Steps:
    yield (
        nothing := chain(
            between * C,
            eq(mean_k(offset * offset.T * C), facts.linear_mean(L=X, A=offset * offset.T, R=C)),
            eq(zero(*C.sides), shared_mean(C)),
        )
    )
    yield chain(Sigma * C, eq((W + between) * C, facts.total_covariance), eq(W * C, nothing))
    yield chain(
        (C.T * D) * (C.T * D).T,
        eq(C.T * between * C, facts.between_factor),
        eq(
            zero(C.columns, C.columns),
            facts.multiplied(L=C.T, A=between * C, Y=zero(*C.sides), R=identity(C.columns)),
        ),
    )
    yield chain(D.T * C, eq(zero(q, C.columns), facts.vanishing_square(A=C.T * D)))


proposition_4_hog_kah_repaired = Derivation(
    "proposition-4-hog-kah-repaired",
    [
        "The first theorem gives a source of d = q dimensions, and the second shows that none has "
        "fewer. So some source has the d < n of Definition 2 if and only if q < n."
    ],
)
hog_source = inverse(W) * D
hog_noise = complement(hog_source, W)


@proposition_4_hog_kah_repaired.shows(*kah(hog_source, hog_noise), given=HOG, on=on("hog"))
def hog_is_kah() -> Steps:
    F, F_c = hog_source, hog_noise
    orthogonal = facts.orthogonal_complement(A=F, S=W)
    yield (
        blind := chain(
            D.T * F_c, eq(F.T * W * F_c, facts.cancels(M=W)), eq(zero(q, n - q), orthogonal)
        )
    )
    yield chain(
        mean_k((F_c.T * offset) * (F_c.T * offset).T),
        eq(scatter(between, F_c), facts.linear_mean(L=F_c.T, A=offset * offset.T, R=F_c)),
        eq(scatter(D * D.T, F_c), facts.between_factor),
        eq(zero(n - q, n - q), blind),
    )
    yield chain(F_c.T * mu_k, eq(F_c.T * mu, facts.vanishing_mean_square(A=F_c.T * offset), at="9"))
    yield chain(F.T * Sigma_k * F_c, eq(zero(q, n - q), EQUAL_COVARIANCES, orthogonal, at="9"))
    yield chain(
        scatter(Sigma_k, F_c),
        eq(scatter(W, F_c), EQUAL_COVARIANCES),
        eq(scatter(Sigma, F_c), a_shared_mean_adds_no_covariance(C=F_c), at="9"),
    )


@proposition_4_hog_kah_repaired.shows(at_most(q, d), given=KAH, on=on("kah"))
def no_source_is_smaller() -> Steps:
    yield a_shared_mean_adds_no_covariance(C=F_c)
    yield chain(q, le(d, facts.orthogonal_dimensions(A=D, B=F_c)))
