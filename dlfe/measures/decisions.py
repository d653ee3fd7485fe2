"""The Bayes decisions along lines through a Gaussian mixture: find the boundaries, then use Φ.

A boundary that is off by δ costs only δ², since the classes tie there.
"""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from dlfe.arrays import EPS, Array, Labels
from dlfe.measures.gaussian_sections import GaussianSections, on_lines
from dlfe.measures.panels import Panels, batches

_CELLS = 8
# Where a stretch is probed. No symmetry of a problem puts a boundary there.
_PROBE = 0.4681390234
# A stretch this narrow, in standard deviations, is where two roundings of one boundary differ.
_SLIVER = 1e-9


class Edges(NamedTuple):
    """Where a part's class stops (`sign` 1) or starts (-1) to win, at `z` of its deviations."""

    line: Labels
    part: Labels
    z: Array
    sign: Array

    def sums(self, values: Array, shape: tuple[int, ...]) -> Array:
        """One value an edge -> their sums by part and line, of the `shape` (J, L)."""
        sums = np.bincount(self.part * shape[1] + self.line, values, prod(shape))
        return sums.astype(float, copy=False).reshape(shape)

    def lost_shares(self, shape: tuple[int, ...]) -> Array:
        """Only the tails of Φ are added up, so a tiny share keeps its digits."""
        above = self.z > 0
        tails = ndtr(-abs(self.z)) * np.where(above, self.sign, -self.sign)
        return 1 - self.sums(self.sign * above, shape) + self.sums(tails, shape)


def error_along_lines(sections: GaussianSections, tol: Array) -> Array:
    masses = np.exp(sections.log_masses)
    return np.add.reduce(masses * edges_of(sections, tol).lost_shares(masses.shape))


def edges_of(sections: GaussianSections, tol: Array) -> Edges:
    """Decisions that lose at most `tol` (L,) more than the best."""
    gaussian = sections.size == sections.members.classes
    found = _between_roots(sections, tol) if gaussian else _by_subdivision(sections, tol)
    nothing = np.empty(0, np.intp)
    return Edges(*map(np.concatenate, zip(*found, [nothing] * 4, strict=True)))


def _between_roots(sections: GaussianSections, tol: Array) -> Iterator[Edges]:
    """For one Gaussian a class. A probe's winner reigns up to its nearest ties on either side.

    What is left of the stretch is probed in turn, so only the pairs with a winner are solved.
    """
    means, spreads = sections.means[0], sections.spreads + np.zeros(len(tol))
    bumps = np.array([means, spreads, 2 * (sections.log_masses - np.log(spreads))])
    low, high = sections.extents(tol)
    # Each line keeps its classes that have any mass, and as many others as make the rows even.
    absent = np.isnan(low)
    rows = len(absent) - absent.sum(axis=0).min(initial=len(absent) - 1)
    classes = absent.argsort(axis=0, kind="stable")[:rows]
    bumps = bumps.reshape(3, -1).take(classes * len(tol) + np.arange(len(tol)), axis=1)
    low, high = np.fmin.reduce(low), np.fmax.reduce(high)
    slivers = _SLIVER * spreads.min(axis=0) + 8 * EPS * np.fmax(high, -low)
    live = np.flatnonzero(high > low)
    pending = [Panels(live, low[live], high[live])]
    while pending:
        stretches = pending.pop()
        for at in batches(len(stretches.line), rows):
            line, low, high = stretches.part(at)
            winner, mean, spread, left, right = _reign(
                bumps.take(line, axis=2), low + _PROBE * (high - low)
            )
            before, after = left - low > slivers[line], high - right > slivers[line]
            left, right = np.where(before, left, low), np.where(after, right, high)
            winner = classes[winner, line]
            line, ones = np.concatenate([line, line]), np.ones(len(line))
            z = np.concatenate([(left - mean) / spread, (right - mean) / spread])
            yield Edges(line, np.concatenate([winner, winner]), z, np.concatenate([-ones, ones]))
            rest = np.concatenate([before, after])
            if rest.any():
                ends = np.concatenate([low, right])[rest], np.concatenate([left, high])[rest]
                pending.append(Panels(line[rest], *ends))


