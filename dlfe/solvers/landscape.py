"""A criterion on one problem, as a search sees it: its coordinates, values and slopes."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import MOST_ENTRIES, Array, check_limit, orthonormalize, whitener
from dlfe.criteria.declaration import Criterion
from dlfe.estimate import Estimate
from dlfe.problems import Problem
from dlfe.solvers.ascent import one_at_a_time
from dlfe.solvers.charts import Chart, tilted_to_contain
from dlfe.solvers.frames import random_frames

# Features at a smaller angle than this would cost a criterion ten of its sixteen digits.
_DISTINCT = 1e-5
# A change of basis that moves a value by less than this share is taken for rounding. Polishing
# covers the bases anyway, so a wrong guess costs only time.
_SAME_VALUE = 1e-9
# Entries of A, with a gradient and without.
_MOST_VARIABLES = 2500, 500
# Numbers in the products of a stack of matrices with every covariance.
_BATCH = 2**20


class Landscape:
    """The values at the orthonormal (n, m) matrices whose span contains that of `fixed`, (n, d).

    Its chart has whitened coordinates. A criterion that is not declared invariant may suit the
    given coordinates better, as PCA does, so it has a second chart in those.
    """

    def __init__(
        self,
        criterion: Criterion,
        problem: Problem,
        m: int,
        rng: np.random.Generator,
        fixed: Array | None = None,
    ) -> None:
        n, invariant = problem.dimension, criterion.invariant
        check_limit(problem.covariances.size, MOST_ENTRIES // 3, "covariance entries in all")
        self.criterion, self.problem, self.m = criterion, problem, m
        self.fixed = np.empty((n, 0)) if fixed is None else orthonormalize(fixed)
        self.whitener = whitener(problem.total)
        self._evenly_scaled = invariant or np.linalg.cond(self.whitener) < 1 / _DISTINCT
        self.spans = invariant or not self._basis_matters(rng)
        # Such matrices are tilted onto the constraint, which the chain rule does not follow.
        self._tilted = bool(self.fixed.size) and not self.spans
        smooth = criterion.gradient_domain(problem) and not self._tilted
        self.gradient = criterion.value_and_gradient if smooth else None
        check_limit(n * m, _MOST_VARIABLES[self.gradient is None], "entries in A")
        held = self.fixed if self.spans else self.fixed[:, :0]
        axes = [self.whitener] if invariant else [self.whitener, np.eye(n)]
        self.charts = [Chart(each, held, orthonormal=not invariant) for each in axes]

    def score(self, matrix: Array) -> Estimate:
        """The value that a climb sees, which a gradient routine may get more cheaply."""
        if self.gradient:
            return Estimate.of(self.gradient(self.problem, matrix)[0])
        return Estimate.of(self.criterion.function(self.problem, matrix))

    def matrices(self, chart: Chart, variables: Array) -> Array:
        matrices = chart.matrices(variables)
        return tilted_to_contain(matrices, self.fixed) if self._tilted else matrices

    def evaluate(self, matrices: Array) -> Array:
        values = np.full(len(matrices), -np.inf)
        for index in np.flatnonzero(self._usable(matrices)):
            values[index] = float(self.criterion.function(self.problem, matrices[index]))
        return check_values(values, matrices)

    def values(self, chart: Chart, variables: Array) -> Array:
        return self.evaluate(self.matrices(chart, variables))

    def values_and_slopes(self, chart: Chart, variables: Array) -> tuple[Array, Array]:
        assert self.gradient is not None
        step = _BATCH // (self.problem.n_classes * variables[0].size) + 1
        if len(variables) > step:
            stacks = np.split(variables, range(step, len(variables), step))
            results = zip(*(self.values_and_slopes(chart, each) for each in stacks), strict=True)
            values, slopes = map(np.concatenate, results)
            return values, slopes
        matrices, gradient = chart.matrices(variables), partial(self.gradient, self.problem)
        found, slopes = (gradient if self.criterion.stacked else one_at_a_time(gradient))(matrices)
        values = check_values(np.asarray(found, dtype=float), matrices)
        check_gradients(values, slopes, matrices)
        return values, chart.pull_back(variables, matrices, slopes)

    def _basis_matters(self, rng: np.random.Generator) -> bool:
        frames = random_frames(3, self.problem.dimension, self.m, rng)
        turns = random_frames(3, self.m, self.m, rng)
        # Half of the orthogonal group is reflections, and for m = 1 there is nothing else.
        turns[:, :, 0] *= -np.sign(np.linalg.det(turns))[:, None]
        before, after = self.evaluate(frames), self.evaluate(frames @ turns)
        return not np.allclose(before, after, rtol=_SAME_VALUE, atol=0)

    def _usable(self, matrices: Array) -> NDArray[np.bool_]:
        """In very unequal units, orthonormal columns can be features too alike to tell apart."""
        if self._evenly_scaled:
            return np.ones(len(matrices), dtype=bool)
        features = np.linalg.inv(self.whitener) @ matrices
        features /= np.linalg.norm(features, axis=1, keepdims=True)
        return np.linalg.svd(features, compute_uv=False)[:, -1] > _DISTINCT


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
