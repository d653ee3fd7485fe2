"""The trapezoid rule for entropies of Gaussian mixtures, with a step that is fixed in advance.

The integrands are analytic but for the complex zeros of a density. Parts that cross z standard
deviations out have such a zero about πσ/2z from the real line, with a weight of exp(-z²/2). At
the worst z, a step h errs by exp(-c (σ/h)^(2/3)), whatever the parts' weights and places.
"""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

import numpy as np

from dlfe.arrays import Array, Labels
from dlfe.measures.gaussian_law import GaussianLaw
from dlfe.measures.gaussian_sections import GaussianSections
from dlfe.measures.nested import CUTOFF
from dlfe.measures.panels import batches, enumerate_ragged

_BLOCK = np.arange(16.0)[:, None]


def steps_per_deviation(error: float) -> float:
    """The σ/h at which one axis errs by at most `error`.

    The constants leave a factor of 2 over the worst case found, a row of equal parts.
    """
    return ((2 - log(min(error, 0.01))) / 8.2) ** 1.5


class Grid(NamedTuple):
    """Blocks of evenly spaced points along the last axis."""

    sections: GaussianSections
    fixed: list[Array]  # the other coordinates of each line
    line: Labels  # (P,)
    x: Array  # (N, P): NumPy is quickest with the long axis last
    volume: float  # of one point's cell

    def batches(self) -> Iterator[tuple[Labels, Array]]:
        for at in batches(len(self.line), len(_BLOCK) * self.sections.size):
            yield self.line[None, at], self.x[:, at]


def lay_grid(law: GaussianLaw, tol: float, overlap: bool, most: float) -> Grid | None:
    """A grid that errs by under three quarters of `tol`, or None if it needs over `most` points.

    With `overlap`, it covers only where two parts have mass: elsewhere the class is certain.
    """
    n = len(law.basis)
    sharpest = np.sqrt((law.inverses**2).sum(axis=1).max(axis=0))
    steps = 1 / (sharpest * steps_per_deviation(tol / (2 * n)))
    sections, volume = law.parts(), 1.0
    fixed: list[Array] = []
    for step in steps.tolist():
        # Outer axes go point by point, since each of their points is a whole line or plane.
        block = _BLOCK if sections.free == 1 else _BLOCK[:1]
        low, high = sections.extents(CUTOFF * tol / (volume * max(sections.log_masses.shape[1], 1)))
        low, high = np.sort(low, axis=0)[int(overlap)], -np.sort(-high, axis=0)[int(overlap)]
        counts = np.ceil(np.fmax(high - low, 0) / (step * len(block)))
        if counts.sum() * len(block) * len(_BLOCK) ** (sections.free - 1) > most:
            return None
        line, index = enumerate_ragged(counts)
        x = low[line] + index * (step * len(block)) + step * block
        volume *= step
        if sections.free > 1:
            sections, fixed = sections.fix(line[None], x), [*(axis[line] for axis in fixed), x[0]]
    return Grid(sections, fixed, line, x, volume)
