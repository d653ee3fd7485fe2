"""Randomised quasi-Monte Carlo, for four dimensions and more."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from dlfe.arrays import Array, frozen
from dlfe.estimate import Estimate
from dlfe.measures.laws import Integrand, Law
from dlfe.measures.tolerance import ToleranceError

_REPLICATES = 64
# The sample grows until the tolerance is met. Twenty looks, each with two ways to be wrong,
# stay under 1e-8 a call.
_SIZES = sorted([2**power for power in range(6, 17)] + [3 * 2**power for power in range(6, 15)])
_RISK = 2e-10
_QUANTILE = -float(stdtrit(_REPLICATES - 1, _RISK / 2))
_BITS = 30
_MAX_NORMALS = 32


def sobol_integral(
    law: Law, integrand: Integrand, tol: float, control: Callable[[Array], Array] | None = None
) -> Estimate:
    """The integral, as the mean of integrand / density over draws from each part.

    `control` is a function of the normal numbers with mean 0, to subtract from each draw's value.
    """
    check_normals(law.normals)
    sample = law.sampler()
    sums, largest = np.zeros(_REPLICATES), 0.0
    for start, size in pairwise([0, *_SIZES]):
        for first in range(start, size, _SIZES[0]):
            normals = sobol_normals(law.normals, first, first + _SIZES[0], _REPLICATES)
            offset = control(normals) if control else 0
            for weight, (points, joint) in zip(law.weights, sample(normals), strict=True):
                values = integrand(joint, points) / joint.sum(axis=0) - offset
                sums += weight * values.reshape(_REPLICATES, -1).sum(axis=1)
                largest = max(largest, weight * np.ptp(values), weight)
        # A region that no draw has reached adds nothing to the spread, but may add to the mean.
        unseen = -log(_RISK) * largest / (_REPLICATES * size)
        error = _QUANTILE * sums.std(ddof=1) / size / sqrt(_REPLICATES) + unseen
        if error <= 0.95 * tol:
            return Estimate(sums.mean() / size, error)
        if error * size / _SIZES[-1] > tol:  # not even at the best rate, 1 / size
            break
    raise ToleranceError(
        f"tol={tol:g} is out of reach of {_REPLICATES * _SIZES[-1]:,} draws from each component "
        f"in {len(law.basis)} dimensions; ask for a larger tol, or project the problem first"
    )


@lru_cache(maxsize=64)
def sobol_normals(dimension: int, start: int, stop: int, replicates: int) -> Array:
    """(dimension, replicates · points): Sobol points start..stop under fixed random shifts."""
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
    return np.random.default_rng(0).integers(2**_BITS, size=(dimension, _REPLICATES, 1), dtype="i4")


def check_normals(count: int) -> None:
    if count > _MAX_NORMALS:
        raise ValueError(
            f"problem needs an integral in {count} dimensions, and the limit is {_MAX_NORMALS}; "
            "project it first"
        )
