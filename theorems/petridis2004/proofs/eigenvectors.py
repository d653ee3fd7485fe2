"""§2.2: the maximum of the LDA criterion, from Ky Fan's principle after whitening."""

# ruff: noqa: F403, F405

from theorems.derivation import *
from theorems.derivation import facts
from theorems.derivation.vocabulary import *
from theorems.petridis2004.proofs.invariance import lda_depends_on_the_span_alone
from theorems.petridis2004.proofs.models import *

SIMILAR = (
    "Q whitens W, so W⁻¹Σ = Q (QᵀΣQ) Q⁻¹. The two share their eigenvalues λᵢ, and Q takes the "
    "eigenvectors of QᵀΣQ to those of W⁻¹Σ."
)
lda_eigenvectors = Derivation("lda-eigenvectors", [SIMILAR, "T scales the eigenvectors at will."])
Q = whitener(W)
whitened = scatter(Sigma, Q)
V = matrix("V", n, m)
ORTHONORMAL = equal(V.T * V, identity(m))


@lda_eigenvectors.lemma(
    equal(lda(Q * V), log_det(scatter(whitened, V))),
    given=[regular, full_rank(V), ORTHONORMAL],
    on=on("gaussian", V=A * whitener(A.T * A)),
)
def lda_after_whitening() -> Steps:
    yield chain(
        lda(Q * V),
        eq(
            log_det(scatter(whitened, V)) - log_det(scatter(W, Q * V)),
            definition(lda(Q * V)),
            at="8",
        ),
        eq(
            log_det(scatter(whitened, V)),
            facts.whitens(S=W),
            ORTHONORMAL,
            facts.det_of_identity(r=m),
        ),
    )


@lda_eigenvectors.shows(
    at_most(lda(A), top_log_eigenvalues(whitened, m)), given=DENSITIES, on=on("gaussian")
)
def no_matrix_beats_the_top_eigenvalues() -> Steps:
    T = whitener(scatter(W, A))
    V = inverse(Q) * A * T
    yield chain(
        V.T * V,
        eq(scatter(scatter(W, Q), V), facts.whitens(S=W)),
        eq(scatter(scatter(W, A), T), facts.cancels(M=Q)),
        eq(identity(m), facts.whitens(S=scatter(W, A))),
    )
    yield chain(
        lda(A),
        eq(lda(A * T), lda_depends_on_the_span_alone(T=T)),
        eq(lda(Q * V), facts.cancels(M=Q)),
        eq(log_det(scatter(whitened, V)), lda_after_whitening(V=V)),
        le(top_log_eigenvalues(whitened, m), facts.ky_fan(S=whitened, A=V)),
    )


top = top_eigenvectors(whitened, m)


@lda_eigenvectors.shows(
    equal(lda(Q * top * T), top_log_eigenvalues(whitened, m)),
    lda_optimal(Q * top * T),
    given=[regular, at_most(m, n), full_rank(T)],
    on=on("gaussian"),
)
def the_top_eigenvectors_are_optimal() -> Steps:
    best = Q * top * T
    rival = lda_optimal.rival(best)
    yield (attained := facts.ky_fan_is_attained(S=whitened, m=m))
    yield (
        maximum := chain(
            lda(best),
            eq(lda(Q * top), lda_depends_on_the_span_alone(A=Q * top)),
            eq(top_log_eigenvalues(whitened, m), lda_after_whitening(V=top), attained),
        )
    )
    yield lda_optimal.rival_is_admissible(A=best)
    yield chain(lda(rival), le(lda(best), no_matrix_beats_the_top_eigenvalues(A=rival), maximum))
    yield lda_optimal.unbeaten(A=best)


@lda_eigenvectors.lemma(
    equal(lda(A), top_log_eigenvalues(whitened, m)),
    given=[*DENSITIES, lda_optimal(A)],
    on=on("gaussian", A=Q * top * T),
)
def the_value_at_any_optimum() -> Steps:
    best, bound = Q * top * identity(m), top_log_eigenvalues(whitened, m)
    yield chain(
        bound,
        eq(lda(best), the_top_eigenvectors_are_optimal(T=identity(m))),
        le(lda(A), lda_optimal.beats(B=best)),
    )
    yield no_matrix_beats_the_top_eigenvalues
    yield facts.antisymmetry(a=lda(A), b=bound)


@lda_eigenvectors.lemma(
    equal(lda(X), top_log_eigenvalues(whitened, n)), given=[regular], on=on("gaussian")
)
def the_value_of_the_whole_space() -> Steps:
    yield chain(
        lda(X),
        eq(lda(Q), lda_depends_on_the_span_alone(A=X, T=Q)),
        eq(log_det(whitened), lda_after_whitening(V=X)),
        eq(top_log_eigenvalues(whitened, n), facts.det_of_eigenvalues(S=whitened)),
    )
