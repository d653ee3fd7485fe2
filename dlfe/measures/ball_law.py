"""Uniform balls and their projections, as the integration rules see them."""

from __future__ import annotations

from collections.abc import Iterator
from math import exp, lgamma, pi
from typing import NamedTuple

import numpy as np

from dlfe.arrays import EPS, Array, Labels
from dlfe.measures.panels import Panels, enumerate_ragged
from dlfe.measures.protocols import (
    FLOOR,
    ROUNDINGS,
    Members,
    Sampler,
    Stretch,
    membership,
    subsets,
)


class BallLaw:
    """Balls of `ball_dimension` dimensions, seen in coordinates that make their shadows round."""

    def __init__(
        self,
        weights: Array,
        centres: Array,
        radii: Array,
        labels: Labels,
        factor: Array,
        ball_dimension: int,
    ) -> None:
        self.weights, self.normals = weights, ball_dimension + 2
        self.origin, self.basis = centres[radii.argmin()], factor * radii.max()
        whiten = np.linalg.inv(self.basis)
        self.centres = (centres - self.origin) @ whiten.T
        self.radii = radii / radii.max()
        n = len(factor)
        hidden = ball_dimension - n
        volume_ratio = exp(lgamma(ball_dimension / 2 + 1) - lgamma(hidden / 2 + 1)) / pi ** (n / 2)
        self._whole = BallSections(
            membership(labels),
            weights * volume_ratio / self.radii**n,
            self.centres,
            self.radii,
            self.radii[:, None] ** 2,
            hidden / 2,
        )
        offsets = (np.abs(centres - self.origin) @ np.abs(whiten).T).sum(axis=1) / self.radii
        self.rounding = EPS * self.normals * float(ROUNDINGS + weights @ offsets)

    def sections(self) -> BallSections:
        return self._whole

    def sampler(self) -> Sampler:
        def sample(normals: Array) -> Iterator[Array]:
            unit = in_unit_ball(normals, len(self.basis))
            for centre, radius in zip(self.centres, self.radii, strict=True):
                points = centre[:, None] + radius * unit
                distances = ((points - self.centres[:, :, None]) ** 2).sum(axis=1)
                yield self._whole.joint_at(self._whole.squares - distances)

        return sample


def in_unit_ball(normals: Array, n: int) -> Array:
    """A uniform point of the sphere, less two coordinates, is uniform in the ball."""
    return normals[:n] / np.linalg.norm(normals, axis=0)


class BallSections(NamedTuple):
    """J balls on L flats, each of which cuts a ball in a smaller ball or misses it."""

    members: Members
    peaks: Array  # (J,): the joint density at each ball's centre
    centres: Array  # (J, free)
    radii: Array  # (J,): of the whole balls
    squares: Array  # (J, L): the squared radii of the sections, negative for a miss
    power: float  # a density is its peak times (1 - distance²/radius²) to this power

    @property
    def free(self) -> int:
        return self.centres.shape[1]

    @property
    def size(self) -> int:
        return len(self.radii) ** self.free

    def panels(self, negligible: Array, width: float) -> tuple[Panels, Stretch]:
        extremes = [self._extremes(size) for size in range(1, self.free + 1)]
        cuts = np.sort(np.concatenate(extremes).T)
        line, gap = np.nonzero(cuts[:, 1:] > cuts[:, :-1])
        low, high = cuts[line, gap], cuts[line, gap + 1]
        # Between cuts, only balls that overlap have features: about half a radius wide.
        inside = self._squares_at(line[:, None], (low + high)[:, None] / 2)[..., 0] > 0
        feature = np.where(inside, self.radii[:, None] / 2, np.inf).min(axis=0)
        pieces = (high - low) * (inside.sum(axis=0) > 1) // (width * feature) + 1
        owner, index = enumerate_ragged(pieces)
        edges = gap[owner] + np.array([index, index + 1]) / pieces[owner]

        def stretch(line: Labels, t: Array) -> tuple[Array, Array]:
            # Gap i is t in [i, i + 1]. The cosine turns square-root edges into smooth ones.
            gap = t[:, 1:2].astype(np.intp)
            low, high = cuts[line, gap], cuts[line, gap + 1]
            angle, half = pi * (t - gap), (high - low) / 2
            return low + half * (1 - np.cos(angle)), half * pi * np.sin(angle)

        return Panels(line[owner], *edges), stretch

    def _extremes(self, size: int) -> Array:
        """(2 · subsets, L): how far each meeting of `size` spheres reaches along the next axis."""
        chosen = subsets(len(self.radii), size)
        first, squares = self.centres[chosen[:, 0]], self.squares[chosen]
        # The spheres meet in a flat: apart @ (x - first) = levels.
        apart = self.centres[chosen[:, 1:]] - first[:, None]
        levels = ((apart**2).sum(axis=2, keepdims=True) + squares[:, :1] - squares[:, 1:]) / 2
        inverse = np.linalg.pinv(apart)
        foot = inverse @ levels
        tilt = np.maximum(1 - (inverse @ apart)[:, 0, :1], 0)
        square = squares[:, 0] - (foot**2).sum(axis=1)
        reach = np.sqrt(tilt * np.where(square >= 0, square, np.nan))
        middle = first[:, :1] + foot[:, 0]
        return np.concatenate([middle - reach, middle + reach])

    def _squares_at(self, line: Labels, x: Array) -> Array:
        return self.squares.take(line, axis=1) - (x - self.centres[:, :1, None]) ** 2

    def fix(self, line: Labels, x: Array) -> BallSections:
        squares = self._squares_at(line, x).reshape(len(self.radii), -1)
        return self._replace(centres=self.centres[:, 1:], squares=squares)

    def joint(self, line: Labels, x: Array) -> Array:
        return self.joint_at(self._squares_at(line, x))

    def joint_at(self, squares: Array) -> Array:
        """(J, ...) -> (K, ...), from the squared radius that each ball has left at each point."""
        depth = (squares.T / self.radii**2).T
        return self.members.sums(
            (((depth > 0) * np.abs(depth) ** self.power).T * self.peaks).T
        ) + exp(FLOOR)
