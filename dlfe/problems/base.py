"""What every problem has: moments, projections, a posterior and samples."""

from abc import ABC, abstractmethod
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np

from dlfe.arrays import (
    Array,
    ArrayLike,
    Labels,
    Seed,
    check_columns,
    check_floats,
    check_independent,
    check_points,
    frozen,
)


class Components(NamedTuple):
    """The J parts of a problem: their probabilities, moments and classes."""

    weights: Array
    means: Array
    covariances: Array
    labels: Labels


class Problem(ABC):
    """The joint law of a class and an n-dimensional observation. Immutable, and validated once.

    Each kind of problem is a weighted set of labelled parts (Gaussians, balls or points), and
    all moments follow from the parts' own.
    """

    @property
    @abstractmethod
    def _parts(self) -> Components: ...

    @abstractmethod
    def _log_part_densities(self, x: Array) -> Array:
        """(N, n) -> (N, J)."""

    @abstractmethod
    def _draw_offsets(self, parts: Labels, rng: np.random.Generator) -> Array:
        """One draw from each of the given parts, less that part's mean."""

    @abstractmethod
    def _mapped(self, A: ArrayLike, shift: ArrayLike) -> Self: ...

    @abstractmethod
    def _reordered(self, order: Labels) -> Self: ...

    @classmethod
    def _trusted(cls, **fields: Any) -> Self:
        """Build from arrays that come from a valid problem, with no second validation."""
        problem = object.__new__(cls)
        problem._store(**fields)
        return problem

    def _store(self, **fields: Any) -> None:
        for field in fields.values():
            for array in field if isinstance(field, tuple) else (field,):
                if isinstance(array, np.ndarray):
                    frozen(array)
        self.__dict__.update(fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a problem is immutable; build a new one to change {name}")

    @property
    def dimension(self) -> int:
        return self._parts.means.shape[1]

    @property
    def n_classes(self) -> int:
        return len(self.priors)

    @cached_property
    def priors(self) -> Array:
        return frozen(np.bincount(self._parts.labels, self._parts.weights))

    @cached_property
    def _shares(self) -> Array:
        """(K, J): the probability of each part given each class."""
        weights, _, _, labels = self._parts
        return (labels == np.arange(self.n_classes)[:, None]) * weights / self.priors[:, None]

    @cached_property
    def means(self) -> Array:
        """The class means (3), of shape (K, n)."""
        return frozen(self._shares @ self._parts.means)

    @cached_property
    def covariances(self) -> Array:
        """The class covariances (5), of shape (K, n, n)."""
        _, means, covariances, labels = self._parts
        offsets = means - self.means[labels]
        moments = covariances + offsets[:, :, None] * offsets[:, None, :]
        return frozen(np.einsum("kj,jab->kab", self._shares, moments))

    @cached_property
    def mean(self) -> Array:
        """The overall mean (4)."""
        return frozen(self.priors @ self.means)

    @cached_property
    def within(self) -> Array:
        """The average class covariance W (6)."""
        return frozen(np.einsum("k,kab->ab", self.priors, self.covariances))

    @cached_property
    def between(self) -> Array:
        """The covariance of the class means."""
        offsets = np.sqrt(self.priors)[:, None] * (self.means - self.mean)
        return frozen(offsets.T @ offsets)

    @cached_property
    def total(self) -> Array:
        """The overall covariance Σ (7)."""
        return frozen(self.within + self.between)

    @cached_property
    def _within_factor(self) -> Array:
        return np.asarray(np.linalg.cholesky(self.within))

    def check_projection(self, A: ArrayLike, name: str = "A") -> Array:
        """`A` as a float64 (n, m) matrix, whose rank is checked in whitened coordinates."""
        matrix = check_columns(A, self.dimension, name)
        check_independent(self._within_factor.T @ matrix, name)
        return matrix

    def project(self, A: ArrayLike) -> Self:
        """The problem of `A.T @ x`. `A` is (n, m) and of full rank; a vector is one column."""
        self.check_projection(A)
        return self._mapped(A, 0)

    def transform(self, M: ArrayLike, b: ArrayLike = 0) -> Self:
        """The problem of `M.T @ x + b`."""
        check_shift(b, self.check_projection(M, "M").shape[1])
        return self._mapped(M, b)

    def relabel(self, order: ArrayLike) -> Self:
        """The problem whose class k is this one's class `order[k]`."""
        return self._reordered(check_order(order, self.n_classes))

    def log_densities(self, x: ArrayLike) -> Array:
        """log p(x | class): (N, n) -> (N, K)."""
        weights, _, _, labels = self._parts
        terms = self._log_part_densities(check_points(x, self.dimension))
        terms = terms + np.log(weights / self.priors[labels])
        return np.column_stack(
            [np.logaddexp.reduce(terms[:, labels == k], axis=1) for k in range(self.n_classes)]
        )

    def posterior(self, x: ArrayLike) -> Array:
        """p(class | x): (N, n) -> (N, K). Where no class has any density, it is the prior."""
        log_densities = self.log_densities(x)
        log_densities[np.isneginf(log_densities).all(axis=1)] = 0
        joint = self.priors * np.exp(log_densities - log_densities.max(axis=1, keepdims=True))
        return joint / joint.sum(axis=1, keepdims=True)

    def sample(self, size: int, rng: Seed = None) -> tuple[Array, Labels]:
        """`size` independent observations X, of shape (size, n), and their classes y."""
        check_size(size)
        generator = np.random.default_rng(rng)
        weights, means, _, labels = self._parts
        parts = generator.choice(len(weights), size=size, p=weights)
        return means[parts] + self._draw_offsets(parts, generator), labels[parts]

    def _call(self, *arguments: Any) -> str:
        """A constructor call that can be pasted."""
        shown = ", ".join(repr(np.asarray(argument).tolist()) for argument in arguments)
        return f"{type(self).__name__}({shown})"


def check_shift(b: ArrayLike, m: int) -> None:
    shape = check_floats(b, "b").shape
    if shape not in ((), (m,)):
        raise ValueError(f"b has shape {shape}, but must be ({m},): one entry for each column of M")


def check_order(order: ArrayLike, count: int) -> Labels:
    numbers = check_floats(order, "order")
    if numbers.ndim != 1 or sorted(numbers) != list(range(count)):
        raise ValueError(f"order must list each of the classes 0 to {count - 1} once")
    return numbers.astype(np.intp)


def check_size(size: int) -> None:
    if not isinstance(size, Integral) or size < 0:
        raise ValueError(f"size must be a whole number of observations, but is {size!r}")
