"""`dlfe.ye` against exact arithmetic and an SVD, and on stored data at its thresholds."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from numpy.testing import assert_allclose

from dlfe import ye
from dlfe.arrays import EPS
from strategies import datasets, datasets_with_matrices, family_members
from theorems.ye2008.reference import Reference, exactly, floats, null_part

seeded = settings(derandomize=True, database=None, deadline=None)
ROUTES = (ye.GramWhitening, ye.CovarianceWhitening)
# The second coordinate tells the classes apart. The first is noise, and the third repeats it.
NOISE_TWICE = ye.Dataset([[1, 0, 1], [-1, 0, -1], [1, 2, 1], [-1, 2, -1]], [0, 0, 1, 1])
SIGNS = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])


def close(actual, known, error):
    assert_allclose(actual, known, rtol=2 * EPS, atol=error)


@seeded
@given(datasets())
def test_the_scatter_matrices_are_the_exact_ones(data):
    for name in ("total", "between", "within"):
        known = floats(getattr(exactly(data), name))
        close(getattr(data, name), known, Reference(data).scatter_error)


@seeded
@given(datasets_with_matrices(2))
def test_the_criterion_is_the_exact_one_at_any_rank(instance):
    data, (entries, other) = instance
    exact = exactly(data)
    for G in (sp.Matrix(entries), sp.Matrix(entries).row_join(null_part(exact.total, other))):
        # The features' span is known to the rounding of their terms over their least spread.
        spreads = np.linalg.svdvals(data.centred @ floats(G))[: (exact.total * G).rank()]
        terms = np.linalg.norm(np.abs(data.points) @ np.abs(floats(G)))
        error = 8 * sum(data.points.shape) * EPS * float(np.sum(terms / spreads))
        close(ye.criterion(data, floats(G)), float(exact.criterion(G)), error)


@seeded
@given(datasets())
def test_both_routes_decompose_the_total_scatter(data):
    reference = Reference(data)
    error = reference.relative_error
    for whitening in (route(data) for route in ROUTES):
        assert whitening.rank == reference.r
        families, T = ye.Families(whitening), whitening.lift(np.eye(reference.r))
        close(families.range_basis @ families.range_basis.T, reference.range_projector, error)
        close(families.eigenvalues / reference.total_eigenvalues, 1, error)
        close(T.T @ data.total @ T, np.eye(reference.r), error)
        close(whitening.whitened_points(), reference.centred @ T, error)
        close(whitening.between_factor, data.between_factor @ T, error)


@seeded
@given(datasets())
def test_the_discriminants_diagonalise_the_between_scatter(data):
    reference, (values, G) = Reference(data), ye.discriminants(ye.whiten(data))
    error = 4 * reference.q * reference.relative_error
    close(values, reference.fisher_eigenvalues[: reference.q], error)
    close(G.T @ data.between @ G, np.diag(values), error)
    if reference.q:
        ulda, olda = ye.ulda(data), ye.olda(data)
        close(ulda.T @ data.total @ ulda, np.eye(reference.q), error)
        close(olda.T @ olda, np.eye(reference.q), error)
        for member in (ulda, olda):
            close(ye.criterion(data, member), reference.maximum(reference.q), error)
            close(reference.range_projector @ member, member, error * np.linalg.norm(member))
        Z = olda.T @ ulda
        close(np.triu(Z), Z, error * np.linalg.norm(Z))
        assert (np.diag(Z) > 0).all(), "OLDA keeps the order and the signs of ULDA"


@seeded
@given(family_members(singular=True))
def test_the_printed_family_has_the_transpose(member):
    data, Z, Y = member
    families = ye.Families(ye.whiten(data))
    Lambda = families.reduced_solution(len(Z))
    stacked = np.vstack([Lambda @ Z, Y])
    error = Reference(data).relative_error * np.linalg.norm(stacked)
    close(families.basis @ families.loog_as_printed(Lambda, Z, Y), stacked, error)


@pytest.mark.parametrize("unit", [2.0**-60, 2.0**60])
@pytest.mark.parametrize(
    ("weight", "tol", "known"),
    [(2.0**-40, None, 1), (2.0**-10, 2.0**-12, 1), (2.0**-10, 2.0**-11, 0), (0, None, 0)],
)
def test_a_faint_feature_counts_in_full_down_to_the_tolerance(unit, weight, tol, known):
    close(ye.criterion(NOISE_TWICE, unit * np.array([1, weight, -1]), tol), known, 8 * EPS)


@pytest.mark.parametrize("unit", [2.0**-60, 2.0**60])
@pytest.mark.parametrize(
    ("power", "tol", "known"),
    [(20, None, False), (22, None, True), (10, 2.0**-13, False), (10, 2.0**-12, True)],
)
def test_equivalence_is_decided_to_its_tolerance(unit, power, tol, known):
    G1, G2 = np.array([[1, 0], [0, 0], [-1, 0]]), np.array([[-1, 0], [2.0**-power, 0], [1, 0]])
    assert ye.are_equivalent(NOISE_TWICE, unit * G1, unit * G2, tol) == known


@pytest.mark.parametrize("unit", [2.0**-60, 2.0**60])
@pytest.mark.parametrize(("tol", "known"), [(2.0**-21, 2), (2.0**-19, 1)])
def test_ranks_are_counted_to_a_given_tolerance(unit, tol, known):
    """In both data sets, the eigenvalues are in a ratio of about 2⁻²⁰."""
    flat = ye.Dataset(unit * SIGNS @ [[1, 1], [2.0**-10, -(2.0**-10)]], [0, 0, 1, 1])
    assert [route(flat, tol).rank for route in ROUTES] == [known, known]
    points = np.vstack([SIGNS * [1, 2.0**-10] + step for step in ([0, 1], [0, -1])])
    assert ye.ulda(ye.Dataset(unit * points, [0, 1, 2, 3] * 2), tol=tol).shape[1] == known


@pytest.mark.parametrize("constants", [0, 3])
@pytest.mark.parametrize("labels", ["abcd", "dbac"])
def test_ties_go_to_the_widest_margin(constants, labels):
    """On undersampled data every eigenvalue is 1. These corners of a box spread 3 : 2 : 1."""
    corners = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]) * [1, 3, 2]
    data = ye.Dataset(np.pad(np.hstack([corners, -corners]), [(0, 0), (0, constants)]), [*labels])
    axes = np.eye(3)[:, [1, 2, 0]]
    known = np.pad(np.vstack([axes, -axes]), [(0, constants), (0, 0)]) / [12, 8, 4]
    close(ye.ulda(data), known, Reference(data).relative_error)


@pytest.mark.parametrize("units", [[1e-8, 1e8, 1e7, 1.0], [1e8, 1e-8, 1.0, 1e-8]])
def test_the_units_of_enough_points_play_no_part(units):
    points = np.array([[0, 0, 0, 5], [3, -1, -1, 5], [1, 2, 2, 5]]).repeat([1, 2, 3], axis=0)
    labels = np.repeat([0, 1, 2], [1, 2, 3])
    data, scaled = ye.Dataset(points, labels), ye.Dataset(points * units, labels)
    scores = (np.abs(each.centred @ ye.ulda(each)) for each in (scaled, data))
    close(*scores, Reference(data).relative_error)


@pytest.mark.parametrize("mixing", [[[1, 1], [0, 1]], [[1, 1], [0, 2.0**-4]]])
def test_close_eigenvalues_keep_their_order(mixing):
    longer = 1 + 2.0**-20
    points = np.vstack([SIGNS * [1, longer] + step for step in SIGNS])
    data = ye.Dataset(points @ mixing, [0, 1, 2, 3] * 4)
    error = len(points) * EPS * np.linalg.cond(data.total)
    close(ye.criterion(data, ye.ulda(data, 1)), longer**2 / (1 + longer**2), error)
