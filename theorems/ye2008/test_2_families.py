"""§2: Loog's family of solutions and Ye's."""

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from dlfe import ye
from dlfe.exact.ye import loog_member, pseudo_inverse, rank
from theorems.draws import datasets, datasets_with_matrices, members
from theorems.runner import Equal, Less, Undecided
from theorems.ye2008 import LOOG, claim
from theorems.ye2008.proofs import DERIVATIONS
from theorems.ye2008.reference import Reference, exactly, floats, null_part

optimal = claim(
    "ye-families-optimal",
    "§2",
    r"For $\ell \le r$, every member of Loog's family and of Ye's maximises (1).",
)
optimal.derive(DERIVATIONS["ye-families-optimal"])
transpose = claim(
    "loog-transpose",
    "§2, (3)",
    r"Every $U^\top [\Lambda Z; Y]$ maximises (1), as Loog prints the family.",
    paper=LOOG,
    kind="misprint",
)
transpose_repaired = transpose.repaired(
    r"Every $U [\Lambda Z; Y]$ maximises (1), as Ye corrects it."
)
transpose_repaired.derive(DERIVATIONS["loog-transpose-repaired"])


@optimal.for_all(members(), st.sampled_from(["loog", "ye"]))
@transpose.search(members(singular=True), st.just("loog as printed"))
@transpose_repaired.for_all(members(singular=True), st.just("loog"))
def a_member_reaches_the_maximum(member, family):
    data, Z, Y = member
    families, reference = ye.Families(ye.whiten(data)), Reference(data)
    Lambda, U = families.reduced_solution(len(Z)), families.basis
    G = {
        "loog": U @ np.vstack([Lambda @ Z, Y]),
        "ye": U @ np.vstack([Lambda @ Z, 0 * Y]),
        "loog as printed": U.T @ np.vstack([Lambda @ Z, Y]),
    }[family]
    # An error δ in the whitened data moves each of ℓ eigenvalues by δ. The features are orthonormal
    # ones times Z. They err by δ‖Z‖, and by ‖Y‖ times the spread of the data along the computed U₂,
    # which is δ times their least spread along U₁.
    leak = np.sqrt(reference.total_eigenvalues[-1]) * np.linalg.norm(Y)
    amplification = np.linalg.cond(Z) + leak / np.linalg.svdvals(Z)[-1]
    error = len(Z) * reference.relative_error * amplification
    maximum = reference.maximum(len(Z))
    return Equal(ye.criterion(data, G), maximum, "(1), and its maximum", error=error, scale=1)


@optimal.for_all(datasets_with_matrices(), evidence="exact")
def with_as_many_features_as_the_rank(instance):
    """With ℓ = q, members are rational though U is not: U₁ΛZ is any basis of range S_t⁺S_b."""
    data, (entries,) = instance
    exact = exactly(data)
    G = (pseudo_inverse(exact.total) * exact.between).to_DM().to_field().columnspace().to_Matrix()
    if not G.cols:
        return Undecided("the class means coincide")
    G += null_part(exact.total, np.resize(entries, G.shape))
    return Equal(exact.criterion(G), exact.upper_bound(), "(1), and its maximum")


TWO_POINTS = ye.Dataset([[0, 0, 0], [0, 1, 0]], [0, 1])
CYCLIC = sp.Matrix([[0, 0, 1], [1, 0, 0], [0, 1, 0]])


@transpose.counterexample(TWO_POINTS, CYCLIC, True, evidence="exact")
@transpose_repaired.example(TWO_POINTS, CYCLIC, False, evidence="exact")
def on_two_points(data, U, transposed):
    exact = exactly(data)
    assert U.T * exact.total * U == sp.diag(sp.S.Half, 0, 0), "U must diagonalise S_t"
    G = loog_member(U.T if transposed else U, sp.eye(1), sp.eye(1), sp.zeros(2, 1))
    return Equal(exact.criterion(G), exact.upper_bound(), "(1), and its maximum")


