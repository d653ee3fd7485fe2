"""Gaussian mixtures, as the integration rules see them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from math import comb, pi, sqrt

import numpy as np

from dlfe.arrays import EPS, Array, Labels
from dlfe.measures.gaussian_sections import GaussianSections
from dlfe.measures.laws import (
    ROUNDINGS,
    Sampler,
    cholesky,
    condition,
    floored_exp,
    inverse,
    membership,
    subsets,
)


class GaussianLaw:
    """Gaussian parts, whitened by their average covariance and centred on the narrowest."""

    def __init__(self, weights: Array, means: Array, covariances: Array, labels: Labels) -> None:
        self.weights, self.members = weights, membership(labels)
        self.normals = n = means.shape[1]
        average = (weights @ covariances.reshape(-1, n * n)).reshape(n, n)
        self.basis = cholesky(average) @ _oblique_rotation(n)
        whiten = inverse(self.basis)
        self.factors = cholesky(whiten @ covariances @ whiten.T)
        self.inverses = inverse(self.factors)
        sharpness = np.sqrt((self.inverses**2).sum(axis=(1, 2)))
        self.origin = means[(weights * sharpness).argmax()]
        self.means = (means - self.origin) @ whiten.T
        # A part's position is rounded relative to its distance from the origin, and its narrowest
        # variance relative to its widest, both before and after whitening.
        roundings = sharpness * np.abs(self.means).sum(axis=1)
        if n > 1:
            roundings += condition(covariances, self.inverses @ whiten)
            roundings += sharpness**2 * (self.factors**2).sum(axis=(1, 2)) / n
        self.rounding = EPS * (ROUNDINGS + float(weights @ roundings))

    def parts(self) -> GaussianSections:
        log_masses = np.log(self.weights)[:, None]
        return GaussianSections(self.members, log_masses, self.means.T[:, :, None], self.factors)

    def sections(self) -> GaussianSections:
        """The parts and their overlaps."""
        if self.normals == 1:
            return self.parts()
        bumps = [(np.log(self.weights), self.means, self.factors)]
        bumps += [self._overlaps(size) for size in range(2, self.normals + 1)]
        log_masses, means, factors = map(np.concatenate, zip(*bumps, strict=True))
        return GaussianSections(self.members, log_masses[:, None], means.T[:, :, None], factors)

    def _overlaps(self, size: int) -> tuple[Array, Array, Array]:
        """The geometric mean of each `size` parts: a Gaussian bump that lies where they cross."""
        chosen = subsets(len(self.weights), size)
        precisions = (self.inverses.swapaxes(1, 2) @ self.inverses)[chosen]
        centres = self.means[chosen][..., None]
        covariances = np.linalg.inv(precisions.sum(axis=1) / size)
        means = covariances @ (precisions @ centres).sum(axis=1) / size
        factors = np.linalg.cholesky(covariances)
        offsets = centres - means[:, None]
        log_peaks = self.log_peaks[chosen] - (offsets * (precisions @ offsets)).sum(axis=(2, 3)) / 2
        return log_peaks.sum(axis=1) / size + log_volumes(factors), means[..., 0], factors

    @property
    def log_peaks(self) -> Array:
        """(J,): the logarithm of each part's weighted density at its mean."""
        return np.log(self.weights) - log_volumes(self.factors)

    def sampler(self) -> Sampler:
        n = self.normals
        offsets = (self.means[:, None] - self.means)[..., None]

        def forms(factors: Array) -> Array:
            """[i, j]: part j's squared distance from a draw of part i, as a form in (z, 1)."""
            maps = np.concatenate([self.inverses @ factors[:, None], self.inverses @ offsets], 3)
            return maps.mT @ maps

        # Sobol's first coordinates are its best: turn them to where near parts differ the most.
        contrast = (forms(self.factors) - np.eye(n + 1))[:, :, :n]
        change = contrast @ contrast.mT
        nearness = self.weights / (1 + np.trace(change, axis1=2, axis2=3))
        axes = np.linalg.eigh(np.einsum("ij,ijab->iab", nearness, change)).eigenvectors
        factors = self.factors @ axes[..., ::-1]
        row, column = np.tril_indices(n + 1)
        coefficients = forms(factors)[:, :, row, column] * np.where(row == column, -0.5, -1)
        coefficients[:, :, -1] += self.log_peaks

        def sample(normals: Array) -> Iterator[tuple[Iterable[Array], Array]]:
            products = np.empty((len(row), normals.shape[1]))
            for a in range(n):
                np.multiply(normals[a], normals[: a + 1], out=products[comb(a + 1, 2) :][: a + 1])
            products[-n - 1 : -1], products[-1] = normals, 1
            for mean, factor, rows in zip(self.means, factors, coefficients, strict=True):
                # A generator, since most integrands never look at the points.
                points = (mean[a] + factor[a] @ normals for a in range(n))
                yield points, self.members @ floored_exp(rows @ products)

        return sample


def log_volumes(factors: Array) -> Array:
    """log sqrt|2πΣ| from a stack of Cholesky factors."""
    return np.log(sqrt(2 * pi) * factors.diagonal(axis1=1, axis2=2)).sum(axis=1)


@cache
def _oblique_rotation(n: int) -> Array:
    """A fixed rotation with no special angles, so that no boundary runs along an axis by design."""
    return np.linalg.qr(np.sin(np.arange(1.0, n * n + 1) ** 2).reshape(n, n)).Q
