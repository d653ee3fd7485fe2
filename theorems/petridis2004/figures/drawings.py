"""What the figures draw: classes in the plane, curves of criteria, and two diagrams."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from dlfe.arrays import Array, Labels
from dlfe.examples import direction
from theorems.petridis2004.figures.curves import TURNS, Curves

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK, FAINT, DISPUTED = "#1c2430", "#8a93a1", "#b42318"
CLASS_COLOURS = ("#0072b2", "#e69f00")
# The paper's line styles.
STYLES = {"MMI": ("-", INK), "HDA": (":", "#009e73"), "LDA": ("--", "#0072b2")}


def draw_classes(axes: Axes, centres: Array, shapes: Array, labels: Labels, source: float) -> None:
    """Each part as the ellipse of its shape, with its shadow on the source and the noise axes."""
    turn = np.linspace(0, 2 * np.pi, 100)
    circle = np.stack([np.cos(turn), np.sin(turn)])
    handles = {}
    for centre, shape, label in zip(centres, shapes, labels, strict=True):
        outline = centre[:, None] + np.linalg.cholesky(shape) @ circle
        colour = CLASS_COLOURS[label]
        (handles[f"class {label + 1}"],) = axes.fill(*outline, color=colour, alpha=0.4)
    reach = 1.15 * abs(axes.dataLim.get_points()).max()
    for name, angle in (("s", source), ("ζ", (source + np.pi / 2) % np.pi)):
        along, across = direction(angle)[:, 0], direction(angle + np.pi / 2)[:, 0]
        x, y = 1.2 * reach * along
        axes.annotate("", (x, y), (-x, -y), arrowprops={"arrowstyle": "->"})
        axes.text(1.07 * x, 1.07 * y, name, ha="center", va="center", style="italic", size=13)
        for centre, shape, label in zip(centres, shapes, labels, strict=True):
            ends = centre @ along + np.array([-1, 1]) * np.sqrt(along @ shape @ along)
            shadow = np.outer(along, ends) + (0.04 * label - 0.02) * reach * across[:, None]
            axes.plot(*shadow, color=CLASS_COLOURS[label], linewidth=2.5, solid_capstyle="butt")
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", xlabel="x₁", ylabel="x₂")
    axes.legend(handles.values(), handles, loc="upper left", bbox_to_anchor=(1, 1), handlelength=1)


def draw_curves(axes: Axes, curves: Curves) -> None:
    axes.axvline(curves.best, color="#dadee5", linewidth=6, label="least error")
    for size, (name, (style, colour)) in zip((12, 8.5, 5), STYLES.items(), strict=True):
        axes.plot(TURNS, curves.heights[name], style, color=colour, label=name)
        axes.plot(curves.peaks[name], 1, "o", color=colour, markersize=size, mec="w", mew=0.6)
    axes.set(xlim=(0, 1), ylim=(-0.03, 1.06), xlabel="angle φ", ylabel="criterion, rescaled")
    axes.set_xticks(np.linspace(0, 1, 5), ["0", "π/4", "π/2", "3π/4", "π"])
    axes.legend(
        loc="lower center", bbox_to_anchor=(0.45, 1), ncols=4, columnspacing=1, handletextpad=0.5
    )


def mark_dispute(axes: Axes, curves: Curves, text: str, turns: Sequence[float]) -> None:
    """Point from what the paper's text says to LDA's curve, at the angles that it concerns."""
    anchor = (0.75, 0.42)
    backing = {"facecolor": "w", "edgecolor": DISPUTED, "boxstyle": "round"}
    axes.text(*anchor, text, ha="center", va="top", color=DISPUTED, size=9.5, bbox=backing)
    for turn in turns:
        point = (turn, float(np.interp(turn, TURNS, curves.heights["LDA"])))
        axes.plot(*point, "o", markersize=15, markerfacecolor="none", color=DISPUTED)
        arrow = {"arrowstyle": "->", "color": DISPUTED, "shrinkA": 4, "shrinkB": 8, "lw": 0.8}
        axes.annotate("", point, anchor, arrowprops=arrow)


def draw_dependence(axes: Axes) -> str:
    from matplotlib.patches import Circle, FancyBboxPatch

    places = {"Ω": (1.0, 2.0), "S": (3.3, 3.1), "Z": (5.4, 3.1), "X": (4.35, 0.9)}
    meanings = {"Ω": "class", "S": "source", "Z": "noise", "X": "observation"}
    for start, end in ("ΩS", "ΩX", "SZ"):
        axes.plot(*zip(places[start], places[end], strict=True), color=INK, zorder=1)
    axes.add_patch(
        FancyBboxPatch((2.8, 2.7), 3.1, 1.2, boxstyle="round,pad=0.2", fill=False, color=FAINT)
    )
    axes.plot([4.35, 4.35], [0.9, 2.5], "--", color=INK, zorder=1)
    axes.text(4.5, 1.85, "mixing", color=INK)
    for name, (x, y) in places.items():
        axes.add_patch(Circle((x, y), 0.42, facecolor="#e6effc", edgecolor=INK, zorder=2))
        axes.text(x, y, name, ha="center", va="center", size=15, style="italic")
        axes.text(x, y + (0.65 if y > 3 else -0.68), meanings[name], ha="center", va="center")
    axes.set(xlim=(0.3, 6.3), ylim=(-0.1, 4.3), aspect="equal")
    axes.set_axis_off()
    return (
        "Solid lines are probabilistic dependence, and the dashed line is functional. The noise is "
        "tied to the class only through the source."
    )


def draw_hierarchy(axes: Axes) -> str:
    from matplotlib.patches import FancyBboxPatch

    levels = [
        ("ZIL", "MMI is Bayes optimal", "#f1edf9"),
        ("KAH", "MMI = HDA, Bayes optimal", "#e6effc"),
        ("HOG", "MMI = HDA = LDA,\nBayes optimal", "#e7f5ec"),
    ]
    for depth, (model, result, colour) in enumerate(levels):
        corner, top = 0.35 * depth, 4 - 1.15 * depth
        box = (corner, corner), 6 - 2 * corner, top - corner
        axes.add_patch(FancyBboxPatch(*box, boxstyle="round,pad=0.1", fc=colour, ec=INK))
        axes.text(corner + 0.15, top - 0.5, model, va="center", size=13, weight="bold")
        axes.text(corner + 1.3, top - 0.5, result, va="center", size=11)
    axes.set(xlim=(-0.2, 6.2), ylim=(-0.2, 4.2), aspect="equal")
    axes.set_axis_off()
    return (
        "Each result needs at least as many features as the source has dimensions. KAH and HDA "
        "take a free complement. HOG lies inside KAH if the means do not span the whole space."
    )
