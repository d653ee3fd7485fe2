"""Nested adaptive quadrature in one to three dimensions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dlfe.arrays import Array, Labels
from dlfe.measures.panels import lobatto, refine
from dlfe.measures.protocols import Integrand, Sections

# How a line's tolerance is spent. What is left over is for rounding.
_ON_PANELS = 0.5
_ON_THE_REST = 0.25  # inner integrals, the tails, and what hides between nodes
# The share of the tolerance that is a negligible mass. An entropy is up to 40 times its mass.
CUTOFF = 1e-3


# (sections with one free coordinate, tol) -> integrals (L,) or (V, L)
AlongLines = Callable[..., Array]


class Scheme(NamedTuple):
    """How to begin along each axis. Bisection does the rest."""

    order: int  # nodes in a panel
    width: float  # of the widest panel, in local standard deviations
    cutoff: float = CUTOFF
    pieces: int = 1  # into which each such panel is divided
    along_lines: AlongLines | None = None  # in place of the innermost quadrature
    # Where lines begin to miss the tip of a region, their integrals jump. With this, a bisected
    # panel's error counts at its first width, so that such a jump is never accepted.
    smooth_across: bool = False


# For smooth integrands, by dimension: the finer the usual tolerance, the closer the nodes.
SCHEMES = {1: Scheme(32, 2), 2: Scheme(24, 4), 3: Scheme(24, 8)}


def island_scheme(n: int, tol: float) -> Scheme:
    """For a Bayes error. A class may win on an island between nodes, where bisection never looks.

    One of width δ holds a mass of order δ^(n + 2), so the first nodes are close enough for `tol`.
    """
    return Scheme(order=16, width=min(6 * n**1.5 * tol ** (1 / (n + 2)), 5))


def nested_integral(
    sections: Sections, integrand: Integrand, tol: float, scheme: Scheme
) -> tuple[list[float], float]:
    """The integrals over all of space of one integrand or a stack, and their summed error.

    That is within three quarters of `tol`.
    """
    values, errors = _integrate(sections, (), integrand, np.array([tol]), scheme)
    return values[:, 0].tolist(), errors[0] + _ON_THE_REST * tol


def _integrate(
    sections: Sections, fixed: Sequence[Array], integrand: Integrand, tol: Array, scheme: Scheme
) -> tuple[Array, Array]:
    """The integrals over flats, whose leading coordinates are `fixed`, and their panels' error."""
    if sections.free == 1 and scheme.along_lines:
        return np.atleast_2d(scheme.along_lines(sections, _ON_THE_REST * tol)), np.zeros_like(tol)
    rule = lobatto(scheme.order)
    panels, stretch = sections.panels(scheme.cutoff * tol, scheme.width)
    panels = panels.divided(scheme.pieces)
    if sections.free > 1:
        # Each first panel has an equal share for its inner integrals, however narrow it is.
        shares = _ON_THE_REST * tol[panels.line] / np.bincount(panels.line)[panels.line]
        widths = panels.high - panels.low

    def on_panels(origin: Labels, low: Array, high: Array) -> tuple[Array, Array]:
        line = panels.line[origin, None]
        x, slope = stretch(line, rule.place(low, high))
        coordinates = [*(axis[line] for axis in fixed), x]
        if sections.free == 1:
            values = integrand(sections.joint(line, x), coordinates)
        else:
            flats = [axis.ravel() for axis in np.broadcast_arrays(*coordinates)]
            share = np.broadcast_to(shares[origin, None], x.shape) / (1 + 15 * scheme.smooth_across)
            tols = (share / np.maximum(widths[origin, None] * slope, share)).ravel()
            values = _integrate(sections.fix(line, x), flats, integrand, tols, scheme)[0]
        integrals, errors = rule.integrate(values.reshape(-1, *x.shape) * slope, high - low)
        if scheme.smooth_across and sections.free > 1:
            errors *= widths[origin] / (high - low)
        return integrals, errors.sum(axis=0)

    return refine(on_panels, panels, _ON_PANELS * tol, scheme.order * sections.size)
