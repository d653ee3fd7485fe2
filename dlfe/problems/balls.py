"""Problems whose classes are uniform on balls, and the projections of such problems."""

from functools import cached_property
from math import lgamma
from typing import Self

import numpy as np

from dlfe.arrays import (
    MOST_ENTRIES,
    Array,
    ArrayLike,
    Labels,
    LabelsLike,
    check_floats,
    check_labels,
    check_limit,
    check_rows,
    check_weights,
)
from dlfe.problems.parts import Components, PartsProblem


class BallProblem(PartsProblem):
    """J uniform balls with `weights` that sum to 1; `labels[j]` is the class of the j-th.

    `centres` is (J, n), and `radii` is (J,) or one shared radius. Projections stay in the family:
    part j is `centres[j] + radii[j] * factor @ u`, where `factor` is lower triangular and u is the
    first `dimension` coordinates of a uniform point of the `ball_dimension`-dimensional unit ball.
    """

    weights: Array
    centres: Array
    radii: Array
    labels: Labels
    factor: Array
    ball_dimension: int

    def __init__(
        self, weights: ArrayLike, centres: ArrayLike, radii: ArrayLike, labels: LabelsLike
    ) -> None:
        weights = check_weights(weights, "weights")
        centres = check_rows(centres, len(weights), "centres", "the weights")
        check_limit(centres.size * centres.shape[1], MOST_ENTRIES, "covariance entries in all")
        self._store(
            weights=weights,
            centres=centres,
            radii=check_radii(radii, len(weights)),
            labels=check_labels(labels, len(weights)),
            factor=np.eye(centres.shape[1]),
            ball_dimension=centres.shape[1],
        )

    @cached_property
    def _parts(self) -> Components:
        unit_covariance = self.factor @ self.factor.T / (self.ball_dimension + 2)
        covariances = self.radii[:, None, None] ** 2 * unit_covariance
        return Components(self.weights, self.centres, covariances, self.labels)

    def _log_part_density(self, j: int, x: Array) -> Array:
        offsets = (x - self.centres[j]) @ np.linalg.inv(self.factor).T
        depth = 1 - (offsets**2).sum(axis=1) / self.radii[j] ** 2
        # The coordinates that were projected away fill a ball of radius sqrt(depth).
        hidden = self.ball_dimension - self.dimension
        log_peak = (
            _log_unit_volume(hidden)
            - _log_unit_volume(self.ball_dimension)
            - self.dimension * np.log(self.radii[j])
            - np.log(self.factor.diagonal()).sum()
        )
        inside = depth > 0
        return np.where(inside, log_peak + hidden / 2 * np.log(np.where(inside, depth, 1)), -np.inf)

    def _draw_offsets(self, parts: Labels, rng: np.random.Generator) -> Array:
        # A uniform point of the sphere, less two coordinates, is uniform in the ball.
        normal = rng.standard_normal((len(parts), self.ball_dimension + 2))
        u = normal[:, : self.dimension] / np.linalg.norm(normal, axis=1, keepdims=True)
        return self.radii[parts, None] * u @ self.factor.T

    def _changed(self, **changes: object) -> Self:
        fields = {name: getattr(self, name) for name in BallProblem.__annotations__}
        return self._trusted(**(fields | changes))

    def mapped(self, M: Array, b: Array) -> Self:
        triangle = np.linalg.qr(self.factor.T @ M).R
        return self._changed(
            centres=self.centres @ M + b,
            factor=triangle.T * np.sign(triangle.diagonal()),
        )

    def reordered(self, order: Labels) -> Self:
        return self._changed(labels=np.argsort(order)[self.labels])

    def __repr__(self) -> str:
        hidden = self.ball_dimension - self.dimension
        if not hidden and np.array_equal(self.factor, np.eye(self.dimension)):
            return self._call(self.weights, self.centres, self.radii, self.labels)
        centres = np.pad(np.linalg.solve(self.factor, self.centres.T).T, ((0, 0), (0, hidden)))
        A = np.pad(self.factor.T, ((0, hidden), (0, 0)))
        return f"{self._call(self.weights, centres, self.radii, self.labels)}.project({A.tolist()})"


def _log_unit_volume(dimension: int) -> float:
    return dimension / 2 * np.log(np.pi) - lgamma(dimension / 2 + 1)


def check_radii(value: ArrayLike, count: int) -> Array:
    radii = check_floats(value, "radii")
    if radii.shape not in ((), (count,)) or (radii <= 0).any():
        raise ValueError(
            f"radii must be one positive number, or one for each of the {count} weights"
        )
    return radii * np.ones(count)
