"""Problems whose classes are multivariate t, written on the public interface alone."""

from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import poch

from dlfe.arrays import Array, ArrayLike, Labels, check_classes, check_floats, frozen, symmetrised
from dlfe.problems.base import Problem


class StudentProblem(Problem):
    """One multivariate t for each class, with the covariance `scale * df / (df - 2)`.

    `priors` is (K,), `means` is (K, n), and `scales` is (K, n, n) or one shared (n, n). `df`, the
    degrees of freedom, is (K,) or one shared number, above 2.
    """

    def __init__(
        self, priors: ArrayLike, means: ArrayLike, scales: ArrayLike, df: ArrayLike
    ) -> None:
        priors, means, scales = check_classes(priors, means, scales, "scales")
        self.scales, self.df = frozen(scales), frozen(check_df(df, len(priors)))
        super().__init__(priors, means, scales * (self.df / (self.df - 2))[:, None, None])

    @cached_property
    def _factors(self) -> Array:
        return np.asarray(np.linalg.cholesky(self.scales))

    @cached_property
    def _standard(self) -> tuple[Array, Array]:
        """For each class, a map to coordinates z with p ∝ (1 + |z|²)^-(df + n)/2, and log p(0)."""
        whiteners = np.linalg.inv(self._factors) / np.sqrt(self.df)[:, None, None]
        # Γ((df + n)/2) / Γ(df/2) as a product, since the logarithms of the two would cancel.
        whole, odd = divmod(self.dimension, 2)
        terms = np.log((self.df[:, None] + odd) / 2 + np.arange(whole)).sum(axis=1)
        volumes = np.log(whiteners.diagonal(axis1=1, axis2=2) / np.sqrt(np.pi)).sum(axis=1)
        return whiteners, terms + np.log(poch(self.df / 2, odd / 2)) + volumes

    def log_density(self, k: int, x: Array) -> Array:
        whiteners, log_peaks = self._standard
        z = whiteners[k] @ (x.T - self.means[k, :, None])
        return log_peaks[k] - (self.df[k] + len(z)) / 2 * np.log1p((z * z).sum(axis=0))

    def draw(self, k: int, size: int, rng: np.random.Generator) -> Array:
        offsets = rng.standard_normal((size, self.dimension)) @ self._factors[k].T
        return self.means[k] + offsets * np.sqrt(self.df[k] / rng.chisquare(self.df[k], (size, 1)))

    def mapped(self, M: Array, b: Array) -> Self:
        return type(self)(
            self.priors, self.means @ M + b, symmetrised(M.T @ self.scales @ M), self.df
        )

    def reordered(self, order: Labels) -> Self:
        return type(self)(self.priors[order], self.means[order], self.scales[order], self.df[order])

    def __repr__(self) -> str:
        arguments = self.priors, self.means, self.scales, self.df
        return f"{type(self).__name__}({', '.join(str(each.tolist()) for each in arguments)})"


def check_df(value: ArrayLike, count: int) -> Array:
    df = check_floats(value, "df")
    if df.shape not in ((), (count,)) or (df <= 2).any():
        raise ValueError(
            f"df must be one number above 2, or one for each of the {count} classes; "
            "with less, a class has no covariance"
        )
    return df * np.ones(count)
