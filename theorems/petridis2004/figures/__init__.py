"""Figures 1 to 9 of the paper. Each angle that a caption reports is computed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

import dlfe
from dlfe import examples
from theorems.petridis2004.figures import drawings
from theorems.petridis2004.figures.curves import curves_of
from theorems.runner import Figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _mixture(problem: dlfe.MixtureProblem, axes: Axes) -> str:
    _, means, covariances, labels = problem.components
    source = examples.angle_of(dlfe.source_subspace(problem))
    drawings.draw_classes(axes, means, covariances, labels, source)
    return (
        "Each Gaussian is shaded to one standard deviation, and bars show its shadows on the two "
        rf"axes. The source $s$ is at {source / np.pi:.2f}π. Along the noise $\zeta$, the classes "
        "agree."
    )


def _discs(axes: Axes) -> str:
    problem, source = examples.example_3(), np.pi / 4
    shapes = problem.radii[:, None, None] ** 2 * np.eye(2)
    drawings.draw_classes(axes, problem.centres, shapes, problem.labels, source)
    s, zeta = (
        "keeps" if dlfe.is_sufficient(problem, examples.direction(angle)) else "loses"
        for angle in (source, source + np.pi / 2)
    )
    return (
        f"Three uniform discs and their shadows. The axis $s$, at π/4, {s} the posterior, "
        rf"and $\zeta$ {zeta} it."
    )


def _criteria(
    number: int,
    example: Callable[[], dlfe.Problem],
    printed: str,
    dispute: tuple[str, tuple[float, ...]] | None = None,
) -> Figure:
    def draw(axes: Axes) -> str:
        curves = curves_of(example())
        drawings.draw_curves(axes, curves)
        comparison = f"The paper’s text: {printed}."
        if dispute:
            drawings.mark_dispute(axes, curves, *dispute)
            comparison = (
                f"This differs from the paper: {printed}. That does not occur with the parameters "
                "as transcribed. The propositions are unaffected."
            )
        peaks = ", ".join(f"{name} at {turn:.3f}π" for name, turn in curves.peaks.items())
        return (
            f"The maxima are {peaks}. The Bayes error is least at {curves.best:.2f}π. {comparison}"
        )

    return Figure(f"The criteria in Example {number}", draw, [f"example-{number}"])


FIGURES = (
    Figure(
        "A KAH problem",
        partial(_mixture, examples.example_1()),
        ["figure-1-kah", "figure-1-matrix"],
    ),
    Figure("Dependence in the ZIL model", drawings.draw_dependence, ["lemma-2"]),
    Figure("A ZIL problem whose noise depends on the source", _discs, ["figure-3-zil"]),
    Figure(
        "The hierarchy of models",
        drawings.draw_hierarchy,
        ["proposition-2", "proposition-5", "proposition-6", "proposition-4-hog-kah-repaired"],
    ),
    _criteria(
        1,
        examples.example_1,
        "the text says that LDA fails, with maxima near 0.54π and 0.96π",
        ("The text puts\nLDA’s maxima here", (0.54, 0.96)),
    ),
    Figure(
        "A ZIL problem that is not KAH", partial(_mixture, examples.example_2()), ["example-2-zil"]
    ),
    _criteria(
        2,
        examples.example_2,
        "the text says that HDA and LDA fail, and gives no angles",
        ("The text says HDA\nand LDA miss this", (0.75,)),
    ),
    _criteria(3, examples.example_3, "only MMI succeeds; HDA is near 0.43π, LDA near 0.88π"),
    _criteria(4, examples.example_4, "all three succeed, although HOG does not hold"),
)
