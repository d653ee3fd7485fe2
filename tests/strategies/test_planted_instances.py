"""Instances belong to their models, and their sources are planted and minimal."""

from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import strategies as st
from scipy.linalg import null_space, subspace_angles

import dlfe
import strategies
from strategies import hog_instances, kah_instances, lattice_instances, zil_instances

MODELS = [hog_instances, kah_instances, zil_instances]
CORNERS = {
    "default": ({}, 100),
    "ill-conditioned": ({"max_condition": 1e6}, 40),
    "close and rare": ({"separation": (1e-4, 1e-2), "imbalance": (1e2, 1e9)}, 40),
    "far apart": ({"separation": (10, 1e3)}, 40),
    "unequal scales": ({"variance_ratio": (1, 100), "units": (1, 1000)}, 40),
    "large": ({"n": (40, 50), "K": (2, 8)}, 6),
}


def log_odds(problem, x):
    log_densities = problem.log_densities(x)
    return log_densities - log_densities[:, :1]


@pytest.mark.parametrize("corner", CORNERS)
@pytest.mark.parametrize("model", MODELS)
def test_every_instance_is_in_its_model_with_a_minimal_source(draws, model, corner):
    bounds, count = CORNERS[corner]
    belongs = {hog_instances: dlfe.is_hog, kah_instances: dlfe.is_kah, zil_instances: dlfe.is_zil}
    for instance in draws(model(**bounds), count):
        assert belongs[model](instance.problem)
        assert 1 <= instance.d <= instance.m < instance.n
        found = dlfe.source_subspace(instance.problem)
        assert found.shape == instance.source.shape
        assert subspace_angles(found, instance.source).max() < 1e-5


@pytest.mark.parametrize("model", MODELS)
def test_the_odds_move_with_every_source_direction_and_no_other(draws, model):
    """From the densities alone, with no help from dlfe.models."""
    for instance in draws(model()):
        problem, step = instance.problem, 1e-3
        x, _ = problem.sample(40, rng=0)
        odds = log_odds(problem, x)
        for idle in null_space(instance.source.T).T:
            assert np.allclose(log_odds(problem, x + idle), odds, rtol=0, atol=1e-7)
        moves = np.linalg.pinv(instance.source)
        slopes = [(log_odds(problem, x + step * move) - odds).ravel() / step for move in moves]
        assert np.linalg.svd(slopes, compute_uv=False).min() > 1e-3


def test_strict_instances_are_outside_the_narrower_model(draws):
    assert not any(dlfe.is_hog(i.problem) for i in draws(kah_instances(strict=True), 200))
    assert not any(dlfe.is_kah(i.problem) for i in draws(zil_instances(strict=True), 200))


def test_other_instances_are_sometimes_inside_it(draws):
    assert 0.02 < np.mean([dlfe.is_hog(i.problem) for i in draws(kah_instances(), 200)]) < 0.3
    assert 0.05 < np.mean([dlfe.is_kah(i.problem) for i in draws(zil_instances(), 200)]) < 0.3


@pytest.mark.parametrize("model", MODELS)
def test_nearly_all_instances_are_informative_distinct_oblique_and_unbalanced(draws, model):
    instances = draws(model(), 300)
    assert len(set(instances)) >= 297
    assert np.mean([sampled_information(i.problem) > 0.01 for i in instances]) > 0.95
    assert np.mean([(i.source.T @ i.noise).any() for i in instances]) > 0.85
    assert np.mean([np.ptp(i.problem.priors) > 0.01 for i in instances]) > 0.8
    assert np.mean([i.m > i.d for i in instances]) > 0.2
    assert {i.n for i in instances} == {2, 3, 4, 5, 6}
    assert {i.K for i in instances} == {2, 3, 4, 5}
    assert {i.d for i in instances} >= {1, 2, 3, 4}


def sampled_information(problem):
    posterior = np.maximum(problem.posterior(problem.sample(300, rng=0)[0]), 1e-300)
    return (posterior * np.log(posterior / problem.priors)).sum(axis=1).mean()


