"""What claims range over: the strategies, spread over sizes and scales, at the run's profile.

Each function takes the bounds of the strategy that it is named after. One whose argument is
`first` gives a matrix to fit the problem or instance that was drawn first.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product
from typing import TypeAlias, TypeVar

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy
from numpy.typing import NDArray

import strategies
from dlfe import BallProblem, MixtureProblem, Problem
from strategies import Instance
from strategies.dials import Integers
from theorems.quantities import Subject, problem_of
from theorems.runner import by_profile

T = TypeVar("T")
Matrix: TypeAlias = NDArray[np.number]

MAX_N = by_profile(6, deep=10)
# Integrals over the whole space keep to SMALL, beside a FEW instances that are LARGE.
SMALL, LARGE = (2, 3), (4, MAX_N)
FEW = by_profile(4, deep=1)  # A deep run multiplies this, like every count.
# A sampled entropy is too coarse to be conclusive about classes that overlap much.
APART = (2, 4)

# Left to itself, a strategy favours the least d and ℓ, since most sizes allow no other.
_RANKS = (1, 2, 3, (4, None))
_SEPARATIONS = by_profile(((0.2, 0.9), (1, 2), (3, 5)), deep=((0.05, 0.9), (1, 2), (3, 10)))
_CLASSES = (2, by_profile(5, deep=7))


def spread(
    strategy: Callable[..., SearchStrategy[T]],
    strata: dict[str, tuple[object, ...]],
    **defaults: object,
) -> Callable[..., SearchStrategy[T]]:
    """The strategy, with an equal share for each choice from `strata` that its bounds allow."""

    def choices(bounds: dict[str, object]) -> Iterator[SearchStrategy[T]]:
        free = {name: values for name, values in strata.items() if name not in bounds}
        for values in product(*free.values()):
            with suppress(ValueError):  # No sizes meet this choice.
                yield strategy(**bounds, **dict(zip(free, values, strict=True)))

    def bounded(**given: object) -> SearchStrategy[T]:
        strategy(**defaults | given)  # Refuses bad bounds now, by name.
        return st.deferred(lambda: st.one_of(*choices(defaults | given)))

    return bounded


_classes = partial(spread, n=(2, MAX_N), K=_CLASSES, max_condition=by_profile(1e3, deep=1e6))

hog = _classes(strategies.hog_instances, {"d": _RANKS, "separation": _SEPARATIONS})
kah = _classes(strategies.kah_instances, {"d": _RANKS, "separation": _SEPARATIONS})
zil = _classes(strategies.zil_instances, {"d": _RANKS, "separation": _SEPARATIONS})
students = _classes(strategies.student_instances, {"d": _RANKS, "separation": _SEPARATIONS})
gaussians = _classes(strategies.gaussian_problems, {"separation": _SEPARATIONS})
mixtures = _classes(strategies.mixture_problems, {"separation": _SEPARATIONS})
homoscedastic = partial(gaussians, equal_covariances=True)
lattices = spread(strategies.lattice_instances, {"d": _RANKS}, K=_CLASSES)

# A stretch of 1e3 alone gives S_t a condition number of 1e6.
_points = partial(spread, max_size=by_profile(7, deep=12), max_stretch=by_profile(10, deep=1000))

datasets = _points(strategies.datasets, {})
singular_datasets = _points(strategies.rank_deficient_datasets, {})
members = _points(strategies.family_members, {"features": _RANKS})
datasets_with_matrices = _points(
    strategies.datasets_with_matrices, {"features": (1, 2, 3)}, count=1
)

priors = st.binary(min_size=2, max_size=2).map(
    lambda drawn: Fraction(1 + int.from_bytes(drawn), 2**16 + 1)
)


def problems(**bounds: object) -> SearchStrategy[Problem]:
    """Gaussian or mixture classes, with no structure."""
    return gaussians(**bounds) | mixtures(**bounds)


def balls(**bounds: object) -> SearchStrategy[Problem]:
    """Classes that are uniform on balls, with no structure."""

    def as_balls(mixture: MixtureProblem) -> BallProblem:
        weights, means, covariances, labels = mixture.components
        return BallProblem(weights, means, np.sqrt(covariances[:, 0, 0]), labels)

    return mixtures(**bounds).map(as_balls)


def projection(widest: int = MAX_N) -> Callable[[Subject], SearchStrategy[Matrix]]:
    """An integer matrix with m < n and m ≤ `widest`."""

    def strategy(first: Subject) -> SearchStrategy[Matrix]:
        n = problem_of(first).dimension
        return strategies.projections(n, (1, max(1, min(widest, n - 1))))

    return strategy


def nonsingular(first: Subject) -> SearchStrategy[Matrix]:
    return strategies.nonsingular_matrices(problem_of(first).dimension)


def affine_map(first: Subject) -> SearchStrategy[tuple[Integers, Integers]]:
    return strategies.affine_maps(problem_of(first).dimension)


def rival(first: Instance) -> SearchStrategy[Matrix]:
    """Any integer matrix with the instance's m columns."""
    return strategies.projections(first.n, first.m)


def superset(first: Instance) -> SearchStrategy[Matrix]:
    """An integer matrix with the instance's m columns: the source, and then any noise."""

    def widened(mixing: Matrix) -> Matrix:
        return np.hstack([first.source, first.noise @ mixing])[:, : first.m]

    return strategies.nonsingular_matrices(first.n - first.d).map(widened)


def without_last_axis(instance: Instance) -> Matrix:
    """The rival that is likeliest to tie: the source but for its last axis, and then noise."""
    return np.hstack([instance.source[:, :-1], instance.noise])[:, : instance.m]


def contenders(first: Instance) -> SearchStrategy[tuple[Matrix, Matrix, Matrix]]:
    """A `superset`, the matrix `without_last_axis`, and any `rival`."""
    return st.tuples(superset(first), st.just(without_last_axis(first)), rival(first))


@cache
def echelon_matrices(n: int, m: int) -> list[Integers]:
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


def lattice_projections(instance: Instance) -> list[Matrix]:
    """The finite set of the exact claims: `echelon_matrices` in the coordinates (s, ζ)."""
    unmixing = np.hstack([instance.source, instance.noise])
    return [unmixing @ matrix for matrix in echelon_matrices(instance.n, instance.m)]
