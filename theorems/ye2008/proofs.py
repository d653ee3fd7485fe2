"""Ye's arguments as derivations. `DERIVATIONS` has each under its claim's id."""

# ruff: noqa: F403, F405

import numpy as np
from hypothesis.strategies import SearchStrategy

import strategies
from dlfe import ye
from theorems.derivation import *
from theorems.derivation import facts
from theorems.derivation.definitions import notation
from theorems.derivation.scenes import Start
from theorems.derivation.vocabulary import (
    above,
    beside,
    extension,
    inverse,
    positive_definite,
    pseudoinverse,
    scatter,
    top_eigenvectors,
    trace,
    whitener,
)

n, d, r, ell = map(size, "ndrl")
S_t, S_b, S_w = (matrix(f"S_{part}", d, d) for part in "tbw")
H_t, H_b, H_w = (matrix(f"H_{part}", d, n) for part in "tbw")
U_1, U_2, Sigma_r = matrix("U_1", d, r), matrix("U_2", d, d - r), matrix("Sigma_r", r, r)
Lambda, Z, Y = matrix("Lambda", r, ell), matrix("Z", ell, ell), matrix("Y", d - r, ell)
A, P, J = matrix("A", d, n), matrix("P", n, n), matrix("J", n, n)
V, R = matrix("V", n, r), matrix("R", r, r)

TOTAL, BETWEEN, WITHIN = (equal(S, H * H.T) for S, H in ((S_t, H_t), (S_b, H_b), (S_w, H_w)))
SUM = equal(S_t, S_b + S_w)
DECOMPOSED = equal(S_t, U_1 * Sigma_r * U_1.T)
ORTHONORMAL, ORTHOGONAL = equal(U_1.T * U_1, identity(r)), vanishes(U_1.T * U_2)
EIGENVECTORS = [DECOMPOSED, ORTHONORMAL, ORTHOGONAL]
FACTORS_READ = (
    "The columns of $H_t$, $H_b$ and $H_w$ are, for each point, a − c, cᵢ − c and a − cᵢ. So HHᵀ "
    "is the sum that defines each scatter matrix."
)


def _matrices(drawn: ye.Dataset) -> Start:
    # With whole centroids, a scatter that is 0 comes out as 0 and not as rounding.
    data = ye.Dataset(np.lcm.reduce([drawn.n_points, *drawn.sizes]) * drawn.points, drawn.labels)
    same_class = data.labels[:, None] == data.labels
    means, mean = same_class / same_class.sum(axis=0), np.full(same_class.shape, 1 / data.n_points)
    points = data.points.T
    factors = {"t": data.centred.T, "b": data.class_offsets[data.labels].T}
    factors["w"] = factors["t"] - factors["b"]
    U, singular, Vt = np.linalg.svd(factors["t"])
    rank = ye.whiten(data).rank
    return None, {f"H_{part}": H for part, H in factors.items()} | {
        "A": points,
        "P": means,
        "J": mean,
        "S_t": data.total,
        "S_b": data.between,
        "S_w": data.within,
        "U_1": U[:, :rank],
        "U_2": U[:, rank:],
        "Sigma_r": np.diag(singular[:rank] ** 2),
        "V": Vt[:rank].T,
        "R": np.diag(singular[:rank]),
    }


def data_sets() -> SearchStrategy[Start]:
    return strategies.rank_deficient_datasets(max_size=4, max_stretch=1).map(_matrices)


scatter_sum = Derivation(
    "ye-scatter-sum",
    [
        "A holds the points as columns. P puts in each point's place its class's centroid, and J "
        "the global centroid. Both are orthogonal projections, and PJ = J.",
        FACTORS_READ,
    ],
)
PROJECTIONS = [equal(P.T, P), equal(J.T, J), equal(P * P, P), equal(P * J, J)]
FACTORS = [
    equal(H_b, A * (P - J)),
    equal(H_w, A * (identity(n) - P)),
    equal(H_t, A * (identity(n) - J)),
]
SCATTERS = [*PROJECTIONS, *FACTORS, TOTAL, BETWEEN, WITHIN]