def dependence(instance):
    """How far p(s, ζ) is from a product, on a rectangle of points."""
    latent = instance.problem.project(np.hstack([instance.source, instance.noise]))
    first, second = latent.sample(20, rng=0)[0].reshape(2, 10, -1)
    is_source = np.arange(instance.n) < instance.d
    corners = first, second, np.where(is_source, first, second), np.where(is_source, second, first)
    a, b, c, d = (latent.log_densities(corner)[:, 0] for corner in corners)
    return abs(a + b - c - d).max()


@pytest.mark.parametrize("gaussian_source", [True, False])
@pytest.mark.parametrize("noise", ["gaussian", "mixture", "dependent"])
def test_noise_and_source_are_of_the_kind_asked_for(draws, noise, gaussian_source):
    for instance in draws(zil_instances(noise=noise, gaussian_source=gaussian_source), 40):
        on_source = instance.problem.project(instance.source)
        assert is_gaussian(on_source) == gaussian_source
        if noise == "dependent":
            assert dependence(instance) > 1e-3
        else:
            assert dependence(instance) < 1e-8
            on_noise = instance.problem.project(instance.noise)
            assert dlfe.source_subspace(on_noise).shape[1] == 0
            assert dlfe.is_hog(on_noise) == (noise == "gaussian")


def is_gaussian(problem):
    x, _ = problem.sample(20, rng=0)
    matched = dlfe.GaussianProblem(problem.priors, problem.means, problem.covariances)
    return np.allclose(problem.log_densities(x), matched.log_densities(x), rtol=0, atol=1e-8)


def test_dependent_noise_hides_the_source_from_the_moments(draws):
    instances = draws(zil_instances(noise="dependent"))
    problems = [i.problem for i in instances]
    matched = [dlfe.GaussianProblem(p.priors, p.means, p.covariances) for p in problems]
    kept = [dlfe.is_sufficient(p, i.source) for p, i in zip(matched, instances, strict=True)]
    assert np.mean(kept) < 0.3
    assert 0.4 < np.mean([i.recipe.noise.tilt != 0 for i in instances]) < 0.9


def test_kah_means_often_span_less_than_the_source(draws):
    instances = draws(kah_instances(), 200)
    ranks = [np.linalg.matrix_rank(i.problem.means - i.problem.means[0]) for i in instances]
    assert 0.02 < np.mean([rank == 0 for rank in ranks]) < 0.2
    assert np.mean([0 < rank < i.d for rank, i in zip(ranks, instances, strict=True)]) > 0.1


@pytest.mark.parametrize("model", [kah_instances, zil_instances])
def test_short_means_always_do(draws, model):
    for instance in draws(model(short_means=True), 60):
        means = instance.problem.means
        assert np.linalg.matrix_rank(means - means[0], tol=1e-9) < instance.d
        assert dlfe.source_subspace(instance.problem).shape[1] == instance.d


def test_the_exact_form_is_the_same_instance_and_meets_definition_2(draws):
    for instance in draws(
        kah_instances(separation=(1e-3, 3), imbalance=(1.5, 20), units=(1, 5)), 30
    ):
        exact, problem = instance.exact, instance.problem
        assert all(type(entry) is Fraction for array in exact for entry in array.flat)
        assert sum(exact.priors) == 1
        floats = problem.priors, problem.means, problem.covariances
        for rational, rounded in zip(exact, floats, strict=True):
            assert np.allclose(rational.astype(float), rounded, rtol=1e-13, atol=1e-13)
        F, N = (sympy.Matrix(part.astype(int)) for part in (instance.source, instance.noise))
        for mean, covariance in zip(exact.means, exact.covariances, strict=True):
            assert (N.T * sympy.Matrix(mean - exact.means[0])).is_zero_matrix
            assert (sympy.Matrix(covariance - exact.covariances[0]) * N).is_zero_matrix
            assert (F.T * sympy.Matrix(covariance) * N).is_zero_matrix


def test_only_gaussian_instances_have_an_exact_form(draws):
    with pytest.raises(ValueError, match="only Gaussian classes"):
        _ = draws(zil_instances(strict=True), 1)[0].exact
    with pytest.raises(ValueError, match="needs a recipe"):
        _ = draws(lattice_instances(), 1)[0].exact


