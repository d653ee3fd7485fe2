"""Whitened, labelled rows: the coordinates in which HDA and MMI search."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import Array, Labels
from dlfe.problems import GaussianProblem


@dataclass(frozen=True)
class Sample:
    """Rows (N, r) of the classes 0..K−1, and the covariance that a ridge adds."""

    rows: Array
    labels: Labels
    noise: Array

    @cached_property
    def members(self) -> list[Labels]:
        """The row numbers of each class."""
        ends = np.bincount(self.labels).cumsum()
        return np.split(np.argsort(self.labels, kind="stable"), ends[:-1])

    @cached_property
    def priors(self) -> Array:
        return np.bincount(self.labels) / len(self.labels)

    @cached_property
    def means(self) -> Array:
        return np.array([self.rows[members].mean(axis=0) for members in self.members])

    @cached_property
    def covariances(self) -> Array:
        """Each class's maximum-likelihood covariance, plus the noise."""
        pairs = zip(self.members, self.means, strict=True)
        offsets = (self.rows[members] - mean for members, mean in pairs)
        return np.array([each.T @ each / len(each) for each in offsets]) + self.noise

    @cached_property
    def within(self) -> Array:
        return self.average(self.covariances)

    def average(self, per_class: Array) -> Array:
        return np.tensordot(self.priors, per_class, 1)

    def problem(self, shrinkage: float) -> GaussianProblem:
        """Gaussian classes with these moments, each covariance moved towards the pooled one."""
        covariances = (1 - shrinkage) * self.covariances + shrinkage * self.within
        return GaussianProblem(self.priors, self.means, covariances)

    def select(self, chosen: NDArray[np.bool_]) -> "Sample":
        """The chosen rows, among which every class must occur."""
        return self if chosen.all() else Sample(self.rows[chosen], self.labels[chosen], self.noise)

    def shuffled_places(self, rng: np.random.Generator) -> Labels:
        """Each row's place in a random order of its class."""
        places = np.empty_like(self.labels)
        for members in self.members:
            places[members] = rng.permutation(len(members))
        return places

    def thinned(self, size: int, rng: np.random.Generator) -> "Sample":
        """About `size` random rows, with every class in its proportion."""
        return self.select(self.shuffled_places(rng) < size * self.priors[self.labels])

    def standard_basis(self, A: Array) -> Array:
        """The basis of A's span in which the pooled within-class covariance is the identity.

        Its columns are ordered by how much the classes differ along them, in mean and in variance,
        so it depends on the span alone.
        """
        A = A @ np.linalg.inv(np.linalg.cholesky(A.T @ self.within @ A)).T
        offsets = (self.means - self.priors @ self.means) @ A
        excess = A.T @ self.covariances @ A - np.eye(A.shape[1])
        # To second order, twice the mean divergence of a class from the pooled Gaussian.
        contrast = offsets.T * self.priors @ offsets + self.average(excess @ excess) / 2
        return A @ np.linalg.eigh(contrast).eigenvectors[:, ::-1]
