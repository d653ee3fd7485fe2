"""The small mixtures that model each class for MMI, and the shares of the rows in them.

The components are Student's t. Their tails forgive outliers, and with 2k − m degrees of freedom
the density is a quadratic form to the power −k, which a few squarings give far faster than exp.
Points are columns z̃ = (z, 1). If M = E z̃z̃ᵀ, then z̃ᵀM⁻¹z̃ is 1 plus the squared Mahalanobis
distance, and |M| is the determinant of the covariance.
"""

import numpy as np

from dlfe.arrays import EPS, Array, Labels
from dlfe.estimators.sample import Sample

LEAST_FREEDOM = 12
# Each component's covariance gains the pooled one, weighted like this many rows.
PRIOR_ROWS = 3
MOST_COMPONENTS = 5
K_MEANS_ROUNDS = 8
# Far fewer rounds leave the seams of k-means in the mixture, and those bias the projection.
EM_ROUNDS = 25
# A projection that is only being compared takes no bias.
COMPARING_ROUNDS = 8


class Components:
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
    points = sample.rows @ view
    # The count grows as the cube root of the rows, like that of a histogram's bins.
    counts = np.rint(np.cbrt(np.bincount(sample.labels) / 10)).clip(1, MOST_COMPONENTS).astype(int)
    shares = np.zeros((counts.max(), len(points)))
    for members, count in zip(sample.members, counts, strict=True):
        shares[_k_means(points[members], count), members] = 1
    return shares


def fitted_shares(sample: Sample, A: Array, rounds: int = EM_ROUNDS) -> Array:
    """(c, N) shares of the rows in a mixture that EM fits to each class of `rows @ A`."""
    A = sample.standard_basis(A)
    shares, points = clustered_shares(sample, A), lifted(sample.rows, A)
    within, noise = A.T @ sample.within @ A, A.T @ sample.noise @ A
    for members in sample.members:
        z, weights = points.take(members, axis=1), shares.take(members, axis=1)
        for _ in range(rounds if weights[1:].any() else 0):
            components = Components((weights[:, None] * z) @ z.T, within, noise)
            weights = components.densities(1 / _values(components.forms, z))
            weights /= weights.sum(axis=0)
        shares[:, members] = weights
    return shares


def _values(forms: Array, z: Array) -> Array:
    return np.einsum("can,an->cn", forms @ z, z)


def _k_means(points: Array, count: int) -> Labels:
    """Lloyd's method, from even slices across the longest axis, so that no rotation matters."""
    points = points - points.mean(axis=0)
    along = points @ np.linalg.eigh(points.T @ points).eigenvectors[:, -1]
    assigned = np.digitize(along, along.std() * np.linspace(-1.5, 1.5, count + 1)[1:-1])
    for _ in range(K_MEANS_ROUNDS):
        indicators = assigned == np.flatnonzero(np.bincount(assigned))[:, None]
        centres = indicators @ points / indicators.sum(axis=1, keepdims=True)
        assigned = np.argmax(points @ centres.T - np.sum(centres**2, axis=1) / 2, axis=1)
    return assigned
