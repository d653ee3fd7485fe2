"""The analytic gradients, against differences of values that are computed another way."""

from functools import cache

import numpy as np
from scipy.linalg import block_diag

import dlfe
from dlfe import Estimate, GaussianProblem, MixtureProblem
from dlfe.measures.gradients import resolution
from theorems.instruments import claim
from theorems.instruments.references import derivative, mixing, side_by_side
from theorems.petridis2004.quantities import rounding
from theorems.runner import AtMost, Equal

gradients = claim(
    "gradients",
    statement="The gradients of LDA, HDA, the information and the negentropy agree with central "
    "differences of their values, for one to four features.",
)

TILTED = [[2, 1], [1, 1.5]]
PAIR = GaussianProblem([0.3, 0.7], [[0, 1], [2, 0]], [np.eye(2), TILTED])
BIMODAL = MixtureProblem(
    [0.25, 0.4, 0.35], [[-1, 2], [1, 0], [3, 1]], [np.eye(2), TILTED, np.diag([1, 3])], [0, 1, 0]
)
# Too unlike in width to share a grid.
SPIKE = GaussianProblem([0.4, 0.6], [[1, 0], [0, 1]], [1e-4 * np.eye(2), TILTED])
DIRECTION = np.array([[0.8], [-0.3]])

ROUTES = [
    (dlfe.mmi, dlfe.mutual_information),
    (dlfe.non_gaussianity, dlfe.negentropy),
]


@cache
def along_the_direction(measure, plane):
    def value(A):
        return measure(plane.project(A), tol=1e-12)

    return value(DIRECTION), *derivative(value, DIRECTION, 5e-5)


@gradients.example([BIMODAL], 0)
@gradients.example([SPIKE], 0)
@gradients.example([BIMODAL, PAIR], 0)
@gradients.example([SPIKE, PAIR], 0)
@gradients.example([BIMODAL, PAIR], 1)
@gradients.example([BIMODAL], 3)
def independent_planes_add_their_values_and_gradients(planes, noise):
    """One feature from each plane, and all the noise. Then features and coordinates are mixed."""
    A = block_diag(*[DIRECTION] * len(planes), np.eye(noise))
    (n, m), accuracy = A.shape, resolution(A.shape[1])
    M, T = mixing(n), mixing(m)
    # The coarser the rule, the further from the origin the problem can lie before rounding shows.
    problem = side_by_side(planes, noise).transform(M, 10**m)
    for criterion, measure in ROUTES:
        known = [along_the_direction(measure, plane) for plane in planes]
        values, slopes, errors = zip(*known, strict=True)
        value, gradient = criterion.value_and_gradient(problem, np.linalg.solve(M, A) @ T)
        total = sum(values, rounding(problem))
        yield AtMost(abs(float(value) - total.value), accuracy + total.error, "the value")
        # The gradient has no stated accuracy of its own, so it is held to that of the value.
        gap = np.linalg.solve(M.T, gradient @ T.T) - block_diag(*slopes, np.zeros((noise, noise)))
        yield AtMost(abs(gap), accuracy + max(errors), "the gradient")
        yield AtMost(Estimate.of(value).error, accuracy)
        yield AtMost(accuracy, {1: 1e-12, 2: 1e-6}.get(m, 1e-2), "the stated accuracy")


@gradients.example(dlfe.lda)
@gradients.example(dlfe.hda)
def the_log_ratios_have_their_gradients_alone_and_in_stacks(criterion):
    problem = side_by_side([BIMODAL, PAIR]).transform(mixing(4))
    for m in (1, 3):
        stack = np.array([mixing(4)[:, :m], mixing(4).T[:, -m:]])
        for A, *stacked in zip(stack, *criterion.value_and_gradient(problem, stack), strict=True):
            slopes, error = derivative(lambda A: criterion.estimate(problem, A), A, 1e-4)
            for value, gradient in (stacked, criterion.value_and_gradient(problem, A)):
                yield Equal(value, criterion.estimate(problem, A))
                yield Equal(gradient, slopes, error=error)