completeness = claim(
    "loog-completeness",
    "§2",
    r"In Loog's setting, where $\ell \le q$, his family holds every maximiser of (1). We read his "
    r"$\Lambda$ as ranging over all maximisers of $F_0$.",
    paper=LOOG,
    uses=["ye-criterion"],
)
needs_rank = completeness.needs(
    "rank", r"For every $\ell \le r$, Loog's family holds every maximiser of (1)."
)

THREE_POINTS = ye.Dataset([[0, 1, 0], [0, -1, 0], [1, 0, 0]], [0, 0, 1])


def more_features_than_q(instance):
    data, (entries,) = instance
    return entries.shape[1] > Reference(data).q


@completeness.for_all(
    datasets_with_matrices(singular=True), evidence="exact", unless=more_features_than_q
)
@needs_rank.counterexample((THREE_POINTS, np.eye(3, 2, dtype=int)[None]), evidence="exact")
@needs_rank.search(datasets_with_matrices(singular=True, max_size=4), evidence="exact")
def a_maximiser_has_a_top_of_full_rank(instance):
    """In every member, U₁ᵀG = ΛZ has rank ℓ, since F₀ inverts ΛᵀΣ_rΛ.

    The maximisers come from no family: they are features that are constant within each class.
    """
    data, (entries,) = instance
    exact = exactly(data)
    G = null_part(exact.within, entries)
    if not rank(G) == G.cols <= rank(exact.total):
        return Undecided("G is not of full rank with ℓ ≤ r")
    # No eigenvalue of S_t⁺S_b is above 1.
    if exact.criterion(G) != min(G.cols, exact.upper_bound()):
        return Undecided("G is not known to be a maximiser")
    return Equal(rank(exact.total * G), G.cols, "the rank of U₁ᵀG, and ℓ")


@completeness.for_all(datasets_with_matrices(), st.booleans(), unless=more_features_than_q)
def a_matrix_falls_short_as_far_as_its_top_does(instance, constant_in_each_class):
    """So G = U[X; Y] maximises (1) only if X maximises F₀, and then it is a member with Λ = X."""
    data, (entries,) = instance
    exact, reference, families = exactly(data), Reference(data), ye.Families(ye.whiten(data))
    G = null_part(exact.within, entries) if constant_in_each_class else sp.Matrix(entries)
    shortfall = reference.maximum(G.cols) - float(exact.criterion(G))
    error = G.cols * reference.relative_error
    if rank(exact.total * G) < G.cols:
        return Less(0.0, shortfall, "a singular X is no maximiser", error=error)
    X, F0 = families.range_basis.T @ floats(G), families.reduced_criterion
    error *= 1 + np.linalg.norm(floats(G)) / np.linalg.svdvals(X)[-1]
    of_the_top = F0(families.reduced_solution(G.cols)) - F0(X)
    return Equal(of_the_top, shortfall, "the shortfalls in F₀ and in (1)", error=error, scale=1)


ulda_and_olda = claim(
    "ye-ulda-olda",
    "§2",
    r"Ye's family has a member with $G^\top S_t G = I$ (ULDA) and one with $G^\top G = I$ (OLDA).",
    uses=["ye-families-optimal"],
    extension=True,
)


def equal_means(data):
    return Reference(data).q == 0


@ulda_and_olda.for_all(datasets(), st.integers(1, 4), unless=equal_means)
def both_are_members_with_their_constraints(data, width):
    """From any member, Z = (GᵀSG)^(-1/2) leads to the one with GᵀSG = I."""
    families, reference = ye.Families(ye.whiten(data)), Reference(data)
    width = min(width, families.range_basis.shape[1])
    member = families.range_basis @ families.reduced_solution(width)
    for S in (data.total, np.eye(len(member))):
        values, vectors = np.linalg.eigh(member.T @ S @ member)
        G = member @ (vectors / np.sqrt(values)) @ vectors.T
        error = width * reference.relative_error * np.sqrt(values[-1] / values[0])
        yield Equal(G.T @ S @ G, np.eye(width), "the constraint", error=error)
        yield Equal(ye.criterion(data, G), reference.maximum(width), "(1)", error=error)