@scatter_sum.shows(SUM, given=SCATTERS, on=on(data_sets))
def the_total_scatter_is_the_sum() -> Steps:
    yield (
        no_cross_term := chain(
            H_w * H_b.T,
            eq(A * (identity(n) - P) * (P - J) * A.T, *FACTORS[:2], *PROJECTIONS[:2]),
            eq(zero(d, d), *PROJECTIONS[2:]),
        )
    )
    yield chain(
        S_t,
        eq((H_b + H_w) * (H_b + H_w).T, TOTAL, *FACTORS),
        eq(H_b * H_b.T + H_w * H_w.T, no_cross_term),
        eq(S_b + S_w, BETWEEN, WITHIN),
    )


null_space = Derivation("ye-null-space", scatter_sum.read)
nothing = zero(d - r, d - r)


@null_space.shows(
    vanishes(scatter(S_b, U_2)),
    vanishes(scatter(S_w, U_2)),
    given=[*SCATTERS, at_most(r, d), DECOMPOSED, ORTHOGONAL],
    on=on(data_sets),
)
def the_null_space_holds_no_scatter() -> Steps:
    yield chain(
        U_2.T * H_b * (U_2.T * H_b).T + U_2.T * H_w * (U_2.T * H_w).T,
        eq(scatter(S_b, U_2) + scatter(S_w, U_2), BETWEEN, WITHIN),
        eq(scatter(S_t, U_2), the_total_scatter_is_the_sum),
        eq(nothing, DECOMPOSED, ORTHOGONAL),
    )
    both_vanish = facts.vanishing_squares(A=U_2.T * H_b, B=U_2.T * H_w)
    yield chain(scatter(S_b, U_2), eq(nothing, BETWEEN, both_vanish))
    yield chain(scatter(S_w, U_2), eq(nothing, WITHIN, both_vanish))


loog_equivalence = Derivation(
    "ye-loog-equivalence", ["The columns of $H_t$ are the centred points."]
)
U = beside(U_1, U_2)
loog, short = U * above(Lambda * Z, Y), U * above(Lambda * Z, zero(d - r, ell))


def by_blocks(Y: Term) -> Citation:
    return facts.block_product(A=U_1, B=U_2, P=Lambda * Z, Q=Y)


@loog_equivalence.shows(
    equal(loog.T * H_t, short.T * H_t),
    given=[TOTAL, at_most(r, d), DECOMPOSED, ORTHOGONAL],
    on=on(data_sets),
)
def both_members_project_the_centred_points_alike() -> Steps:
    yield chain(
        U_2.T * H_t * (U_2.T * H_t).T,
        eq(scatter(S_t, U_2), TOTAL),
        eq(nothing, DECOMPOSED, ORTHOGONAL),
    )
    yield chain(
        loog.T * H_t,
        eq(Z.T * Lambda.T * U_1.T * H_t + Y.T * U_2.T * H_t, by_blocks(Y)),
        eq(Z.T * Lambda.T * U_1.T * H_t, facts.vanishing_square(A=U_2.T * H_t)),
        eq(short.T * H_t, by_blocks(zero(d - r, ell))),
    )


families_optimal = Derivation(
    "ye-families-optimal",
    [*scatter_sum.read, "Ye's family is the case Y = 0."],
)
G, S, B = matrix("G", d, ell), matrix("S", r, r), matrix("C", r, r)
criterion = notation(
    "the criterion (1)",
    "F(#0; #1, #2)",
    [G, S_t, S_b],
    trace(pseudoinverse(scatter(S_t, G)) * scatter(S_b, G)),
)
reduced = notation(
    "the criterion F₀",
    "F_0(#0; #1, #2)",
    [Lambda, S, B],
    trace(inverse(scatter(S, Lambda)) * scatter(B, Lambda)),
    [positive_definite(S), full_rank(Lambda)],
)
optimal, reduced_optimal = optimum(criterion, any_rank=True), optimum(reduced)
H, T, N = matrix("H", r, n), matrix("T", ell, ell), matrix("N", r, ell)
SPANNED = equal(N, Lambda * T)


