"""Gaussian classes fitted to labelled rows."""

import numpy as np
import pandas as pd
import pytest

from dlfe import GaussianProblem

X = np.random.default_rng(0).normal(size=(40, 3))
Y = np.array(["b", "c", "a", "b"] * 10)


@pytest.mark.parametrize("written", [np.array, np.ndarray.tolist, pd.DataFrame])
def test_the_moments_are_those_of_maximum_likelihood(written):
    problem = GaussianProblem.from_data(written(X + 1e4), pd.Series(Y))
    classes = [X[np.equal(Y, label)] for label in "abc"]
    np.testing.assert_allclose(problem.priors, [0.25, 0.5, 0.25])
    np.testing.assert_allclose(problem.means - 1e4, [c.mean(axis=0) for c in classes], atol=1e-11)
    expected = [np.cov(c.T, bias=True) for c in classes]
    np.testing.assert_allclose(problem.covariances, expected, atol=1e-11)


def test_a_vector_is_one_feature():
    assert GaussianProblem.from_data([0, 2, 5, 9], [1, 1, 0, 0]).means.tolist() == [[7], [1]]


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        (X[:8], Y[:8], r"2 row\(s\) of class 'a'"),
        (np.c_[X, np.full(40, 0.1)], Y, "constant and redundant"),
        (np.c_[X, np.resize([0.3, 0.3, 0.1 + 0.2], 40)], Y, "constant and redundant"),
        (np.c_[X, X.sum(axis=1)], Y, "constant and redundant"),
        (np.float32(np.c_[X, X.mean(axis=1)] + 300), Y, "constant and redundant"),
        (X, Y[1:], "each of the 40 rows of X"),
        (X, np.zeros(40), "at least two classes"),
        (X, [None, *Y[1:]], "missing label"),
        (X, np.array([np.nan, *range(39)], dtype=object), "missing label"),
        (X * np.nan, Y, "X has NaN"),
        (X[None], Y, "one observation a row"),
    ],
)
def test_data_that_no_gaussian_fits_are_refused(rows, labels, message):
    with pytest.raises(ValueError, match=message):
        GaussianProblem.from_data(rows, labels)
