"""Figures 1 to 9 of Petridis and Perantonis (2004). Each angle that we report is computed."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from io import BytesIO
from typing import NamedTuple

import matplotlib.figure
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes

import dlfe
from dlfe import examples
from theorems.report import drawings
from theorems.report.curves import curves_of

STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "legend.frameon": False,
    "font.size": 10.5,
    "svg.hashsalt": "dlfe",  # The same run then gives the same bytes.
}
# Where the text of Example 1 puts LDA's maxima, over π.
PRINTED_MAXIMA = (0.54, 0.96)


class Figure(NamedTuple):
    """A picture as a data URI, its caption as HTML, and the ids of the claims that it shows."""

    title: str
    uri: str
    caption: str
    claims: tuple[str, ...]


@cache
def figures() -> tuple[Figure, ...]:
    return (
        _mixture("A KAH problem", examples.example_1(), "figure-1-kah", "figure-1-matrix"),
        Figure(
            "Dependence in the ZIL model",
            _render(drawings.draw_dependence),
            "Solid lines are probabilistic dependence, and the dashed line is functional. "
            "The noise is tied to the class only through the source.",
            ("lemma-2",),
        ),
        _discs(examples.example_3()),
        Figure(
            "The hierarchy of models",
            _render(drawings.draw_hierarchy),
            "Each result needs at least as many features as the source has dimensions. HOG lies "
            "inside KAH if the complement is free and the means do not span the whole space.",
            ("proposition-2", "proposition-5", "proposition-6", "proposition-4-hog-kah-repaired"),
        ),
        _criteria(
            1,
            examples.example_1(),
            "the text says that LDA fails, with maxima near 0.54π and 0.96π",
            ("The text puts\nLDA’s maxima here", PRINTED_MAXIMA),
        ),
        _mixture("A ZIL problem that is not KAH", examples.example_2(), "example-2-zil"),
        _criteria(
            2,
            examples.example_2(),
            "the text says that HDA and LDA fail, and gives no angles",
            ("The text says HDA\nand LDA miss this", (0.75,)),
        ),
        _criteria(3, examples.example_3(), "only MMI succeeds; HDA is near 0.43π, LDA near 0.88π"),
        _criteria(4, examples.example_4(), "all three succeed, although HOG does not hold"),
    )


def _mixture(title: str, problem: dlfe.MixtureProblem, *claims: str) -> Figure:
    _, means, covariances, labels = problem.components
    source = examples.angle_of(dlfe.source_subspace(problem))
    return Figure(
        title,
        _render(lambda axes: drawings.draw_classes(axes, means, covariances, labels, source)),
        "Each Gaussian is shaded to one standard deviation, and bars show its shadows on the two "
        f"axes. The source <i>s</i> is at {source / np.pi:.2f}π. Along the noise <i>ζ</i>, the "
        "classes agree.",
        claims,
    )


def _discs(problem: dlfe.BallProblem) -> Figure:
    shapes = problem.radii[:, None, None] ** 2 * np.eye(2)
    source = np.pi / 4
    s, zeta = (
        "keeps" if dlfe.is_sufficient(problem, examples.direction(angle)) else "loses"
        for angle in (source, source + np.pi / 2)
    )
    return Figure(
        "A ZIL problem whose noise depends on the source",
        _render(
            lambda axes: drawings.draw_classes(
                axes, problem.centres, shapes, problem.labels, source
            )
        ),
        f"Three uniform discs and their shadows. The axis <i>s</i>, at π/4, {s} the posterior, "
        f"and <i>ζ</i> {zeta} it.",
        ("figure-3-zil",),
    )


def _criteria(
    example: int,
    problem: dlfe.Problem,
    printed: str,
    dispute: tuple[str, tuple[float, ...]] | None = None,
) -> Figure:
    curves = curves_of(problem)

    def draw(axes: Axes) -> None:
        drawings.draw_curves(axes, curves)
        if dispute:
            drawings.mark_dispute(axes, curves, *dispute)

    peaks = ", ".join(f"{name} at {turn:.3f}π" for name, turn in curves.peaks.items())
    comparison = (
        f"<b>This differs from the paper:</b> {printed}. That does not occur with the parameters "
        "as transcribed. The propositions are unaffected."
        if dispute
        else f"The paper’s text: {printed}."
    )
    return Figure(
        f"The criteria in Example {example}",
        _render(draw),
        f"The maxima are {peaks}. The Bayes error is least at {curves.best:.2f}π. {comparison}",
        (f"example-{example}",),
    )


def _render(draw: Callable[[Axes], None]) -> str:
    picture = BytesIO()
    with matplotlib.style.context(["default", STYLE]):
        figure = matplotlib.figure.Figure(figsize=(4.6, 3.6), layout="constrained")
        draw(figure.add_subplot())
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{b64encode(picture.getvalue()).decode()}"
