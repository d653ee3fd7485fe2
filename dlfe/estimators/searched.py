"""What HDA and MMI share: the way into whitened coordinates, and the way back."""

from abc import abstractmethod
from typing import TypeAlias

import numpy as np
from sklearn.utils import check_random_state

from dlfe import ye
from dlfe.arrays import Array
from dlfe.estimators.base import Amount, Projection, check_amount
from dlfe.estimators.ridge import LEAST_VARIANCE, RidgeWhitening, fading_ridge
from dlfe.estimators.sample import Sample
from dlfe.ye.solutions import with_fixed_signs

RandomState: TypeAlias = int | np.random.RandomState | None


class SearchedProjection(Projection):
    """A projection that an optimiser finds."""

    ridge: Amount
    random_state: RandomState

    @abstractmethod
    def _search(self, sample: Sample, m: int, rng: np.random.Generator) -> Array:
        """An (r, m) matrix that spans the best subspace found."""

    def _directions(self, data: ye.Dataset) -> Array:
        check_amount(self.ridge, "ridge", np.inf)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        plain = ye.whiten(data)
        m = self.n_components or min(data.n_classes - 1, plain.rank)
        check_rank(m, plain.rank)
        self.ridge_ = fading_ridge(plain) if self.ridge == "auto" else self.ridge
        whitening = RidgeWhitening(plain, self.ridge_)

        rows = whitening.whitened_points()
        # Rounding can flip an eigenvector, and with it what a random start means. This cannot flip.
        scales = np.copysign(np.sqrt(data.n_points), rng.standard_normal(data.n_points) @ rows)
        rows *= scales
        sample = Sample(rows, data.labels, np.diag(np.maximum(whitening.noise, LEAST_VARIANCE)))
        A = sample.standard_basis(self._search(sample, m, rng))
        return with_fixed_signs(whitening.lift(scales[:, None] * A), whitening.units)


def check_rank(n_components: int, rank: int) -> None:
    if n_components > rank:
        raise ValueError(
            f"n_components is {n_components}, but the centred X has rank {rank}; "
            f"ask for at most {rank}"
        )
