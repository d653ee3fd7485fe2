"""§2: Loog's family of solutions and Ye's."""

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from dlfe import ye
from dlfe.exact.ye import loog_member, pseudo_inverse, rank
from strategies.datasets import datasets_with_matrices
from theorems.runner import AtMost, Equal, Holds, Less, Undecided
from theorems.ye2008 import claim
from theorems.ye2008.instances import (
    ANY_MEMBERS,
    DATA_WITH_MATRIX,
    SINGULAR_DATA,
    SINGULAR_MEMBERS,
    in_both_families,
    null_part,
)
from theorems.ye2008.reference import Reference, exactly

optimal = claim(
    "ye-families-optimal",
    "§2",
    "Every member of Loog's family and of Ye's maximises (1).",
    uses=["ye-criterion"],
)


def reaches_the_maximum(member, G):
    """An error δ in the whitened data moves each of ℓ eigenvalues by δ.

    The features are orthonormal ones times Z. They err by δ‖Z‖, and by ‖Y‖ times the spread of
    the data along the computed U₂, which is δ times their least spread along U₁.
    """
    reference, width = Reference(member.data), len(member.Z)
    leak = np.sqrt(reference.total_eigenvalues[-1]) * np.linalg.norm(member.Y)
    amplification = np.linalg.cond(member.Z) + leak / np.linalg.svdvals(member.Z)[-1]
    error = width * reference.relative_error * amplification
    return Equal(ye.criterion(member.data, G), reference.maximum(width), error=error, scale=1)


@optimal.for_all(ANY_MEMBERS)
def both_families_reach_the_maximum(member):
    for G in in_both_families(member):
        yield reaches_the_maximum(member, G)


def rational_maximiser(exact):
    """A basis of the range of S_t⁺S_b, which the eigenvectors of nonzero eigenvalue span."""
    product = (pseudo_inverse(exact.total) * exact.between).to_DM()
    return product.to_field().columnspace().to_Matrix()


@optimal.for_all(DATA_WITH_MATRIX, evidence="exact")
def with_as_many_features_as_the_rank(instance):
    """With ℓ = q, members are rational though U is not: U₁ΛZ is any basis of that range."""
    data, (entries,) = instance
    exact = exactly(data)
    G = rational_maximiser(exact)
    G += null_part(exact, np.resize(entries, G.shape))
    return Equal(exact.criterion(G), exact.upper_bound())


transpose = claim(
    "loog-transpose",
    "§2; Loog (2007), (3)",
    r"Every $U^\top [\Lambda Z; Y]$ maximises (1), as Loog prints the family.",
    kind="misprint",
)
transpose_repaired = transpose.repaired(
    r"Every $U [\Lambda Z; Y]$ maximises (1), as Ye corrects it.", uses=["ye-families-optimal"]
)

TWO_POINTS = ye.Dataset([[0, 0, 0], [0, 1, 0]], [0, 1])
CYCLIC = sp.Matrix([[0, 0, 1], [1, 0, 0], [0, 1, 0]])


@transpose.counterexample(TWO_POINTS, CYCLIC, True, evidence="exact")
@transpose_repaired.example(TWO_POINTS, CYCLIC, False, evidence="exact")
def on_two_points(data, U, transposed):
    exact = exactly(data)
    assert U.T * exact.total * U == sp.diag(sp.S.Half, 0, 0), "U must diagonalise S_t"
    G = loog_member(U.T if transposed else U, sp.eye(1), sp.eye(1), sp.zeros(2, 1))
    return Equal(exact.criterion(G), exact.upper_bound())


@transpose.search(SINGULAR_MEMBERS)
def the_printed_family_reaches_the_maximum(member):
    families = ye.Families(ye.whiten(member.data))
    Lambda = families.reduced_solution(len(member.Z))
    return reaches_the_maximum(member, families.loog_as_printed(Lambda, member.Z, member.Y))


