"""MMI finds a source that only the classes' shapes show, and does not flatter what it found."""

import numpy as np
import pytest
from estimator_samples import SHAPES, correlation, gaussians, mixed

from dlfe.estimators import MMI


@pytest.mark.parametrize("shape", ["bimodal", "skewed", "heavy", "faintly heavy"])
@pytest.mark.parametrize(("rows", "features", "classes"), [(5000, 30, 2), (10_000, 50, 3)])
def test_a_shape_among_many_features_is_found(shape, rows, features, classes):
    rng, y = np.random.default_rng(0), np.arange(rows) % classes
    hidden = rng.standard_normal((rows, features))
    hidden[y == 1, 0] = SHAPES[shape](rng, np.sum(y == 1))
    assert correlation(MMI(1).fit_transform(mixed(hidden, rng), y), hidden[:, 0]) > 0.9


@pytest.mark.parametrize("noise", ["gaussian", "bimodal", "heavy"])
def test_a_shape_is_found_beside_the_means_and_among_shapes_that_all_classes_share(noise):
    rng, y = np.random.default_rng(0), np.arange(6000) % 2
    hidden = SHAPES[noise](rng, (6000, 20))
    hidden[:, 0] = np.where(y, SHAPES["bimodal"](rng, 6000), rng.standard_normal(6000))
    hidden[:, 1] = rng.standard_normal(6000) + y
    scores = MMI(2).fit_transform(mixed(hidden, rng), y)
    assert min(correlation(scores, source) for source in hidden.T[:2]) > 0.95


@pytest.mark.parametrize(
    ("rows", "features", "copies"),
    [(60, 5, 1), (300, 10, 1), (300, 10, 4), (1000, 30, 1), (20_000, 10, 1), (45, 2000, 1)],
)
def test_noise_holds_no_information(rows, features, copies):
    for seed in range(3):
        X, y = (each.repeat(copies, axis=0) for each in gaussians(rows, features, seed, gap=0))
        assert 0 <= MMI().fit(X, y).information_ < 0.01


@pytest.mark.parametrize("shape", [(150, 4), (60, 100)])
def test_few_rows_of_distant_classes_still_show_their_information(shape):
    # A quarter of the rows vouch for the best of 25 posteriors, and doubt costs 0.01.
    caution = np.log(25) / (shape[0] // 4) + 0.02
    assert np.log(3) - caution < MMI().fit(*gaussians(*shape, gap=8)).information_ <= np.log(3)
