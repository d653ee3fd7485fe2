"""The graph of which claim uses which, as inline SVG."""

import textwrap
from collections.abc import Hashable, Iterator
from html import escape
from itertools import accumulate

from theorems.report.layout import Edge, Layout, connected_parts, lay_out
from theorems.report.standing import Claims, repaired_steps, standing

# In pixels, for the style sheet's 11px monospace font.
CHARACTER, LINE, PADDING, GUTTER = 6.7, 13, 5, 58
CHARACTERS_A_LINE = 16


def graphs(claims: Claims) -> Iterator[str]:
    """One picture for each connected part. Claims that use none and serve none are left out."""
    # A claim that failed may be part of a circle, which has no layout.
    sound = {name: claim for name, claim in claims.items() if standing(claim) != "failed"}
    uses = [(used, name) for name, claim in sound.items() for used in claim["uses"]]
    repairs = [(claim["repairs"], name) for name, claim in claims.items() if claim["repairs"]]
    for edges in connected_parts(list(dict.fromkeys(uses + repairs))):
        yield _Picture(edges, claims).svg()


class _Picture:
    def __init__(self, edges: list[Edge], claims: Claims) -> None:
        self.claims = claims
        self.lines = {
            name: textwrap.wrap(name, CHARACTERS_A_LINE) for edge in edges for name in edge
        }
        self.heights = {name: len(lines) * LINE + 2 * PADDING for name, lines in self.lines.items()}
        self.layout: Layout = lay_out(edges, {name: h + 14 for name, h in self.heights.items()})
        self.widths = [0.0] * (max(self.layout.column.values()) + 1)
        for name, lines in self.lines.items():
            column = self.layout.column[name]
            width = max(map(len, lines)) * CHARACTER + 2 * PADDING
            self.widths[column] = max(self.widths[column], width)
        self.lefts = list(accumulate((width + GUTTER for width in self.widths), initial=2))

    def svg(self) -> str:
        width = self.lefts[-1] - GUTTER + 2
        height = max(self.layout.y.values()) + max(self.heights.values()) / 2 + 4
        shapes = [*map(self._edge, self.layout.routes), *map(self._node, self.lines)]
        return (
            f'<svg class="graph" viewBox="0 0 {width:.0f} {height:.0f}" width="{width:.0f}" '
            f'style="min-width:{0.8 * width:.0f}px">{"".join(shapes)}</svg>'
        )

    def _ends(self, node: Hashable) -> tuple[float, float, float]:
        column = self.layout.column[node]
        return self.lefts[column], self.lefts[column] + self.widths[column], self.layout.y[node]

    def _arrow(self, edge: Edge) -> str:
        first, *rest = self.layout.routes[edge]
        _, x, y = self._ends(first)
        path = f"M{x:.0f} {y:.0f}"
        for node in rest:
            left, right, next_y = self._ends(node)
            bend = left - GUTTER / 2
            path += f"C{bend:.0f} {y:.0f} {bend - 4:.0f} {next_y:.0f} {left - 6:.0f} {next_y:.0f}"
            path += f"H{left if node == edge[1] else right:.0f}"
            y = next_y
        return path + "m-5 -3l5 3l-5 3"

    def _edge(self, edge: Edge) -> str:
        start, end = edge
        carried = self._rests(end)
        kind = "carries" if carried and (start in carried or self._rests(start)) else "uses"
        if self.claims[end]["repairs"] == start:
            kind = "mends"
        return f'<path class="{kind}" d="{self._arrow(edge)}"/>'

    def _rests(self, name: str) -> list[str]:
        return repaired_steps(self.claims[name], self.claims) if name in self.claims else []

    def _node(self, name: str) -> str:
        left, right, y = self._ends(name)
        top = y - self.heights[name] / 2
        shape = (
            f'<rect x="{left:.0f}" y="{top:.0f}" width="{right - left:.0f}" '
            f'height="{self.heights[name]}" rx="4"/>'
        ) + "".join(
            f'<text x="{(left + right) / 2:.0f}" y="{top + PADDING + LINE * row + 10:.0f}">'
            f"{escape(line)}</text>"
            for row, line in enumerate(self.lines[name])
        )
        if name not in self.claims:
            return f'<g class="absent">{shape}</g>'
        classes = standing(self.claims[name]) + " rests" * bool(self._rests(name))
        # Shown while the pointer is on the node.
        arrows = "".join(self._arrow(edge) for edge in self.layout.routes if name in edge)
        shape += f'<path class="lit" d="{arrows}"/>'
        return f'<a class="{classes}" href="#claim-{escape(name)}">{shape}</a>'
