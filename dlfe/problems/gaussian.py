"""Problems whose classes are Gaussians or mixtures of Gaussians."""

from functools import cached_property
from typing import Self, TypeGuard

import numpy as np

from dlfe.arrays import (
    EPS,
    Array,
    ArrayLike,
    Labels,
    LabelsLike,
    check_classes,
    check_covariances,
    check_floats,
    check_labels,
    check_rows,
    check_weights,
    precision_of,
    symmetrised,
)
from dlfe.problems.base import Problem, check_problem
from dlfe.problems.parts import Components, PartsProblem


class MixtureProblem(PartsProblem):
    """J Gaussians with `weights` that sum to 1; `labels[j]` is the class of the j-th.

    `means` is (J, n), and `covariances` is (J, n, n) or one shared (n, n). Classes are numbered
    in the sorted order of their labels.
    """

    components: Components

    def __init__(
        self, weights: ArrayLike, means: ArrayLike, covariances: ArrayLike, labels: LabelsLike
    ) -> None:
        weights = check_weights(weights, "weights")
        labels = check_labels(labels, len(weights))
        means = check_rows(means, len(weights), "means", "the weights")
        covariances = check_covariances(covariances, *means.shape)
        self._store(components=Components(weights, means, covariances, labels))

    @property
    def _parts(self) -> Components:
        return self.components

    @cached_property
    def _factors(self) -> Array:
        return np.asarray(np.linalg.cholesky(self.components.covariances))

    @cached_property
    def _whiteners(self) -> Array:
        return np.asarray(np.linalg.inv(self._factors))

    def _log_part_density(self, j: int, x: Array) -> Array:
        standard = (x - self.components.means[j]) @ self._whiteners[j].T
        log_scale = np.log(np.sqrt(2 * np.pi) * self._factors[j].diagonal()).sum()
        return -np.einsum("Na,Na->N", standard, standard) / 2 - log_scale

    def _draw_offsets(self, parts: Labels, rng: np.random.Generator) -> Array:
        offsets = rng.standard_normal((len(parts), self.dimension))
        for j, factor in enumerate(self._factors):
            offsets[parts == j] = offsets[parts == j] @ factor.T
        return offsets

    def mapped(self, M: Array, b: Array) -> Self:
        weights, means, covariances, labels = self.components
        means = means @ M + b
        covariances = symmetrised(M.T @ covariances @ M)
        return self._trusted(components=Components(weights, means, covariances, labels))

    def reordered(self, order: Labels) -> Self:
        weights, means, covariances, labels = self.components
        labels = np.argsort(order)[labels]
        # In class order, so that component k of a GaussianProblem stays its class k.
        rows = np.argsort(labels, kind="stable")
        return self._trusted(
            components=Components(weights[rows], means[rows], covariances[rows], labels[rows])
        )

    def __repr__(self) -> str:
        return self._call(*self.components)


class GaussianProblem(MixtureProblem):
    """One Gaussian for each class.

    `priors` is (K,), `means` is (K, n), and `covariances` is (K, n, n) or one shared (n, n).
    """

    def __init__(self, priors: ArrayLike, means: ArrayLike, covariances: ArrayLike) -> None:
        priors, means, covariances = check_classes(priors, means, covariances)
        parts = Components(priors, means, covariances, np.arange(len(priors)))
        self._store(components=parts, priors=priors)

    @classmethod
    def from_data(cls, X: ArrayLike, y: LabelsLike) -> Self:
        """The maximum-likelihood Gaussians of the rows X (N, n), in the sorted order of y (N,)."""
        rows = check_floats(X, "X")
        if rows.ndim not in (1, 2) or rows.size == 0:
            raise ValueError(f"X has shape {rows.shape}, but must be (N, n): one observation a row")
        rows = rows.reshape(len(rows), -1)
        labels = check_labels(y, len(rows), "y", "rows of X")
        sizes, means, covariances = np.bincount(labels), [], []
        for k, size in enumerate(sizes):
            # From one of its own rows, so that a constant feature has a variance of exactly 0.
            own = rows[labels == k]
            offsets = own - own[0]
            means.append(own[0] + offsets.mean(axis=0))
            offsets -= offsets.mean(axis=0)
            rounding = precision_of(X) * np.abs(own).max(axis=0)
            # Only then is the covariance no larger than the data.
            if size > rows.shape[1]:
                covariances.append(offsets.T @ offsets / size)
            if size <= rows.shape[1] or _is_flat(covariances[-1], rounding):
                raise ValueError(
                    f"the {size} row(s) of class {np.unique(np.asarray(y)).tolist()[k]!r} do not "
                    f"vary in all {rows.shape[1]} directions, so no Gaussian fits them; drop "
                    "constant and redundant features, or use dlfe.estimators, which regularise"
                )
        return cls(sizes / len(rows), means, covariances)

    def __repr__(self) -> str:
        return self._call(*self.components[:3])


def _is_flat(covariance: Array, rounding: Array) -> bool:
    """Whether, in some direction, the data's `rounding` (n,) or our own explains all the spread."""
    spreads = np.sqrt(covariance.diagonal())
    if (spreads <= rounding).any():
        return True
    variances, axes = np.linalg.eigh(covariance / np.outer(spreads, spreads))
    return bool((variances <= 8 * len(axes) * EPS + (rounding / spreads) ** 2 @ axes**2).any())


def components_of(problem: Problem, purpose: str) -> Components:
    """The Gaussians of a problem, for a `purpose` that no other classes serve."""
    check_problem(problem)
    if not is_mixture(problem):
        raise ValueError(
            f"problem is a {type(problem).__name__}, but only Gaussians and their mixtures have "
            f"{purpose}"
        )
    return problem.components


def is_mixture(problem: Problem) -> TypeGuard[MixtureProblem]:
    return isinstance(problem, MixtureProblem)
