"""What the measures ask of a problem's rules, and what those ask of its law."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple, Protocol, Self, cast

import numpy as np

from dlfe.arrays import Array, ArrayLike, Labels, check_floats, frozen
from dlfe.estimate import Estimate
from dlfe.measures.panels import Panels

# (joint densities p(class, x) of shape (K, ...), the coordinates of x) -> values to integrate
Integrand = Callable[[Array, Iterable[Array]], Array]
# (line (P, 1), panel coordinate (P, N)) -> (position on the axis, its derivative)
Stretch = Callable[[Labels, Array], tuple[Array, Array | float]]
# normals (normals, N) -> for each part, the joint densities (K, N) at its draws
Sampler = Callable[[Array], Iterator[Array]]
# points (N, n) -> values (N,)
UserFunction = Callable[[Array], ArrayLike]

# Densities are kept above e^FLOOR, so that their logarithms and ratios are finite.
FLOOR = -600.0
# How many roundings to allow for in a well-conditioned integral.
ROUNDINGS = 32
_DENSE_CLASSES = 32


class Rules(ABC):
    """The measures of one problem. A `tol` of None asks for the default."""

    @abstractmethod
    def equivocation(self, tol: float | None) -> Estimate: ...

    @abstractmethod
    def entropy(self, tol: float | None, given: int | None = None) -> Estimate:
        """H(X), or the entropy of X in the class `given`."""

    @abstractmethod
    def bayes_error(self, tol: float | None) -> Estimate: ...

    @abstractmethod
    def expectation(self, f: UserFunction, tol: float | None) -> Estimate: ...

    def check_density(self) -> None:  # noqa: B027
        """Refuse a problem whose entropies are not those of a density."""


class Sections(Protocol):
    """A law on L parallel flats, on each of which the leading coordinates are fixed."""

    @property
    def free(self) -> int:
        """How many coordinates are not yet fixed."""

    @property
    def size(self) -> int:
        """How many numbers describe one flat, roughly."""

    def panels(self, negligible: Array, width: float) -> tuple[Panels, Stretch]:
        """Panels along the next axis that are at most `width` times as wide as any feature.

        They cover all but a mass of `negligible` (L,).
        """

    def fix(self, line: Labels, x: Array) -> Self:
        """One flat for each entry of the matrix x, its next coordinate. `line` broadcasts to x."""

    def joint(self, line: Labels, x: Array) -> Array:
        """(K, *x.shape): the joint densities, where x is the last coordinate."""


class PartsLaw(Protocol):
    """Weighted, labelled parts in working coordinates u, where x = origin + basis @ u."""

    weights: Array
    origin: Array
    basis: Array
    # How far rounding may move an integral of order 1.
    rounding: float
    # How many standard normal numbers make one draw.
    normals: int

    def sections(self) -> Sections: ...

    def sampler(self) -> Sampler: ...


def floored_exp(logs: Array) -> Array:
    """Densities from their logarithms, in place."""
    return np.exp(np.maximum(logs, FLOOR, out=logs), out=logs)


class Members(NamedTuple):
    """Which class each of J parts belongs to."""

    labels: Labels
    classes: int
    matrix: Array  # (K, J): 1 where the part belongs to the class; sparse, if it is large

    def sums(self, densities: Array) -> Array:
        """(J, ...) -> (K, ...)."""
        flat = self.matrix @ densities.reshape(len(densities), -1)
        return flat.reshape(self.classes, *densities.shape[1:])


def membership(labels: Labels) -> Members:
    return _membership(tuple(labels.tolist()))


@lru_cache(maxsize=256)
def _membership(labels: tuple[int, ...]) -> Members:
    classes, numbers = max(labels) + 1, np.array(labels)
    if classes <= _DENSE_CLASSES:
        return Members(numbers, classes, frozen(np.eye(classes).take(labels, axis=1)))
    from scipy.sparse import csr_array

    ones = np.ones(len(labels))
    return Members(numbers, classes, csr_array((ones, (numbers, np.arange(len(labels))))))


@cache
def subsets(count: int, size: int) -> Labels:
    """One row for each way to choose `size` of `count` parts."""
    return np.array(list(combinations(range(count), size)), dtype=np.intp).reshape(-1, size)


# On a line, a call to LAPACK would cost ten times the arithmetic that it stands for.
def cholesky(matrices: Array) -> Array:
    return cast(
        Array, np.sqrt(matrices) if matrices.shape[-1] == 1 else np.linalg.cholesky(matrices)
    )


def inverse(matrices: Array) -> Array:
    return cast(Array, 1 / matrices if matrices.shape[-1] == 1 else np.linalg.inv(matrices))


def condition(covariances: Array, inverse_factors: Array) -> Array:
    """The sum of the variance inflation factors: a condition number that ignores units."""
    return np.einsum("...aa,...ba,...ba->...", covariances, inverse_factors, inverse_factors)


def check_values(f: UserFunction, points: Array) -> Array:
    values = check_floats(f(points), "f(x)")
    if values.shape not in ((len(points),), (len(points), 1)):
        raise ValueError(
            f"f(x) has shape {values.shape} for x of shape {points.shape}; "
            "return one number for each row of x"
        )
    return values.ravel()
