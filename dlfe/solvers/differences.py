"""Gradients by finite differences, for criteria that declare none and to check those that do."""

from collections.abc import Callable

import numpy as np

from dlfe.arrays import Array, ArrayLike, orthonormalize
from dlfe.criteria.declaration import Criterion, check_arguments
from dlfe.problems import Problem
from dlfe.solvers.ascent import Objective
from dlfe.solvers.frames import tangent_bases


def by_differences(
    values_at: Callable[[Array], Array], step: float, *, central: bool, spans: bool
) -> Objective:
    """An objective whose gradients take one evaluation, or two if `central`, for each direction."""

    def objective(frames: Array) -> tuple[Array, Array]:
        count, n, m = frames.shape
        directions = tangent_bases(frames, spans)
        size = directions.shape[1]
        moves = [np.zeros((count, 1, n, m)), directions, *[-directions] * central]
        probes = orthonormalize(frames[:, None] + step * np.concatenate(moves, axis=1))
        values = values_at(probes.reshape(-1, n, m)).reshape(count, -1)
        behind = values[:, 1 + size :] if central else values[:, :1]
        with np.errstate(invalid="ignore"):
            slopes = (values[:, 1 : 1 + size] - behind) / (step * (1 + central))
        slopes[~np.isfinite(slopes)] = 0
        return values[:, 0], np.einsum("sp,spab->sab", slopes, directions)

    return objective


def gradient_error(criterion: Criterion, problem: Problem, A: ArrayLike) -> float:
    """The relative distance of the declared gradient from central differences, at A.

    A right gradient gives nearly 0, and a wrong one about 1. Each entry of A moves its feature by
    1e-4 standard deviations, so the features' units play no part.
    """
    A = check_arguments(problem, A)
    if criterion.value_and_gradient is None:
        raise ValueError(f"{criterion.name} has no gradient to check; declare value_and_gradient")
    precisions = np.linalg.inv(A.T @ problem.total @ A).diagonal()
    steps = 1e-4 / np.sqrt(np.outer(problem.total.diagonal(), precisions))
    moves = np.eye(A.size).reshape(-1, *A.shape) * steps
    rises = np.array([criterion(problem, A + d) - criterion(problem, A - d) for d in moves]) / 2
    declared = (criterion.value_and_gradient(problem, A)[1] * steps).ravel()
    size = max(
        np.abs(rises).max(), np.abs(declared).max(), 100 * criterion.estimate(problem, A).error
    )
    return float(np.abs(rises - declared).max() / size)
