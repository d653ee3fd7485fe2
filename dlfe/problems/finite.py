"""Problems on finitely many points, in exact rational arithmetic."""

from fractions import Fraction
from functools import cached_property
from math import lcm
from numbers import Rational
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import (
    MOST_ENTRIES,
    Array,
    ArrayLike,
    Labels,
    check_class_count,
    check_columns,
    check_floats,
    check_limit,
    check_rows,
    check_unit_sum,
    frozen,
    precision_of,
    rank_error,
)
from dlfe.problems.parts import Components, PartsProblem

# An object array of Python integers and Fractions.
Rationals: TypeAlias = NDArray[Any]


class FiniteProblem(PartsProblem):
    """N rational `points` (N, n), with the joint `probabilities` (N, K) of point and class.

    Repeated points are merged, and points of probability 0 are dropped. A float is read as the
    simple fraction that rounds to it, so 0.1 is 1/10. `counts` holds the probabilities as
    integers, over their common `denominator`. Densities are probability masses.
    """

    points: Rationals
    counts: Rationals

    def __init__(self, points: ArrayLike, probabilities: ArrayLike) -> None:
        shape = check_rows(
            points, check_probabilities(probabilities), "points", "the probabilities"
        )
        joint = rationals(probabilities)
        scale = lcm(*(p.denominator for p in joint.flat))
        counts = np.array([[int(p * scale) for p in row] for row in joint], dtype=object)
        self._store(**_merged(rationals(points).reshape(shape.shape), counts))

    @cached_property
    def denominator(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def probabilities(self) -> Rationals:
        return frozen(self.counts * Fraction(1, self.denominator))

    @property
    def dimension(self) -> int:
        return self.points.shape[1]

    @cached_property
    def _parts(self) -> Components:
        rows, labels = np.nonzero(self.counts)
        check_limit(len(rows) * self.dimension**2, MOST_ENTRIES, "second moments of points")
        weights = (self.counts[rows, labels] / self.denominator).astype(float)
        covariances = np.zeros((len(rows), self.dimension, self.dimension))
        return Components(weights, self.points[rows].astype(float), covariances, labels)

    def _log_part_density(self, j: int, x: Array) -> Array:
        return np.where((x == self._parts.means[j]).all(axis=1), 0.0, -np.inf)

    def _draw_offsets(self, parts: Labels, rng: np.random.Generator) -> Array:
        return np.zeros((len(parts), self.dimension))

    def check_projection(self, A: ArrayLike, name: str = "A") -> Array:
        """`A` as a float64 (n, m) matrix, whose rank is checked exactly."""
        matrix = check_columns(A, self.dimension, name)
        if exact_rank(np.asarray(A).reshape(matrix.shape)) < matrix.shape[1]:
            raise rank_error(name, matrix.shape[1])
        return matrix

    def _read(self, numbers: ArrayLike) -> Rationals:
        return rationals(numbers)

    def mapped(self, M: Array, b: Array) -> Self:
        images = self.points @ rationals(M) + rationals(b)
        return self._trusted(**_merged(images, self.counts))

    def reordered(self, order: Labels) -> Self:
        return self._trusted(points=self.points, counts=self.counts[:, order])

    def __repr__(self) -> str:
        return self._call(self.points, self.probabilities)


def rationals(value: ArrayLike) -> Rationals:
    """Exact numbers: integers where possible, since those are much faster than Fractions."""
    given = np.asarray(value)
    if given.dtype.kind in "iu":
        return given.astype(object)
    precision = precision_of(given)
    exact = [_rational(number, precision) for number in given.flat]
    return np.array(exact, dtype=object).reshape(given.shape)


def _rational(number: Any, precision: float) -> int | Fraction:
    if number == int(number):
        return int(number)
    if isinstance(number, Rational):
        exact = Fraction(int(number.numerator), int(number.denominator))
    else:
        exact = Fraction(float(number))
        simple = exact.limit_denominator(int(precision**-0.5))
        if abs(simple - exact) <= precision * abs(exact):
            exact = simple
    return exact.numerator if exact.denominator == 1 else exact


def _merged(points: Rationals, counts: Rationals) -> dict[str, Rationals]:
    totals: dict[tuple[Any, ...], list[int]] = {}
    for point, row in zip(map(tuple, points.tolist()), counts.tolist(), strict=True):
        if point in totals:
            totals[point] = [a + b for a, b in zip(totals[point], row, strict=True)]
        elif any(row):
            totals[point] = row
    return {
        "points": np.array(list(totals), dtype=object),
        "counts": np.array(list(totals.values()), dtype=object),
    }


def exact_rank(matrix: ArrayLike) -> int:
    """The rank of a rational matrix, by elimination without division."""
    rows = rationals(matrix).T.tolist()
    rank = 0
    while rows:
        pivot_row = rows.pop()
        column = next((i for i, entry in enumerate(pivot_row) if entry), None)
        if column is not None:
            rank += 1
            rows = [
                [
                    a * pivot_row[column] - b * row[column]
                    for a, b in zip(row, pivot_row, strict=True)
                ]
                for row in rows
            ]
    return rank


def check_probabilities(value: ArrayLike) -> int:
    """Check a joint table, and return its number of points."""
    joint = check_floats(value, "probabilities")
    if joint.ndim != 2:
        raise ValueError(
            f"probabilities has shape {joint.shape}, but must be (N, K): "
            "a row for each point and a column for each class"
        )
    check_class_count(joint.shape[1], "probabilities")
    if (joint < 0).any():
        raise ValueError("probabilities has a negative entry; each must be 0 or more")
    check_unit_sum(joint, precision_of(value), "probabilities")
    if not joint.any(axis=0).all():
        empty = joint.any(axis=0).argmin()
        raise ValueError(f"probabilities gives class {empty} a prior of 0; drop its column")
    return len(joint)
