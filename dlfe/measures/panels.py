"""Adaptive Gauss–Lobatto quadrature along many lines at once."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre
from scipy.special import roots_jacobi

from dlfe.arrays import Array, Labels
from dlfe.measures.tolerance import too_rough

# Bisection gives up after this many rounds, or with this many times the panels it began with.
_ROUNDS = 60
_GROWTH = 200
# Numbers in one array: few enough to stay in the cache.
_BATCH = 2**14


class Lobatto(NamedTuple):
    """A rule on [0, 1]. Its nodes include both ends, so no kink can hide beside a panel's edge."""

    nodes: Array
    # values @ expansion: the Legendre coefficients of the interpolant. The first is the integral.
    expansion: Array

    def place(self, low: Array, high: Array) -> Array:
        """(P,), (P,) -> (P, N)."""
        return low[:, None] + (high - low)[:, None] * self.nodes

    def integrate(self, values: Array, widths: Array) -> tuple[Array, Array]:
        """Each panel's integral, and its error."""
        coefficients = values @ self.expansion
        return coefficients[..., 0] * widths, unresolved(coefficients) * widths


@cache
def lobatto(order: int) -> Lobatto:
    nodes = np.r_[-1, roots_jacobi(order - 2, 1, 1)[0], 1]
    expansion = np.linalg.inv(legendre.legvander(nodes, order - 1)).T
    return Lobatto((nodes + 1) / 2, expansion.astype(float))


def unresolved(coefficients: Array) -> Array:
    """A bound on a panel's mean error, from the last Legendre coefficients of its values.

    It is about twice the worst error of a jump, a kink or a square root anywhere in the panel.
    For a smooth integrand it is far too large,
    since the rule is exact to twice the degree.
    """
    return np.abs(coefficients[..., -3:]).sum(axis=-1)


class Panels(NamedTuple):
    """Intervals, each on one of several lines."""

    line: Labels
    low: Array
    high: Array

    @classmethod
    def between(cls, cuts: Array) -> "Panels":
        """From one sorted row of cuts for each line. Repeats and NaNs make no panel."""
        low, high = cuts[:, :-1], cuts[:, 1:]
        wide = high > low
        return cls(wide.nonzero()[0], low[wide], high[wide])

    def edges(self, pieces: int) -> Array:
        """(pieces + 1, P): the edges of equal pieces of each panel."""
        share = np.arange(pieces + 1)[:, None] / pieces
        return self.low * (1 - share) + self.high * share

    def part(self, at: slice) -> "Panels":
        return Panels(self.line[at], self.low[at], self.high[at])

    def divided(self, pieces: int) -> "Panels":
        if pieces == 1:
            return self
        edges = self.edges(pieces).T
        return Panels(self.line.repeat(pieces), edges[:, :-1].ravel(), edges[:, 1:].ravel())


def batches(count: int, size: int) -> list[slice]:
    """Slices that cover `count` items of `size` numbers each, a cacheful at a time."""
    step = _BATCH // (size or 1) + 1
    if 0 < count <= step:
        return [slice(None)]
    return [slice(start, start + step) for start in range(0, count, step)]


def enumerate_ragged(counts: Array) -> tuple[Labels, Array]:
    """For rows of these lengths laid end to end: each item's row, and its place in the row."""
    row = np.arange(len(counts)).repeat(counts.astype(np.intp))
    return row, np.arange(len(row)) - (counts.cumsum() - counts)[row]


# (first panel that each came from, low, high) -> V integrals (V, P), and one error for all (P,)
Rule = Callable[[Labels, Array, Array], tuple[Array, Array]]


def refine(rule: Rule, panels: Panels, tol: Array, size: int) -> tuple[Array, Array]:
    """The integrals (V, L) along lines and their error, bisecting until that is within `tol`.

    `rule` needs `size` numbers for a panel, and sees few panels at a time, which bounds the memory.
    """
    count = len(tol)
    total, spent = np.zeros((1, count)), np.zeros(count)
    origin, low, high = np.arange(len(panels.line)), panels.low, panels.high
    if not len(origin):
        return total, spent
    for _ in range(_ROUNDS):
        results = [rule(origin[at], low[at], high[at]) for at in batches(len(origin), size)]
        values, errors = (np.concatenate(each, axis=-1) for each in zip(*results, strict=True))
        line = panels.line[origin]
        error = spent + np.bincount(line, errors, count)
        met = error <= tol
        if met.all():
            return total + [np.bincount(line, row, count) for row in values], error
        # Half of what is left stays in hand for the panels that are bisected.
        share = (tol - spent)[line] / (2 * np.bincount(line)[line])
        done = met[line] | (errors <= share)
        total = total + [np.bincount(line, row * done, count) for row in values]
        spent += np.bincount(line, errors * done, count)
        edges = Panels(origin, low, high).edges(2)[:, ~done]
        origin, low, high = np.tile(origin[~done], 2), edges[:2].ravel(), edges[1:].ravel()
        if len(origin) > _GROWTH * len(panels.line):
            break
    raise too_rough()
