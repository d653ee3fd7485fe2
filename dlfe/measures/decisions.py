"""The Bayes error along lines through a Gaussian mixture: find the boundaries, then use Φ.

A boundary that is off by δ costs only δ², since the classes tie there.
"""

import numpy as np
from scipy.special import ndtr

from dlfe.arrays import Array
from dlfe.measures.gaussian_sections import GaussianSections
from dlfe.measures.panels import Panels, batches
from dlfe.measures.protocols import by_class, subsets

# Beyond this many standard deviations there is no mass that float64 could add to the rest.
REACH = 10
_CELLS = 8


def error_between_roots(sections: GaussianSections, tol: Array) -> Array:
    """For one Gaussian a class. Two classes tie at the roots of a quadratic."""
    means, spreads = sections.means[0], sections.spreads
    log_peaks = sections.log_masses - np.log(spreads)
    a, b = subsets(len(means), 2).T
    # In a's standard units z, the tie is at (ratio·z + shift)² - z² + lead = 0.
    ratio, shift = spreads[a] / spreads[b], (means[a] - means[b]) / spreads[b]
    lead, bend = 2 * (log_peaks[a] - log_peaks[b]), ratio * ratio - 1
    # Without real roots this gives cuts that are not needed, and do no harm.
    root = np.sqrt(np.maximum(shift * shift - bend * lead, 0))
    pivot = -(ratio * shift + np.copysign(root, shift))
    with np.errstate(all="ignore"):
        roots = means[a] + spreads[a] * np.array([pivot / bend, (shift * shift + lead) / pivot])
    low, high = (means - REACH * spreads).min(axis=0), (means + REACH * spreads).max(axis=0)
    cuts = np.concatenate([low[None], *np.fmin(np.fmax(roots, low), high), high[None]])
    cuts.sort(axis=0)
    standard = ((cuts[1:] + cuts[:-1]) / 2 - means[:, None]) / spreads[:, None]
    winner = (log_peaks[:, None] - standard * standard / 2).argmax(axis=0)
    masses, won = np.exp(sections.log_masses), (winner, np.arange(len(tol)))
    left, right = ndtr((np.array([cuts[:-1], cuts[1:]]) - means[won]) / spreads[winner, 0])
    return masses.sum(axis=0) - (masses[won] * (right - left)).sum(axis=0)


def error_by_subdivision(sections: GaussianSections, tol: Array) -> Array:
    """For mixture classes. Cells are subdivided until one class can have each at little loss."""
    errors = np.exp(sections.log_masses).sum(axis=0)
    # A line has at most about 2J boundaries, and only cells at a boundary lose anything.
    allowed = tol / (4 * sections.size)
    panels = sections.panels(allowed, _CELLS / 2)[0]
    while len(panels.line):
        undecided = []
        for at in batches(len(panels.line), _CELLS * sections.size):
            some = Panels(panels.line[at], panels.low[at], panels.high[at])
            won, cells = _decide(sections, some, allowed)
            errors -= won
            undecided.append(cells)
        panels = Panels(*map(np.concatenate, zip(*undecided, strict=True)))
    return errors


def _decide(sections: GaussianSections, panels: Panels, allowed: Array) -> tuple[Array, Panels]:
    """The mass that each line's decided cells classify rightly, and the cells still undecided."""
    line, edges = panels.line, panels.edges(_CELLS)
    standard = sections.standardise(line[None], edges)
    winner, loss = _contest(sections, panels, standard)
    undecided = loss > allowed[line]
    # Undecided cells, and the outside, go to a last class that has no parts.
    members = np.vstack([sections.members, np.zeros(sections.size)])
    owner = np.full((_CELLS + 2, len(line)), -1)
    owner[1:-1] = np.where(undecided, -1, winner)
    # Where the owner changes, the parts of the old one add their Φ, and the new one's take it off.
    edge, panel = np.nonzero(owner[1:] != owner[:-1])
    signs = members[owner[edge, panel]] - members[owner[edge + 1, panel]]
    change, part = np.nonzero(signs)
    edge, panel = edge[change], panel[change]
    masses = np.exp(sections.log_masses[part, line[panel]]) * ndtr(standard[part, edge, panel])
    won = np.bincount(line[panel], signs[change, part] * masses, len(allowed))
    cell, panel = np.nonzero(undecided)
    return won.astype(float), Panels(line[panel], edges[cell, panel], edges[cell + 1, panel])


def _contest(sections: GaussianSections, panels: Panels, standard: Array) -> tuple[Array, Array]:
    """Each cell's best class, and a bound on what is lost by giving it the whole cell.

    In a cell each density is close to the cubic with its values and slopes at the ends. A cubic
    lies within its four Bézier control points, so a class that wins only between the ends shows.
    """
    widths = (panels.high - panels.low) / _CELLS
    parts = sections.densities(panels.line[None], standard)
    joint = by_class(sections.members, parts)
    fall = by_class(sections.members / sections.spreads.T, parts * standard) * (widths / 3)
    ahead, behind = joint - fall, joint + fall
    top = joint.max(axis=0)
    best = (top + ahead.max(axis=0))[:-1] + (top + behind.max(axis=0))[1:]
    own = (joint + ahead)[:, :-1] + (joint + behind)[:, 1:]
    return own.argmax(axis=0), (best - own.max(axis=0)) * (widths / 4)
