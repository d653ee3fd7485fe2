"""Random parts of labelled rows, in which every class keeps its share."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import Labels


def thinned(labels: Labels, size: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    """About `size` rows, with at least one of each class."""
    if len(labels) <= size:
        return np.ones(len(labels), bool)
    sizes = np.bincount(labels)
    places = _shuffled_places(labels, rng) - (sizes.cumsum() - sizes)[labels]
    return places < size * sizes[labels] / len(labels)


def held_out_rows(
    labels: Labels, originals: Labels | None, count: int, rng: np.random.Generator
) -> Iterator[NDArray[np.bool_]]:
    """The rows of up to `count` folds. Copies stay together, and no fold takes a whole class."""
    _, first, groups = np.unique(
        np.arange(len(labels)) if originals is None else originals, True, True
    )
    folds = (_shuffled_places(labels[first], rng) % count)[groups]
    sizes = np.bincount(labels)
    for fold in range(count):
        chosen = folds == fold
        chosen &= (np.bincount(labels, chosen) < sizes)[labels]
        if chosen.any():
            yield chosen


def _shuffled_places(labels: Labels, rng: np.random.Generator) -> Labels:
    """Each row's place when the rows are sorted by class, and shuffled within it."""
    return np.argsort(np.argsort(labels + rng.random(len(labels)) / 2))
