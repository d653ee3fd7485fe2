"""Each estimator optimises the criterion that it is named for, and recovers a planted source."""

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from scipy.linalg import subspace_angles
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import dlfe
from dlfe.estimators import HDA, LDA, MMI, OLDA, ULDA
from dlfe.estimators.information import DOUBT, InformationBound
from dlfe.estimators.mixtures import fitted_shares
from dlfe.estimators.sample import Sample
from strategies import hog_instances, kah_instances, zil_instances


def on_a_few(count, strategy):
    options = settings(
        max_examples=count, derandomize=True, database=None, deadline=None, phases=[Phase.generate]
    )
    return lambda test: options(given(instance=strategy)(test))


def angle(covariance, A, B):
    """The largest angle between two sets of scores, in degrees."""
    root = np.linalg.cholesky(covariance).T
    return np.degrees(subspace_angles(root @ A, root @ B).max())


@pytest.mark.parametrize("m", [1, 2])
def test_lda_with_no_ridge_is_scikit_learns_and_maximises_the_criterion(m):
    X, y = load_wine(return_X_y=True)
    problem, G = dlfe.GaussianProblem.from_data(X, y), LDA(m, ridge=0).fit(X, y).components_.T
    theirs = LinearDiscriminantAnalysis().fit(X, y).scalings_[:, :m]
    assert angle(problem.total, G, theirs) < 1e-8
    assert dlfe.lda(problem, G) == pytest.approx(dlfe.maximize(dlfe.lda, problem, m).value)
    np.testing.assert_allclose(G.T @ problem.within @ G, np.eye(m), atol=1e-10)


def test_the_ridge_is_a_share_of_the_mean_variance_of_standardised_features():
    X, y = load_wine(return_X_y=True)
    problem, G = dlfe.GaussianProblem.from_data(X, y), LDA(1, ridge=0.5).fit(X, y).components_.T
    within = problem.within + 0.5 * np.diag(X.var(axis=0))
    expected = dlfe.maximize(
        dlfe.lda, dlfe.GaussianProblem(problem.priors, problem.means, within), 1
    )
    assert angle(within, G, expected.matrix) < 1e-8
    assert (G.T @ within @ G).item() == pytest.approx(1)


@pytest.mark.parametrize("m", [1, 2, 3])
def test_plain_hda_maximises_the_criterion(m):
    X, y = load_wine(return_X_y=True)
    problem, G = (
        dlfe.GaussianProblem.from_data(X, y),
        HDA(m, shrinkage=0, ridge=0).fit(X, y).components_.T,
    )
    assert dlfe.hda(problem, G) == pytest.approx(dlfe.maximize(dlfe.hda, problem, m).value)


def test_hda_with_full_shrinkage_is_lda():
    X, y = load_wine(return_X_y=True)
    scores = HDA(2, shrinkage=1, ridge=0).fit_transform(X, y)
    assert subspace_angles(scores, LDA(ridge=0).fit_transform(X, y)).max() < 1e-6


@pytest.mark.parametrize("rows", [slice(None), slice(None, None, 20)])
def test_ulda_and_olda_meet_their_constraints(rows):
    X, y = (each[rows] for each in load_wine(return_X_y=True))
    data = dlfe.ye.Dataset(X, y)
    ulda, olda = (estimator().fit(X, y).components_.T for estimator in (ULDA, OLDA))
    np.testing.assert_allclose(ulda.T @ data.total @ ulda, np.eye(2), atol=1e-7)
    np.testing.assert_allclose(olda.T @ olda, np.eye(2), atol=1e-12)
    np.testing.assert_allclose(olda @ olda.T @ ulda, ulda, atol=1e-12)
    np.testing.assert_array_equal(ulda, dlfe.ye.ulda(data))


@pytest.mark.parametrize("m", [1, 3, 6])
def test_the_bound_has_its_gradient_and_depends_on_the_span_alone(m):
    rng = np.random.default_rng(m)
    y = rng.integers(3, size=9000)
    sample = Sample(rng.standard_t(5, (9000, 7)) + np.eye(7)[y], y, np.diag(rng.random(7)) / 10)
    A, step = rng.standard_normal((2, 7, m))
    bound = InformationBound(sample, fitted_shares(sample, A), m).value_and_gradient
    value, gradient = bound(A)
    difference = (bound(A + 1e-5 * step)[0] - bound(A - 1e-5 * step)[0]) / 2e-5
    assert np.sum(gradient * step) == pytest.approx(difference, rel=1e-6)
    assert bound(A @ rng.standard_normal((m, m)))[0] == pytest.approx(value, rel=1e-9)


