"""Exact ZIL instances on a lattice, where integer projections merge points."""

from fractions import Fraction
from functools import cache
from itertools import product
from typing import Unpack

import numpy as np
from hypothesis.strategies import SearchStrategy

from dlfe.problems import FiniteProblem
from strategies.bounds import SizeBounds, check_sizes, pick_sizes
from strategies.dials import Dials, Integers, built
from strategies.matrices import condition_number, sheared
from strategies.recipes import Instance, unmixed

MAX_DIMENSION = 10  # There are at least 2**n points.
MAX_CONDITION = 100  # Of the mixing's square: short integer projections should still merge points.


def lattice_instances(**bounds: Unpack[SizeBounds]) -> SearchStrategy[Instance]:
    """`FiniteProblem`s on a sheared grid, with noise that depends on the source.

    The posterior depends on every source coordinate. The bounds are the sizes of `hog_instances`,
    with n=(2, 4) and K=(2, 4) by default.
    """
    defaults: SizeBounds = {"n": (2, 4), "K": (2, 4)}
    tree = check_sizes(max_n=MAX_DIMENSION, **(defaults | bounds))

    def build(dials: Dials) -> Instance:
        n, K, d, m = pick_sizes(dials, tree)
        side = dials.pick((2, 3) if d <= 2 else (2,))
        sources, noises = _grid(side, d), _grid(2, n - d)
        units = [side**axis for axis in range(d)]
        # p(s, ζ, class) is a product of two tables, so the class and ζ meet only through s.
        classes = _table(dials, len(sources), K, units) ** dials.pick((1, 2, 4))
        noise = _table(dials, len(sources), len(noises), units[:1])
        counts = (noise[:, :, None] * classes[:, None, :]).reshape(-1, K)
        latent = np.hstack([sources.repeat(len(noises), 0), np.tile(noises, (len(sources), 1))])
        mixing = sheared(
            dials, np.eye(n, dtype=int), MAX_CONDITION, lambda M: condition_number(M.T @ M)
        )
        total = int(counts.sum())
        share = {count: Fraction(count, total) for count in np.unique(counts).tolist()}
        joint = [[share[count] for count in row] for row in counts.tolist()]
        return unmixed(FiniteProblem(latent @ mixing, np.array(joint)), mixing, d, m)

    return built(build)


@cache
def _grid(side: int, dimension: int) -> Integers:
    return np.array(list(product(range(side), repeat=dimension)))


def _table(dials: Dials, rows: int, columns: int, differing: list[int]) -> Integers:
    """Positive counts, in which no row of `differing` is in proportion to row 0."""
    table = 1 + abs(dials.block(rows, columns, limit=4))
    for row in differing:
        if (table[row] * table[0].sum() == table[0] * table[row].sum()).all():
            table[row, 0] += 1
    return table
