"""§2, continued: the two members of Ye's family that `dlfe.estimators` offers."""

import numpy as np
from hypothesis import strategies as st

from dlfe import ye
from dlfe.arrays import EPS
from theorems.runner import AtMost, Equal, Holds, Undecided
from theorems.ye2008 import claim
from theorems.ye2008.instances import ANY_DATA
from theorems.ye2008.reference import Reference

ulda_and_olda = claim(
    "ye-ulda-olda",
    "§2",
    r"Ye's family has a member with $G^\top S_t G = I$ (ULDA) and one with $G^\top G = I$ (OLDA).",
    uses=["ye-families-optimal"],
    extension=True,
)


@ulda_and_olda.for_all(ANY_DATA, st.integers(1, 4))
def are_members_with_their_constraints(data, width):
    reference = Reference(data)
    values, G = ye.discriminants(ye.whiten(data))
    yield Equal(len(values), reference.q, "rank S_b")
    if reference.q == 0:
        yield Undecided("the class means coincide")
        return
    # Eigenvalues within the whitening's resolution count as tied, and their vectors may mix.
    error, width = 4 * reference.q * reference.relative_error, min(width, reference.q)
    yield Equal(values, reference.fisher_eigenvalues[: reference.q], error=error)
    yield Equal(G.T @ data.between @ G, np.diag(values), "GᵀS_bG", error=error)
    yield Equal(G.T @ data.total @ G, np.eye(reference.q), "GᵀS_tG", error=error)
    yield Equal(ye.ulda(data), G, "ℓ = q by default")

    ulda, olda = ye.ulda(data, width), ye.olda(data, width)
    yield Equal(olda.T @ olda, np.eye(width), "GᵀG", error=error)
    for member in (ulda, olda):
        yield Equal(ye.criterion(data, member), reference.maximum(width), error=error)
        size = np.linalg.norm(member)
        yield Equal(reference.range_projector @ member, member, "Y = 0", error=error * size)
    Z = olda.T @ ulda
    yield Equal(np.triu(Z), Z, "OLDA keeps ULDA's order", error=error * np.linalg.norm(Z))
    yield AtMost(0.0, np.diag(Z), "and its signs")


@ulda_and_olda.example(0)
@ulda_and_olda.example(3)
def ties_go_to_the_widest_margin(constant_columns):
    """On undersampled data every eigenvalue is 1. These corners of a box spread 3 : 2 : 1."""
    corners = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]) * [1, 3, 2]
    points = np.pad(np.hstack([corners, -corners]), [(0, 0), (0, constant_columns)])
    axes = np.eye(3)[:, [1, 2, 0]]
    expected = np.pad(np.vstack([axes, -axes]), [(0, constant_columns), (0, 0)]) / [12, 8, 4]
    for labels in ("abcd", "dbac"):
        data = ye.Dataset(points, list(labels))
        yield Equal(ye.ulda(data), expected, error=Reference(data).relative_error)


@ulda_and_olda.example([1e-8, 1e8, 1e7, 1.0])
@ulda_and_olda.example([1e8, 1e-8, 1.0, 1e-8])
def ignore_the_units_of_enough_points(units):
    """Three classes at single points, so both eigenvalues are 1. One feature comes twice."""
    points = np.array([[0, 0, 0, 5], [3, -1, -1, 5], [1, 2, 2, 5]]).repeat([1, 2, 3], axis=0)
    labels = np.repeat([0, 1, 2], [1, 2, 3])
    data, scaled = ye.Dataset(points, labels), ye.Dataset(points * units, labels)
    error = Reference(data).relative_error
    scores = [np.abs(each.centred @ ye.ulda(each)) for each in (scaled, data)]
    yield Equal(*scores, "the same scores, up to sign", error=error)
    yield Equal(ye.criterion(scaled, ye.olda(scaled, 1)), 1.0, error=error)


@ulda_and_olda.example(2.0**-20, None, 2)
@ulda_and_olda.example(2.0**-30, None, 1)
@ulda_and_olda.example(2.0**-10, 2.0**-21, 2)
@ulda_and_olda.example(2.0**-10, 2.0**-19, 1)
def count_the_rank_to_their_tolerance(gap, tol, expected):
    """Four classes of two points. The second eigenvalue is about gap²."""
    means = np.array([[1, gap], [1, -gap], [-1, gap], [-1, -gap]])
    data = ye.Dataset(np.vstack([means + step for step in ([0, 1], [0, -1])]), [0, 1, 2, 3] * 2)
    for member in (ye.ulda, ye.olda):
        yield Holds(member(data, tol=tol).shape[1] == expected, "ℓ = rank S_b")


@ulda_and_olda.example(2.0**-20)
def keep_close_eigenvalues_in_order(gap):
    """The longer vector has the larger eigenvalue, and an ill-conditioned S_t is no excuse."""
    means = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) * [1, 1 + gap]
    points = np.vstack([means + step for step in ([1, 1], [1, -1], [-1, 1], [-1, -1])])
    for mixing in ([[1, 1], [0, 1]], [[1, 1], [0, 2.0**-4]]):
        data = ye.Dataset(points @ mixing, [0, 1, 2, 3] * 4)
        best = (1 + gap) ** 2 / (1 + (1 + gap) ** 2)
        error = len(points) * EPS * np.linalg.cond(data.total)
        yield Equal(ye.criterion(data, ye.ulda(data, 1)), best, error=error)
