"""A Gaussian mixture on many parallel flats: what is left once leading coordinates are fixed."""

from __future__ import annotations

from math import ceil, pi, sqrt
from typing import NamedTuple

import numpy as np

from dlfe.arrays import Array, Labels
from dlfe.measures.panels import Panels
from dlfe.measures.protocols import Members, Stretch, floored_exp

# NumPy would convert plain floats anew in each call, which shows on a single line.
_ROOT_2_PI, _MINUS_HALF = np.array(sqrt(2 * pi)), np.array(-0.5)


class GaussianSections(NamedTuple):
    """B Gaussian bumps on L flats: the J parts, then the overlaps of up to `free` of them.

    Two thin parts that cross give the outer integrand a narrow bump that neither's marginal
    shows, so the overlaps have their say in the panels.
    """

    members: Members
    log_masses: Array  # (B, L)
    means: Array  # (free, B, L)
    spreads: Array  # (B, 1) or (B, L): standard deviations along the next axis
    factors: Array  # (B, free, free), which only `fix` needs
    counts: tuple[int, ...]  # of the bumps that join up to 1, 2, ..., `free` parts

    @property
    def free(self) -> int:
        return len(self.means)

    @property
    def size(self) -> int:
        return len(self.spreads)

    def extents(self, negligible: Array | float) -> tuple[Array, Array]:
        """(B, L): the ends of each bump along the next axis, or NaN if all of it is negligible."""
        depth = self.log_masses - np.log(negligible / self.counts[0])
        reach = self.spreads * np.sqrt(2 * np.where(depth > 0, depth, np.nan))
        return self.means[0] - reach, self.means[0] + reach

    def panels(self, negligible: Array, width: float) -> tuple[Panels, Stretch]:
        low, high = self.extents(negligible)
        # Each bump cuts at the multiples of a power of 2, so that similar bumps share their cuts.
        step = np.exp2(np.floor(np.log2(width * self.spreads)))
        first, last = np.floor(low / step), np.ceil(high / step)
        count = ceil(np.fmax.reduce(last - first, axis=None, initial=0)) + 1
        cuts = np.minimum(first.T[..., None] + np.arange(count), last.T[..., None])
        cuts *= step.T[..., None]
        cuts = cuts.reshape(len(negligible), -1)
        cuts = np.minimum(cuts, np.fmax.reduce(high)[:, None])
        cuts = np.maximum(cuts, np.fmin.reduce(low)[:, None])
        cuts.sort()
        return Panels.between(cuts), _unmapped

    def standardise(self, line: Labels, x: Array) -> Array:
        """(B, *x.shape): x in each bump's standard units."""
        standard = x - on_lines(self.means[0], line)
        standard /= on_lines(self.spreads, line)
        return standard

    def _log_densities(self, line: Labels, standard: Array) -> Array:
        logs = standard * standard
        logs *= _MINUS_HALF
        logs += on_lines(self.log_masses - np.log(_ROOT_2_PI * self.spreads), line)
        return logs

    def densities(self, line: Labels, standard: Array) -> Array:
        """(B, *x.shape): each bump's weighted density along the next axis."""
        return floored_exp(self._log_densities(line, standard))

    def fix(self, line: Labels, x: Array) -> GaussianSections:
        counts = self.counts[:-1]
        kept, factors = counts[-1], self.factors[: counts[-1]]
        outer = GaussianSections(
            self.members,
            self.log_masses[:kept],
            self.means[:, :kept],
            self.spreads[:kept],
            factors,
            counts,
        )
        standard = outer.standardise(line, x)
        means = outer.means[1:].take(line, axis=2) + factors[:, 1:, 0].T[..., None, None] * standard
        return GaussianSections(
            self.members,
            outer._log_densities(line, standard).reshape(len(factors), x.size),
            means.reshape(self.free - 1, len(factors), x.size),
            factors[:, 1, 1:2],
            factors[:, 1:, 1:],
            counts,
        )

    def joint(self, line: Labels, x: Array) -> Array:
        return self.members.sums(self.densities(line, self.standardise(line, x)))


def on_lines(values: Array, line: Labels) -> Array:
    """(B, L), or (B, 1) for all lines alike -> an array that broadcasts to (B, *line.shape)."""
    return values[:, None] if values.shape[1] == 1 else values.take(line, axis=1)


def _unmapped(line: Labels, x: Array) -> tuple[Array, float]:
    return x, 1.0
