"""MMI's sample objective: the bound I(Ω; AᵀX) ≥ H(Ω) + E log q(ω | Aᵀx), which holds for any q.

Here q is the posterior of a mixture in the projected space. Each row belongs by fixed shares to
the components of its class, and each component takes the mean and covariance of its projected
rows. So q follows A, the bound depends on the span of A alone, and its cost is linear in the rows.
"""

import numpy as np
from scipy.sparse import csc_array

from dlfe.arrays import Array, Labels
from dlfe.estimators.mixtures import FittedGaussians, lifted
from dlfe.estimators.sample import Sample
from dlfe.ye.dataset import blocks

# q leaves this share to the priors, which bounds what one mislabelled row can cost.
DOUBT = 0.01


class InformationBound:
    """The bound in nats, for (r, m) matrices. `shares` (c, N) splits each row over c components."""

    def __init__(self, sample: Sample, shares: Array, m: int, doubt: float = DOUBT) -> None:
        self._sample = sample
        self._entropy = -sample.priors @ np.log(sample.priors)
        count = len(shares) * len(sample.priors)
        self._blocks = [
            _Block(rows, sample.labels[rows], shares[:, rows], sample.priors, doubt)
            for rows in blocks(len(sample.rows), 4 * (count + (m + 1) ** 2))
        ]

    def value_and_gradient(self, A: Array) -> tuple[float, Array]:
        sample, m = self._sample, A.shape[1]
        z = lifted(sample.rows, A)
        sums = np.asarray(
            sum(block.shares @ _products(z[:, block.rows]).T for block in self._blocks)
        )
        within, noise = sample.within @ A, sample.noise @ A
        q = FittedGaussians(sums.reshape(-1, m + 1, m + 1), A.T @ within, A.T @ noise)

        # First the slopes of Σ log q with q held still: in its forms, and in the scores.
        forms = q.forms.reshape(sums.shape)
        total, by_forms, by_z = 0.0, np.zeros_like(forms), np.empty_like(z)
        for block in self._blocks:
            products = _products(z[:, block.rows])
            value, slopes = block.log_posterior(q, forms @ products)
            total += value
            by_forms += slopes @ products.T
            by_z[:, block.rows] = _through_products(forms.T @ slopes, z[:, block.rows])

        # Then the slopes through the moments that q is built from.
        by_forms, inverses = by_forms.reshape(q.forms.shape), q.inverse_moments
        by_volume = np.sum(by_forms * q.forms, axis=(1, 2), keepdims=True) / (2 * q.power)
        by_moments = by_volume * inverses - q.scales * (inverses @ by_forms @ inverses)
        by_sums = (by_moments / q.sizes).reshape(sums.shape)
        for block in self._blocks:
            by_products = block.transposed_shares @ by_sums
            by_z[:, block.rows] += _through_products(by_products.T, z[:, block.rows])

        by_covariances = by_moments[:, :m, :m]
        gradient = (
            (by_z[:m] @ sample.rows).T
            + 2 * within @ np.sum(q.pooling * by_covariances, axis=0)
            + 2 * noise @ np.sum(by_covariances, axis=0)
        )
        return float(self._entropy + total / len(sample.rows)), gradient / len(sample.rows)


class _Block:
    """As many rows as fit in the cache together with their density under every component."""

    def __init__(
        self, rows: slice, labels: Labels, shares: Array, priors: Array, doubt: float
    ) -> None:
        per_class, size = shares.shape
        own = labels * per_class + np.arange(per_class)[:, None]
        entries = shares.T.ravel(), own.T.ravel(), per_class * np.arange(size + 1)
        self.rows = rows
        self.shares = csc_array(entries, shape=(per_class * len(priors), size))
        self.transposed_shares = self.shares.T
        self._own = own * size + np.arange(size)  # in the flattened (components, rows) array
        self._trust, self._doubt = 1 - doubt, doubt * priors[labels]

    def log_posterior(self, q: FittedGaussians, values: Array) -> tuple[float, Array]:
        """Σ log q(own class | z) and its slopes in the forms' `values`, which it overwrites."""
        reciprocals = np.reciprocal(values, out=values)
        densities = q.densities(reciprocals)
        own, total = densities.ravel()[self._own], densities.sum(axis=0)
        own /= total
        trusted = own.sum(axis=0)
        posterior = self._trust * trusted + self._doubt

        weight = q.power * self._trust / posterior
        slopes = densities
        slopes *= weight * trusted / total
        slopes.ravel()[self._own] -= weight * own
        slopes *= reciprocals
        return float(np.log(posterior).sum()), slopes


def _products(z: Array) -> Array:
    """z̃z̃ᵀ for each column, flattened into a column."""
    return (z[:, None] * z).reshape(len(z) ** 2, -1)


def _through_products(slopes: Array, z: Array) -> Array:
    """Slopes in the symmetric products z̃z̃ᵀ, as slopes in z̃."""
    return 2 * np.einsum("abn,bn->an", slopes.reshape(len(z), len(z), -1), z)
