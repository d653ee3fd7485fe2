"""§3: the two families differ only where the data never go."""

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from dlfe import ye
from dlfe.exact import general_matrix
from dlfe.exact.ye import loog_member, ye_member
from theorems.draws import members, singular_datasets
from theorems.runner import Equal, Holds
from theorems.ye2008 import claim
from theorems.ye2008.proofs import DERIVATIONS
from theorems.ye2008.reference import Reference, exactly, labelled

equivalent = claim(
    "ye-loog-equivalence",
    "§3",
    r"Members with the same $\Lambda$ and $Z$ project the centred data identically, for any $Y$.",
)
equivalent.derive(DERIVATIONS["ye-loog-equivalence"])
off_the_hull = equivalent.needs(
    "training-hull", r"Members with the same $\Lambda$ and $Z$ project every point identically."
)
null_space = claim(
    "ye-null-space",
    "§3, Remark 3.1",
    r"$U_2^\top S_b U_2 = U_2^\top S_w U_2 = 0$.",
)
null_space.derive(DERIVATIONS["ye-null-space"])


def flat_data(d, r, sizes):
    """General points in a general r-flat, and bases [U₁, U₂] along it and across it.

    Any two bases are these times square matrices, which the general Λ and Y absorb.
    """
    slopes = general_matrix("s", d - r, r)
    U1, U2 = sp.eye(r).col_join(slopes), (-slopes.T).col_join(sp.eye(d - r))
    n = sum(sizes)
    points = general_matrix("x", n, r) * U1.T + sp.ones(n, 1) * general_matrix("o", 1, d)
    return labelled(points, sizes), U1.row_join(U2)


@equivalent.step([(3, (1, 2))])
def scatter_along_a_vector_is_a_sum_of_squares(d, sizes):
    """So uᵀS_tu = 0 forces uᵀ(a_i − c) = 0 for every point: the data lie in a flat."""
    data, u = labelled(general_matrix("a", sum(sizes), d), sizes), general_matrix("u", d, 1)
    return Equal((u.T * data.total * u)[0], sum(score**2 for score in u.T * data.centred))


@equivalent.identity([(2, 1, 1, (1, 2)), (4, 2, 2, (1, 2))])
def in_general_symbols(d, r, width, sizes):
    data, U = flat_data(d, r, sizes)
    Lambda, Z = general_matrix("l", r, width), general_matrix("z", width, width)
    G1 = loog_member(U, Lambda, Z, general_matrix("y", d - r, width))
    return Equal(G1.T * data.centred, ye_member(U, Lambda, Z).T * data.centred)


TWO_CLASSES = ye.Dataset([[-1, 0], [1, 0]], [0, 1])
STEPS = st.tuples(*3 * [st.sampled_from((0, 1, -1, 2))])


@equivalent.for_all(members(singular=True), STEPS)
@off_the_hull.search(members(singular=True), STEPS, st.just(False))
def both_members_project_alike(member, steps, in_the_hull=True):
    """The data, and a point some steps from the first: towards other points, or along the axes."""
    data, Z, Y = member
    families = ye.Families(ye.whiten(data))
    Lambda = families.reduced_solution(len(Z))
    G1, G2 = families.loog(Lambda, Z, Y), families.ye(Lambda, Z)
    ways = data.points - data.points[0] if in_the_hull else np.eye(data.dimension)
    point = data.points[0] + np.resize(steps, len(ways)) @ ways
    offsets = np.vstack([data.points, point]) - data.centroid
    error = Reference(data).relative_error * np.linalg.norm(offsets) * np.linalg.norm(G1)
    yield Equal(offsets @ G1, offsets @ G2, "Loog's features, and Ye's", error=error)
    yield Holds(ye.are_equivalent(data, G1, G2), "they are equivalent, by Definition 1.1")


@off_the_hull.counterexample(TWO_CLASSES, 2, (1, -1), evidence="exact")
def both_members_choose_the_same_class(data, y, point):
    """U = I and Λ = Z = 1. The class centroids project to ∓1, so the sign decides."""
    exact, one = exactly(data), sp.eye(1)
    G1, G2 = loog_member(sp.eye(2), one, one, y * one), ye_member(sp.eye(2), one, one)
    assert exact.criterion(G1) == exact.criterion(G2) == exact.upper_bound()
    assert exact.are_equivalent(G1, G2)
    offset = sp.Matrix(point) - exact.centroid
    return Equal(sp.sign(G1.dot(offset)), sp.sign(G2.dot(offset)), "the side of the boundary")


@null_space.identity([(2, 1, (2, 2)), (3, 2, (1, 2))])
def holds_no_scatter_in_general_symbols(d, r, sizes):
    data, U = flat_data(d, r, sizes)
    for scatter in (data.total, data.between, data.within):
        yield Equal(U[:, r:].T * scatter * U[:, r:], sp.zeros(d - r))


@null_space.for_all(singular_datasets())
def holds_no_scatter(data):
    reference, U2 = Reference(data), ye.Families(ye.whiten(data)).null_basis
    # U₂ leans into the range of S_t by the relative error, which enters squared.
    error = reference.scatter_error + reference.relative_error**2 * data.total.trace()
    for scatter in (data.between, data.within):
        yield Equal(U2.T @ scatter @ U2, 0.0, error=error, scale=reference.total_eigenvalues[-1])
