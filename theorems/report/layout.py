"""Place a directed graph in columns, so that its edges run from left to right."""

from collections.abc import Hashable, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.optimize import isotonic_regression

Edge: TypeAlias = tuple[str, str]

LANE = 8  # The height that an edge takes in a column that it passes through.
SWEEPS = 12


class Layout(NamedTuple):
    """The column and the centre's height of each node and waypoint, and each edge's route."""

    column: dict[Hashable, int]
    y: dict[Hashable, float]
    routes: dict[Edge, list[Hashable]]


def connected_parts(edges: Sequence[Edge]) -> list[list[Edge]]:
    """The edges of each connected part, the largest first."""
    parts: list[list[Edge]] = []
    for edge in edges:
        touching = [part for part in parts if any(set(edge) & set(other) for other in part)]
        parts = [part for part in parts if part not in touching]
        parts.append([*(other for part in touching for other in part), edge])
    return sorted(parts, key=len, reverse=True)


def lay_out(edges: Sequence[Edge], heights: Mapping[str, float]) -> Layout:
    """Edges from one node share their waypoints, so they travel as a bundle."""
    column = _columns(edges)
    routes: dict[Edge, list[Hashable]] = {
        (start, end): [start, *((start, c) for c in range(column[start] + 1, column[end])), end]
        for start, end in edges
    }
    neighbours: dict[Hashable, list[Hashable]] = {}
    for route in routes.values():
        for left, right in pairwise(route):
            column.setdefault(right, column[left] + 1)
            neighbours.setdefault(left, []).append(right)
            neighbours.setdefault(right, []).append(left)

    y: dict[Hashable, float] = {node: 8.0 * i for i, node in enumerate(neighbours)}
    stacks = [[node for node in y if column[node] == c] for c in range(max(column.values()) + 1)]
    for stack in (stacks + stacks[::-1]) * SWEEPS:
        wishes = {node: np.mean([y[other] for other in neighbours[node]]) for node in stack}
        stack.sort(key=wishes.__getitem__)
        sizes = np.array([heights[node] if isinstance(node, str) else LANE for node in stack])
        packed = sizes.cumsum() - sizes / 2
        # The places nearest to the wishes at which nothing overlaps.
        slack = isotonic_regression([wishes[node] for node in stack] - packed).x
        y.update(zip(stack, (packed + slack).tolist(), strict=True))
    top = min(y[node] - (heights[node] if isinstance(node, str) else LANE) / 2 for node in y)
    return Layout(column, {node: height - top for node, height in y.items()}, routes)


def _columns(edges: Sequence[Edge]) -> dict[Hashable, int]:
    """Each node follows all that point to it. One that nothing points to waits until needed."""
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for start, end in edges:
        sorter.add(end, start)
    order = list(sorter.static_order())
    column: dict[Hashable, int] = {}
    for node in order:
        column[node] = max((column[start] + 1 for start, end in edges if end == node), default=0)
    for node in order:
        if column[node] == 0:
            column[node] = min(column[end] for start, end in edges if start == node) - 1
    return column
