"""Draw the pictures of docs/estimators.md: `python -m benchmarks.estimator_picture docs`."""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from dlfe.estimators import HDA, LDA, MMI, recommend

ROWS, FEATURES = 3000, 8
COLOURS = ("#0072b2", "#e69f00")


def problems(rng, y):
    """Where the classes differ along one source. All of them also differ slightly along a decoy."""
    noise = rng.standard_normal(len(y))
    yield "Means\ndiffer", noise + 3 * y
    yield "Spreads\ndiffer", noise * (1 + 3 * y)
    yield (
        "Only shapes\ndiffer",
        np.where(y, 0.98 * rng.choice([-1, 1], len(y)) + 0.2 * noise, noise),
    )


def evidence(path):
    """The advice of the page's first example."""
    rng = np.random.default_rng(0)
    y = np.arange(600) % 2
    X = rng.standard_normal((600, 8))
    X[:, 0] += 1.5 * y
    X[:, 1] *= 1 + 2 * y
    figure = Figure(figsize=(5.5, 3.2), layout="constrained")
    recommend(X, y).plot(figure.subplots())
    figure.savefig(path, dpi=100)


def histograms(path):
    rng = np.random.default_rng(0)
    y = np.arange(2 * ROWS) % 2
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    grid = figure.subplots(3, 3)
    for row, (name, source) in zip(grid, problems(rng, y), strict=True):
        hidden = np.column_stack([source, rng.standard_normal((len(y), FEATURES - 1))])
        hidden[:, 1] += 0.5 * y
        X = hidden @ rng.standard_normal((FEATURES, FEATURES))
        row[0].set_ylabel(name, rotation=0, ha="right", va="center")
        for axes, estimator in zip(row, (LDA, HDA, MMI), strict=True):
            scores = estimator(1).fit(X[:ROWS], y[:ROWS]).transform(X[ROWS:])[:, 0]
            bins = np.linspace(*np.quantile(scores, [0.002, 0.998]), 40)
            for label, colour in enumerate(COLOURS):
                axes.hist(scores[y[ROWS:] == label], bins, color=colour, alpha=0.65)
            axes.set(xticks=[], yticks=[], title=estimator.__name__ if axes in grid[0] else "")
            axes.spines[["top", "left", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)


if __name__ == "__main__":
    evidence(Path(sys.argv[1], "recommend.png"))
    histograms(Path(sys.argv[1], "estimators.png"))
