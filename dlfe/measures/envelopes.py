"""The Bayes error along lines through any densities, from the polynomials that interpolate them.

A polynomial lies within its Bézier control points, so a class that wins only between two nodes
shows, and a boundary is found by subdivision with no further call of the densities.
"""

from functools import cache

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.special import comb

from dlfe.arrays import Array, Labels
from dlfe.measures.panels import lobatto, refine, unresolved
from dlfe.measures.protocols import Sections

_ORDER = 16
_WIDTH = 3
_PIECES = 4
# Each level divides a boundary's loss by 16, so this many reach rounding.
_LEVELS = 12
# The share of a line's tolerance that one cell may lose.
_PER_CELL = 1 / 64


def error_under_polynomials(sections: Sections, tol: Array, pieces: int = 1) -> Array:
    """(2, L): each line's mass, and the part of it that is not the likeliest class's."""
    rule = lobatto(_ORDER)
    panels, stretch = sections.panels(tol / 1000, _WIDTH)
    panels = panels.divided(pieces)

    def on_panels(origin: Labels, low: Array, high: Array) -> tuple[Array, Array]:
        line = panels.line[origin]
        x, slope = stretch(line[:, None], rule.place(low, high))
        joint = sections.joint(line[:, None], x) * (slope * (high - low)[:, None])
        coefficients = joint @ rule.expansion
        masses, errors = coefficients[..., 0].sum(axis=0), unresolved(coefficients).sum(axis=0)
        # The rest will be bisected, whoever wins there.
        kept, won = np.flatnonzero(errors <= tol[line]), np.zeros(len(line))
        won[kept], doubt = _envelope(joint[:, kept], _PER_CELL * tol[line[kept]])
        errors[kept] += doubt
        return np.array([masses, masses - won]), errors

    return refine(on_panels, panels, tol, _ORDER * sections.size)[0]


def _envelope(values: Array, allowed: Array) -> tuple[Array, Array]:
    """(K, P, N) at the nodes -> each panel's mean of the largest polynomial, and its error."""
    from_nodes, from_controls = _subdivisions()
    won, doubt = np.zeros((2, len(allowed)))
    panel, matrix = np.arange(len(allowed)), from_nodes
    for level in range(_LEVELS):
        values = (values @ matrix).reshape(len(values), -1, _ORDER)
        panel, matrix = panel.repeat(_PIECES), from_controls
        least = (values @ np.ones(_ORDER)).max(axis=0, initial=-np.inf) / _ORDER
        gap = values.max(axis=0) @ np.ones(_ORDER) / _ORDER - least
        done = (gap <= allowed[panel]) | (level == _LEVELS - 1)
        won += np.bincount(panel, least * done, len(won))
        doubt += np.bincount(panel, gap * done, len(won))
        if done.all():
            break
        values, panel = values[:, ~done], panel[~done]
    return won, doubt


@cache
def _subdivisions() -> tuple[Array, Array]:
    """Maps to the pieces' control points, times their widths: from nodes, and from such points."""
    rule, degree, powers = lobatto(_ORDER), _ORDER - 1, np.arange(_ORDER)

    def bernstein(t: Array) -> Array:
        return comb(degree, powers) * t[..., None] ** powers * (1 - t[..., None]) ** powers[::-1]

    def controls(values: Array) -> Array:
        return np.linalg.solve(bernstein(rule.nodes), values).reshape(-1, _ORDER).T / _PIECES

    inside = (np.arange(_PIECES)[:, None] + rule.nodes) / _PIECES
    return controls(legvander(2 * inside - 1, degree) @ rule.expansion.T), controls(
        bernstein(inside)
    )
