"""The small mixtures that model each class for MMI, and the shares of the rows in them.

The components are Student's t. Their tails forgive outliers, and with 2k − m degrees of freedom
the density is a quadratic form to the power −k, which a few squarings give far faster than exp.
Points are columns z̃ = (z, 1). If M = E z̃z̃ᵀ, then z̃ᵀM⁻¹z̃ is 1 plus the squared Mahalanobis
distance, and |M| is the determinant of the covariance.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import EPS, Array, Labels
from dlfe.estimators.sample import Sample

LEAST_FREEDOM = 12
# Each component's covariance gains the pooled one, weighted like this many rows.
PRIOR_ROWS = 3
MOST_COMPONENTS = 5
K_MEANS_ROUNDS = 8
BATCHED_ROWS = 1500
# Far fewer rounds leave the seams of k-means in the mixture, and those bias the projection.
EM_ROUNDS = 25
# A projection that is only being compared takes no bias.
COMPARING_ROUNDS = 8


class FittedGaussians:
    """Component j has the weighted density (z̃ᵀ forms[j] z̃)^−power, up to a common factor.

    `sums[j]` adds up z̃z̃ᵀ over its rows. `within` and `noise` are (m, m) covariances.
    """

    def __init__(self, sums: Array, within: Array, noise: Array) -> None:
        m = len(within)
        self.sizes = sums[:, m:, m:] + EPS
        self.pooling = PRIOR_ROWS / (PRIOR_ROWS + self.sizes)
        moments = sums / self.sizes
        moments[:, m, m] = 1
        moments[:, :m, :m] += self.pooling * within + noise
        self.inverse_moments: Array = np.asarray(np.linalg.inv(moments))

        self.power = 1 << ((m + LEAST_FREEDOM - 1).bit_length() - 1)
        log_heights = np.log(self.sizes.ravel()) - np.linalg.slogdet(moments).logabsdet / 2
        self.log_heights: Array = log_heights
        # A t with ν degrees of freedom and this covariance falls off as ν − 2 + distance².
        at_centre = 2 * self.power - m - 2
        self.scales = (
            np.exp((log_heights.max() - log_heights) / self.power)[:, None, None] / at_centre
        )
        self.forms = self.inverse_moments.copy()
        self.forms[:, m, m] += at_centre - 1
        self.forms *= self.scales

    def distances(self, z: Array) -> Array:
        """The squared Mahalanobis distance of each column z̃ from each component."""
        return np.maximum(_values(self.inverse_moments, z) - 1, 0)

    def densities(self, reciprocals: Array) -> Array:
        """The densities, from the reciprocals of the forms' values."""
        powers = np.square(reciprocals)
        for _ in range(self.power.bit_length() - 2):
            np.square(powers, out=powers)
        return powers


def lifted(rows: Array, A: Array) -> Array:
    """The scores as columns z̃."""
    return np.vstack([A.T @ rows.T, np.ones(len(rows))])


def clustered_shares(sample: Sample, view: Array) -> Array:
    """(c, N) indicators of the clusters that k-means finds in each class of `rows @ view`."""
    return _shares(sample, view, rounds=0)


def fitted_shares(sample: Sample, A: Array, rounds: int = EM_ROUNDS) -> Array:
    """(c, N) shares of the rows in a mixture that EM fits to each class of `rows @ A`."""
    return _shares(sample, sample.standard_basis(A), rounds)


def _shares(sample: Sample, A: Array, rounds: int) -> Array:
    sizes, points = np.bincount(sample.labels), lifted(sample.rows, A)
    within, noise = A.T @ sample.within @ A, A.T @ sample.noise @ A
    # The count grows as the cube root of the rows, like that of a histogram's bins.
    counts = np.rint(np.cbrt(sizes / 10)).clip(1, MOST_COMPONENTS).astype(int)
    shares = np.zeros((counts.max(), len(sample.rows)))
    shares[0] = 1
    for count, rows, real in _batches(sample, counts):
        z = points[:, rows].swapaxes(0, 1).copy()
        weights = _k_means(z[:, :-1], real, count)
        for _ in range(rounds):
            sums = (weights[:, :, None] * z[:, None]) @ z[:, None].mT
            components = FittedGaussians(sums.reshape(-1, len(points), len(points)), within, noise)
            values = _values(components.forms.reshape(sums.shape), z[:, None])
            weights = components.densities(values.min(axis=1, keepdims=True) / values)
            weights *= real[:, None] / weights.sum(axis=1, keepdims=True)
        shares[:count, rows[real]] = weights.swapaxes(0, 1)[:, real]
    return shares


def _batches(sample: Sample, counts: Labels) -> Iterator[tuple[int, Labels, NDArray[np.bool_]]]:
    """Classes of one count above 1, their rows padded to one length, and which rows are real.

    Small classes go through NumPy together, as each call costs more than their sums.
    """
    sizes = np.bincount(sample.labels)
    keys = np.where(sizes > BATCHED_ROWS, -1 - np.arange(len(sizes)), counts)
    for key in np.unique(keys[counts > 1]):
        classes = np.flatnonzero(keys == key)
        longest = sizes[classes].max()
        rows = np.array([np.resize(sample.members[k], longest) for k in classes])
        yield counts[classes[0]], rows, np.arange(longest) < sizes[classes, None]


def _values(forms: Array, z: Array) -> Array:
    return np.einsum("...an,...an->...n", forms @ z, z)


def _k_means(points: Array, real: NDArray[np.bool_], count: int) -> Array:
    """(classes, count, n) indicators for (classes, m, n) points.

    Lloyd's method starts from even slices across the longest axis, so that no rotation matters.
    """
    mask, sizes = real[:, None], real.sum(axis=1)[:, None, None]
    points = (points - np.sum(points * mask, axis=2, keepdims=True) / sizes) * mask
    variances, axes = np.linalg.eigh(points @ points.mT / sizes)
    along = axes[:, :, -1:].mT @ points / np.sqrt(np.maximum(variances[:, -1:, None], EPS))
    assigned = np.digitize(along, np.linspace(-1.5, 1.5, count + 1)[1:-1])
    clusters = np.arange(count)[:, None]
    for _ in range(K_MEANS_ROUNDS):
        indicators = 1.0 * ((assigned == clusters) & mask)
        members = indicators.sum(axis=2, keepdims=True)
        centres = indicators @ points.mT / np.maximum(members, 1)
        handicaps = np.where(members > 0, np.sum(centres**2, axis=2, keepdims=True) / 2, np.inf)
        assigned = np.argmax(centres @ points - handicaps, axis=1, keepdims=True)
    return 1.0 * ((assigned == clusters) & mask)
