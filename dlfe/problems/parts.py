"""Problems that are weighted sets of labelled parts: Gaussians, balls or points."""

from abc import abstractmethod
from functools import cached_property, reduce
from typing import NamedTuple, Self

import numpy as np

from dlfe.arrays import Array, Labels, frozen
from dlfe.problems.base import Problem


class Components(NamedTuple):
    """The J parts of a problem: their probabilities, moments and classes."""

    weights: Array
    means: Array
    covariances: Array
    labels: Labels


class PartsProblem(Problem):
    """The classes' moments, densities and draws all follow from the parts' own."""

    @property
    @abstractmethod
    def _parts(self) -> Components: ...

    @abstractmethod
    def _log_part_density(self, j: int, x: Array) -> Array:
        """(N, n) -> (N,)."""

    @abstractmethod
    def _draw_offsets(self, parts: Labels, rng: np.random.Generator) -> Array:
        """One draw from each of the given parts, less that part's mean."""

    @classmethod
    def _trusted(cls, **fields: object) -> Self:
        """Build from arrays that come from a valid problem, with no second validation."""
        problem = object.__new__(cls)
        problem._store(**fields)
        return problem

    def _store(self, **fields: object) -> None:
        for field in fields.values():
            for array in field if isinstance(field, tuple) else (field,):
                if isinstance(array, np.ndarray):
                    array.setflags(write=False)
        self.__dict__.update(fields)

    @property
    def dimension(self) -> int:
        return self._parts.means.shape[1]

    @cached_property
    def priors(self) -> Array:  # type: ignore[override]
        return frozen(np.bincount(self._parts.labels, self._parts.weights))

    @cached_property
    def _shares(self) -> Array:
        """(J,): the probability of each part given its class."""
        return self._parts.weights / self.priors[self._parts.labels]

    def _class_means(self, values: Array) -> Array:
        totals = np.zeros((self.n_classes, *values.shape[1:]))
        np.add.at(totals, self._parts.labels, (values.T * self._shares).T)
        return frozen(totals)

    @cached_property
    def means(self) -> Array:  # type: ignore[override]
        """The class means (3), of shape (K, n)."""
        return self._class_means(self._parts.means)

    @cached_property
    def covariances(self) -> Array:  # type: ignore[override]
        """The class covariances (5), of shape (K, n, n)."""
        _, means, covariances, labels = self._parts
        offsets = means - self.means[labels]
        return self._class_means(covariances + offsets[:, :, None] * offsets[:, None, :])

    def log_density(self, k: int, x: Array) -> Array:
        # One part at a time, so that memory stays near the size of x.
        parts = np.flatnonzero(self._parts.labels == k).tolist()
        terms = (self._log_part_density(j, x) + np.log(self._shares[j]) for j in parts)
        return reduce(np.logaddexp, terms)

    def draw(self, k: int, size: int, rng: np.random.Generator) -> Array:
        return self._drawn(self._shares * (self._parts.labels == k), size, rng)[0]

    def _sample(self, size: int, rng: np.random.Generator) -> tuple[Array, Labels]:
        return self._drawn(self._parts.weights, size, rng)

    def _drawn(self, chances: Array, size: int, rng: np.random.Generator) -> tuple[Array, Labels]:
        parts = rng.choice(len(chances), size=size, p=chances)
        return self._parts.means[parts] + self._draw_offsets(parts, rng), self._parts.labels[parts]
