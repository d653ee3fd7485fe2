"""Information and the Bayes error of a finite problem, with no rounding."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, total_ordering

import sympy as sp

from dlfe.arrays import EPS
from dlfe.problems import FiniteProblem


@total_ordering
class LogSum:
    """Σ cₚ log p over primes p, with rational cₚ.

    The logarithms of the primes are independent over the rationals, so two such sums are equal
    only if their coefficients are.
    """

    def __init__(self, coefficients: Mapping[int, Fraction]) -> None:
        self.coefficients = {prime: c for prime, c in coefficients.items() if c}

    def __add__(self, other: LogSum | int) -> LogSum:
        theirs = _coefficients(other)
        primes = self.coefficients.keys() | theirs.keys()
        return LogSum({p: self.coefficients.get(p, Fraction()) + theirs.get(p, 0) for p in primes})

    __radd__ = __add__

    def __rmul__(self, factor: Fraction | int) -> LogSum:
        return LogSum({prime: factor * c for prime, c in self.coefficients.items()})

    def __sub__(self, other: LogSum | int) -> LogSum:
        return self + -1 * other

    def __eq__(self, other: object) -> bool:
        return self.coefficients == _coefficients(other)

    def __lt__(self, other: LogSum | int) -> bool:
        gap = self - other
        terms = gap._terms()
        # Each term is off by a few roundings, so a sum beyond that has a certain sign.
        if abs(math.fsum(terms)) >= 8 * EPS * math.fsum(map(abs, terms)):
            return math.fsum(terms) < 0
        return bool(gap.expression() < 0)

    def _terms(self) -> list[float]:
        return [float(c) * math.log(prime) for prime, c in self.coefficients.items()]

    def __float__(self) -> float:
        return float(self.expression())

    def expression(self) -> sp.Expr:
        return sp.Add(*(sp.Rational(c) * sp.log(prime) for prime, c in self.coefficients.items()))

    def __repr__(self) -> str:
        return str(self.expression())


def _coefficients(number: object) -> Mapping[int, Fraction]:
    if isinstance(number, LogSum):
        return number.coefficients
    if number != 0:
        raise TypeError(f"a LogSum compares with another, or with 0, but not with {number!r}")
    return {}


@lru_cache(maxsize=2**16)
def _factors(count: int) -> tuple[tuple[int, int], ...]:
    return tuple(sp.factorint(count).items())


def log(number: int) -> LogSum:
    return LogSum({prime: Fraction(power) for prime, power in _factors(number)})


def _entropy_given(groups: Iterable[int], cells: Iterable[int], total: int) -> LogSum:
    """(Σ g log g − Σ c log c) / total: the entropy of a cell, given the group that it lies in."""
    repeats = Counter(groups)
    repeats.subtract(cells)
    exponents: Counter[int] = Counter()
    for count, times in repeats.items():
        for prime, power in _factors(count):
            exponents[prime] += times * count * power
    return LogSum({prime: Fraction(exponent, total) for prime, exponent in exponents.items()})


def equivocation(problem: FiniteProblem) -> LogSum:
    """(12)."""
    return _entropy_given(problem.counts.sum(axis=1), problem.counts.flat, problem.denominator)


def class_entropy(problem: FiniteProblem) -> LogSum:
    """(11)."""
    return _entropy_given([problem.denominator], problem.counts.sum(axis=0), problem.denominator)


def mutual_information(problem: FiniteProblem) -> LogSum:
    """(13)."""
    return class_entropy(problem) - equivocation(problem)


def bayes_error(problem: FiniteProblem) -> Fraction:
    """(1)."""
    return 1 - Fraction(problem.counts.max(axis=1).sum(), problem.denominator)
