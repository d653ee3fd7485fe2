"""The four two-dimensional examples of Petridis and Perantonis (2004), §6.

The paper gives no priors for Examples 1, 2 and 4, so the first class's `prior` is an argument.
"""

import numpy as np

from dlfe.arrays import Array
from dlfe.problems import BallProblem, GaussianProblem, MixtureProblem

_ROOT_2 = np.sqrt(2)
_MEANS = [[-_ROOT_2, _ROOT_2], [0, 0]]
_STRETCHED = [[2, -1], [-1, 2]]


def direction(angle: float) -> Array:
    """The (2, 1) projection on the axis at `angle` radians from the first."""
    return np.array([[np.cos(angle)], [np.sin(angle)]])


def angle_of(A: Array) -> float:
    """The angle in [0, π) of a (2, 1) projection."""
    return float(np.arctan2(A[1, 0], A[0, 0]) % np.pi)


def example_1(prior: float = 0.5) -> GaussianProblem:
    """Fig. 1: two Gaussians that differ only along the axis at 3π/4."""
    return GaussianProblem([prior, 1 - prior], _MEANS, [np.eye(2), _STRETCHED])


def example_2(prior: float = 0.5) -> MixtureProblem:
    """Fig. 6: Example 1, with half of the second class moved to a cluster of its own."""
    return MixtureProblem(
        [prior, (1 - prior) / 2, (1 - prior) / 2],
        [*_MEANS, [2 * _ROOT_2, -2 * _ROOT_2]],
        [np.eye(2), _STRETCHED, np.eye(2)],
        [0, 1, 1],
    )


def example_3() -> BallProblem:
    """Fig. 3: three uniform discs, whose classes the axis at π/4 separates."""
    centres = _ROOT_2 * np.array([[0, 1], [1, 2], [0, -1]])
    return BallProblem(np.full(3, 1 / 3), centres, 1, [0, 1, 1])


def example_4(prior: float = 0.5) -> GaussianProblem:
    """Fig. 9: Example 1, with the second class less stretched."""
    return GaussianProblem([prior, 1 - prior], _MEANS, [np.eye(2), [[1.5, -0.5], [-0.5, 1.5]]])
