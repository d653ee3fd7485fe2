"""The interface of a problem: moments, densities, draws and linear maps."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from numbers import Integral
from typing import Self

import numpy as np

from dlfe.arrays import (
    Array,
    ArrayLike,
    Labels,
    Seed,
    check_classes,
    check_columns,
    check_floats,
    check_independent,
    check_points,
    frozen,
)


class Problem(ABC):
    """The joint law of a class and an n-dimensional observation. Immutable, and validated once.

    A subclass passes its classes' moments to this constructor, and defines `log_density`, `draw`
    and `mapped`. Those receive checked float64 arrays. It may set each attribute of its own once.
    """

    priors: Array
    means: Array
    covariances: Array

    def __init__(self, priors: ArrayLike, means: ArrayLike, covariances: ArrayLike) -> None:
        """`priors` is (K,), `means` is (K, n), and `covariances` is (K, n, n) or one (n, n)."""
        checked = check_classes(priors, means, covariances)
        self.priors, self.means, self.covariances = map(frozen, checked)

    @abstractmethod
    def log_density(self, k: int, x: Array) -> Array:
        """log p(x | class k): (N, n) -> (N,). It is -inf where the class has no density."""

    @abstractmethod
    def draw(self, k: int, size: int, rng: np.random.Generator) -> Array:
        """(size, n): independent observations of class k."""

    @abstractmethod
    def mapped(self, M: Array, b: Array) -> Self:
        """The problem of `M.T @ x + b`, where M is (n, m) and of rank m, and b is (m,)."""

    def reordered(self, order: Labels) -> Problem:
        """The problem whose class k is class `order[k]`. A subclass may return its own kind."""
        return _Reordered(self, order)

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self) or isinstance(getattr(type(self), name, None), cached_property):
            raise AttributeError(f"a problem is immutable; build a new one to change {name}")
        super().__setattr__(name, value)

    @property
    def dimension(self) -> int:
        return self.means.shape[1]

    @property
    def n_classes(self) -> int:
        return len(self.priors)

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
        matrix = self.check_projection(A)
        return self.mapped(self._read(A).reshape(matrix.shape), np.zeros(matrix.shape[1]))

    def transform(self, M: ArrayLike, b: ArrayLike = 0) -> Self:
        """The problem of `M.T @ x + b`."""
        n, m = self.check_projection(M, "M").shape
        check_shift(b, m)
        return self.mapped(self._read(M).reshape(n, m), np.broadcast_to(self._read(b), m))

    def _read(self, numbers: ArrayLike) -> Array:
        """Checked numbers, in this problem's arithmetic."""
        return np.array(numbers, dtype=float)

    def relabel(self, order: ArrayLike) -> Problem:
        """The problem whose class k is this one's class `order[k]`."""
        return self.reordered(check_order(order, self.n_classes))

    @np.errstate(under="ignore")
    def log_densities(self, x: ArrayLike) -> Array:
        """log p(x | class): (N, n) -> (N, K)."""
        points = frozen(check_points(x, self.dimension))
        return np.array([self.checked_log_density(k, points) for k in range(self.n_classes)]).T

    def checked_log_density(self, k: int, x: Array) -> Array:
        return self._check_shape("log_density", self.log_density(k, x), len(x))

    @np.errstate(under="ignore")
    def posterior(self, x: ArrayLike) -> Array:
        """p(class | x): (N, n) -> (N, K). Where no class has any density, it is the prior."""
        logs = self.log_densities(x).clip(-1e300, 1e300)
        joint = self.priors * np.exp(logs - logs.max(axis=1, keepdims=True))
        return joint / joint.sum(axis=1, keepdims=True)

    def sample(self, size: int, rng: Seed = None) -> tuple[Array, Labels]:
        """`size` independent observations X, of shape (size, n), and their classes y."""
        check_sample_size(size)
        return self._sample(size, np.random.default_rng(rng))

    def _sample(self, size: int, rng: np.random.Generator) -> tuple[Array, Labels]:
        X, y = np.empty((size, self.dimension)), rng.choice(self.n_classes, size, p=self.priors)
        for k in np.unique(y).tolist():
            X[y == k] = self.checked_draw(k, int((y == k).sum()), rng)
        return X, y

    def checked_draw(self, k: int, size: int, rng: np.random.Generator) -> Array:
        drawn = check_floats(self.draw(k, size, rng), f"{type(self).__name__}.draw(...)")
        return self._check_shape("draw", drawn, size, self.dimension)

    def _check_shape(self, method: str, result: Array, *shape: int) -> Array:
        # SciPy's distributions drop every axis of length 1.
        if [s for s in np.shape(result) if s != 1] != [s for s in shape if s != 1]:
            raise ValueError(
                f"{type(self).__name__}.{method} returned shape {np.shape(result)}, "
                f"but must return {shape}; see help(dlfe.Problem)"
            )
        return np.reshape(result, shape)

    def _call(self, *arguments: ArrayLike) -> str:
        """A constructor call that can be pasted."""
        shown = ", ".join(repr(np.asarray(argument).tolist()) for argument in arguments)
        return f"{type(self).__name__}({shown})"

    def __repr__(self) -> str:
        return self._call(self.priors, self.means, self.covariances)


class _Reordered(Problem):
    def __init__(self, original: Problem, order: Labels) -> None:
        self.original, self.order = original, order
        super().__init__(original.priors[order], original.means[order], original.covariances[order])

    def log_density(self, k: int, x: Array) -> Array:
        return self.original.log_density(int(self.order[k]), x)

    def draw(self, k: int, size: int, rng: np.random.Generator) -> Array:
        return self.original.draw(int(self.order[k]), size, rng)

    def mapped(self, M: Array, b: Array) -> Self:
        return type(self)(self.original.mapped(M, b), self.order)

    def __repr__(self) -> str:
        return f"{self.original!r}.relabel({self.order.tolist()})"


def check_problem(problem: Problem) -> None:
    if not isinstance(problem, Problem):
        raise TypeError(
            f"problem is a {type(problem).__name__}; pass a dlfe problem, such as "
            "GaussianProblem(priors, means, covariances) or an instance's .problem"
        )


def check_shift(b: ArrayLike, m: int) -> None:
    shape = check_floats(b, "b").shape
    if shape not in ((), (m,)):
        raise ValueError(f"b has shape {shape}, but must be ({m},): one entry for each column of M")


def check_order(order: ArrayLike, count: int) -> Labels:
    numbers = check_floats(order, "order")
    if numbers.ndim != 1 or sorted(numbers) != list(range(count)):
        raise ValueError(f"order must list each of the classes 0 to {count - 1} once")
    return numbers.astype(np.intp)


def check_sample_size(size: int) -> None:
    if not isinstance(size, Integral) or size < 0:
        raise ValueError(f"size must be a whole number of observations, but is {size!r}")
