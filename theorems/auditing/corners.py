"""Where an audit looks, and how it shares out a law's instances.

A rare failure is common in some corner, so the corners are visited by design rather than left to
chance. The plainest come first, since a failure found there is the easiest to read.
"""

from typing import Any

_COMMON: dict[str, Any] = {"n": (2, 4), "m": (1, 2)}

CORNERS: dict[str, dict[str, Any]] = {
    "the plane": {"n": 2},
    "spare features": {"n": (3, 4), "m": 2, "d": 1},
    "two sources": {"n": (3, 4), "m": 2, "d": 2},
    "many classes": {"K": (4, 7)},
    # A rare class changes the Bayes error only if it lies far enough out to win somewhere.
    "unequal priors": {"imbalance": (10, 300), "separation": (1, 3)},
    "a very rare class": {"imbalance": (300, 1e4), "separation": (2, 4)},
    # With equal covariances, close classes all win somewhere only if their priors are equal.
    "close means": {"separation": (0.02, 0.3), "imbalance": 1},
    "nearly equal means": {"separation": (1e-3, 0.02), "imbalance": 1},
    "distant means": {"separation": (2, 5)},
    "unequal variances": {"variance_ratio": (4, 300), "d": 1},
    "two sources, unequal variances": {"variance_ratio": (20, 300), "d": 2, "K": (2, 3)},
    "unequal units": {"units": (10, 100)},
    "more dimensions": {"n": (5, 6)},
    "three features": {"n": 4, "m": 3, "d": 3, "K": (2, 4)},
}


def allotted(budget: int) -> list[tuple[dict[str, Any], int]]:
    """Each corner's bounds, and how many of `budget` instances it gets."""
    # The last gets few, since an integral in three dimensions costs as much as thirty in two.
    few = (budget + 20) // 50
    bounds = [_COMMON | own for own in CORNERS.values()]
    return list(zip(bounds, [*split(budget - few, len(CORNERS) - 1), few], strict=True))


def split(total: int, parts: int) -> list[int]:
    """Nearly equal shares, the larger first."""
    return [total // parts + (index < total % parts) for index in range(parts)]
