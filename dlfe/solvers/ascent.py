"""Quasi-Newton ascent over subspaces or orthonormal frames, from many starts at once.

Every start takes one step a round, and all of them go through the same stacked NumPy calls. On
small matrices a round therefore costs little more for thirty starts than for one.
"""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple, SupportsFloat

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import Array, orthonormalize
from dlfe.solvers.frames import tangent_part

Objective = Callable[[Array], tuple[Array, Array]]
"""Maps orthonormal frames (S, n, m) to their values (S,) and Euclidean gradients (S, n, m)."""

CONVERGED = "converged"
ROUND_LIMIT = "reached the limit on iterations"

_LONGEST_STEP = 0.8
_SHORTEST_STEP = 1e-10
# A start is given up when a step promises only this share of its distance from the highest.
_HOPELESS = 1e-5
_MEMORY = 16


class Summit(NamedTuple):
    """Where one start ended, and why."""

    matrix: Array
    value: float
    reason: str


def one_at_a_time(value_and_gradient: Callable[[Array], tuple[SupportsFloat, Array]]) -> Objective:
    """The objective of a function that takes a single matrix."""

    def objective(frames: Array) -> tuple[Array, Array]:
        values, gradients = zip(*map(value_and_gradient, frames), strict=True)
        return np.array(values, dtype=float), np.array(gradients, dtype=float)

    return objective


def ascend(
    objective: Objective,
    starts: Array,
    *,
    tol: float = 1e-14,
    noise: float = 1e-13,
    spans: bool = True,
    first_step: float = 0.3,
    max_rounds: int = 1000,
) -> list[Summit]:
    """Climb from each of the (S, n, m) `starts`, and return the summits, highest first.

    A start ends when its next step promises to gain less than `tol`, or far too little to catch
    up, and is dropped when it runs into a higher one.
    `noise` bounds the error of the values: below it, the gradient decides
    whether a step went up. With `spans`, the objective must depend on the span alone. Steps are
    angles, so whiten the coordinates first.
    """
    frames = orthonormalize(starts)
    values, slopes = _evaluate(objective, frames, spans)
    radii = np.full(len(frames), first_step)
    curvature = _Curvature(slopes, first_step)
    summits: list[Summit] = []
    highest = -np.inf
    for round_ in range(max_rounds):
        steps = _flat(tangent_part(frames, curvature.step(slopes).reshape(frames.shape), spans))
        lengths, promised = np.sqrt(np.vecdot(steps, steps)), np.vecdot(steps, slopes)
        highest = max(highest, values.max())
        behind = np.subtract(highest, values, out=np.zeros(len(values)), where=values < highest)
        ended = promised <= tol + _HOPELESS * behind
        ended |= np.minimum(lengths, radii) <= _SHORTEST_STEP
        if ended.any():
            summits += _summits(frames[ended], values[ended], CONVERGED)
        if round_ % 2 and len(frames) + len(summits) > 1:
            ended |= _overtaken(frames, values, summits, spans)
        if ended.any():
            going = ~ended
            frames, values, slopes, radii, steps, lengths, promised = (
                each[going] for each in (frames, values, slopes, radii, steps, lengths, promised)
            )
            curvature.keep(going)
            if not len(frames):
                break

        cut = np.minimum(1.0, radii / lengths)
        steps, lengths, promised = steps * cut[:, None], lengths * cut, promised * cut
        trials = orthonormalize(frames + steps.reshape(frames.shape))
        trial_values, trial_slopes = _evaluate(objective, trials, spans)
        falls = slopes - trial_slopes
        bends = np.vecdot(steps, falls)
        gains = trial_values - values
        rose = (gains > 1e-4 * promised) | (
            (promised < noise)
            & (gains > -noise)
            & (bends > 0.1 * promised)
            & (bends < 2 * promised)
        )
        curvature.learn(steps, falls, bends, trusted=gains > -10 * promised)
        radii = np.where(
            rose, np.minimum(np.maximum(radii, 3 * lengths), _LONGEST_STEP), lengths / 3
        )
        frames = np.where(rose[:, None, None], trials, frames)
        values = np.where(rose, trial_values, values)
        slopes = np.where(rose[:, None], trial_slopes, slopes)
    summits += _summits(frames, values, ROUND_LIMIT)
    summits.sort(key=lambda summit: -summit.value)
    frames, values = (np.array([summit[field] for summit in summits]) for field in (0, 1))
    return list(compress(summits, ~_overtaken(frames, values, [], spans)))


