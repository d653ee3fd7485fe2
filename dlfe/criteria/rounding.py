"""How much rounding a function of a projection's moments inherits from their conditioning."""

import numpy as np

from dlfe.arrays import EPS, Array
from dlfe.problems import Problem


def rounding_error(problem: Problem, A: Array, magnitudes: Array | None = None) -> float:
    """A first-order bound on the relative rounding of the projected moments, in any direction.

    Entry (i, j) of AᵀCA is off by at most 2nε·sᵢsⱼ, where s = |A|ᵀ√diag C is what the standard
    deviations would be if nothing cancelled. Dividing by the variance that remains gives a bound
    that no change of units affects. The means' rounding is measured in the same way. If A is a
    product MB, pass |M||B| as its `magnitudes`.

    Units do enter through logarithms, which cancel in a ratio of determinants while their rounding
    does not. A log-determinant sums m logarithms of total size about L = Σᵢ |log sᵢ²|, and a mean
    over classes sums K of those, so each side of the ratio is off by at most (m + K)εL.
    """
    magnitudes = np.abs(A) if magnitudes is None else magnitudes
    covariances = np.concatenate([problem.covariances, problem.total[None]])
    spreads = np.sqrt(covariances.diagonal(axis1=1, axis2=2)) @ magnitudes
    spreads[spreads == 0] = 1
    relative = A.T @ covariances @ A / spreads[:, :, None] / spreads[:, None, :]
    variances = np.linalg.eigvalsh(relative)
    # A direction in which a class does not vary at all, as on a lattice, has no scale to lose.
    losses = np.sum(1 / np.where(variances > EPS, variances, 1.0), axis=1)
    offsets = np.abs(problem.means).max(axis=0) @ magnitudes / spreads[-1]
    n, m = A.shape
    moments = 4 * n * m * (losses.max() + offsets.max() * np.sqrt(losses[-1]))
    logarithms = 2 * (m + problem.n_classes) * np.abs(np.log(spreads**2)).sum(axis=1).max()
    return float(EPS * (moments + logarithms))