def test_lattice_sources_are_sufficient_merge_points_and_need_every_column(draws):
    instances = draws(lattice_instances(), 200)
    assert len(set(instances)) == len(instances)
    for instance in instances:
        problem, source = instance.problem, instance.source
        assert source.dtype.kind == "i"
        assert dlfe.is_sufficient(problem, source)
        assert len(problem.project(source).points) < len(problem.points)
        for column in range(instance.d):
            rest = np.hstack([np.delete(source, column, axis=1), instance.noise])
            assert not dlfe.is_sufficient(problem, rest)
        # The table of s against ζ is no product.
        _, s = np.unique((problem.points @ source).astype(int), axis=0, return_inverse=True)
        _, zeta = np.unique(
            (problem.points @ instance.noise).astype(int), axis=0, return_inverse=True
        )
        joint = np.zeros((s.max() + 1, zeta.max() + 1))
        joint[s.ravel(), zeta.ravel()] = problem.counts.sum(axis=1)
        assert np.linalg.matrix_rank(joint) > 1
    assert np.mean([(i.source.T @ i.noise).any() for i in instances]) > 0.85


def test_problems_with_no_structure_have_no_useless_direction(draws):
    gaussians, mixtures = (
        draws(strategies.gaussian_problems()),
        draws(strategies.mixture_problems()),
    )
    assert {p.dimension for p in gaussians} == {p.dimension for p in mixtures} == set(range(1, 7))
    assert all(isinstance(p, dlfe.GaussianProblem) for p in gaussians)
    assert not any(is_gaussian(p) for p in mixtures)
    assert not any(dlfe.is_zil(p) or dlfe.is_hog(p) for p in gaussians + mixtures)


def test_equal_covariances_leave_the_means_at_full_rank(draws):
    for problem in draws(strategies.gaussian_problems(equal_covariances=True)):
        assert dlfe.is_hog(problem)
        rank = min(problem.dimension, problem.n_classes - 1)
        assert dlfe.source_subspace(problem).shape[1] == rank


def test_a_repr_can_be_pasted(draws):
    names = vars(dlfe) | {"Instance": strategies.Instance, "Fraction": Fraction}
    for instance in draws(st.one_of(kah_instances(), zil_instances(), lattice_instances()), 30):
        copy = eval(repr(instance), names)
        assert np.array_equal(copy.source, instance.source)
        assert np.allclose(copy.problem.total, instance.problem.total, rtol=1e-13, atol=1e-13)
        assert copy.m == instance.m


def dimension_in_the_moments(instance):
    problem = instance.problem
    differences = [
        *(problem.means - problem.means[0])[:, None],
        *(problem.covariances - problem.within),
    ]
    return np.linalg.matrix_rank(np.vstack(differences), tol=1e-9)


def test_a_shape_only_axis_is_in_the_source_and_not_in_the_moments(draws):
    for instance in draws(zil_instances(shape_only=True, noise=("gaussian", "mixture"))):
        assert dlfe.source_subspace(instance.problem).shape[1] == instance.d
        assert dimension_in_the_moments(instance) == instance.d - 1


def test_such_axes_are_drawn_by_default(draws):
    hidden = [dimension_in_the_moments(i) < i.d for i in draws(zil_instances(), 200)]
    assert 0.15 < np.mean(hidden) < 0.5


@pytest.mark.parametrize("features", [1, 3, (2, 4)])
def test_members_have_the_features_asked_for(draws, features):
    members = draws(strategies.family_members(features=features, singular=True), 60)
    assert {len(member.Z) for member in members} == set(
        range(np.min(features), np.max(features) + 1)
    )


@pytest.mark.parametrize("model", MODELS)
def test_distinct_classes_never_coincide(draws, model):
    def coincide(instance):
        logs = instance.problem.log_densities(instance.problem.sample(5, rng=0)[0])
        return np.unique(logs.round(9), axis=1).shape[1] < instance.K

    for bound, some in ((False, True), (True, False)):
        instances = draws(model(K=(5, 9), n=(2, 3), distinct=bound))
        assert [i.has_coinciding_classes for i in instances] == list(map(coincide, instances))
        assert any(map(coincide, instances)) == some
        assert all(dlfe.source_subspace(i.problem).shape[1] == i.d for i in instances)
