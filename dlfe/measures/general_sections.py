"""Any densities on many parallel flats, with panels that are laid by the classes' moments."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dlfe.arrays import Array, Labels
from dlfe.measures.gaussian_sections import GaussianSections
from dlfe.measures.panels import Panels
from dlfe.measures.protocols import Stretch

# In standard deviations. It keeps the nodes off the means, where a density may have a pole.
_OFF_CENTRE = 0.0137


class GeneralSections(NamedTuple):
    """`bumps` are Gaussians like the classes, and say only where to look."""

    densities: Callable[[Array], Array]  # (n, N) -> (K, N)
    reach: float
    bumps: GaussianSections
    swell: Array  # (B, L): heavy tails are wider the further out a flat lies
    fixed: Array  # (n - free, L)

    @property
    def free(self) -> int:
        return self.bumps.free

    @property
    def size(self) -> int:
        return self.bumps.size

    def panels(self, negligible: Array, width: float) -> tuple[Panels, Stretch]:
        """In t = asinh((x - centre) / unit), where a tail that falls as a power is exponential."""
        means, spreads = self.bumps.means[0], self.bumps.spreads * np.sqrt(self.swell)
        stride = min(width / 3, 1.2)
        places = stride * np.arange(-(2.5 // stride), 2.5 // stride + 1)
        # Cuts are multiples of a power of 2, so that similar bumps share them.
        z, gaps = np.r_[np.sinh(places), -40, 40], np.r_[stride * np.cosh(places), 40, 40]
        steps = np.exp2(np.floor(np.log2(spreads.T[..., None] * gaps)))
        cuts = np.rint((means.T[..., None] + spreads.T[..., None] * z) / steps) * steps
        centre, unit = means.mean(axis=0), spreads.min(axis=0) + means.std(axis=0)
        cuts = cuts.reshape(len(unit), -1) + (_OFF_CENTRE * spreads.min(axis=0) - centre)[:, None]
        ends = np.outer(self.reach + abs(cuts).max(axis=1), [-1, 1])

        def stretch(line: Labels, t: Array) -> tuple[Array, Array]:
            return centre[line] + unit[line] * np.sinh(t), unit[line] * np.cosh(t)

        return Panels.between(np.arcsinh(np.sort(np.hstack([cuts, ends])) / unit[:, None])), stretch

    def fix(self, line: Labels, x: Array) -> GeneralSections:
        bumps = self.bumps.fix(line, x)
        swell = self.swell.take(line, axis=1) + self.bumps.standardise(line, x) ** 2 / 4
        swell = swell[: bumps.size].reshape(bumps.size, -1)
        return self._replace(bumps=bumps, swell=swell, fixed=self._points(line, x))

    def joint(self, line: Labels, x: Array) -> Array:
        return self.densities(self._points(line, x)).reshape(-1, *x.shape)

    def _points(self, line: Labels, x: Array) -> Array:
        points = np.empty((len(self.fixed) + 1, *x.shape))
        points[:-1], points[-1] = self.fixed.take(line, axis=1), x
        return points.reshape(len(points), -1)
