"""Strategies for projections, changes of basis and relabellings."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from math import ceil, log10

import numpy as np
from hypothesis.strategies import SearchStrategy

from dlfe.arrays import Array, orthonormalize
from strategies.bounds import Size, check_condition, check_range
from strategies.dials import Dials, Integers, built

MULTIPLIERS = (1, -1, 1, -1, 2, -2)


def sheared(
    dials: Dials, start: Integers, max_condition: float, condition: Callable[[Integers], float]
) -> Integers:
    """`start` times integer shears: as many as keep `condition` within a drawn share of its bound.

    Only `start` must be within the bound, since no shear at all is one of the choices.
    """
    n = len(start)
    count = n * ceil(log10(max_condition)) * (n > 1)
    count = min(count, dials.pick((0, 1, 2, 3, 4, 6) + (count,) * 122))
    steps, choices = dials.filler(2, count, count=256).tolist()
    # Beyond the range of everyday problems, spread the instances over the orders of magnitude.
    power = dials.pick((0, 1 / 3, 2 / 3, 1, 1))
    target = min(max_condition, 300 * (max_condition / 300) ** power)
    matrices = [start[:, dials.order(n)]]
    for turn, (step, choice) in enumerate(zip(steps, choices, strict=True)):
        matrix = matrices[-1].copy()
        giver = (turn + 1 + step % (n - 1)) % n
        matrix[:, turn % n] += MULTIPLIERS[choice % len(MULTIPLIERS)] * matrix[:, giver]
        matrices.append(matrix)
    beyond = bisect_left(matrices, True, lo=1, key=lambda matrix: condition(matrix) > target)
    return matrices[beyond - 1]


def condition_number(symmetric: Array | Integers) -> float:
    """The largest in a stack of positive definite matrices; huge if rounding spoils one."""
    values = np.linalg.eigvalsh(symmetric)
    return 1 / max(float((values[..., 0] / values[..., -1]).min()), 1e-300)


def nonsingular(dials: Dials, n: int, max_condition: float) -> Integers:
    diagonal = dials.block(n, limit=3)
    diagonal += diagonal >= 0
    return sheared(
        dials, np.diag(diagonal), max_condition, lambda M: condition_number(1.0 * M.T @ M) ** 0.5
    )


def projections(
    n: int, m: Size = (1, None), *, orthonormal: bool = False, max_condition: float = 100
) -> SearchStrategy[Array | Integers]:
    """(n, m) integer matrices of full rank, or orthonormal ones. An open bound keeps m < n."""
    n = check_dimension(n, "n", 1)
    widths = check_range(m, "m", 1, n)
    if isinstance(m, tuple | list) and m[1] is None and len(widths) > 1:
        widths = widths[:-1]
    max_condition = check_matrix_condition(max_condition)
    # Orthonormalising undoes any ill condition, and more shears leave fewer zeros.
    return _matrices(n, widths, orthonormal, 1e5 if orthonormal else max_condition)


def nonsingular_matrices(n: int, *, max_condition: float = 100) -> SearchStrategy[Array | Integers]:
    """(n, n) integer matrices whose condition number is at most `max_condition`."""
    return projections(n, n, max_condition=max_condition)


def orthogonal_matrices(n: int) -> SearchStrategy[Array | Integers]:
    """(n, n) rotations and reflections."""
    return projections(n, n, orthonormal=True)


@lru_cache(maxsize=1024)
def _matrices(
    n: int, widths: range, orthonormal: bool, max_condition: float
) -> SearchStrategy[Array | Integers]:
    def build(dials: Dials) -> Array | Integers:
        m = dials.pick(widths)
        # Rows, since each shear adds to a column, and the first columns would get the least.
        matrix = nonsingular(dials, n, max_condition)[:m].T.copy()
        # Adding 0.0 clears negative zeros.
        return orthonormalize(matrix.astype(float)) + 0.0 if orthonormal else matrix

    return built(build)


def affine_maps(n: int, *, max_condition: float = 100) -> SearchStrategy[tuple[Integers, Integers]]:
    """Integer pairs (M, b), with M nonsingular, for `problem.transform(M, b)`."""
    return _affine_maps(check_dimension(n, "n", 1), check_matrix_condition(max_condition))


@lru_cache(maxsize=256)
def _affine_maps(n: int, max_condition: float) -> SearchStrategy[tuple[Integers, Integers]]:
    return built(lambda dials: (nonsingular(dials, n, max_condition), dials.block(n, limit=5)))


def relabellings(K: int) -> SearchStrategy[tuple[int, ...]]:
    """Orders of K classes, for `problem.relabel(order)`. The identity is left out."""
    return _relabellings(check_dimension(K, "K", 2))


@lru_cache(maxsize=64)
def _relabellings(K: int) -> SearchStrategy[tuple[int, ...]]:
    def build(dials: Dials) -> tuple[int, ...]:
        order = dials.order(K).tolist()
        return (1, 0, *order[2:]) if order == sorted(order) else tuple(order)

    return built(build)


def check_dimension(size: int, name: str, least: int) -> int:
    sizes = check_range(size, name, least)
    if len(sizes) > 1:
        raise ValueError(f"{name}={size!r} must be one number: that of the problem to transform")
    return sizes[0]


def check_matrix_condition(bound: float) -> float:
    """A covariance squares its map's condition number, and so do we in measuring it."""
    if check_condition(bound) > 1e6:
        raise ValueError(f"max_condition={bound!r} must be at most 1e6 for a matrix")
    return float(bound)