@np.errstate(all="ignore")
def _reign(bumps: Array, x: Array) -> tuple[Labels, Array, Array, Array, Array]:
    """The winner at each x, its mean and deviation, and its nearest ties to the left and right."""
    means, spreads, peaks = bumps
    winner = (peaks - ((x - means) / spreads) ** 2).argmax(axis=0)
    mean, spread, peak = bumps[:, winner, np.arange(len(x))]
    # In the winner's standard units z, a tie is at (ratio·z + shift)² - z² + lead = 0.
    ratio, shift, lead = spread / spreads, (mean - means) / spreads, peak - peaks
    bend, square, z = ratio * ratio - 1, shift * shift, (x - mean) / spread
    pivot = -(ratio * shift + np.copysign(np.sqrt(square - bend * lead), shift))
    # A root that does not exist is NaN, which fmin and fmax pass over.
    nearness = 1 / (np.concatenate([pivot / bend, (square + lead) / pivot]) - z)
    left = x + spread / np.fmin.reduce(nearness, initial=-1e-300)
    return winner, mean, spread, left, x + spread / np.fmax.reduce(nearness, initial=1e-300)


def _by_subdivision(sections: GaussianSections, tol: Array) -> Iterator[Edges]:
    """For mixture classes. Cells are subdivided until one class can have each at little loss."""
    # A line has at most about 2J boundaries, and only cells at a boundary lose anything.
    allowed = tol / (4 * sections.size)
    pending = [sections.panels(allowed, _CELLS / 2)[0]]
    while pending:
        panels = pending.pop()
        undecided = []
        for at in batches(len(panels.line), _CELLS * sections.size):
            edges, cells = _decide(sections, panels.part(at), allowed)
            yield edges
            undecided.append(cells)
        if undecided:
            pending.append(Panels(*map(np.concatenate, zip(*undecided, strict=True))))


def _decide(sections: GaussianSections, panels: Panels, allowed: Array) -> tuple[Edges, Panels]:
    """The edges of the cells that are decided, and the cells that are not."""
    line, edges = panels.line, panels.edges(_CELLS)
    standard = sections.standardise(line[None], edges)
    winner, loss = _contest(sections, panels, standard)
    undecided = loss > allowed[line]
    # Undecided cells, and the outside, go to a class that has no parts.
    owner = np.full((_CELLS + 2, len(line)), -1)
    owner[1:-1] = np.where(undecided, -1, winner)
    edge, panel = np.nonzero(owner[1:] != owner[:-1])
    labels = sections.members.labels
    signs = 1.0 * (owner[edge, panel, None] == labels) - (owner[edge + 1, panel, None] == labels)
    change, part = np.nonzero(signs)
    edge, panel = edge[change], panel[change]
    decided = Edges(line[panel], part, standard[part, edge, panel], signs[change, part])
    cell, panel = np.nonzero(undecided)
    return decided, Panels(line[panel], edges[cell, panel], edges[cell + 1, panel])


def _contest(sections: GaussianSections, panels: Panels, standard: Array) -> tuple[Array, Array]:
    """Each cell's best class, and a bound on what is lost by giving it the whole cell.

    In a cell each density is close to the cubic with its values and slopes at the ends. A cubic
    lies within its four Bézier control points, so a class that wins only between the ends shows.
    """
    widths = (panels.high - panels.low) / _CELLS
    parts = sections.densities(panels.line[None], standard)
    joint = sections.members.sums(parts)
    steps = widths / 3 / on_lines(sections.spreads, panels.line[None])
    fall = sections.members.sums(parts * standard * steps)
    ahead, behind = joint - fall, joint + fall
    top = joint.max(axis=0)
    best = (top + ahead.max(axis=0))[:-1] + (top + behind.max(axis=0))[1:]
    own = (joint + ahead)[:, :-1] + (joint + behind)[:, 1:]
    return own.argmax(axis=0), (best - own.max(axis=0)) * (widths / 4)
