"""Rounding is never a feature, and one wild row never hides the rest."""

import numpy as np
import pandas as pd
import pytest
from estimator_samples import gaussians, score

from dlfe.estimators import HDA, LDA, MMI, OLDA, ULDA

every_estimator = pytest.mark.parametrize("estimator", [LDA, HDA, MMI, ULDA, OLDA])
TRAIN, TEST = gaussians(300, 10, gap=2), gaussians(900, 10, seed=1, gap=2)


def readings(X, dtype, fault=0):
    """Values near 300, and a column that is the mean of two others."""
    X = (X + 300).astype(dtype)
    return np.column_stack([X, (X[:, 0] + X[:, 1]) / 2 + dtype(fault)])


def mixed_frame(X):
    return pd.DataFrame(X).astype({5: np.float64})


@every_estimator
@pytest.mark.parametrize("held", [np.asarray, list, mixed_frame])
def test_float32_rounding_is_no_feature(estimator, held):
    def scores(dtype):
        fitted = estimator().fit(held(readings(TRAIN[0], dtype)), TRAIN[1])
        return fitted.transform(held(readings(TEST[0], dtype, fault=0.01)))

    np.testing.assert_allclose(scores(np.float32), scores(np.float64), atol=0.02)


@pytest.mark.parametrize("estimator", [LDA, HDA, MMI])
def test_the_ridge_damps_rounding_that_a_scaler_has_hidden(estimator):
    train = readings(TRAIN[0], np.float32) - 300, TRAIN[1]
    test = readings(TEST[0], np.float32, fault=0.01) - 300, TEST[1]
    assert score(estimator(), train, test) > score(estimator(), TRAIN, TEST) - 0.02


@every_estimator
@pytest.mark.parametrize("shape", [(300, 10), (30, 80), (3000, 4)])
def test_a_column_that_is_constant_but_for_rounding_is_constant(estimator, shape):
    X, y = gaussians(*shape)
    column = np.where(np.arange(len(X)) % 7 < 3, 0.3, 0.1 + 0.2)
    assert not estimator().fit(np.column_stack([X, column]), y).components_[:, -1].any()


@every_estimator
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    ("shape", "where"),
    [
        ((1000, 10), np.s_[17]),
        ((1000, 10), np.s_[0, :4]),
        ((1000, 10), np.s_[[3, 500], 1:]),
        ((5000, 10), np.s_[4321]),
        ((120, 100), np.s_[17]),
        ((60, 100), np.s_[0]),
    ],
)
def test_a_wild_row_costs_no_more_for_being_wilder(estimator, dtype, shape, where):
    (X, y), test = gaussians(*shape), gaussians(900, shape[1], seed=1)
    clean, X = score(estimator(), (X, y), test), X.astype(dtype)
    X[where] = 1e6
    mild = score(estimator(), (X, y), test)
    X[where] = 999999999
    assert score(estimator(), (X, y), test) >= mild - 0.01 > clean - 0.06


@every_estimator
@pytest.mark.parametrize("shape", [(300, 10), (30, 80)])
def test_a_row_too_wild_for_float64_is_named(estimator, shape):
    X, y = gaussians(*shape)
    X[17] = 9.97e36
    with pytest.raises(ValueError, match=r"row 17 of points \(X\) is so far"):
        estimator().fit(X, y)