@families_optimal.lemma(
    at_most(criterion(N, S, H * H.T), reduced(Lambda, S, H * H.T)),
    given=[positive_definite(S), full_rank(Lambda), SPANNED],
    on=on(S=R * R.T, T=matrix("L", ell, size("s")) * matrix("M", size("s"), ell), N=Lambda * T),
)
def a_wider_span_scores_no_less() -> Steps:
    gram, own = scatter(S, Lambda), scatter(S, N)
    wide, narrow = Lambda * inverse(gram) * Lambda.T, N * pseudoinverse(own) * N.T
    symmetric = facts.symmetric(S=S)
    yield (
        fixed := chain(
            wide * S * N,
            eq(wide * S * Lambda * T, SPANNED),
            eq(N, facts.cancels(M=gram), SPANNED),
        )
    )
    yield (
        fixed_from_the_right := chain(
            N.T * S * wide, eq((wide * S * N).T, symmetric), eq(N.T, fixed)
        )
    )
    gap = wide - narrow
    yield (
        square := chain(
            trace(scatter(S, gap * H)),
            eq(trace(H.T * gap * S * gap * H), symmetric),
            eq(
                trace(H.T * gap * H),
                fixed,
                fixed_from_the_right,
                facts.cancels(M=gram),
                facts.penrose(A=own),
            ),
        )
    )
    yield chain(
        criterion(N, S, H * H.T),
        eq(
            trace(pseudoinverse(own) * scatter(H * H.T, N)),
            definition(criterion(N, S, H * H.T)),
            at="1",
        ),
        eq(
            trace(scatter(narrow, H)), facts.cyclic_trace(A=pseudoinverse(own) * N.T * H, Z=H.T * N)
        ),
        le(trace(scatter(wide, H)), square, facts.trace_of_square(S=S, A=gap * H)),
        eq(
            trace(inverse(gram) * scatter(H * H.T, Lambda)),
            facts.cyclic_trace(A=inverse(gram) * Lambda.T * H, Z=H.T * Lambda),
        ),
        eq(reduced(Lambda, S, H * H.T), definition(reduced(Lambda, S, H * H.T))),
    )


inside = scatter(S_b, U_1)
COMPLETE = equal(U_1 * U_1.T + U_2 * U_2.T, identity(d))
SETTING = [*SCATTERS, at_most(r, d), *EIGENVECTORS, COMPLETE, positive_definite(Sigma_r)]


@families_optimal.lemma(
    equal(criterion(G, S_t, S_b), criterion(U_1.T * G, Sigma_r, inside)),
    given=SETTING,
    on=on(data_sets),
)
def only_the_range_of_the_total_scatter_counts() -> Steps:
    yield the_null_space_holds_no_scatter
    yield chain(
        U_2.T * H_b * (U_2.T * H_b).T,
        eq(scatter(S_b, U_2), BETWEEN),
        eq(nothing, vanishes(scatter(S_b, U_2))),
    )
    yield (
        in_range := chain(
            U_1 * U_1.T * H_b,
            eq((U_1 * U_1.T + U_2 * U_2.T) * H_b, facts.vanishing_square(A=U_2.T * H_b)),
            eq(
                H_b,
                facts.multiplied(L=identity(d), A=U_1 * U_1.T + U_2 * U_2.T, Y=identity(d), R=H_b),
            ),
        )
    )
    yield chain(
        criterion(G, S_t, S_b),
        eq(
            trace(pseudoinverse(scatter(S_t, G)) * scatter(S_b, G)),
            definition(criterion(G, S_t, S_b)),
            at="1",
        ),
        eq(
            trace(pseudoinverse(scatter(Sigma_r, U_1.T * G)) * scatter(inside, U_1.T * G)),
            DECOMPOSED,
            BETWEEN,
            in_range,
        ),
        eq(
            criterion(U_1.T * G, Sigma_r, inside), definition(criterion(U_1.T * G, Sigma_r, inside))
        ),
    )


whitened = whitener(Sigma_r)
MEMBER = [*SETTING, full_rank(Lambda), reduced_optimal(Lambda, Sigma_r, inside), full_rank(Z)]
MEMBERS = on(
    data_sets, Lambda=whitened * top_eigenvectors(scatter(inside + Sigma_r, whitened), ell)
)


