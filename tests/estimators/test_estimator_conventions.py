"""The estimators behave as scikit-learn's own do."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from dlfe.estimators import HDA, LDA, MMI, OLDA, ULDA

ESTIMATORS = [LDA, HDA, MMI, ULDA, OLDA]


@parametrize_with_checks([estimator() for estimator in ESTIMATORS])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", [LDA, HDA, MMI, ULDA])
def test_grid_search_over_raw_features_feeds_a_neighbour_classifier(estimator):
    """Wine's features differ in scale by 1e3, and 5-NN on them is right 7 times in 10."""
    pipeline = Pipeline([("project", estimator()), ("classify", KNeighborsClassifier())])
    search = GridSearchCV(pipeline, {"project__n_components": [1, 2]}, cv=3, error_score="raise")
    search.fit(*load_wine(return_X_y=True))
    assert search.best_params_ == {"project__n_components": 2}
    assert search.best_score_ > 0.93


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_frames_keep_their_index_and_survive_pickling(estimator):
    X, y = load_wine(return_X_y=True, as_frame=True)
    X.index += 100
    fitted = estimator(2).set_output(transform="pandas").fit(X, y)
    scores = pickle.loads(pickle.dumps(fitted)).transform(X)
    name = estimator.__name__.lower()
    expected = (X.to_numpy() - X.to_numpy().mean(axis=0)) @ fitted.components_.T
    pd.testing.assert_frame_equal(scores, pd.DataFrame(expected, X.index, [f"{name}0", f"{name}1"]))
    np.testing.assert_array_equal(fitted.classes_, [0, 1, 2])
    assert fitted.n_components_ == 2


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (LDA(0), "n_components is 0"),
        (ULDA(1.5), "n_components is 1.5"),
        (MMI(True), "n_components is True"),
        (HDA(14), "n_components is 14, but the centred X has rank 13"),
        (LDA(ridge=-1), "ridge is -1"),
        (MMI(ridge=np.inf), "ridge is inf"),
        (HDA(ridge="cv"), "ridge is 'cv'"),
        (HDA(shrinkage=1.5), "shrinkage is 1.5; pass a number from 0 to 1"),
    ],
)
def test_bad_parameters_are_named(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(*load_wine(return_X_y=True))
