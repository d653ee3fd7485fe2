"""Gradients by finite differences, for criteria that declare none."""

from collections.abc import Callable

import numpy as np

from dlfe.arrays import Array
from dlfe.solvers.ascent import Objective
from dlfe.solvers.frames import orthonormalize, tangent_bases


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
