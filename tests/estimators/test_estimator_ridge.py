"""The automatic ridge: no cliff in the number of rows, in their copies, or in thin directions."""

import numpy as np
import pytest
from estimator_samples import accuracy, correlation, gaussians, mixed, score
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from dlfe.estimators import HDA, LDA, MMI
from dlfe.estimators.copies import originals

regularised = pytest.mark.parametrize("estimator", [LDA, HDA, MMI])
TEST = gaussians(900, 100, seed=1)


@regularised
@pytest.mark.parametrize(
    ("rows", "jitter"),
    [
        (np.r_[0:95, 0], 0),
        (np.random.default_rng(0).integers(95, size=190), 0),
        (np.arange(95).repeat(70), 0),
        (np.arange(95).repeat(3), 0.01),
    ],
    ids=["one twice", "resampled", "each 70 times", "near copies"],
)
def test_copies_of_rows_give_about_the_same_fit(estimator, rows, jitter):
    X, y = train = gaussians(95, 100)
    copied = X[rows] + jitter * np.random.default_rng(2).standard_normal((len(rows), 100))
    fitted = estimator().fit(copied, y[rows])
    assert accuracy(fitted, train, TEST) > score(estimator(), train, TEST) - 0.03


def test_rows_that_repeat_by_chance_are_no_copies():
    rng = np.random.default_rng(0)
    np.testing.assert_array_equal(originals(rng.integers(3, size=(500, 4)) / 1), np.arange(500))
    np.testing.assert_array_equal(originals(rng.random((30, 4))[np.r_[0:30, 7]]), np.r_[0:30, 7])


@regularised
def test_no_cliff_where_the_rows_pass_the_features(estimator):
    X, y = gaussians(110, 100)
    fits = [(estimator().fit(X[:n], y[:n]), (X[:n], y[:n])) for n in range(97, 107)]
    assert min(accuracy(*fit, TEST) for fit in fits) > 0.95
    ridges = np.array([fitted.ridge_ for fitted, _ in fits])
    np.testing.assert_allclose(ridges[1:], ridges[:-1], rtol=0.03)


@regularised
@pytest.mark.parametrize(
    ("load", "rows"), [(load_digits, 60), (load_digits, 66), (load_breast_cancer, 28)]
)
@pytest.mark.filterwarnings("ignore:Only one sample available")
def test_few_real_rows_fit_as_well_as_under_ledoit_wolf(estimator, load, rows):
    X, y = load(return_X_y=True)
    leads = []
    for seed in range(8):
        order = np.random.default_rng(seed).permutation(len(X))
        train, test = ((X[at], y[at]) for at in (order[:rows], order[rows : rows + 400]))
        peer = LinearDiscriminantAnalysis(solver="eigen", shrinkage="auto")
        leads.append(score(estimator(), train, test) - score(peer, train, test))
    assert np.mean(leads) > -0.02
    assert min(leads) > -0.08


@regularised
@pytest.mark.parametrize("rows", [slice(None), slice(None, None, 12), slice(None, None, 20)])
def test_units_play_no_part_on_either_side_of_a_square(estimator, rows):
    X, y = (each[rows] for each in load_wine(return_X_y=True))
    scaled = X * 10.0 ** np.arange(-6, 7)
    expected = estimator().fit_transform(X, y)
    np.testing.assert_allclose(estimator().fit_transform(scaled, y), expected, atol=1e-6)


@regularised
@pytest.mark.parametrize("rows", [40, 4000])
@pytest.mark.parametrize("thickness", [1e-2, 1e-5, 1e-9])
def test_the_ridge_gives_way_to_means_that_differ_in_a_thin_direction(estimator, rows, thickness):
    def sample(size, seed):
        X, y = np.random.default_rng(seed).standard_normal((size, 6)), np.arange(size) % 2
        X[:, 1] = X[:, 0] + thickness * (X[:, 1] + 4 * y)
        return X, y

    assert score(estimator(), sample(rows, 0), sample(600, 1)) > 0.92


@pytest.mark.parametrize("estimator", [HDA, MMI])
def test_the_ridge_fades_before_it_hides_a_spread(estimator):
    rng, y = np.random.default_rng(0), np.arange(600) % 2
    hidden = rng.standard_normal((600, 8))
    hidden[:, 0] *= 1 + 2 * y
    X = mixed(hidden * [0.01, *[1] * 7], rng)
    assert correlation(estimator(1).fit_transform(X, y), hidden[:, 0]) > 0.98
