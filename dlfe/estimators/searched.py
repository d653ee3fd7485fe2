"""What HDA and MMI share: the way into whitened coordinates, and the way back."""

from abc import abstractmethod
from typing import TypeAlias

import numpy as np
from sklearn.utils import check_random_state

from dlfe import ye
from dlfe.arrays import Array
from dlfe.estimators.base import Amount, Projection
from dlfe.estimators.copies import originals
from dlfe.estimators.ridge import LEAST_VARIANCE, regularised
from dlfe.estimators.sample import Sample
from dlfe.ye.solutions import with_fixed_signs

RandomState: TypeAlias = int | np.random.RandomState | None

# The classes' covariances may take 480 MB, and projecting them about a second.
MOST_ENTRIES = 6e7
MOST_PRODUCTS = 5e9


class Coordinates:
    """The data as a `Sample` whose total covariance, ridge included, is the identity."""

    def __init__(self, data: ye.Dataset, ridge: Amount, rng: np.random.Generator) -> None:
        self.whitening = regularised(data, ridge)
        rows = self.whitening.whitened_points()
        # Rounding can flip an eigenvector, and with it what a random start means. This cannot flip.
        self._scales = np.copysign(np.sqrt(len(rows)), rng.standard_normal(len(rows)) @ rows)
        rows *= self._scales
        noise = np.diag(np.maximum(self.whitening.noise, LEAST_VARIANCE))
        self.sample = Sample(rows, data.labels, noise, originals(data.points))

    def lift(self, A: Array) -> Array:
        """Directions in these coordinates, as directions in the data's space."""
        return self.whitening.lift(self._scales[:, None] * A)


class SearchedProjection(Projection):
    """A projection that an optimiser finds."""

    ridge: Amount
    random_state: RandomState

    @abstractmethod
    def _search(self, coordinates: Coordinates, m: int, rng: np.random.Generator) -> Array:
        """An (r, m) matrix that spans the best subspace found."""

    def _directions(self, data: ye.Dataset) -> Array:
        rng = generator(self.random_state)
        coordinates = Coordinates(data, self.ridge, rng)
        whitening = coordinates.whitening
        m = self.n_components or min(data.n_classes - 1, whitening.rank)
        check_rank(m, whitening.rank)
        check_affordable(data.n_classes, whitening.rank, m)
        self.ridge_ = whitening.ridge
        A = coordinates.sample.standard_basis(self._search(coordinates, m, rng))
        return with_fixed_signs(coordinates.lift(A), whitening.units)


def generator(random_state: RandomState) -> np.random.Generator:
    return np.random.default_rng(check_random_state(random_state).randint(2**31 - 1))


def is_affordable(classes: int, rank: int, m: int) -> bool:
    return classes * rank**2 <= min(MOST_ENTRIES, MOST_PRODUCTS / m)


def check_affordable(classes: int, rank: int, m: int) -> None:
    if not is_affordable(classes, rank, m):
        raise ValueError(
            f"X has rank {rank} and y has {classes} classes, which is too large a search for {m} "
            f"component(s): classes × rank² may be {MOST_ENTRIES:.0e} at most, and that times "
            f"n_components {MOST_PRODUCTS:.0e}; reduce X first, with LDA or PCA, or use LDA alone"
        )


def check_rank(n_components: int, rank: int) -> None:
    if n_components > rank:
        raise ValueError(
            f"n_components is {n_components}, but the centred X has rank {rank}; "
            f"ask for at most {rank}"
        )
