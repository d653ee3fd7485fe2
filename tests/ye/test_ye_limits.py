"""`dlfe.ye` on data that take several blocks, and at the thresholds of its tolerances."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from dlfe import ye
from dlfe.arrays import EPS, orthonormalize

# Three classes, which first appear in an order that is neither sorted nor its own inverse.
POINTS = np.array([[1, 0, 2], [4, 1, 0], [0, 3, 3], [2, 2, 1], [5, 0, 0], [1, 4, 6], [1, 4, 2]])
LABELS = np.array([7, 9, 5, 5, 9, 7, 7])
DATA = ye.Dataset(POINTS, LABELS)


@pytest.mark.parametrize("copies", [2**14])
def test_repeated_points_multiply_the_scatter(copies):
    data = ye.Dataset(POINTS.repeat(copies, axis=0).astype(np.float32), LABELS.repeat(copies))
    assert_allclose(data.labels[::copies], [0, 1, 2, 2, 1, 0, 0])
    residuals = POINTS - [POINTS[np.equal(LABELS, label)].mean(axis=0) for label in LABELS]
    within, total = residuals.T @ residuals, len(POINTS) * np.cov(POINTS.T, bias=True)
    for name, known in [("within", within), ("total", total), ("between", total - within)]:
        assert_allclose(
            getattr(data, name) / copies, known, rtol=0, atol=copies * EPS * total.max()
        )


@pytest.mark.parametrize("copies", [2**14])
def test_repeated_features_share_the_weights(copies):
    data = ye.Dataset(POINTS.repeat(copies, axis=1), LABELS)
    error = copies * EPS * np.linalg.cond(DATA.total)
    assert_allclose(
        abs(ye.ulda(data) * copies), abs(ye.ulda(DATA)).repeat(copies, axis=0), rtol=0, atol=error
    )


@pytest.mark.parametrize("units", [np.array([1.0, 1.0, 1.0]), np.array([1e-6, -1e6, 1.0])])
def test_the_heaviest_feature_has_a_positive_weight(units):
    data = ye.Dataset(POINTS * units, LABELS)
    weights = ye.ulda(data) * data.points.std(axis=0)[:, None]
    assert_allclose(weights.max(axis=0), abs(weights).max(axis=0))


@pytest.mark.parametrize("tol", [0])
def test_rounding_adds_no_discriminant_beyond_the_classes(tol):
    assert_allclose(ye.ulda(DATA, tol=tol).shape[1], DATA.n_classes - 1)


@pytest.mark.parametrize("small", [1e-12])
def test_a_small_row_stays_accurate_in_its_own_units(small):
    """The columns are orthogonal but for a product of two small numbers, so they only rescale."""
    G = np.array([[small, 2 * small], [3, 4], [4, -3]])
    assert_allclose(orthonormalize(G) / G, 1 / 5, rtol=0, atol=16 * EPS)


@pytest.mark.parametrize(("gap", "unit"), [(2.0**-10, 2.0**-30), (2.0**-10, 2.0**30)])
def test_features_cancel_at_the_tolerance(gap, unit):
    """The features u + gap·v and u − gap·v, where v alone tells the class."""
    u, v = np.array([[1, -1, 1, -1], [1, 1, -1, -1]])
    data = ye.Dataset(unit * np.column_stack([u + gap * v, u - gap * v]), v)
    default = 4 * (np.sqrt(4) + 2) * EPS
    twins = ye.Dataset(np.column_stack([u, u]), v)
    assert ye.criterion(twins, [1, -1], 0) == 0, "exact cancellation needs no tolerance"
    for factor in (0.9, 1.1):
        cancels, tol = factor > 1, factor * gap
        found = ye.criterion(data, [[3, 0], [-3, 0]], tol)
        assert_allclose(found, float(not cancels), rtol=0, atol=default / gap)
        assert ye.are_equivalent(data, [3, 0], [0, 3], tol) is cancels, "given tol"
        other = [1 + 2 * np.sqrt(default) / factor, 0]
        assert ye.are_equivalent(data, [1, 0], other) is cancels, "default tol"
