"""`recommend` names the criterion and the size of a planted source, and shows why."""

import numpy as np
import pandas as pd
import pytest
from estimator_samples import SHAPES, accuracy, correlation, gaussians, mixed
from matplotlib.figure import Figure
from sklearn.base import clone
from sklearn.datasets import load_wine

import dlfe
from dlfe.estimators import recommend


def plant(kind, hidden, y, rng):
    if kind == "means on a line":
        hidden[:, 0] += 1.5 * y
    if kind == "means on a plane":
        hidden[:, :2] += 2 * np.eye(3, 2)[y]
    if kind == "spreads":
        hidden[:, 0] *= 1 + 1.5 * y
    if kind == "spreads beyond K − 1":
        hidden[:, :3] *= 1 + 2 * np.eye(3)[y]
    if kind == "means and spreads on one line":
        hidden[:, 0] = hidden[:, 0] * (1 + y / 2) + 3 * y
    if kind == "modes":
        hidden[y == 1, 0] = SHAPES["bimodal"](rng, np.sum(y == 1))


@pytest.mark.parametrize("noise", ["gaussian", "t in each feature", "t in each row"])
@pytest.mark.parametrize(
    ("kind", "criterion", "d"),
    [
        ("nothing", "lda", 0),
        ("means on a line", "lda", 1),
        ("means on a plane", "lda", 2),
        ("means and spreads on one line", "lda", 1),
        ("spreads", "hda", 1),
        ("spreads beyond K − 1", "hda", 3),
        ("modes", "mmi", 1),
    ],
)
def test_planted_sources(kind, criterion, d, noise):
    rng, y = np.random.default_rng(0), np.arange(900) % 3
    hidden = rng.standard_normal((900, 6))
    if noise != "gaussian":
        hidden /= np.sqrt(rng.chisquare(5, (900, 1 if "row" in noise else 6)) / 3)
    plant(kind, hidden, y, rng)
    X = mixed(hidden, rng)
    advice = recommend(X, y)
    assert (advice.criterion, advice.n_components) == (criterion, d)
    scores = advice.estimator.transform(X)
    assert scores.shape == (900, d)
    assert all(correlation(scores, source) > 0.9 for source in hidden.T[:d])


@pytest.mark.parametrize("shape", [(150, 8), (45, 500)])
def test_copies_of_noise_are_no_evidence(shape):
    X, y = (each.repeat(5, axis=0) for each in gaussians(*shape, gap=0))
    assert recommend(X, y).n_components == 0


def test_the_intervals_hold_the_true_information():
    problem = dlfe.GaussianProblem([0.3, 0.7], [[0, 0, 0], [1.5, 0, 0]], np.eye(3))
    for row in recommend(*problem.sample(20_000, rng=0)).evidence:
        assert row.low < dlfe.mutual_information(problem).value < row.high < row.low + 0.05


def test_a_rare_class_is_not_sampled_away():
    X, y = np.random.default_rng(0).standard_normal((40_000, 3)), np.arange(40_000) < 40
    X[y, 0] += 2
    assert recommend(X, y).n_components == 1


def test_wide_data():
    train = gaussians(45, 400, gap=10)
    advice = recommend(*train)
    assert (advice.criterion, advice.n_components) == ("lda", 2)
    assert accuracy(advice.estimator, train, gaussians(300, 400, seed=1, gap=10)) > 0.98


def test_means_that_coincide_exactly_rule_lda_out():
    X, y = np.tile([[-1], [1], [-9], [9]], (20, 1)), np.tile([0, 0, 1, 1], 20)
    advice = recommend(X, y)
    assert (advice.criterion, advice.n_components) == ("hda", 1)


def test_awkward_rows_and_columns_change_no_advice():
    X, y = gaussians(300, 5)
    X = np.column_stack([X * [1e-6, 1, 1e6, 1, 1], X[:, 1], np.ones(300)])
    X[7, 3:5], y[11] = 999999999, 3
    advice = recommend(X, y)
    assert (advice.criterion, advice.n_components) == ("lda", 2)


def test_a_frame_gives_a_plain_fitted_estimator_and_the_same_advice_twice():
    X, y = load_wine(return_X_y=True, as_frame=True)
    advice, named = recommend(X, y), recommend(X, y.map({0: "z", 1: "a", 2: "m"}))
    assert advice.evidence == named.evidence
    assert list(advice.estimator.feature_names_in_) == list(X)
    refitted = clone(advice.estimator).fit(X, y)
    np.testing.assert_array_equal(refitted.components_, advice.estimator.components_)


def test_the_table_and_the_plot_show_the_evidence():
    advice = recommend(*gaussians(300, 4))
    verdict, _, header, *lines = str(advice).splitlines()
    assert (verdict, header.split()) == (
        "Use LDA(n_components=2).",
        ["Features", "LDA", "HDA", "MMI"],
    )
    table = pd.DataFrame(advice.evidence).set_index(["criterion", "n_components"])
    chosen = table.loc["lda", 2]
    assert f"{chosen.information:.3f} ± {chosen.high - chosen.information:.3f} *" in lines[1]
    axes = advice.plot(Figure().subplots())
    for bars in axes.containers:
        expected = table.information[bars.get_label().lower()]
        np.testing.assert_array_equal(bars.lines[0].get_ydata(), expected)
    assert len(axes.containers) == 3


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0], [1], [2]], [0, 1, 2], "too few different rows"),
        ([[1], [1], [1], [1]], [0, 1, 0, 1], "no spread"),
        ([[0], [np.nan], [2], [3]], [0, 1, 0, 1], "NaN"),
        ([[0], [1], [2], [3]], [0, 0, 0, 0], "only one class"),
        ([[0], [1], [2], [3]], [0, 1, None, 1], "no label in row 2"),
    ],
)
def test_bad_input_is_named(X, y, message):
    with pytest.raises(ValueError, match=message):
        recommend(X, y)
