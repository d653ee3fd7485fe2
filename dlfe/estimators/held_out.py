"""The information that a projection keeps on rows that it was not fitted to.

For any posterior q, the mean of log q(ω | z) / p(ω) over new rows estimates a lower bound on
I(Ω; Z). Every projection is read with the same choice of posteriors, and the best one counts.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import Array, Labels, complement
from dlfe.estimators.base import Amount
from dlfe.estimators.copies import originals
from dlfe.estimators.information import DOUBT
from dlfe.estimators.mixtures import COMPARING_ROUNDS, FittedGaussians, fitted_shares, lifted
from dlfe.estimators.searched import Coordinates
from dlfe.estimators.splits import held_out_rows
from dlfe.ye import Dataset
from dlfe.ye.dataset import blocks

# Powers of the likelihoods. A model of the training scores is too sure of itself, or too unsure.
TEMPERS = np.array([0.25, 0.5, 0.75, 1, 1.4])
# Degrees of freedom of Student's t: heavy tails, a mixture's, and nearly Gaussian ones.
FREEDOMS = 4, 12, 100


class Fold:
    """A `sample` of training rows, with the rows held out of it."""

    def __init__(
        self,
        data: Dataset,
        held_out: NDArray[np.bool_],
        originals: Labels,
        ridge: Amount,
        rng: np.random.Generator,
    ) -> None:
        training = data.select(np.flatnonzero(~held_out))
        coordinates = Coordinates(training, ridge, rng)
        self.sample, self.originals = coordinates.sample, originals[held_out]
        lift = coordinates.lift(np.eye(coordinates.whitening.rank))
        self._rows = (data.points[held_out] - training.centroid) @ lift
        renumbered = np.empty(data.n_classes, np.intp)
        renumbered[data.labels[~held_out]] = training.labels
        self._labels = renumbered[data.labels[held_out]]

    def log_ratios(self, A: Array, noise_levels: bool = False) -> Array:
        """log q(ω | z) / p(ω), with a row for each posterior and a column for each held-out row.

        Where tails are heavy, any feature tells how noisy its row is. With `noise_levels`, q may
        read that from the directions that A leaves out, so that keeping them earns nothing.
        """
        A = self.sample.standard_basis(A)
        z, (r, m) = lifted(self._rows, A), A.shape
        # A t density is (1 + distance / width)^(−power / 2). These are its powers and widths.
        heavy, middling, light = ((nu + m, np.full(z.shape[1], nu - 2.0)) for nu in FREEDOMS)
        plain, mixed = [heavy, light], [middling]
        if noise_levels:
            rest = self._rows @ self.sample.standard_basis(complement(self.sample.within @ A))
            plain.append((FREEDOMS[0] + r, heavy[1] + np.vecdot(rest, rest)))
            mixed.append(plain[-1])
        shared, own, mixture = self._models(A)
        pieces = []
        for at in blocks(z.shape[1], len(mixture.forms) * max(len(z), len(TEMPERS)), 1):
            ratios = []
            for model, tails in ((shared, plain), (own, plain), (mixture, mixed)):
                distances = model.distances(z[:, at])
                for power, widths in tails:
                    logs = model.log_heights[:, None] - power / 2 * np.log1p(distances / widths[at])
                    ratios.append(self._tempered(logs, self._labels[at]))
            pieces.append(np.vstack(ratios))
        return np.hstack(pieces)

    def _models(self, A: Array) -> tuple[FittedGaussians, FittedGaussians, FittedGaussians]:
        """Classes with one covariance, with one each, and as mixtures."""
        sample, m = self.sample, A.shape[1]
        z, shares = lifted(sample.rows, A), fitted_shares(sample, A, COMPARING_ROUNDS)
        within, noise = A.T @ sample.within @ A, A.T @ sample.noise @ A
        mixed = np.array([(shares[:, None, at] * z[:, at]) @ z[:, at].T for at in sample.members])
        own, means = mixed.sum(axis=1), lifted(sample.means, A).T
        shared = means[:, :, None] * means[:, None]
        shared[:, :m, :m] += within
        return (
            FittedGaussians(shared * own[:, m:, m:], 0 * within, 0 * noise),
            FittedGaussians(own, within, noise),
            FittedGaussians(mixed.reshape(-1, m + 1, m + 1), within, noise),
        )

    def _tempered(self, log_densities: Array, labels: Labels) -> Array:
        priors = self.sample.priors
        densities = np.exp(np.maximum(log_densities - log_densities.max(axis=0), -200))
        logs = np.log(densities.reshape(len(priors), -1, len(labels)).sum(axis=1) / priors[:, None])
        powers = np.exp(TEMPERS[:, None, None] * logs)
        ratios = powers[:, labels, np.arange(len(labels))] / (priors @ powers)
        return np.log((1 - DOUBT) * ratios + DOUBT)


def folds(data: Dataset, count: int, ridge: Amount, rng: np.random.Generator) -> Iterator[Fold]:
    """Up to `count` folds of data that can be whitened."""
    copied = originals(data.points)
    for held_out in held_out_rows(data.labels, copied, count, rng):
        try:
            fold = Fold(data, held_out, copied, ridge, rng)
        except ValueError:  # the rows that are left do not vary, or hardly beside a wild one
            continue
        yield fold


def information_terms(log_ratios: Sequence[Array]) -> Array:
    """Each held-out row's term under the posterior that is best over all the folds."""
    pooled = np.hstack(log_ratios)
    return pooled[np.argmax(pooled.mean(axis=1))]


def standard_error(terms: Array, originals: Labels) -> float:
    """That of the terms' mean, with copies of a row counted as one."""
    sums = np.bincount(originals, terms - terms.mean())
    return float(np.linalg.norm(sums) / len(terms))