@transpose_repaired.for_all(SINGULAR_MEMBERS)
def the_corrected_family_reaches_the_maximum(member):
    data, Z, Y = member
    families, error = ye.Families(ye.whiten(data)), Reference(data).relative_error
    U, Lambda = families.basis, families.reduced_solution(len(Z))
    G = families.loog(Lambda, Z, Y)
    yield reaches_the_maximum(member, G)

    stacked = np.vstack([Lambda @ Z, Y])
    error *= np.linalg.norm(stacked)
    yield Equal(U.T @ G, stacked, "Ye's form", error=error)
    yield Equal(U @ families.loog_as_printed(Lambda, Z, Y), stacked, "Loog's form", error=error)


completeness = claim(
    "loog-completeness",
    "§2",
    r"For every $\ell \le r$, Loog's family, built on one maximiser $\Lambda$ of $F_0$, holds "
    "every maximiser of (1).",
    uses=["ye-families-optimal"],
    kind="missing hypothesis",
)
completeness_repaired = completeness.repaired(
    r"For $\ell \le q$, Loog's family holds every maximiser of (1), with $\Lambda$ ranging over "
    "all maximisers of $F_0$.",
    uses=["ye-criterion"],
)


@completeness.counterexample(
    ye.Dataset([[0, 1, 0], [0, -1, 0], [1, 0, 0]], [0, 0, 1]),
    sp.Matrix([[1, 0], [0, 0], [0, 1]]),
    evidence="exact",
)
def a_maximiser_has_a_full_rank_top(data, G):
    """In every member, U₁ᵀG = ΛZ has rank ℓ, since F₀(Λ) inverts ΛᵀΣ_rΛ."""
    exact = exactly(data)
    if not rank(G) == G.cols <= rank(exact.total) or exact.criterion(G) != exact.upper_bound():
        return Undecided("G is no maximiser of full rank with ℓ ≤ r")
    return Equal(rank(exact.total * G), G.cols, "rank U₁ᵀG")


@completeness.search(datasets_with_matrices(1, singular=True, max_size=4), evidence="exact")
def a_widened_maximiser_has_a_full_rank_top(instance):
    data, (extra,) = instance
    G = rational_maximiser(exactly(data)).row_join(sp.Matrix(extra[:, 0]))
    return a_maximiser_has_a_full_rank_top(data, G)


@completeness_repaired.for_all(DATA_WITH_MATRIX)
def every_maximiser_is_a_member(instance):
    """Split G as U[X; Y]. A singular X falls short, and any other X has F₀(X) = (1)."""
    data, (entries,) = instance
    reference, families = Reference(data), ye.Families(ye.whiten(data))
    width = min(entries.shape[1], reference.q)
    if width == 0:
        yield Undecided("no ℓ is at most q")
        return
    error, maximum = width * reference.relative_error, reference.maximum(width)
    U1, U2 = families.range_basis, families.null_basis
    entries = entries[:, :width]

    for G in (entries, ye.ulda(data, width) + U2 @ U2.T @ entries):
        X, Y = U1.T @ G, U2.T @ G
        value = ye.criterion(data, G)
        if G is entries and rank(sp.Matrix((data.points - data.points[0]).astype(int) @ G)) < width:
            yield Less(value, maximum, "a singular X is no maximiser", error=error)
            continue
        amplified = error * np.linalg.norm(G) / np.linalg.svdvals(X)[-1]
        yield Equal(families.loog(X, np.eye(width), Y), G, error=error * np.linalg.norm(G))
        yield Equal(families.reduced_criterion(X), value, "F₀ = (1)", error=amplified, scale=1)
        yield AtMost(value, maximum, error=amplified, scale=1)
    yield Equal(value, maximum, "the second G is a maximiser", error=amplified)


@completeness.counterexample(ye.Dataset(np.eye(3), [0, 1, 2]), 1)
@completeness.search(SINGULAR_DATA, st.integers(1, 3))
def maximisers_share_one_span(data, width):
    """The family is built on one Λ, so it is complete only if ΛZ gives all maximisers of F₀."""
    reference, families = Reference(data), ye.Families(ye.whiten(data))
    if width >= reference.q:
        return Undecided("there is no further eigenvector of nonzero eigenvalue")
    vectors = families.reduced_solution(width + 1)
    Lambda, rival = vectors[:, :-1], np.delete(vectors, -2, axis=1)
    shortfall = families.reduced_criterion(Lambda) - families.reduced_criterion(rival)
    return Holds(shortfall > width * reference.relative_error, "another span scores lower")
