"""Awkward data that users really bring."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from estimator_samples import accuracy
from sklearn.neighbors import KNeighborsClassifier

from dlfe.estimators import HDA, LDA, MMI, OLDA, ULDA

every_estimator = pytest.mark.parametrize("estimator", [LDA, HDA, MMI, ULDA, OLDA])
scaled_estimators = pytest.mark.parametrize("estimator", [LDA, HDA, MMI, ULDA])
closed_forms = pytest.mark.parametrize("estimator", [LDA, ULDA, OLDA])


def blobs(rows=240, features=5, seed=0):
    """Three classes of different spreads, which the first few features tell apart."""
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 3
    X = rng.standard_normal((rows, features))
    X[:, 0] *= 1 + y / 2
    means = np.tile([[0, 0], [5, 0], [1, 4]], max(1, features // 20))
    X[:, : means.shape[1]] += means[y]
    return X, y


def peak_bytes(estimator, X, y):
    tracemalloc.start()
    estimator.fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return estimator, peak


def assert_same_scores(actual, expected):
    """To a millionth of their spread: the optimisers amplify rounding a little."""
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-6 * expected.std())


@every_estimator
@pytest.mark.parametrize("shape", [(240, 5), (30, 80)])
def test_a_constant_column_changes_nothing(estimator, shape):
    X, y = blobs(*shape)
    padded = np.insert(X, 2, 0.1, axis=1)
    assert_same_scores(estimator().fit_transform(padded, y), estimator().fit_transform(X, y))


@every_estimator
def test_duplicated_and_collinear_columns_fit_as_well(estimator):
    def widened(X, y):
        return np.column_stack([X, X[:, 0], X[:, 1] - 0.3 * X[:, 2]]), y

    train, test = blobs(), blobs(3000, seed=1)
    plain = accuracy(estimator().fit(*train), train, test)
    wide = accuracy(estimator().fit(*widened(*train)), widened(*train), widened(*test))
    assert wide >= plain - 0.01


@scaled_estimators
@pytest.mark.parametrize("m", [1, 2])
def test_units_change_nothing(estimator, m):
    X, y = blobs()
    units = np.array([1e-8, 1e8, 1, 1e-3, 1e5])
    assert_same_scores(estimator(m).fit_transform(X * units, y), estimator(m).fit_transform(X, y))


@scaled_estimators
def test_units_change_nothing_beside_a_duplicate(estimator):
    X, y = blobs()
    X = np.column_stack([X, X[:, 1]])
    scores = estimator().fit_transform(X * [1e-8, 1e8, 1, 1e-3, 1e5, 1e2], y)
    assert_same_scores(np.abs(scores), np.abs(estimator().fit_transform(X, y)))


@every_estimator
@pytest.mark.parametrize("shape", [(240, 5), (30, 80)])
def test_a_common_factor_is_harmless(estimator, shape):
    X, y = blobs(*shape)
    expected = estimator().fit_transform(X, y) * (1e-6 if estimator is OLDA else 1)
    assert_same_scores(estimator().fit_transform(X * 1e-6, y), expected)


@every_estimator
@pytest.mark.parametrize("shape", [(240, 5), (30, 80)])
def test_float32_around_a_large_offset(estimator, shape):
    X, y = blobs(*shape)
    shifted = (X + 1e4).astype(np.float32)
    expected = estimator().fit_transform(shifted.astype(float) - 1e4, y)
    assert_same_scores(estimator().fit_transform(shifted, y), expected)


@every_estimator
def test_a_column_that_is_constant_within_each_class_is_used(estimator):
    def noise_and_label(seed):
        y = np.arange(90) % 3
        return np.column_stack([np.random.default_rng(seed).standard_normal((90, 4)), y / 10]), y

    train = noise_and_label(0)
    assert accuracy(estimator(1).fit(*train), train, noise_and_label(1)) == 1


@every_estimator
def test_a_class_of_one_row_or_with_a_singular_covariance(estimator):
    (X, y), test = blobs(), blobs(900, seed=1)
    X[y == 0, 4] = 0
    test[0][test[1] == 0, 4] = 0
    y[-1] = 3
    assert accuracy(estimator().fit(X, y), (X, y), test) > 0.9


@every_estimator
@pytest.mark.parametrize("y", [[0, 1], [0, 0, 1], [0, 1, 2], [0, 1, 1, 0]])
def test_a_handful_of_rows_keep_their_classes_apart(estimator, y):
    for seed in range(5):
        X = np.random.default_rng(seed).standard_normal((len(y), 8))
        scores = estimator().fit_transform(X, y)
        assert KNeighborsClassifier(1).fit(scores, y).score(scores, y) == 1


def test_the_plain_criterion_is_finite_on_a_singular_class():
    X, y = blobs()
    X[y == 0, 4] = 0
    weights = HDA(1, shrinkage=0, ridge=0).fit(X, y).components_[0]
    np.testing.assert_allclose(weights / weights[4], [0, 0, 0, 0, 1], atol=1e-6)


@every_estimator
@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e200])
@pytest.mark.parametrize("shape", [(240, 5), (30, 80)])
def test_missing_and_overflowing_values_are_refused(estimator, bad, shape):
    X, y = blobs(*shape)
    X[7, 3] = bad
    with pytest.raises(ValueError, match="NaN, infinity or values too large"):
        estimator().fit(X, y)


@every_estimator
@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["a"] * 6, "only one class"),
        ([0.5, 1.5] * 3, "must hold classes"),
        (np.array(["a", 1] * 3, dtype=object), "mixes labels"),
        (np.array([0.5, 1.5] * 3, dtype=object), "must hold classes"),
        (["a", "b", "a", "b", None, "a"], "no label in row 4"),
        (["a", "b", "a", np.nan, "b", "a"], "no label in row 3"),
        ([0, 1, np.nan, 1, 0, 1], "no label in row 2"),
        (pd.Series(["a", "b", "a", "b", "a", pd.NA], dtype="string"), "no label in row 5"),
        (pd.Series([0, pd.NA, 0, 1, 0, 1], dtype="Int64"), "no label in row 1"),
        (pd.Series([0, pd.NA, 0, 1, 0, 1], dtype=object), "no label in row 1"),
        (pd.Categorical(["a", "b", None, "b", "a", "b"]), "no label in row 2"),
    ],
)
def test_labels_that_are_not_classes_are_refused(estimator, y, message):
    with pytest.raises(ValueError, match=message):
        estimator().fit(blobs(6)[0], y)


@every_estimator
def test_more_features_than_rows(estimator):
    train, test = blobs(45, 4000), blobs(90, 4000, seed=1)
    fitted, peak = peak_bytes(estimator(), *train)
    assert peak < 4000**2, "an eighth of a d × d matrix"
    assert accuracy(fitted, train, test) > 0.95


@pytest.mark.parametrize("estimator", [LDA, HDA, MMI])
def test_the_ridge_helps_where_features_and_rows_are_about_as_many(estimator):
    train, test = blobs(60, 59), blobs(900, 59, seed=1)
    assert accuracy(ULDA().fit(*train), train, test) < 0.7
    assert accuracy(estimator().fit(*train), train, test) > 0.9


@closed_forms
def test_closed_forms_stop_at_the_rank_of_the_means(estimator):
    X, y = blobs()
    with pytest.raises(ValueError, match=r"n_components is 3, but .* has rank 2"):
        estimator(3).fit(X, y)
    for label in range(3):
        X[y == label] -= X[y == label].mean(axis=0)
    with pytest.raises(ValueError, match="class means coincide"):
        estimator().fit(X, y)
    collinear = X + np.outer(y, [1, 2, 0, 0, 1])
    assert estimator().fit(collinear, y).n_components_ == 1
    with pytest.raises(ValueError, match="has rank 1"):
        estimator(2).fit(collinear, y)


@pytest.mark.parametrize("estimator", [HDA, MMI])
@pytest.mark.parametrize("m", [4, 5])
def test_searches_go_past_the_rank_of_the_means(estimator, m):
    X, y = blobs()
    scores = estimator(m, ridge=0).fit_transform(X, y)
    offsets = scores - np.array([scores[y == label].mean(axis=0) for label in range(3)])[y]
    np.testing.assert_allclose(offsets.T @ offsets / len(y), np.eye(m), atol=1e-6)


@every_estimator
def test_the_names_of_the_classes_change_no_bit(estimator):
    X, y = blobs(600)
    kept = (y == 0) | (np.arange(600) < 15)
    X, y = X[kept], y[kept]
    named = np.array(["zebra", "ant", "moth"])[y]
    np.testing.assert_array_equal(
        estimator().fit_transform(X, named), estimator().fit_transform(X, y)
    )


@every_estimator
@pytest.mark.parametrize("kind", [int, float, bool, np.int8])
def test_boxed_numbers_are_labels(estimator, kind):
    X, y = blobs()
    boxed = np.array([kind(label) for label in y % 2], dtype=object)
    np.testing.assert_array_equal(
        estimator().fit_transform(X, boxed), estimator().fit_transform(X, y % 2)
    )


@pytest.mark.parametrize("estimator", [HDA, MMI])
def test_memory_is_linear_in_the_classes(estimator):
    def peak(classes):
        rng, y = np.random.default_rng(0), np.arange(5 * classes) % classes
        X = rng.standard_normal((len(y), 6)) + rng.standard_normal((classes, 6))[y]
        return peak_bytes(estimator(2), X, y)[1]

    assert peak(400) < 5 * peak(100)


@pytest.mark.parametrize("estimator", [HDA, MMI])
@pytest.mark.parametrize(("classes", "features", "m"), [(250, 500, 2), (150, 500, None)])
def test_too_large_a_search_is_refused_before_it_takes_the_memory(estimator, classes, features, m):
    X = np.random.default_rng(0).standard_normal((600, features))
    tracemalloc.start()
    with pytest.raises(ValueError, match=f"{classes} classes, which is too large a search"):
        estimator(m).fit(X, np.arange(600) % classes)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20 * X.nbytes


def test_lda_needs_little_memory_beside_a_tall_matrix():
    X, y = blobs(60_000, 60)
    assert peak_bytes(LDA(), X, y)[1] < X.nbytes / 4


def test_intervals_are_labels_and_dates_are_no_features():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=list("abc"))
    thirds = pd.qcut(frame.pop("a"), 3)
    by_codes = LDA().fit(frame, thirds.cat.codes)
    assert np.array_equal(LDA().fit(frame, thirds).components_, by_codes.components_)
    with pytest.raises(ValueError, match="column of dates"):
        LDA().fit(frame.assign(day=pd.Timestamp("2020-01-01")), thirds)
