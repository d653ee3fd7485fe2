"""Gaussian mixtures, as the integration rules see them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from math import comb, pi, sqrt

import numpy as np

from dlfe.arrays import EPS, Array, Labels
from dlfe.measures.gaussian_sections import GaussianSections
from dlfe.measures.protocols import (
    ROUNDINGS,
    Sampler,
    cholesky,
    condition,
    floored_exp,
    inverse,
    membership,
    subsets,
)

# The panels of its parts resolve an overlap that is at least this share as wide.
_NARROWER = 0.7

# Along one axis: each part's mean and deviation, and the least deviation on a line along it.
Shadow = tuple[Sequence[Sequence[float]], float]


class LineLaw:
    """Gaussian parts on a line, centred on the narrowest. They need no whitening."""

    def __init__(self, weights: Array, means: Array, covariances: Array, labels: Labels) -> None:
        factors = np.sqrt(covariances)
        spreads, narrowest = factors[:, 0], factors.argmin()
        means, members = means - means.item(narrowest), membership(labels)
        self._parts = GaussianSections(
            members, np.log(weights)[:, None], means[None], spreads, factors, (len(weights),)
        )
        bumps = list(zip(means.ravel().tolist(), factors.ravel().tolist(), strict=True))
        self._shadow = bumps, bumps[narrowest][1]
        offsets = zip(weights.tolist(), bumps, strict=True)
        self.rounding = EPS * (ROUNDINGS + sum([w * abs(m) / s for w, (m, s) in offsets]))

    def parts(self) -> GaussianSections:
        return self._parts

    def shadows(self) -> list[Shadow]:
        return [self._shadow]


class GaussianLaw:
    """Gaussian parts, whitened by their average covariance and centred on the narrowest."""

    def __init__(self, weights: Array, means: Array, covariances: Array, labels: Labels) -> None:
        self.weights, self.members = weights, membership(labels)
        self.normals = n = means.shape[1]
        average = (weights @ covariances.reshape(-1, n * n)).reshape(n, n)
        self.basis = cholesky(average) @ oblique_rotation(n)
        whiten = inverse(self.basis)
        self.factors = cholesky(whiten @ covariances @ whiten.T)
        self.inverses = inverse(self.factors)
        self._precisions = np.vecdot(self.inverses.mT, self.inverses.mT)
        self._variances = np.vecdot(self.factors, self.factors)
        sharpness = np.sqrt(self._precisions.sum(axis=1))
        self.origin = means[(weights * sharpness).argmax()]
        self.means = (means - self.origin) @ whiten.T
        # A part's position is rounded relative to its distance from the origin, and its narrowest
        # variance relative to its widest, both before and after whitening.
        roundings = sharpness * np.abs(self.means).sum(axis=1)
        if n > 1:
            roundings += condition(covariances, self.inverses @ whiten)
            roundings += sharpness**2 * self._variances.sum(axis=1) / n
        self.rounding = EPS * (ROUNDINGS + float(weights @ roundings))

    def rounding_of_points(self) -> float:
        """How far it may move an integral to write its nodes in the problem's own coordinates."""
        shifts = abs(self.inverses @ inverse(self.basis)) @ abs(self.origin)
        return EPS * float(self.weights @ shifts.sum(axis=1))

    def shadows(self) -> list[Shadow]:
        narrowest = self._precisions.max(axis=0) ** -0.5
        bumps = np.array([self.means, np.sqrt(self._variances)])
        return list(zip(bumps.T.tolist(), narrowest.tolist(), strict=True))

    def parts(self) -> GaussianSections:
        counts = (len(self.weights),) * self.normals
        return self._sections(np.log(self.weights), self.means, self.factors, counts)

    def _sections(
        self, log_masses: Array, means: Array, factors: Array, counts: tuple[int, ...]
    ) -> GaussianSections:
        columns = log_masses[:, None], means.T[:, :, None], factors[:, 0, :1]
        return GaussianSections(self.members, *columns, factors, counts)

    def sections(self) -> GaussianSections:
        """The parts and their overlaps."""
        bumps = [(np.log(self.weights), self.means, self.factors)]
        bumps += [self._overlaps(size) for size in range(2, self.normals + 1)]
        counts = tuple(accumulate(len(each[0]) for each in bumps))
        log_masses, means, factors = map(np.concatenate, zip(*bumps, strict=True))
        return self._sections(log_masses, means, factors, counts)

    def _overlaps(self, size: int) -> tuple[Array, Array, Array]:
        """The geometric mean of each `size` parts: a Gaussian bump that lies where they cross.

        Only those are kept that are narrower than their parts, along an axis on which they count.
        """
        chosen, axes = subsets(len(self.weights), size), self.normals - size + 1
        precisions = self.inverses.mT @ self.inverses
        factors = np.linalg.cholesky(np.linalg.inv(precisions[chosen].mean(axis=1)))
        own, parts = (each.diagonal(axis1=1, axis2=2)[:, :axes] for each in (factors, self.factors))
        narrow = (own < _NARROWER * parts[chosen].min(axis=1)).any(axis=1)
        chosen, factors = chosen[narrow], factors[narrow]
        precisions, centres = precisions[chosen], self.means[chosen][..., None]
        means = factors @ factors.mT @ (precisions @ centres).sum(axis=1) / size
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

        def sample(normals: Array) -> Iterator[Array]:
            products = np.empty((len(row), normals.shape[1]))
            for a in range(n):
                np.multiply(normals[a], normals[: a + 1], out=products[comb(a + 1, 2) :][: a + 1])
            products[-n - 1 : -1], products[-1] = normals, 1
            for rows in coefficients:
                yield self.members.sums(floored_exp(rows @ products))

        return sample


def log_volumes(factors: Array) -> Array:
    """log sqrt|2πΣ| from a stack of Cholesky factors."""
    return np.log(sqrt(2 * pi) * factors.diagonal(axis1=-2, axis2=-1)).sum(axis=-1)


@cache
def oblique_rotation(n: int) -> Array:
    """A fixed rotation with no special angles, so that no boundary runs along an axis by design."""
    return np.linalg.qr(np.sin(np.arange(1.0, n * n + 1) ** 2).reshape(n, n)).Q
