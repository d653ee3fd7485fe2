"""The trapezoid rule for entropies of Gaussian mixtures, with a step that is fixed in advance.

The integrands are analytic but for the complex zeros of a density. Parts that cross z standard
deviations out have such a zero about πσ/2z from the real line, with a weight of exp(-z²/2). At
the worst z, a step h errs by exp(-c (σ/h)^(2/3)), whatever the parts' weights and places.
"""

from math import log, sqrt
from typing import NamedTuple

import numpy as np

from dlfe.arrays import Array, Labels
from dlfe.measures.gaussian_law import GaussianLaw, LineLaw
from dlfe.measures.gaussian_sections import GaussianSections
from dlfe.measures.integrands import density_entropy, surprise
from dlfe.measures.nested import CUTOFF
from dlfe.measures.panels import batches

_BLOCK = np.arange(16.0)[:, None]
_ONLY_LINE = np.zeros(1, np.intp)
# Blocks are chosen from a box, which may have this many times the points that are allowed.
_SPARSEST = 16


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

    def entropy(self, of_posterior: bool) -> float:
        """H(Ω|X), or H(X)."""
        sections, _, line, x, volume = self
        total = 0.0
        for at in batches(len(line), len(x) * sections.size):
            joint = sections.joint(line[None, at], x[:, at])
            total += (
                np.vdot(joint, surprise(joint)) if of_posterior else density_entropy(joint).sum()
            )
        return volume * float(total)


def lay_grid(law: GaussianLaw | LineLaw, tol: float, overlap: bool, most: float) -> Grid | None:
    """A grid that errs by under three quarters of `tol`, or None if it needs over `most` points.

    With `overlap`, it covers only where two parts have mass: elsewhere the class is certain.
    """
    sections, shadows = law.parts(), law.shadows()
    reach = sqrt(2 * log(sections.size * len(shadows) / (CUTOFF * min(tol, 1))))
    fineness, volume = steps_per_deviation(tol / (2 * len(shadows))), 1.0
    fixed: list[Array] = []
    for bumps, narrowest in shadows:
        # Plain floats, since on a line setting up would cost more than the arithmetic.
        low = sorted([mean - reach * spread for mean, spread in bumps])[overlap]
        high = sorted([mean + reach * spread for mean, spread in bumps])[-1 - overlap]
        step, lines = narrowest / fineness, sections.log_masses.shape[1]
        if (high - low) / step * lines > (_SPARSEST if fixed else 1) * most:
            return None
        if len(shadows) == 1:
            return Grid(sections, fixed, _ONLY_LINE, np.arange(low, high, step)[:, None], step)
        # Outer axes go point by point, since each of their points is a whole line or plane.
        block = step * (_BLOCK if sections.free == 1 else _BLOCK[:1])
        starts = np.arange(low, high, step * len(block))
        first, last = sections.extents(CUTOFF * tol / (volume * max(lines, 1)))
        present = (first - block[-1] <= starts[:, None, None]) & (starts[:, None, None] <= last)
        index, line = np.nonzero(np.add.reduce(present, 1, np.int16) > overlap)
        if len(line) * len(block) * len(_BLOCK) ** (sections.free - 1) > most:
            return None
        x, volume = starts[index] + block, volume * step
        if sections.free > 1:
            sections, fixed = sections.fix(line[None], x), [*(axis[line] for axis in fixed), x[0]]
    return Grid(sections, fixed, line, x, volume)
