"""The quick values and gradients that optimisers climb."""

import numpy as np
import pytest
from measure_references import random_problem, with_noise

import dlfe
from dlfe.examples import example_3
from dlfe.measures.gradients import resolution

PAIRS = [
    (dlfe.information_and_gradient, dlfe.mutual_information),
    (dlfe.negentropy_and_gradient, dlfe.negentropy),
]


def narrowed(problem, factor):
    """With one part so narrow that no grid serves."""
    weights, means, covariances, labels = problem.components
    covariances = np.concatenate([covariances[:1] * factor, covariances[1:]])
    return dlfe.MixtureProblem(weights, means, covariances, labels)


@pytest.mark.parametrize(("quick", "measure"), PAIRS)
@pytest.mark.parametrize(
    ("m", "factor", "slope_error"),
    [(1, 1, 1e-7), (1, 1e-5, 1e-7), (2, 1, 1e-5), (2, 1e-4, 1e-5), (3, 1, 1e-4), (4, 1, 2e-2)],
)
def test_values_and_slopes(quick, measure, m, factor, slope_error):
    rng = np.random.default_rng(m)
    problem = narrowed(random_problem(rng, 5, extra=2, ratio=4), factor)
    A = np.linalg.qr(rng.normal(size=(5, m))).Q @ (2 * np.tri(m))
    value, gradient = quick(problem, A)
    careful = measure(problem.project(A), {1: 5e-13}.get(m))
    assert abs(value - careful.value) <= resolution(m) - careful.error
    for _ in range(2):
        step = 1e-4 * rng.normal(size=A.shape)
        slope = (quick(problem, A + step)[0] - quick(problem, A - step)[0]) / 2e-4
        assert np.vdot(gradient, step) / 1e-4 == pytest.approx(slope, abs=slope_error)


@pytest.mark.parametrize("m", [1, 2, 3, 4])
def test_the_gradient_leads_nowhere_from_a_sufficient_subspace(m):
    problem = with_noise(random_problem(np.random.default_rng(m), m, extra=2), 5)
    A = np.linalg.inv(np.tri(5).T)[:, :m]
    noise = np.linalg.inv(np.tri(5).T)[:, m:]
    assert np.abs(noise.T @ dlfe.information_and_gradient(problem, A)[1]).max() < 1e-13


def test_distant_classes_have_all_the_information_and_no_slope():
    problem = dlfe.GaussianProblem([0.5, 0.5], [[0, 0, 0], [100, 0, 0]], np.eye(3))
    value, gradient = dlfe.information_and_gradient(problem, np.eye(3)[:, :2])
    assert value == pytest.approx(np.log(2), abs=1e-15)
    assert not gradient.any()


@pytest.mark.parametrize("quick", [pair[0] for pair in PAIRS])
def test_arguments_are_checked(quick):
    problem = random_problem(np.random.default_rng(0), 3)
    assert quick(problem, [1, 2, 3])[1].shape == (3, 1)
    with pytest.raises(ValueError, match="rank"):
        quick(problem, np.ones((3, 2)))
    with pytest.raises(ValueError, match="BallProblem"):
        quick(example_3(), [1, 0])
