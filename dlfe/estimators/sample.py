"""Whitened, labelled rows: the coordinates in which HDA and MMI search."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import Array, Labels
from dlfe.estimators.splits import thinned


@dataclass(frozen=True)
class Sample:
    """Rows (N, r) of the classes 0..K−1, and the covariance that a ridge adds.

    Rows that are copies of one another share a number in `originals`. By default there are none.
    """

    rows: Array
    labels: Labels
    noise: Array
    originals: Labels | None = None

    @cached_property
    def members(self) -> list[Labels]:
        """The row numbers of each class."""
        ends = np.bincount(self.labels).cumsum()
        return np.split(np.argsort(self.labels, kind="stable"), ends[:-1])

    @cached_property
    def size(self) -> int:
        """The number of rows that are no copies."""
        return len(self.rows if self.originals is None else np.unique(self.originals))

    @property
    def load(self) -> float:
        """Directions for each distinct row. The higher, the more a search can fit chance."""
        return self.rows.shape[1] / self.size

    @cached_property
    def priors(self) -> Array:
        return np.bincount(self.labels) / len(self.labels)

    @cached_property
    def means(self) -> Array:
        return np.array([self.rows[members].mean(axis=0) for members in self.members])

    def offsets(self) -> Iterator[Array]:
        """Each class's rows, less their mean."""
        pairs = zip(self.members, self.means, strict=True)
        return (self.rows[members] - mean for members, mean in pairs)

    @cached_property
    def covariances(self) -> Array:
        """Each class's maximum-likelihood covariance, plus the noise."""
        return np.array([each.T @ each / len(each) + self.noise for each in self.offsets()])

    @cached_property
    def within(self) -> Array:
        return self.average(self.covariances)

    def average(self, per_class: Array) -> Array:
        return np.tensordot(self.priors, per_class, 1)

    @cached_property
    def between(self) -> Array:
        offsets = self.means - self.priors @ self.means
        return offsets.T * self.priors @ offsets

    def select(self, chosen: NDArray[np.bool_]) -> "Sample":
        """The chosen rows, among which every class must occur."""
        if chosen.all():
            return self
        originals = None if self.originals is None else self.originals[chosen]
        return Sample(self.rows[chosen], self.labels[chosen], self.noise, originals)

    def thinned(self, size: int, rng: np.random.Generator) -> "Sample":
        return self.select(thinned(self.labels, size, rng))

    def standard_basis(self, A: Array) -> Array:
        """The basis of A's span in which the pooled within-class covariance is the identity.

        Its columns are ordered by how much the classes differ along them, in mean and in variance,
        so it depends on the span alone.
        """
        A = A @ np.linalg.inv(np.linalg.cholesky(A.T @ self.within @ A)).T
        excess = A.T @ self.covariances @ A - np.eye(A.shape[1])
        # To second order, twice the mean divergence of a class from the pooled Gaussian.
        contrast = A.T @ self.between @ A + self.average(excess @ excess) / 2
        return A @ np.linalg.eigh(contrast).eigenvectors[:, ::-1]