class _Curvature:
    """Limited-memory BFGS estimates of the inverse Hessians, one for each start.

    The two-loop recursion solves two triangular systems in the products of the stored steps and
    falls in slope. Keeping that triangle's inverse turns both loops into matrix products.
    """

    def __init__(self, slopes: Array, first_step: float) -> None:
        count, size = slopes.shape
        memory = min(_MEMORY, 2 * size)
        self.steps = np.zeros((count, memory, size))
        self.falls = np.zeros((count, memory, size))
        self.bends = np.zeros((count, memory, 1))
        self.inverse = np.zeros((count, memory, memory))
        norms = np.sqrt(np.vecdot(slopes, slopes))
        self.scale = first_step / np.where(norms > 0, norms, 1.0)
        self.oldest = 0

    def step(self, slopes: Array) -> Array:
        column = slopes[:, :, None]
        weights = self.inverse @ (self.steps @ column)
        rest = self.scale[:, None, None] * (column - self.falls.mT @ weights)
        return rest + self.steps.mT @ (self.inverse.mT @ (self.bends * weights - self.falls @ rest))

    def learn(self, steps: Array, falls: Array, bends: Array, trusted: NDArray[np.bool_]) -> None:
        """Replace the oldest pair. Where the slope did not fall, lengthen the next step instead."""
        squares = np.vecdot(falls, falls)
        usable = trusted & (bends > 1e-8 * np.sqrt(squares * np.vecdot(steps, steps)))
        reciprocals = usable / np.where(usable, bends, 1.0)
        slot, self.oldest = self.oldest, (self.oldest + 1) % self.steps.shape[1]
        self.steps[:, slot], self.falls[:, slot], self.bends[:, slot, 0] = steps, falls, bends
        self.inverse[:, slot] = self.inverse[:, :, slot] = 0
        column = self.inverse @ (self.steps @ falls[:, :, None])
        self.inverse[:, :, slot] = column[:, :, 0] * -reciprocals[:, None]
        self.inverse[:, slot, slot] = reciprocals
        self.scale *= np.where(trusted, 3.0, 1.0)
        np.divide(bends, squares, out=self.scale, where=usable)

    def keep(self, rows: NDArray[np.bool_]) -> None:
        self.steps, self.falls, self.bends = self.steps[rows], self.falls[rows], self.bends[rows]
        self.inverse, self.scale = self.inverse[rows], self.scale[rows]


def _flat(frames: Array) -> Array:
    return frames.reshape(len(frames), -1)


def _evaluate(objective: Objective, frames: Array, spans: bool) -> tuple[Array, Array]:
    values, gradients = objective(frames)
    # An infinite value has no slope, so a start that has one ends there.
    gradients = np.where(np.isfinite(values)[:, None, None], gradients, 0.0)
    return values, _flat(tangent_part(frames, gradients, spans))


def _summits(frames: Array, values: Array, reason: str) -> list[Summit]:
    return [Summit(*pair, reason) for pair in zip(frames, values.tolist(), strict=True)]


def _overtaken(
    frames: Array, values: Array, summits: list[Summit], spans: bool
) -> NDArray[np.bool_]:
    """Which starts have come close to a higher start or summit."""
    count, n, m = frames.shape
    if summits:
        frames = np.concatenate([frames, [summit.matrix for summit in summits]])
        values = np.concatenate([values, [summit.value for summit in summits]])
    if spans:
        columns = frames.mT.reshape(-1, n)
        cosines = (columns[: count * m] @ columns.T).reshape(count, m, -1, m)
        overlaps = np.einsum("aibj,aibj->ab", cosines, cosines)
    else:
        overlaps = 2 * _flat(frames[:count]) @ _flat(frames).T - m
    # The more dimensions there are, the less likely it is that two starts are close by chance.
    close = m - overlaps < min(1e-3 * max(1, m * (n - m)), 0.1)
    ranks = values.argsort(kind="stable").argsort()
    return (close & (ranks > ranks[:count, None])).any(axis=1)
