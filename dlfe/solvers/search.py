"""A search for the maxima of one criterion on one problem: screen, climb, then polish."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import EPS, Array
from dlfe.criteria.declaration import Criterion
from dlfe.criteria.rounding import rounding_error
from dlfe.estimate import Estimate
from dlfe.problems import Problem
from dlfe.solvers.ascent import ascend, one_at_a_time
from dlfe.solvers.charts import Chart, tilted_to_contain
from dlfe.solvers.differences import by_differences
from dlfe.solvers.frames import orthonormalize, random_frames
from dlfe.solvers.starts import moment_starts, principal_starts, whitener

CLOSED_FORM = "closed form"
FLAT = "the criterion is constant, up to rounding"
ONLY_CANDIDATE = "only one subspace is allowed"

# Candidates screened for each start.
_SCREENED = 4
# A rough climb stops when a step promises less than this share of the criterion's range.
_ROUGH = 1e-7
# Features at a smaller angle than this would cost a criterion ten of its sixteen digits.
_DISTINCT = 1e-5


@dataclass(frozen=True, eq=False)
class Maximum:
    """An orthonormal (n, m) `matrix`, the criterion's `value` there, and why the search stopped."""

    matrix: Array
    value: float
    reason: str


class Search:
    """A search among the orthonormal (n, m) matrices whose span contains that of `fixed`, (n, d).

    It runs in whitened coordinates. A criterion that is not declared invariant may suit the given
    coordinates better, as PCA does, so it is searched in both.
    """

    def __init__(
        self, criterion: Criterion, problem: Problem, m: int, fixed: Array, rng: np.random.Generator
    ) -> None:
        self.criterion, self.problem, self.m, self.rng = criterion, problem, m, rng
        self.fixed = orthonormalize(fixed) if fixed.size else fixed
        self.gradient = criterion.value_and_gradient if criterion.gradient_domain(problem) else None
        self.whitener = whitener(problem.total)
        self._evenly_scaled = criterion.invariant or np.linalg.cond(self.whitener) < 1 / _DISTINCT
        self.spans = criterion.invariant or not self._basis_matters()
        self.charts = self._charts(self.spans)
        # The spread of the values, a bound on their error, and the rounding seen in them.
        self.range = self.noise = self.jitter = 0.0
        self._origins: dict[Maximum, int] = {}

    @property
    def default_starts(self) -> int:
        return 32 if self.gradient and self.criterion.stacked else 8

    def explore(self, starts: int, blind: bool, rounds: int | None = None) -> list[Maximum]:
        """The summits reached from `starts` starts, highest first, to be polished before use.

        If `blind`, all starts are random. Otherwise up to half come from the class moments.
        `rounds` cuts the climbs short.
        """
        if self.spans and self.m in (self.problem.dimension, self.fixed.shape[1]):
            only = self.fixed if self.m == self.fixed.shape[1] else np.eye(self.m)
            return [Maximum(only, float(self._evaluate(only[None])[0]), ONLY_CANDIDATE)]
        charts = self.charts[:starts]
        screened = [
            self._screen(chart, (starts + index) // len(charts), blind)
            for index, chart in enumerate(charts)
        ]
        values = np.concatenate([each[1] for each in screened])
        best = self._matrices(charts[0], screened[0][0])
        self._calibrate(best[0], values)
        if values.max() <= values.min() + self.jitter:
            return [Maximum(A, float(values.max()), FLAT) for A in orthonormalize(best)]
        found = [
            maximum
            for index, (variables, _) in enumerate(screened)
            for maximum in self._climb(index, variables, self.spans, not self.gradient, rounds)
        ]
        return sorted(found, key=lambda maximum: -maximum.value)

    def contenders(self, summits: list[Maximum]) -> list[Maximum]:
        """The summits that polishing might make the highest, or as high."""
        lowest = summits[0].value - 1e3 * _ROUGH * self.range - 2 * self.noise
        return [summit for summit in summits if summit.value >= lowest]

    def polish(self, summit: Maximum) -> Maximum:
        """Climb the rest of the way, over bases too unless the criterion is declared invariant."""
        if summit not in self._origins or self.gradient:
            return summit
        spans = self.criterion.invariant or (self.spans and self.fixed.size > 0)
        index = self._origins[summit]
        variables = self.charts[index].variables(summit.matrix[None])
        return self._climb(index, variables, spans, rough=False, first_step=1e-3)[0]

    def score(self, matrix: Array) -> Estimate:
        """The value that a climb sees, which a gradient routine may get more cheaply."""
        if self.gradient:
            return Estimate.of(self.gradient(self.problem, matrix)[0])
        return Estimate.of(self.criterion.function(self.problem, matrix))

    def _basis_matters(self) -> bool:
        frames = random_frames(3, self.problem.dimension, self.m, self.rng)
        turns = random_frames(3, self.m, self.m, self.rng)
        # Half of the orthogonal group is reflections, and for m = 1 there is nothing else.
        turns[:, :, 0] *= -np.sign(np.linalg.det(turns))[:, None]
        before, after = self._evaluate(frames), self._evaluate(frames @ turns)
        return not np.allclose(before, after, rtol=1e-9, atol=0)

    def _charts(self, spans: bool) -> list[Chart]:
        n, invariant = self.problem.dimension, self.criterion.invariant
        fixed = self.fixed if spans else self.fixed[:, :0]
        if self.fixed.size and not spans:
            # These matrices are tilted onto the constraint, which the chain rule does not follow.
            self.gradient = None
        axes = [self.whitener] if invariant else [self.whitener, np.eye(n)]
        return [Chart(each, fixed, orthonormal=not invariant) for each in axes]

    def _matrices(self, chart: Chart, variables: Array) -> Array:
        matrices = chart.matrices(variables)
        if self.fixed.size and not self.spans:
            return tilted_to_contain(matrices, self.fixed)
        return matrices

    def _evaluate(self, matrices: Array) -> Array:
        values = np.full(len(matrices), -np.inf)
        for index in np.flatnonzero(self._usable(matrices)):
            values[index] = float(self.criterion.function(self.problem, matrices[index]))
        return check_values(values, matrices)

    def _usable(self, matrices: Array) -> NDArray[np.bool_]:
        """In very unequal units, orthonormal columns can be features too alike to tell apart."""
        if self._evenly_scaled:
            return np.ones(len(matrices), dtype=bool)
        features = np.linalg.inv(self.whitener) @ matrices
        features /= np.linalg.norm(features, axis=1, keepdims=True)
        return np.linalg.svd(features, compute_uv=False)[:, -1] > _DISTINCT

    def _values(self, chart: Chart, variables: Array) -> Array:
        return self._evaluate(self._matrices(chart, variables))

    def _objective(self, chart: Chart, variables: Array) -> tuple[Array, Array]:
        assert self.gradient is not None
        matrices, gradient = chart.matrices(variables), partial(self.gradient, self.problem)
        values, slopes = (gradient if self.criterion.stacked else one_at_a_time(gradient))(matrices)
        check_gradients(check_values(values, matrices), slopes, matrices)
        return values, chart.pull_back(variables, matrices, slopes)

    def _screen(self, chart: Chart, starts: int, blind: bool) -> tuple[Array, Array]:
        """The best of some candidates, and the values of all."""
        n, m = chart.axes.shape[1], self.m - chart.fixed.shape[1]
        candidates = random_frames(_SCREENED * starts, n, m, self.rng)
        random_count = len(candidates)
        if not blind:
            covariances = chart.axes.T @ self.problem.covariances @ chart.axes
            if chart is self.charts[0]:
                guesses = moment_starts(self.problem.priors, covariances, m)
            else:
                guesses = principal_starts(chart.axes.T @ self.problem.total @ chart.axes, m)
            candidates = np.concatenate([candidates, guesses])
        if self.gradient:
            values = self._objective(chart, candidates)[0]
        else:
            values = self._values(chart, candidates)
        order = np.argsort(-values, kind="stable")
        guessed = order >= random_count
        chosen = order[~guessed | (np.cumsum(guessed) <= (starts + 1) // 2)][:starts]
        return candidates[chosen], values

    def _calibrate(self, matrix: Array, values: Array) -> None:
        """Learn the criterion's scale, so that multiplying it by a constant changes nothing."""
        values = np.sort(values[np.isfinite(values)])
        if not len(values):
            return
        self.range = float(values[-1] - values[len(values) // 4])
        if self.gradient:
            declared = self.score(matrix).error
            resolution = rounding_error(self.problem, matrix) * max(1.0, abs(values[-1]))
        else:
            declared, resolution = 0.0, self.criterion.estimate(self.problem, matrix).error
            shaken = matrix + 1e-14 * self.rng.standard_normal((4, *matrix.shape)) * matrix
            samples = self._evaluate(shaken)
            self.jitter = 4 * float(np.ptp(samples)) if np.isfinite(samples).all() else 0.0
        floor = max(8 * EPS * abs(values[-1]), self.jitter)
        self.noise = declared + max(min(resolution, 1e-6 * self.range), floor)

    def _climb(
        self,
        index: int,
        variables: Array,
        spans: bool,
        rough: bool,
        rounds: int | None = None,
        first_step: float = 0.3,
    ) -> list[Maximum]:
        chart = self.charts[index]
        if self.gradient:
            objective = partial(self._objective, chart)
        else:
            # The steps that balance truncation against noise, for forward and central differences.
            relative = np.clip(self.noise / self.range if self.range else 1.0, 1e-13, 1e-9)
            step = relative ** (1 / 2 if rough else 1 / 3)
            objective = by_differences(  # type: ignore[assignment]
                partial(self._values, chart), step, central=not rough, spans=spans
            )
        # Slopes stay informative long after the values have stopped being so.
        fine = min(1e-3 * self.noise, 1e-13 * self.range)
        summits = ascend(
            objective,
            variables,
            tol=max(_ROUGH * self.range, self.noise) if rough else fine,
            noise=self.noise,
            spans=spans,
            first_step=first_step,
            max_rounds=rounds or (1000 if self.gradient else 60 + 10 * variables[0].size),
        )
        matrices = self._matrices(chart, np.array([summit.matrix for summit in summits]))
        if self.criterion.invariant:
            matrices = orthonormalize(matrices)
        found = [
            Maximum(A, each.value, each.reason) for A, each in zip(matrices, summits, strict=True)
        ]
        self._origins.update(dict.fromkeys(found, index))
        return found


def check_values(values: Array, matrices: Array) -> Array:
    if np.isnan(values).any():
        raise ValueError(
            f"criterion returned NaN at A = {matrices[np.isnan(values).argmax()].tolist()}; "
            "return -inf where it has no value, or declare its domain"
        )
    return values


def check_gradients(values: Array, gradients: Array, matrices: Array) -> None:
    if gradients.shape != matrices.shape:
        raise ValueError(
            f"value_and_gradient gave a gradient of shape {gradients.shape[1:]}, "
            f"but it must have the shape of A, {matrices.shape[1:]}"
        )
    if not np.isfinite(gradients).all() and not np.isfinite(gradients[np.isfinite(values)]).all():
        raise ValueError(
            "value_and_gradient gave NaN or infinity in the gradient of a finite value"
        )
