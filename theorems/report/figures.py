"""Draw a paper's figures as SVG."""

from collections.abc import Iterable
from importlib.util import find_spec
from io import StringIO

from theorems.runner.paper import Figure, Paper
from theorems.runner.records import FigureRecord

STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "legend.frameon": False,
    "font.size": 10.5,
    "svg.hashsalt": "dlfe",  # The same run then gives the same bytes.
}


def render_figures(paper: Paper, indices: Iterable[int]) -> list[FigureRecord]:
    """Without Matplotlib, a figure has neither picture nor caption."""
    records: list[FigureRecord] = []
    for index in indices:
        figure = paper.figures[index]
        svg, caption = _draw(figure) if find_spec("matplotlib") else (None, "")
        claims = list(figure.claims)
        records.append(
            FigureRecord(
                number=index + 1, title=figure.title, caption=caption, claims=claims, svg=svg
            )
        )
    return records


def _draw(figure: Figure) -> tuple[str, str]:
    import matplotlib.figure
    import matplotlib.style

    picture = StringIO()
    with matplotlib.style.context(["default", STYLE]):
        canvas = matplotlib.figure.Figure(figsize=(4.6, 3.6), layout="constrained")
        caption = figure.draw(canvas.add_subplot())
        canvas.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    # `lambda axes: axes.plot(...)` returns lines, which are no caption.
    return picture.getvalue(), caption if isinstance(caption, str) else ""
