"""The expectation of a user's own function, of which nothing is known.

Panels are accurate, but miss the tips and slivers of a region where f jumps. So beyond one
dimension f is first probed along short random segments. If it is not smooth there, it is sampled,
with an error that allows for what no draw has reached. Draws are also pushed far into the tails.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from math import exp, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import Array
from dlfe.estimate import Estimate
from dlfe.measures.nested import CUTOFF, Scheme
from dlfe.measures.panels import lobatto, unresolved
from dlfe.measures.protocols import FLOOR, Integrand, Rules, UserFunction, check_values
from dlfe.measures.sampling import REPLICATES, sampled_mean
from dlfe.measures.tolerance import SMOOTH, Budget, ToleranceError, check_size
from dlfe.problems import Problem

# Nothing is known of how f grows, so the panels reach much further out than for an entropy.
_CUTOFF = 1e-10
# f is not called below the first density, so between the two it must add nothing.
_LEAST_DENSITY, _RIM = exp(FLOOR / 2), exp(0.45 * FLOOR)
_SCHEMES = {2: Scheme(24, 4, _CUTOFF, pieces=2), 3: Scheme(24, 4, _CUTOFF)}
# For a rough f in the plane, if sampling is too coarse for the `tol` that was asked for.
_ROUGH_PLANE = Scheme(24, 2, _CUTOFF, pieces=4, smooth_across=True)
# Parts times pieces of each panel on a line. With few parts, nodes are under 2e-4 deviations apart.
_LINE_WORK = 2048
# Draws are scaled by the powers of this, which takes a Gaussian's to 12 standard deviations.
_INFLATION, _SCALES = 1.4, 4
# Calls of f at a point: for the pilot sample, the default sample, and panels for each axis.
_PILOT, _DEFAULT_WORK, _MOST_WORK = 2**14, 2**22, 1e7
# Nodes of a probe, by dimension. Whatever they resolve is wide enough for the panels to see.
_PROBE_ORDERS, _PROBE_LENGTH = {2: 20, 3: 12}, 0.2
# With no `tol`, an error above this share of f's size is no answer.
_USELESS = 0.05


class _RemoteMean(ToleranceError):
    """No draw would reach what the panels have seen, so sampling is no way out."""


class Draws(NamedTuple):
    """Points (S, N, n) of a part, whose mean weighted by `ratios` (S, N) is one under the part."""

    weight: float
    points: Array
    ratios: Array


def inflation(log_density: Callable[[float], Array], n: int) -> tuple[Array, Array]:
    """Scales (S, 1, 1) for draws' offsets from their mean, and the importance of the results.

    `log_density(scale)` is that at the scaled draws, up to a constant.
    """
    powers = np.arange(1 - _SCALES, _SCALES)
    logs = np.array([log_density(_INFLATION**power) for power in powers.tolist()])
    logs += n * log(_INFLATION) * powers[:, None]
    windows = np.lib.stride_tricks.sliding_window_view(logs, _SCALES, axis=0)
    ratios = _SCALES * np.exp(logs[_SCALES - 1 :] - np.logaddexp.reduce(windows, axis=2))
    return np.power(_INFLATION, powers[_SCALES - 1 :, None, None]), ratios


class ContinuousRules(Rules):
    limits = SMOOTH
    # At best, the error of `draws` falls as their number to this power.
    rate = 1.0
    # Whether the panels end where a scheme's cutoff says.
    cuts_tails = True

    def __init__(self, problem: Problem) -> None:
        self.problem, self.n = problem, problem.dimension

    @property
    @abstractmethod
    def frame(self) -> tuple[Array, Array]:
        """The origin and basis of the working coordinates u, where x = origin + basis @ u."""

    @abstractmethod
    def quadrature(self, integrand: Integrand, tol: float, scheme: Scheme) -> Estimate:
        """The integral over working coordinates, by nested panels."""

    @abstractmethod
    def draws(self, start: int, stop: int) -> Iterator[Draws]:
        """For each part, the draws start..stop of every replicate."""

    def expectation(self, f: UserFunction, tol: float | None) -> Estimate:
        task = _Expectation(self, f)
        found = task.integrate(tol)
        if not task.seen:
            raise ToleranceError(
                "f is 0 at every point that was tried, so nothing bounds what it is elsewhere; "
                "its expectation is 0 unless it is large on a very small or remote region"
            )
        if tol is None and found.error > _USELESS * max(task.scale, abs(found.value)):
            raise ToleranceError(
                f"the expectation is {found}, which says too little: f is too rough, too rarely "
                "large, or has no mean; pass a tol to sample for longer"
            )
        return found


class _Expectation:
    """The values of f are handled in units of its mean size, if that is above 1."""

    def __init__(self, rules: ContinuousRules, f: UserFunction) -> None:
        self.rules, self.f, self.seen, self.scale = rules, f, False, 1.0
        self.parts = sum(1 for _ in rules.draws(0, 1))
        check_size(self.parts, min(rules.n, 2))
        self.pilot = list(rules.draws(0, max(1, _PILOT // (_SCALES * REPLICATES * self.parts))))
        values = [self._values(each.points, each.ratios > 0) for each in self.pilot]
        masses = np.concatenate([each.weight * each.ratios.ravel() for each in self.pilot])
        self.constant = np.ptp(np.ravel(values)[masses > 0]) == 0
        self.scale = max(1.0, float(np.average(abs(np.ravel(values)), weights=masses)))
        self.centre = float(np.average(np.ravel(values), weights=masses)) / self.scale

    def integrate(self, tol: float | None) -> Estimate:
        n, limits = self.rules.n, self.rules.limits
        aim = limits.aim(tol, n, self.scale) / self.scale
        attempts = [each / self.scale for each in limits.attempts(tol, n, self.scale)]
        if n == 1:
            # A line is cheap enough to follow for as long as it has any density.
            cutoff = _LEAST_DENSITY if self.rules.cuts_tails else _CUTOFF
            scheme = Scheme(32, 2, cutoff, pieces=min(512, max(1, _LINE_WORK // self.parts)))
            for attempt in attempts:
                try:
                    return self._by_panels(attempt, scheme)
                except ToleranceError as refusal:
                    if isinstance(refusal, _RemoteMean) or (tol and aim < limits.finest[-1]):
                        raise
        elif n in _SCHEMES and not self.constant and self._roughness() <= aim / 10:
            try:
                return self._by_panels(aim, _SCHEMES[n])
            except ToleranceError as refusal:
                if isinstance(refusal, _RemoteMean):
                    raise
        try:
            enough = None if tol else _DEFAULT_WORK / (_SCALES * self.parts)
            found = sampled_mean(self._strata, aim, self.rules.rate, enough, self.scale)
        except ToleranceError:
            if n == 2 or (n == 3 and self.constant):
                return self._by_panels(aim, _ROUGH_PLANE if n == 2 else _SCHEMES[n])
            raise
        if not self.seen and tol is None:
            return self.integrate(limits.finest[-1])
        return self.scale * (found + self.centre)

    def _values(self, points: Array, wanted: NDArray[np.bool_]) -> Array:
        """f only where there is mass: outside a ball, it need not be defined."""
        values = np.zeros(wanted.shape)
        if wanted.all():
            values = check_values(self.f, points.reshape(wanted.size, -1)).reshape(wanted.shape)
        elif wanted.any():
            values[wanted] = check_values(self.f, points[wanted])
        self.seen = self.seen or bool(values.any())
        return values / self.scale

    def _strata(self, start: int, stop: int) -> Iterator[tuple[float, Array]]:
        for weight, points, ratios in self.rules.draws(start, stop):
            yield weight, ((self._values(points, ratios > 0) - self.centre) * ratios).mean(axis=0)

    def _roughness(self) -> float:
        """The mean of what a polynomial leaves of f, between draws and a point towards another."""
        rule, roughness = lobatto(_PROBE_ORDERS[self.rules.n]), 0.0
        for weight, points, ratios in self.pilot:
            steps = _PROBE_LENGTH * (np.roll(points, len(points[0]) // 3, axis=1) - points)
            segments = points[..., None, :] + rule.nodes[:, None] * steps[..., None, :]
            inside = (ratios > 0)[..., None] & np.full(len(rule.nodes), True)
            try:
                values = self._values(segments, inside)
            except ValueError:  # A segment has left a support that is not convex.
                return np.inf
            roughness += weight * float((unresolved(values @ rule.expansion) * ratios).mean())
        return roughness

    def _by_panels(self, tol: float, scheme: Scheme) -> Estimate:
        (origin, basis), budget = self.rules.frame, Budget(self.rules.n * _MOST_WORK)
        largest = [1.0]

        def integrand(joint: Array, coordinates: Iterable[Array]) -> Array:
            density = joint.sum(axis=0)
            budget.spend(density.size)
            points = np.stack(np.broadcast_arrays(*coordinates), axis=-1) @ basis.T + origin
            values = self._values(points, density > _LEAST_DENSITY)
            largest.append(abs(values).max())
            if (abs(density * values)[density < _RIM] > _CUTOFF * tol).any():
                raise _RemoteMean(
                    f"f still counts where the density is below {_RIM:.0e}, so it may have no mean"
                )
            return density * values

        found = self.rules.quadrature(integrand, tol, scheme)
        # The mass that was cut off is negligible only beside the size that f has reached there.
        if self.rules.cuts_tails and scheme.cutoff > max(CUTOFF / max(largest), _LEAST_DENSITY):
            cutoff = max(scheme.cutoff / max(largest), _LEAST_DENSITY)
            return self._by_panels(tol, scheme._replace(cutoff=cutoff))
        return self.scale * found
