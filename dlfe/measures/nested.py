"""Nested adaptive quadrature in one to three dimensions."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from dlfe.arrays import Array, Labels
from dlfe.estimate import Estimate
from dlfe.measures.laws import Integrand, Sections
from dlfe.measures.panels import lobatto, refine

# How a line's tolerance is spent. What is left over is for rounding.
_ON_PANELS = 0.5
_ON_THE_REST = 0.25  # inner integrals, the tails, and what hides between nodes
# The share of the tolerance that is a negligible mass. An entropy is up to 40 times its mass.
CUTOFF = 1e-3


class Scheme(NamedTuple):
    """How to begin along each axis. Bisection does the rest."""

    order: int  # nodes in a panel
    width: float  # of the widest panel, in local standard deviations
    cutoff: float = CUTOFF
    # (sections with one free coordinate, tol) -> integrals, in place of the innermost quadrature
    along_lines: Callable[[Any, Array], Array] | None = None


def nested_integral(
    sections: Sections, integrand: Integrand, tol: float, scheme: Scheme
) -> Estimate:
    """The integral over all of space, within three quarters of `tol`."""
    values, errors = _integrate(sections, (), integrand, np.array([tol]), scheme)
    return Estimate(values[0], errors[0] + _ON_THE_REST * tol)


def _integrate(
    sections: Sections, fixed: Sequence[Array], integrand: Integrand, tol: Array, scheme: Scheme
) -> tuple[Array, Array]:
    """The integral over each flat, whose leading coordinates are `fixed`, and its panels' error."""
    if sections.free == 1 and scheme.along_lines:
        return scheme.along_lines(sections, _ON_THE_REST * tol), np.zeros_like(tol)
    rule = lobatto(scheme.order)
    panels, chart = sections.panels(scheme.cutoff * tol, scheme.width)
    if sections.free > 1:
        # Each first panel has an equal share for its inner integrals, however narrow it is.
        ends = chart(panels.line[:, None], rule.place(panels.low, panels.high))[0]
        shares = _ON_THE_REST * tol[panels.line] / np.bincount(panels.line)[panels.line]
        inner_tol = shares / np.maximum(ends[:, -1] - ends[:, 0], shares)

    def on_panels(origin: Labels, low: Array, high: Array) -> tuple[Array, Array]:
        line = panels.line[origin, None]
        x, stretch = chart(line, rule.place(low, high))
        coordinates = [*(axis[line] for axis in fixed), x]
        if sections.free == 1:
            values = integrand(sections.joint(line, x), coordinates)
        else:
            flats = [axis.ravel() for axis in np.broadcast_arrays(*coordinates)]
            tols = inner_tol[origin].repeat(scheme.order)
            values = _integrate(sections.fix(line, x), flats, integrand, tols, scheme)[0]
        return rule.integrate(values.reshape(x.shape) * stretch, high - low)

    return refine(on_panels, panels, _ON_PANELS * tol, scheme.order * sections.size)
