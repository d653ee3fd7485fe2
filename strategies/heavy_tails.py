"""Instances whose source is Student's t in each class, beside Gaussian noise.

The classes of a `StudentProblem` have no useless direction, since the size of their noise tells how
far out the source is. So the noise here is independent, and a projection may mix the two laws.
"""

from functools import cached_property
from typing import Self, Unpack

import numpy as np
from hypothesis import strategies as st
from scipy.special import gammaln, logsumexp

from dlfe import Problem
from dlfe.arrays import Array, ArrayLike, symmetrised
from strategies.bounds import InstanceBounds, Size, check_range
from strategies.instances import kah_instances
from strategies.recipes import Instance, joint_covariances

# A share of a variance that is this near 0 or 1 differs from it by rounding alone.
_PURE = 1e-12
# The trapezoid rule in log w errs by about |Γ(α + 2πi/step)| / Γ(α), with α = (df + n)/2. For
# α ≤ 10 that is under 1e-11.
_STEP = 0.2


class StudentPlusGaussian(Problem):
    """Class k is `means[k]`, plus a t of scale `scales[k]`, plus a Gaussian of covariance `noise`.

    Either matrix may be singular. Given w = df / χ², the class is Gaussian, with the covariance
    `w * scales[k] + noise`.
    """

    def __init__(
        self, priors: ArrayLike, means: ArrayLike, scales: ArrayLike, noise: ArrayLike, df: float
    ) -> None:
        self.scales, self.noise = np.array(scales, dtype=float), np.array(noise, dtype=float)
        self.df = df
        super().__init__(priors, means, self.scales * df / (df - 2) + self.noise)

    @cached_property
    def _axes(self) -> tuple[Array, Array]:
        """For each class, a basis in which its two matrices are diag(a) and I − diag(a)."""
        whiteners = np.linalg.inv(np.linalg.cholesky(self.scales + self.noise))
        shares, rotations = np.linalg.eigh(whiteners @ self.scales @ whiteners.mT)
        pure = abs(shares - 0.5) > 0.5 - _PURE
        return whiteners.mT @ rotations, np.where(pure, shares.round(), shares)

    def log_density(self, k: int, x: Array) -> Array:
        basis, shares = (part[k] for part in self._axes)
        squares, half = ((x - self.means[k]) @ basis) ** 2, self.df / 2
        constant = np.linalg.slogdet(basis / np.sqrt(2 * np.pi)).logabsdet - gammaln(half)
        if np.isin(shares, (0, 1)).all():
            power = half + shares.sum() / 2
            heavy = half * np.log(half) - power * np.log(half + squares @ shares / 2)
            return constant + gammaln(power) + heavy - squares @ (1 - shares) / 2
        # The integrand peaks by w = Σ z²/a, and then falls at least as fast as w^(-df/2).
        peaks = np.log1p(squares[:, shares > 0] @ (1 / shares[shares > 0]))
        reaches, result = 4 * np.ceil((peaks + 28 / half) / 4), np.empty(len(x))
        for reach in np.unique(reaches):
            log_w = np.arange(-4, reach, _STEP)
            variances = np.outer(shares, np.exp(log_w)) + (1 - shares)[:, None]
            weights = half * (np.log(half) - log_w - np.exp(-log_w)) + np.log(_STEP)
            exponents = squares[reaches == reach] @ (1 / variances) + np.log(variances).sum(axis=0)
            result[reaches == reach] = logsumexp(weights - exponents / 2, axis=1)
        return constant + result

    def draw(self, k: int, size: int, rng: np.random.Generator) -> Array:
        basis, shares = (part[k] for part in self._axes)
        w = self.df / rng.chisquare(self.df, (size, 1))
        z = rng.standard_normal((size, self.dimension)) * np.sqrt(w * shares + 1 - shares)
        return self.means[k] + z @ np.linalg.inv(basis)

    def mapped(self, M: Array, b: Array) -> Self:
        scales, noise = (symmetrised(M.T @ S @ M) for S in (self.scales, self.noise))
        return type(self)(self.priors, self.means @ M + b, scales, noise, self.df)

    def __repr__(self) -> str:
        return self._call(self.priors, self.means, self.scales, self.noise, self.df)


def student_instances(
    *, df: Size = (3, 8), **bounds: Unpack[InstanceBounds]
) -> st.SearchStrategy[Instance]:
    """ZIL instances that are no Gaussian mixtures: `kah_instances`, with a t on the source.

    `df` bounds its degrees of freedom, which are whole, from 3 to 12.
    """
    degrees = st.sampled_from(check_range(df, "df", 3, 12))
    return st.builds(_with_heavy_tails, kah_instances(**bounds), degrees)


def _with_heavy_tails(instance: Instance, df: int) -> Instance:
    assert instance.recipe
    _, source, noise, mixing, _ = instance.recipe
    latent, d = joint_covariances(source, noise), instance.d
    problem = StudentPlusGaussian(
        instance.problem.priors,
        instance.problem.means,
        mixing[:d].T @ latent[:, :d, :d] @ mixing[:d],
        mixing[d:].T @ latent[0, d:, d:] @ mixing[d:],
        df,
    )
    return Instance(problem, instance.source, instance.noise, instance.m)