@families_optimal.lemma(
    at_most(criterion(G, S_t, S_b), criterion(loog, S_t, S_b)), given=MEMBER, on=MEMBERS
)
def no_matrix_beats_a_member() -> Steps:
    def F(N: Term) -> Term:
        return criterion(N, Sigma_r, inside)

    def F_0(N: Term) -> Term:
        return reduced(N, Sigma_r, inside)

    def widened(N: Term, Lambda: Term, T: Term) -> list[Citation | Term]:
        return [
            a_wider_span_scores_no_less(N=N, Lambda=Lambda, T=T, S=Sigma_r, H=U_1.T * H_b),
            BETWEEN,
        ]

    def inverted(N: Term) -> list[Citation]:
        return [
            definition(F(N)),
            definition(F_0(N)),
            facts.pseudoinverse_is_inverse(M=scatter(Sigma_r, N)),
        ]

    seen = U_1.T * G
    cover = extension(seen, ell)
    yield facts.extension_spans(A=seen, s=ell)
    yield chain(Lambda, eq(Lambda * Z * inverse(Z), facts.cancels(M=Z)))
    yield chain(
        criterion(G, S_t, S_b),
        eq(F(seen), only_the_range_of_the_total_scatter_counts),
        le(F_0(cover), *widened(seen, cover, pseudoinverse(cover) * seen)),
        le(F_0(Lambda), reduced_optimal.beats(B=cover, S=Sigma_r, C=inside)),
        eq(F(Lambda), *inverted(Lambda)),
        le(F_0(Lambda * Z), *widened(Lambda, Lambda * Z, inverse(Z))),
        eq(F(Lambda * Z), *inverted(Lambda * Z)),
        eq(F(U_1.T * loog), by_blocks(Y), ORTHONORMAL, ORTHOGONAL),
        eq(criterion(loog, S_t, S_b), only_the_range_of_the_total_scatter_counts(G=loog)),
    )


@families_optimal.shows(optimal(loog, S_t, S_b), given=MEMBER, on=MEMBERS)
def every_member_is_a_maximiser() -> Steps:
    yield no_matrix_beats_a_member(G=optimal.rival(loog, S_t, S_b))
    yield optimal.unbeaten(G=loog)


transpose_repaired = Derivation("loog-transpose-repaired", scatter_sum.read)


@transpose_repaired.shows(optimal(loog, S_t, S_b), given=MEMBER, on=MEMBERS)
def the_corrected_family_is_that_of_section_2() -> Steps:
    yield every_member_is_a_maximiser


gram = Derivation(
    "ye-gram",
    [
        "The columns of $H_t$ are the centred points. V holds the Gram matrix's eigenvectors for "
        "its nonzero eigenvalues, and the diagonal R holds their roots. So the first theorem gives "
        "a U₁ with the eigenvalues R². So r, the rank of $S_t$, is the size of R and of every U₁. "
        "The second theorem shows that every U₁ lies in the span of the first.",
        "$H_t V R^{-1}$ is formed from matrices of d × n, n × r and r × r entries.",
    ],
)
GRAM = equal(H_t.T * H_t, V * R * R * V.T)
ROOTS = [TOTAL, positive_definite(R), equal(V.T * V, identity(r)), GRAM]
lifted = H_t * V * inverse(R)
LIFTED = equal(lifted.T * lifted, identity(r)), equal(S_t, lifted * (R * R) * lifted.T)


@gram.shows(*LIFTED, given=ROOTS, on=on(data_sets))
def the_gram_matrix_decomposes_the_total_scatter() -> Steps:
    orthonormal, symmetric, cancels = ROOTS[2], facts.symmetric(S=R), facts.cancels(M=R)
    yield chain(
        lifted.T * lifted,
        eq(inverse(R) * V.T * (V * R * R * V.T) * V * inverse(R), GRAM, symmetric),
        eq(identity(r), orthonormal, cancels),
    )
    missed = (H_t - H_t * V * V.T).T
    yield chain(missed * missed.T, eq(zero(n, n), GRAM, orthonormal))
    yield (kept := chain(V * V.T * H_t.T, eq(H_t.T, facts.vanishing_square(A=missed))))
    yield chain(
        S_t,
        eq(H_t * V * V.T * H_t.T, TOTAL, kept),
        eq(lifted * (R * R) * lifted.T, symmetric, cancels),
    )


@gram.shows(
    equal(U_1, lifted * (R * R * lifted.T * U_1 * inverse(Sigma_r))),
    given=[*ROOTS, DECOMPOSED, ORTHONORMAL, positive_definite(Sigma_r)],
    on=on(data_sets),
)
def it_gives_the_span_of_any_such_eigenvectors() -> Steps:
    yield chain(
        U_1,
        eq(S_t * U_1 * inverse(Sigma_r), DECOMPOSED, ORTHONORMAL, facts.cancels(M=Sigma_r)),
        eq(
            lifted * (R * R * lifted.T * U_1 * inverse(Sigma_r)),
            the_gram_matrix_decomposes_the_total_scatter,
        ),
    )


DERIVATIONS = {
    derivation.id: derivation
    for derivation in (
        scatter_sum,
        null_space,
        loog_equivalence,
        families_optimal,
        transpose_repaired,
        gram,
    )
}
