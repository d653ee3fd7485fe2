"""A search for the maxima of a landscape: screen, climb, then polish."""

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from dlfe.arrays import EPS, Array, orthonormalize
from dlfe.criteria.rounding import rounding_error
from dlfe.solvers.ascent import Objective, ascend
from dlfe.solvers.charts import Chart
from dlfe.solvers.differences import by_differences
from dlfe.solvers.frames import random_frames
from dlfe.solvers.landscape import Landscape
from dlfe.solvers.starts import moment_starts, principal_starts, thin_starts

CLOSED_FORM = "closed form"
FLAT = "the criterion is constant, up to rounding"
ONLY_CANDIDATE = "only one subspace is allowed"

# Random candidates screened for each start. A value costs far less than a climb.
_SCREENED = 4
# A guide is cheap, so it gets many climbs, whose best are screened. They are short, since the guide
# is smoother than the criterion, and long ones would merge what are separate hills there.
_GUIDE_STARTS, _GUIDE_ROUNDS, _GUIDED = 256, 12, 64
# Entries of all those starts, of which a climb remembers 32 copies.
_GUIDE_ENTRIES = 2**16
# A rough climb stops when a step promises less than this share of the criterion's range.
_ROUGH = 1e-7
# On a flat ridge a thousand such steps may remain, so polishing can add this share.
_UNPOLISHED = 1e3 * _ROUGH
# Slopes stay informative long after values have stopped being so. A fine climb goes on to these
# shares of the noise and of the range, whichever is less.
_FINE_NOISE, _FINE_RANGE = 1e-3, 1e-13
# A declared error is a worst case. Above this share of the range it would stop climbs early.
_MOST_NOISE = 1e-6
# The relative noise that differences are sized for: rounding at least, and at most so much that
# a step still sees the slope rather than the curvature.
_DIFFERENCED_NOISE = 1e-13, 1e-9
# A relative change of A that alters only how a value is rounded.
_SHAKE = 1e-14


@dataclass(frozen=True, eq=False)
class Maximum:
    """An orthonormal (n, m) `matrix`, the criterion's `value` there, and why the search stopped."""

    matrix: Array
    value: float
    reason: str
    # Where a rough climb ended, the chart in which to finish it.
    unfinished: Chart | None = field(default=None, repr=False, kw_only=True)


class Scale(NamedTuple):
    """The criterion's own units, so that multiplying it by a constant changes nothing."""

    range: float = 0.0  # of the screened values
    noise: float = 0.0  # a bound on a value's error
    jitter: float = 0.0  # the rounding that was seen in the values


class Search(NamedTuple):
    """The summits that were reached, highest first, to be polished before use."""

    summits: tuple[Maximum, ...]
    scale: Scale = Scale()

    def including(self, others: tuple[Maximum, ...]) -> "Search":
        return Search(_highest_first([*others, *self.summits]), self.scale)

    @property
    def contenders(self) -> list[Maximum]:
        """The summits that polishing might make the highest, or as high."""
        lowest = self.summits[0].value - _UNPOLISHED * self.scale.range - 2 * self.scale.noise
        return [summit for summit in self.summits if summit.value >= lowest]


def default_starts(landscape: Landscape, blind: bool = True) -> int:
    """More where a start is cheap: in a stack, or for one guided feature among many hills."""
    if landscape.gradient and landscape.criterion.stacked:
        return 32
    guided = landscape.gradient and landscape.criterion.guide and not blind
    return 16 if guided and landscape.m == 1 and landscape.problem.dimension > 3 else 8


