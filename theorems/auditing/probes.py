"""The matrices and transforms with which an instance is put to the four structural laws.

A probe is the law's arguments after the problem, by name. Each law has `wide` probes, which differ
from one instance to the next, and `plain` ones, which replace them in a report if they fail too.
"""

from collections.abc import Iterator
from itertools import combinations, permutations, product
from typing import Any, TypeAlias

import numpy as np

from dlfe import Criterion, Problem
from dlfe.arrays import Array, orthonormalize
from dlfe.solvers.landscape import Landscape
from dlfe.solvers.search import explore
from strategies import Instance

Probe: TypeAlias = dict[str, Any]
Probes: TypeAlias = Iterator[Probe]
Rng: TypeAlias = np.random.Generator


def _integers(n: int, m: int, rng: Rng) -> Array:
    """A well-conditioned matrix of small integers."""
    while True:
        matrix = rng.integers(-3, 4, (n, m)).astype(float)
        lengths = np.linalg.svd(matrix, compute_uv=False)
        if lengths[-1] > lengths[0] / 8:
            return matrix


def _scaling(size: int, rng: Rng) -> Array:
    """A change of units by up to a thousand, which brings out a hidden ridge or threshold."""
    return np.diag(10.0 ** (rng.choice([-3, -2, 1, 2]) + rng.integers(2, size=size)))


def _source_first(instance: Instance, m: int) -> Array:
    """The source and then noise: where criteria peak, and where a column adds nothing."""
    return np.hstack([instance.source, instance.noise])[:, :m]


def _plain_projections(n: int, m: int) -> Iterator[Array]:
    yield from (np.eye(n)[:, columns] for columns in combinations(range(n), m))
    yield np.tri(n, m)


def _plain_transforms(size: int) -> Iterator[Array]:
    identity = np.eye(size)
    yield from (2 * identity, np.diag([-1.0] + [1.0] * (size - 1)))
    if size > 1:
        yield from (np.diag([2.0] + [1.0] * (size - 1)), identity[::-1], np.tri(size))
    yield from (identity / 1000, 1000 * identity)


def random_basis(instance: Instance, rng: Rng) -> Probe:
    n, m = instance.n, instance.m
    return {"A": _integers(n, m, rng), "T": _integers(m, m, rng) @ _scaling(m, rng)}


def wide_bases(criterion: Criterion, instance: Instance, rng: Rng) -> Probes:
    yield {"A": _source_first(instance, instance.m), "T": _integers(instance.m, instance.m, rng)}
    yield random_basis(instance, rng)


def plain_bases(instance: Instance) -> Probes:
    for T, A in product(_plain_transforms(instance.m), _plain_projections(instance.n, instance.m)):
        yield {"A": A, "T": T}


def wide_maps(criterion: Criterion, instance: Instance, rng: Rng) -> Probes:
    n, m = instance.n, instance.m
    yield {"A": _integers(n, m, rng), "M": _integers(n, n, rng), "b": rng.integers(-9, 10, n)}
    scaling = _scaling(n, rng)
    A = _source_first(instance, m) / scaling.diagonal()[:, None]
    yield {"A": A, "M": scaling, "b": rng.integers(-99, 100, n) @ scaling}


def plain_maps(instance: Instance) -> Probes:
    n = instance.n
    maps = [(np.eye(n), np.ones(n)), *((M, np.zeros(n)) for M in _plain_transforms(n))]
    for (M, b), A in product(maps, _plain_projections(n, instance.m)):
        yield {"A": A, "M": M, "b": b}


def wide_orders(criterion: Criterion, instance: Instance, rng: Rng) -> Probes:
    classes, m = np.arange(instance.K), instance.m
    yield {"A": _source_first(instance, m), "order": np.roll(classes, rng.integers(1, instance.K))}
    order = rng.permutation(classes)
    order = order[::-1] if (order == classes).all() else order
    yield {"A": _integers(instance.n, m, rng), "order": order}


def plain_orders(instance: Instance) -> Probes:
    for k, A in product(range(instance.K - 1), _plain_projections(instance.n, instance.m)):
        order = np.arange(instance.K)
        order[k : k + 2] = k + 1, k
        yield {"A": A, "order": order}


def wide_extensions(criterion: Criterion, instance: Instance, rng: Rng) -> Probes:
    n, m = instance.n, max(2, instance.m)
    yield {"A": orthonormalize(_integers(n, m, rng))}
    yield {"A": orthonormalize(_source_first(instance, m))}
    if n <= 3 and all(criterion.domain(instance.problem, size) for size in (m - 1, m)):
        yield {"A": _worst_extension(criterion, instance.problem, m, rng)}


def plain_extensions(instance: Instance) -> Probes:
    for columns in permutations(range(instance.n), max(2, instance.m)):
        yield {"A": np.eye(instance.n)[:, columns]}


def _worst_extension(criterion: Criterion, problem: Problem, m: int, rng: Rng) -> Array:
    """The matrix whose last column lowers the value most, as far as a short search can tell."""

    def loss(problem: Problem, A: Array) -> float:
        before, after = (float(criterion.function(problem, each)) for each in (A[:, :-1], A))
        return 0.0 if before == after else before - after

    landscape = Landscape(Criterion(loss), problem, m, rng)
    return explore(landscape, rng, 1, blind=True, rounds=6).summits[0].matrix
