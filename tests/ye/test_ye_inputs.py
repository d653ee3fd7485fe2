"""`dlfe.ye` as software. Its mathematics is checked in theorems/ye2008."""

from fractions import Fraction

import numpy as np
import pytest

from dlfe import ye

POINTS, LABELS = [[0, 1, 0], [0, -1, 0], [1, 0, 0]], ["b", "b", "a"]
DATA = ye.Dataset(POINTS, LABELS)
FAMILIES = ye.Families(ye.whiten(DATA))


@pytest.mark.parametrize("convert", [np.float32, np.int8, np.vectorize(Fraction, otypes=[object])])
def test_any_real_numbers_give_the_same_scatter(convert):
    np.testing.assert_array_equal(ye.Dataset(convert(POINTS), LABELS).total, DATA.total)


def test_the_repr_can_be_pasted():
    copy = eval(repr(DATA), {"Dataset": ye.Dataset})
    assert (copy.points.tolist(), copy.labels.tolist()) == (POINTS, [0, 0, 1])


def test_a_vector_is_one_feature_and_a_zero_matrix_scores_nothing():
    assert ye.criterion(DATA, [1, 0, 0]) == pytest.approx(1)
    assert ye.criterion(DATA, np.zeros((3, 2))) == 0


def test_the_route_follows_the_smaller_matrix():
    assert isinstance(ye.whiten(DATA), ye.CovarianceWhitening)
    assert isinstance(ye.whiten(ye.Dataset(POINTS[1:], LABELS[1:])), ye.GramWhitening)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ye.Dataset([1, 2], [0, 1]), r"points has shape \(2,\)"),
        (lambda: ye.Dataset([[1j], [2]], [0, 1]), "points must be real"),
        (lambda: ye.Dataset([[np.nan], [2]], [0, 1]), "points .* contains NaN"),
        (lambda: ye.Dataset(POINTS, [0, 1]), "one label for each of the 3 points"),
        (lambda: ye.Dataset(POINTS, [0, 1, np.nan]), "labels contains NaN"),
        (lambda: ye.Dataset(POINTS, [1, 1, 1]), "only one class"),
        (lambda: ye.whiten(ye.Dataset([[1], [1]], [0, 1])), "no spread"),
        (lambda: ye.whiten(DATA, tol=1), "tol is 1"),
        (lambda: ye.criterion(DATA, [[1, 0, 0]]), r"G has shape \(1, 3\)"),
        (lambda: ye.criterion(DATA, [1, 0, np.inf]), "G has NaN or infinity"),
        (lambda: ye.are_equivalent(DATA, np.eye(3), [1, 0, 0]), r"G2 .* pass a \(3, 3\)"),
        (lambda: ye.ulda(DATA, 2), "n_features is 2, but .* has rank 1"),
        (lambda: FAMILIES.reduced_solution(3), "n_features is 3, but S_t has rank 2"),
        (lambda: FAMILIES.reduced_criterion(np.ones((2, 2))), "X has dependent columns"),
        (lambda: FAMILIES.ye([1, 0], [[0]]), "Z has dependent columns"),
        (lambda: FAMILIES.ye([1, 0, 0], [[1]]), "Lambda has shape"),
        (lambda: FAMILIES.loog([1, 0], [[1]], [[1, 1]]), r"Y .* pass a \(1, 1\)"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
