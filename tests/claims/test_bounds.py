"""`dlfe.bounds` against the formulas that it implements, stated a second time."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from scipy.special import entr

import dlfe
import strategies
from dlfe import exact

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)
TRIANGLE = dlfe.GaussianProblem([0.2, 0.3, 0.5], [[0, 0], [2, 0], [1, 1]], np.diag([1, 2]))


def agree(estimate, value, error=0.0):
    return abs(estimate.value - value) <= estimate.error + error


def test_16_and_36_are_their_formulas():
    projected = TRIANGLE.project(dlfe.maximize(dlfe.lda, TRIANGLE, 1).matrix)
    bits = dlfe.equivocation(projected) / np.log(2)
    for lower, upper in (dlfe.bayes_error_bounds(projected), dlfe.lda_error_bounds(TRIANGLE, 1)):
        assert agree(lower, bits.value - 1, bits.error)
        assert agree(upper, bits.value / 2, bits.error)


@seeded
@given(strategies.mixture_problems(n=1))
def test_fanos_bound_solves_fanos_equation(problem):
    fano, K, equivocation = dlfe.fano_bound(problem), problem.n_classes, dlfe.equivocation(problem)
    ends = np.clip(fano.value + np.array([-fano.error, fano.error]), 0, 1 - 1 / K)
    below, above = entr(ends) + entr(1 - ends) + ends * np.log(K - 1)
    assert agree(equivocation, (below + above) / 2, (above - below) / 2)


def test_the_pairwise_bounds_are_their_formulas():
    priors, means, variances = [sp.Rational(k, 4) for k in (1, 1, 2)], [[-2], [0], [1]], [1, 4, 2]
    problem = exact.Mixture(priors, means, [[v] for v in variances])
    gain, classes = exact.hda(problem, sp.eye(1)) / 2, list(enumerate(priors))

    def phi(divergence):
        return -sum(
            p * sp.log(sum(q * sp.exp(-divergence(problem, i, j)) for j, q in classes))
            for i, p in classes
        )

    lower, upper = dlfe.negentropy_bounds(dlfe.GaussianProblem(priors, means, variances))
    assert agree(lower, float(max(0, gain - phi(exact.kullback_leibler))))
    assert agree(upper, float(gain - phi(exact.bhattacharyya)))


def test_the_error_loss_bound_has_its_closed_form_in_many_dimensions():
    problem = dlfe.GaussianProblem([0.5, 0.5], [np.zeros(300), np.full(300, 0.1)], np.eye(300))
    lost = np.log(1 + 3 / 4) - np.log(1 + 1 / 4)
    assert agree(dlfe.error_loss_bound(problem, np.eye(300, 100)), np.sqrt(lost) / 2)
    nothing = dlfe.error_loss_bound(problem, np.ones(300))
    assert nothing.value <= nothing.error < 1e-3


def test_the_error_loss_bound_needs_gaussian_classes():
    with pytest.raises(ValueError, match="GaussianProblem only"):
        dlfe.error_loss_bound(dlfe.examples.example_3(), [1, 0])


@seeded
@given(strategies.kah_instances())
def test_rational_gaussians_agree_with_floats(instance):
    rational, problem = exact.RationalGaussians(*instance.exact), instance.problem
    for A in (instance.source, instance.noise, np.tri(instance.n, instance.m)):
        assert agree(dlfe.lda.estimate(problem, A), float(rational.lda(A)))
        assert agree(dlfe.hda.estimate(problem, A), float(rational.hda(A)))
        assert rational.keeps_posterior(A) == dlfe.is_sufficient(problem, A)


@seeded
@given(strategies.kah_instances())
def test_in_the_coordinates_of_source_and_noise_both_readings_of_kah_agree(instance):
    unmixed = instance.problem.project(np.hstack([instance.source, instance.noise]))
    assert dlfe.is_kah_as_printed(unmixed)


@seeded
@given(strategies.zil_instances(noise=("gaussian", "mixture")))
def test_a_recipe_has_the_moments_of_its_problem(instance):
    floats = instance.problem.priors, instance.problem.means, instance.problem.covariances
    for rational, rounded in zip(instance.recipe.moments(), floats, strict=True):
        assert np.allclose(rational.astype(float), rounded, rtol=1e-12, atol=1e-12)
