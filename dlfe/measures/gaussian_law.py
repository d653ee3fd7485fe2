"""Gaussian mixtures, as the integration rules see them."""

from __future__ import annotations

from functools import cache
from math import ceil, comb, log, pi, sqrt
from typing import NamedTuple

import numpy as np

from dlfe.arrays import EPS, Array, Labels
from dlfe.measures.laws import FLOOR, ROUNDINGS, Chart, by_class, condition, membership, subsets
from dlfe.measures.panels import Panels

_LOG_ROOT_2PI = log(2 * pi) / 2


class GaussianLaw:
    """Gaussian parts, whitened by their average covariance and centred on the narrowest."""

    def __init__(self, weights: Array, means: Array, covariances: Array, labels: Labels) -> None:
        self.weights, self.members = weights, membership(labels)
        self.normals = n = means.shape[1]
        average = (weights @ covariances.reshape(-1, n * n)).reshape(n, n)
        self.basis = _cholesky(average) @ _oblique_rotation(n)
        whiten = _inverse(self.basis)
        self.factors = _cholesky(whiten @ covariances @ whiten.T)
        self.inverses = _inverse(self.factors)
        sharpness = np.sqrt((self.inverses**2).sum(axis=(1, 2)))
        self.origin = means[(weights * sharpness).argmax()]
        self.means = (means - self.origin) @ whiten.T
        # A part's position is rounded relative to its distance from the origin, and its narrowest
        # variance relative to its widest, both before and after whitening.
        roundings = sharpness * np.abs(self.means).sum(axis=1)
        if n > 1:
            roundings += condition(covariances, self.inverses @ whiten)
            roundings += sharpness**2 * (self.factors**2).sum(axis=(1, 2))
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
        log_peaks = (np.log(self.weights) - _log_determinants(self.factors))[chosen]
        log_peaks -= (offsets * (precisions @ offsets)).sum(axis=(2, 3)) / 2
        return log_peaks.sum(axis=1) / size + _log_determinants(factors), means[..., 0], factors

    def draw(self, part: int, normals: Array) -> Array:
        return self.means[part, :, None] + self.factors[part] @ normals

    def joint(self, points: Array) -> Array:
        standard = self.inverses @ (points - self.means[:, :, None])
        log_peaks = np.log(self.weights) - _log_determinants(self.factors)
        log_peaks -= self.normals * _LOG_ROOT_2PI
        squares = np.einsum("jaN,jaN->jN", standard, standard)
        return self.members @ np.exp(np.maximum(log_peaks[:, None] - squares / 2, FLOOR))


class GaussianSections(NamedTuple):
    """B Gaussian bumps on L flats: the J parts, then the overlaps of up to `free` of them.

    Two thin parts that cross give the outer integrand a narrow bump that neither's marginal
    shows, so the overlaps have their say in the panels.
    """

    members: Array
    log_masses: Array  # (B, L)
    means: Array  # (free, B, L)
    factors: Array  # (B, free, free)

    @property
    def free(self) -> int:
        return len(self.means)

    @property
    def size(self) -> int:
        return len(self.factors)

    @property
    def spreads(self) -> Array:
        """(B, 1): standard deviations along the next axis."""
        return self.factors[:, 0, :1]

    @property
    def count(self) -> int:
        return self.log_masses.shape[1]

    def extents(self, negligible: Array | float) -> tuple[Array, Array]:
        """(B, L): the ends of each bump along the next axis, or NaN if all of it is negligible."""
        depth = self.log_masses - np.log(negligible / self.members.shape[1])
        reach = self.spreads * np.sqrt(2 * np.where(depth > 0, depth, np.nan))
        return self.means[0] - reach, self.means[0] + reach

    def panels(self, negligible: Array, width: float) -> tuple[Panels, Chart]:
        low, high = self.extents(negligible)
        # Each bump cuts at the multiples of a power of 2, so that similar bumps share their cuts.
        step = np.exp2(np.floor(np.log2(width * self.spreads)))
        first, last = np.floor(low / step), np.ceil(high / step)
        count = ceil(np.fmax.reduce(last - first, axis=None, initial=0)) + 1
        cuts = np.minimum(first.T[..., None] + np.arange(count), last.T[..., None]) * step
        cuts = cuts.reshape(len(negligible), -1)
        cuts = np.minimum(cuts, np.fmax.reduce(high)[:, None])
        cuts = np.maximum(cuts, np.fmin.reduce(low)[:, None])
        cuts.sort()
        return Panels.between(cuts), _unmapped

    def standardise(self, line: Labels, x: Array) -> Array:
        """(B, P, N): x in each bump's standard units."""
        standard = x - self.means[0].take(line, axis=1)[..., None]
        standard *= 1 / self.spreads[:, None]
        return standard

    def _log_densities(self, line: Labels, standard: Array) -> Array:
        log_peaks = self.log_masses.take(line, axis=1) - np.log(sqrt(2 * pi) * self.spreads)
        logs = standard * standard
        logs *= -0.5
        logs += log_peaks[..., None]
        return logs

    def densities(self, line: Labels, standard: Array) -> Array:
        """(B, P, N): each bump's weighted density along the next axis."""
        logs = self._log_densities(line, standard)
        return np.exp(np.maximum(logs, FLOOR, out=logs), out=logs)

    def fix(self, line: Labels, x: Array) -> GaussianSections:
        kept = sum(comb(self.members.shape[1], size) for size in range(1, self.free))
        factors = self.factors[:kept]
        outer = GaussianSections(
            self.members, self.log_masses[:kept], self.means[:, :kept], factors
        )
        standard = outer.standardise(line, x)
        means = (
            outer.means[1:].take(line, axis=2)[..., None]
            + factors[:, 1:, 0].T[..., None, None] * standard
        )
        return GaussianSections(
            self.members,
            outer._log_densities(line, standard).reshape(len(factors), x.size),
            means.reshape(self.free - 1, len(factors), x.size),
            factors[:, 1:, 1:],
        )

    def joint(self, line: Labels, x: Array) -> Array:
        return by_class(self.members, self.densities(line, self.standardise(line, x)))


def _unmapped(line: Labels, x: Array) -> tuple[Array, float]:
    return x, 1.0


# On a line, a call to LAPACK would cost ten times the arithmetic that it stands for.
def _cholesky(matrices: Array) -> Array:
    return np.sqrt(matrices) if matrices.shape[-1] == 1 else np.linalg.cholesky(matrices)


def _inverse(matrices: Array) -> Array:
    return 1 / matrices if matrices.shape[-1] == 1 else np.linalg.inv(matrices)


def _log_determinants(factors: Array) -> Array:
    return np.log(factors.diagonal(axis1=1, axis2=2)).sum(axis=1)


@cache
def _oblique_rotation(n: int) -> Array:
    """A fixed rotation with no special angles, so that no boundary runs along an axis by design."""
    return np.linalg.qr(np.sin(np.arange(1.0, n * n + 1) ** 2).reshape(n, n)).Q
