"""Means over 64 independent replicates: of shifted Sobol points, or of plain draws."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import pairwise
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from dlfe.arrays import Array, frozen
from dlfe.estimate import Estimate
from dlfe.measures.tolerance import ToleranceError, check_size

REPLICATES = 64
# The sample grows until the tolerance is met. Twenty looks, each with two ways to be wrong,
# stay under 1e-8 a call.
_SIZES = sorted([2**power for power in range(6, 17)] + [3 * 2**power for power in range(6, 15)])
_MOST = REPLICATES * _SIZES[-1]
_RISK = 2e-10
_QUANTILE = -float(stdtrit(REPLICATES - 1, _RISK / 2))
_BITS = 30


# (start, stop) -> each stratum's weight, and its values at those draws of every replicate
Strata = Callable[[int, int], Iterable[tuple[float, Array]]]


def sampled_mean(
    strata: Strata, tol: float, rate: float = 1, enough: float | None = None, unit: float = 1
) -> Estimate:
    """The weighted mean, within `tol`; or else as good as `enough` draws of a stratum make it.

    At best, the error falls as the number of draws to the power `rate`. `unit` is that of `tol`.
    """
    sums, largest = np.zeros(REPLICATES), 0.0
    for start, size in pairwise([0, *_SIZES]):
        for first in range(start, size, _SIZES[0]):
            for weight, values in strata(first, first + _SIZES[0]):
                sums += weight * values.reshape(REPLICATES, -1).sum(axis=1)
                largest = max(largest, weight * np.ptp(values), weight)
        # A region that no draw has reached adds nothing to the spread, but may add to the mean.
        unseen = -log(_RISK) * largest / (REPLICATES * size)
        spread = _QUANTILE * sums.std(ddof=1) / size / sqrt(REPLICATES)
        if spread + unseen <= 0.95 * tol or (enough and REPLICATES * size >= min(enough, _MOST)):
            return Estimate(sums.mean() / size, spread + unseen)
        share = size / _SIZES[-1]
        if not enough and spread * share**rate + unseen * share > tol:
            break
    likely = spread * sqrt(share) + unseen * share
    raise ToleranceError(
        f"tol={tol * unit:g} is out of reach of {_MOST:,} draws from each component; "
        f"ask for {2 * likely * unit:.0e} or more, or project the problem first"
    )


@lru_cache(maxsize=64)
def sobol_normals(dimension: int, start: int, stop: int, replicates: int) -> Array:
    """(dimension, replicates · points): Sobol points start..stop under fixed random shifts."""
    check_size(1, dimension)
    digits = _digits(dimension, (stop - 1).bit_length())[:, None, start:stop]
    shifted = digits ^ _shifts(dimension)[:, :replicates]
    return frozen(ndtri((shifted.reshape(dimension, -1) + 0.5) / 2**_BITS))


@lru_cache(maxsize=8)
def _digits(dimension: int, power: int) -> NDArray[np.int32]:
    from scipy.stats import qmc

    points = qmc.Sobol(dimension, scramble=False, bits=_BITS).random_base2(power)
    return (points.T * 2**_BITS).astype(np.int32, order="C")


@cache
def _shifts(dimension: int) -> NDArray[np.int32]:
    return np.random.default_rng(0).integers(2**_BITS, size=(dimension, REPLICATES, 1), dtype="i4")
