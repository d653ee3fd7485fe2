"""`whiten` decides the rank from the points, at their precision."""

import numpy as np
import pytest

from dlfe import ye
from dlfe.ye.whitening import PointWhitening


def dataset(points):
    return ye.Dataset(points, np.arange(len(points)) % 3)


def of_rank(n, d, rank):
    rng = np.random.default_rng(0)
    return rng.standard_normal((n, rank)) @ rng.standard_normal((rank, d))


SHAPES = pytest.mark.parametrize(("n", "d"), [(200, 8), (9000, 40), (12, 300)])


@SHAPES
@pytest.mark.parametrize(("dtype", "offset"), [("f8", 0), ("f8", 1e9), ("f4", 300), ("f2", 3)])
def test_rounding_adds_no_rank(n, d, dtype, offset):
    assert ye.whiten(dataset((of_rank(n, d, 5) + offset).astype(dtype))).rank == 5


@SHAPES
def test_a_direction_too_thin_for_the_squares_counts(n, d):
    thin = np.random.default_rng(1).standard_normal((n, 1)) * (-1) ** np.arange(d)
    data = dataset(of_rank(n, d, 5) + 1e-9 * thin)
    whitening = ye.whiten(data)
    assert (whitening.rank, ye.whiten(data, tol=1e-13).rank) == (6, 5)
    points = whitening.whitened_points()
    np.testing.assert_allclose(points.T @ points, np.eye(6), atol=1e-5)


@SHAPES
@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_a_wild_row_adds_one_to_the_rank(n, d, dtype):
    points = of_rank(n, d, 5).astype(dtype)
    points[3] = 999999999
    assert ye.whiten(dataset(points)).rank == 6


@SHAPES
def test_exact_repeats_need_no_slow_route(n, d):
    points = of_rank(n, d, min(n, d))
    points[-1] = points[0]
    points[:, -1] = points[:, 0]
    whitening = ye.whiten(dataset(points))
    assert whitening.rank == min(n - 2, d - 1)
    assert not isinstance(whitening, PointWhitening)


def test_exact_integers_at_a_large_offset_vary():
    assert ye.whiten(dataset(10**12 + np.eye(6, 3, dtype=int))).rank == 3


@pytest.mark.parametrize("offset", [0, 0.3, 1e6])
def test_the_total_scatter_is_accurate_at_any_offset(offset):
    points = np.random.default_rng(0).integers(-1024, 1025, (64, 3)) / 1024
    expected = 64 * np.cov(points.T, bias=True)
    np.testing.assert_allclose(dataset(points + offset).total, expected, atol=1e-13)
