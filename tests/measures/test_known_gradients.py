"""The analytic gradients, against differences of values that are computed another way."""

from functools import cache

import numpy as np
import pytest
from measure_references import assert_honest, product_problem, with_noise
from numpy.testing import assert_allclose
from scipy.linalg import block_diag

import dlfe
from dlfe import Estimate, GaussianProblem, MixtureProblem
from dlfe.measures.gradients import resolution

TILTED = [[2, 1], [1, 1.5]]
PAIR = GaussianProblem([0.3, 0.7], [[0, 1], [2, 0]], [np.eye(2), TILTED])
BIMODAL = MixtureProblem(
    [0.25, 0.4, 0.35], [[-1, 2], [1, 0], [3, 1]], [np.eye(2), TILTED, np.diag([1, 3])], [0, 1, 0]
)
# Too unlike in width to share a grid.
SPIKE = GaussianProblem([0.4, 0.6], [[1, 0], [0, 1]], [1e-4 * np.eye(2), TILTED])
DIRECTION = np.array([[0.8], [-0.3]])


ROUTES = [
    (dlfe.information_and_gradient, dlfe.mutual_information),
    (dlfe.negentropy_and_gradient, dlfe.negentropy),
]


def derivative(f, A, step):
    """Central differences at two steps, extrapolated, and their error in the worst entry."""
    slopes, error = np.zeros(A.size), 0.0
    for entry, move in enumerate(step * np.eye(A.size).reshape(-1, *A.shape)):
        near, far = ((f(A + k * move) - f(A - k * move)) / (2 * k * step) for k in (1, 2))
        slope = (4 * near - far) / 3
        slopes[entry], error = slope.value, max(error, slope.error + abs((near - far).value))
    return slopes.reshape(A.shape), error


@cache
def along_the_direction(measure, plane):
    def value(A):
        return measure(plane.project(A), tol=1e-12)

    return value(DIRECTION), *derivative(value, DIRECTION, 5e-5)


@pytest.mark.parametrize(("quick", "measure"), ROUTES)
@pytest.mark.parametrize(
    ("planes", "noise"),
    [
        ([BIMODAL], 0),
        ([SPIKE], 0),
        ([BIMODAL, PAIR], 0),
        ([SPIKE, PAIR], 0),
        ([BIMODAL, PAIR], 1),
        ([BIMODAL], 3),
    ],
)
def test_independent_planes_add_their_values_and_gradients(planes, noise, quick, measure):
    """One feature from each plane, and all the noise. Then features and coordinates are mixed."""
    A = block_diag(*[DIRECTION] * len(planes), np.eye(noise))
    (n, m), accuracy = A.shape, resolution(A.shape[1])
    M = block_diag(np.tri(n - noise), np.eye(noise)) @ np.tri(n).T
    T, problem = np.tri(m), with_noise(product_problem(planes), n)
    values, slopes, errors = zip(*(along_the_direction(measure, p) for p in planes), strict=True)
    value, gradient = quick(problem, np.linalg.solve(M, A) @ T)
    assert_honest(sum(values, Estimate(0, accuracy)), value)
    # The gradient has no stated accuracy of its own, so it is held to that of the value.
    known = block_diag(*slopes, np.zeros((noise, noise)))
    assert_allclose(
        np.linalg.solve(M.T, gradient @ T.T), known, rtol=0, atol=accuracy + max(errors)
    )


@pytest.mark.parametrize("criterion", [dlfe.lda, dlfe.hda])
@pytest.mark.parametrize("m", [1, 3])
def test_the_log_ratios_have_their_gradients_alone_and_in_stacks(criterion, m):
    problem = product_problem([BIMODAL, PAIR])
    stack = np.array([np.tri(4)[:, :m], np.tri(4).T[:, -m:]])
    for A, *stacked in zip(stack, *criterion.value_and_gradient(problem, stack), strict=True):
        slopes, error = derivative(lambda A: criterion.estimate(problem, A), A, 1e-4)
        for value, gradient in (stacked, criterion.value_and_gradient(problem, A)):
            assert_honest(criterion.estimate(problem, A), value)
            assert_allclose(gradient, slopes, rtol=0, atol=error)