def explore(
    landscape: Landscape,
    rng: np.random.Generator,
    starts: int | None,
    blind: bool,
    rounds: int | None = None,
) -> Search:
    """Climb from `starts` starts, for at most `rounds` steps each.

    If `blind`, all starts are random. Otherwise the class moments and the guide have a say.
    """
    m, fixed = landscape.m, landscape.fixed
    if landscape.spans and m in fixed.shape:
        only = fixed if m == fixed.shape[1] else np.eye(m)
        return Search((Maximum(only, float(landscape.evaluate(only[None])[0]), ONLY_CANDIDATE),))
    starts = starts or default_starts(landscape, blind)
    charts = landscape.charts[:starts]
    screened = [
        _screen(landscape, chart, (starts + index) // len(charts), blind, rng)
        for index, chart in enumerate(charts)
    ]
    values = np.concatenate([each[1] for each in screened])
    best = landscape.matrices(charts[0], screened[0][0])
    scale = _scale(landscape, best[0], values, rng)
    if values.max() <= values.min() + scale.jitter:
        level = float(values.max())
        return Search(tuple(Maximum(A, level, FLAT) for A in orthonormalize(best)), scale)
    rough = not landscape.gradient
    found = [
        summit
        for chart, (variables, _) in zip(charts, screened, strict=True)
        for summit in _climb(landscape, scale, chart, variables, landscape.spans, rough, rounds)
    ]
    return Search(_highest_first(found), scale)


def polish(landscape: Landscape, scale: Scale, summit: Maximum) -> Maximum:
    """Climb the rest of the way, over bases too unless the criterion is declared invariant."""
    if (chart := summit.unfinished) is None:
        return summit
    spans = landscape.criterion.invariant or (landscape.spans and landscape.fixed.size > 0)
    variables = chart.variables(summit.matrix[None])
    return _climb(landscape, scale, chart, variables, spans, rough=False, first_step=1e-3)[0]


def _highest_first(summits: list[Maximum]) -> tuple[Maximum, ...]:
    return tuple(sorted(summits, key=lambda summit: -summit.value))


def _screen(
    landscape: Landscape, chart: Chart, starts: int, blind: bool, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The best of some candidates, and the values of all."""
    problem, n, m = landscape.problem, chart.axes.shape[1], landscape.m - chart.fixed.shape[1]
    candidates = random_frames(_SCREENED * starts, n, m, rng)
    random_count = len(candidates)
    if not blind:
        if chart is landscape.charts[0]:
            covariances = chart.axes.T @ problem.covariances @ chart.axes
            thin = thin_starts(covariances, random_count // 2, m, rng)
            candidates[: len(thin)] = thin
            guesses = moment_starts(problem.priors, covariances, m)
            if guided := _guided(landscape, rng):
                guesses = np.concatenate([guesses, chart.variables(np.array(guided))])
        else:
            guesses = principal_starts(chart.axes.T @ problem.total @ chart.axes, m)
        candidates = np.concatenate([candidates, guesses])
    if landscape.gradient:
        values = landscape.values_and_slopes(chart, candidates)[0]
    else:
        values = landscape.values(chart, candidates)
    order = np.argsort(-values, kind="stable")
    guessed = order >= random_count
    chosen = order[~guessed | (np.cumsum(guessed) <= (starts + 1) // 2)][:starts]
    return candidates[chosen], values


def _guided(landscape: Landscape, rng: np.random.Generator) -> list[Array]:
    """The highest summits of the criterion's guide."""
    guide, problem, m = landscape.criterion.guide, landscape.problem, landscape.m
    if guide is None or not guide.domain(problem, m):
        return []
    easier = Landscape(guide, problem, m, rng, landscape.fixed)
    # The more angles a subspace has, the more hills there are.
    angles = m * (problem.dimension - m)
    starts = min(16 + 3 * angles**2, _GUIDE_STARTS, _GUIDE_ENTRIES // (m * problem.dimension))
    search = explore(easier, rng, starts, blind=False, rounds=_GUIDE_ROUNDS)
    return [summit.matrix for summit in search.summits[:_GUIDED]]


def _scale(landscape: Landscape, matrix: Array, values: Array, rng: np.random.Generator) -> Scale:
    values = np.sort(values[np.isfinite(values)])
    if not len(values):
        return Scale()
    # From the lower quartile, since a criterion may plunge towards -inf.
    spread, jitter = float(values[-1] - values[len(values) // 4]), 0.0
    if landscape.gradient:
        declared = landscape.score(matrix).error
        resolution = rounding_error(landscape.problem, matrix) * max(1.0, abs(values[-1]))
    else:
        declared, resolution = 0.0, landscape.criterion.estimate(landscape.problem, matrix).error
        shaken = matrix + _SHAKE * rng.standard_normal((4, *matrix.shape)) * matrix
        samples = landscape.evaluate(shaken)
        jitter = 4 * float(np.ptp(samples)) if np.isfinite(samples).all() else 0.0
    floor = max(8 * EPS * abs(values[-1]), jitter)
    return Scale(spread, declared + max(min(resolution, _MOST_NOISE * spread), floor), jitter)


def _climb(
    landscape: Landscape,
    scale: Scale,
    chart: Chart,
    variables: Array,
    spans: bool,
    rough: bool,
    rounds: int | None = None,
    first_step: float = 0.3,
) -> list[Maximum]:
    objective: Objective = partial(landscape.values_and_slopes, chart)
    if not landscape.gradient:
        # The steps that balance truncation against noise, for forward and central differences.
        relative = np.clip(scale.noise / scale.range if scale.range else 1.0, *_DIFFERENCED_NOISE)
        step = relative ** (1 / 2 if rough else 1 / 3)
        values = partial(landscape.values, chart)
        objective = by_differences(values, step, central=not rough, spans=spans)
    fine = min(_FINE_NOISE * scale.noise, _FINE_RANGE * scale.range)
    summits = ascend(
        objective,
        variables,
        tol=max(_ROUGH * scale.range, scale.noise) if rough else fine,
        noise=scale.noise,
        spans=spans,
        first_step=first_step,
        max_rounds=rounds or (1000 if landscape.gradient else 60 + 10 * variables[0].size),
    )
    matrices = landscape.matrices(chart, np.array([summit.matrix for summit in summits]))
    if landscape.criterion.invariant:
        matrices = orthonormalize(matrices)
    return [
        Maximum(A, each.value, each.reason, unfinished=chart if rough else None)
        for A, each in zip(matrices, summits, strict=True)
    ]
