"""The instances that this paper's claims range over, at the sizes of the current profile."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product
from typing import Any

import numpy as np
from hypothesis import strategies as st

import strategies
from dlfe import BallProblem, Problem
from dlfe.arrays import Array
from strategies import Instance
from theorems.runner import by_profile

MAX_N = by_profile(6, deep=10)
_SCALE: dict[str, Any] = {
    "K": (2, by_profile(5, deep=7)),
    "max_condition": by_profile(1e3, deep=1e6),
}
# Integrals over the whole space keep to SMALL, beside a FEW instances that are LARGE.
SMALL, LARGE = (2, 3), (4, MAX_N)
FEW = by_profile(4, deep=1)  # A deep run multiplies this, like every count.
# A sampled entropy is too coarse to be conclusive about classes that overlap much.
APART = (2, 4)

hog = partial(strategies.hog_instances, n=(2, MAX_N), **_SCALE)
kah = partial(strategies.kah_instances, n=(2, MAX_N), **_SCALE)
zil = partial(strategies.zil_instances, n=(2, MAX_N), **_SCALE)
gaussians = partial(strategies.gaussian_problems, n=(2, MAX_N), **_SCALE)
homoscedastic = partial(gaussians, equal_covariances=True)
mixtures = partial(strategies.mixture_problems, n=(2, MAX_N), **_SCALE)
lattices = partial(strategies.lattice_instances, K=_SCALE["K"])

priors = st.binary(min_size=2, max_size=2).map(
    lambda drawn: Fraction(1 + int.from_bytes(drawn), 2**16 + 1)
)


def problems(**bounds: Any) -> st.SearchStrategy[Problem]:
    """Gaussian or mixture classes, with no structure."""
    return gaussians(**bounds) | mixtures(**bounds)


def balls(**bounds: Any) -> st.SearchStrategy[Problem]:
    """Classes that are uniform on balls, with no structure."""

    def as_balls(mixture: Any) -> BallProblem:
        weights, means, covariances, labels = mixture.components
        return BallProblem(weights, means, np.sqrt(covariances[:, 0, 0]), labels)

    return mixtures(**bounds).map(as_balls)


def _dimension(first: Problem | Instance) -> int:
    return first.n if isinstance(first, Instance) else first.dimension


def projection(widest: int = MAX_N) -> Callable[[Any], st.SearchStrategy[Any]]:
    """An integer matrix with m < n and m ≤ `widest`, for the problem or instance drawn first."""

    def strategy(first: Problem | Instance) -> st.SearchStrategy[Any]:
        n = _dimension(first)
        return strategies.projections(n, (1, max(1, min(widest, n - 1))))

    return strategy


def nonsingular(first: Problem | Instance) -> st.SearchStrategy[Any]:
    return strategies.nonsingular_matrices(_dimension(first))


def affine_map(problem: Problem) -> st.SearchStrategy[Any]:
    return strategies.affine_maps(problem.dimension)


def rival(instance: Instance) -> st.SearchStrategy[Any]:
    """Any integer matrix with the instance's m columns."""
    return strategies.projections(instance.n, instance.m)


def superset(instance: Instance) -> st.SearchStrategy[Any]:
    """An integer matrix with the instance's m columns, whose span contains the source."""

    def widened(mixing: Any) -> Array:
        return np.hstack([instance.source, instance.noise @ mixing])[:, : instance.m]

    return strategies.nonsingular_matrices(instance.n - instance.d).map(widened)


@cache
def echelon_matrices(n: int, m: int) -> list[Any]:
    """Every (n, m) matrix in reduced column echelon form with entries -1, 0 and 1.

    No two have the same span. For n = 4 there are 40, 130 and 40 of them.
    """
    matrices = []
    for pivots in combinations(range(n), m):
        free = [(i, j) for j, top in enumerate(pivots) for i in range(top, n) if i not in pivots]
        for entries in product((0, 1, -1), repeat=len(free)):
            matrix = np.eye(n, dtype=int)[:, pivots]
            for place, entry in zip(free, entries, strict=True):
                matrix[place] = entry
            matrices.append(matrix)
    return matrices


def lattice_projections(instance: Instance) -> list[Any]:
    """The finite set of the exact claims: `echelon_matrices` in the coordinates (s, ζ)."""
    unmixing = np.hstack([instance.source, instance.noise])
    return [unmixing @ matrix for matrix in echelon_matrices(instance.n, instance.m)]