@on_a_few(12, zil_instances(n=(2, 4), d=1, K=(2, 3)))
def test_the_sample_objective_is_the_mutual_information_from_below(instance):
    problem, size = instance.problem, 20_000
    X, y = problem.sample(size, rng=0)
    fitted = MMI(1).fit(X, y)
    information = dlfe.mmi(problem, fitted.components_.T)
    # The sample's own information is the mean of these terms, whose standard error is known.
    posterior = problem.project(fitted.components_.T).posterior(X @ fitted.components_.T)
    terms = np.log(posterior[np.arange(size), y] / problem.priors[y])
    error = 4 * terms.std() / np.sqrt(size)
    # Doubt costs at most DOUBT nats. We ask the mixture to capture 95% of the rest.
    assert 0.95 * information - DOUBT - error <= fitted.information_ <= information + error


def approaches_the_source(estimator, instance):
    """The information lost is quadratic in the angle, so it should fall like 1 / rows.

    Angles alone would be unfair: a direction that holds next to no information cannot be found.
    """
    problem, sizes = instance.problem, (250, 32_000)
    whole = dlfe.mmi(problem, instance.source)
    lost = []
    for size in sizes:
        G = estimator(instance.d).fit(*problem.sample(size, rng=size)).components_.T
        lost.append(whole - dlfe.mmi(problem, G))
    # An efficient estimate of p parameters loses χ²(p) / 2N nats. Allow ten times the mean.
    parameters = instance.d * (instance.n - instance.d)
    floor = 5 * (parameters + 1) / sizes[1]
    assert lost[1] <= max(lost[0] / 10, floor)
    assert lost[1] <= max(whole / 100, floor)


@pytest.mark.parametrize("estimator", [LDA, ULDA, OLDA])
@on_a_few(12, hog_instances(n=(3, 6), d=(1, 2)))
def test_closed_forms_approach_the_source_of_equal_covariances(estimator, instance):
    approaches_the_source(estimator, instance)


@on_a_few(12, kah_instances(n=(3, 6), d=(1, 2), strict=True))
def test_hda_approaches_the_source_of_gaussian_classes(instance):
    approaches_the_source(HDA, instance)


@on_a_few(12, zil_instances(n=(3, 5), d=(1, 2), K=(2, 3), strict=True))
def test_mmi_approaches_the_source_of_any_classes(instance):
    approaches_the_source(MMI, instance)


def spreads(rng, y):
    return (rng.standard_normal(len(y)) * np.where(y, 2, 0.7))[:, None]


def two_modes(rng, y):
    """Both classes have mean 0 and variance 1."""
    noise = rng.standard_normal(len(y))
    return np.where(y, noise, 0.96 * rng.choice([-1, 1], len(y)) + 0.28 * noise)[:, None]


def exclusive_or(rng, y):
    sides = rng.choice([-2, 2], len(y))
    return np.column_stack([sides, sides * (2 * y - 1)]) + rng.standard_normal((len(y), 2))


@pytest.mark.parametrize(
    ("estimator", "source"), [(HDA, spreads), (MMI, spreads), (MMI, two_modes), (MMI, exclusive_or)]
)
def test_the_angle_to_the_source_shrinks_though_the_means_are_equal(estimator, source):
    rng = np.random.default_rng(0)
    mixing, angles = rng.standard_normal((8, 8)), []
    for size in (500, 32_000):
        y = np.arange(size) % 2
        signal = source(rng, y)
        d = signal.shape[1]
        X = np.hstack([signal, rng.standard_normal((size, 8 - d))]) @ mixing
        G = estimator(d).fit(X, y).components_.T
        angles.append(angle(np.cov(X.T), G, np.linalg.inv(mixing)[:, :d]))
    assert angles[1] < min(angles[0] / 3, 2)
