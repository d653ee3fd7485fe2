"""The relations that a claim can assert between two sides, and how each is judged.

A side is one of:
- an `Estimate`, whose error counts towards the tolerance;
- a float or a float array, with one rounding as its error (pass any more as `error=`);
- an exact value (integer, Fraction, SymPy expression or matrix, or an array of such);
- a ball (`flint.arb`) that contains the value, or an array of such.
Two exact sides are compared with no tolerance. With a ball, a verdict must be true of all its
points, so `Equal` can be refuted but not confirmed. One float makes the whole comparison numeric.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
from flint import arb

from dlfe.arrays import EPS, Array
from dlfe.estimate import Estimate

Verdict: TypeAlias = Literal["holds", "refuted", "inconclusive"]

# Agreement says something only if the summed errors are at most this share of the sides.
CONCLUSIVE_SHARE = 0.01


@dataclass(frozen=True)
class Margin:
    """By how much a relation is off (negative: room to spare), against the errors allowed."""

    excess: float
    tolerance: float

    @property
    def severity(self) -> tuple[bool, float]:
        """Orders violations by their size, and the rest by the share of the tolerance used."""
        if self.excess > self.tolerance:
            return True, self.excess
        return False, self.excess / self.tolerance if self.tolerance else 0.0


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    margin: Margin | None = None
    # Whether a weak inequality holds with equality, as far as the errors can tell.
    attained: bool = False


class Relation(ABC):
    @abstractmethod
    def judge(self) -> Judgement: ...


# What a property returns or yields.
Relations: TypeAlias = Relation | Iterable[Relation]


@dataclass(frozen=True)
class Holds(Relation):
    """A statement that is decided already, such as membership of a model."""

    truth: bool | np.bool_
    note: str

    def judge(self) -> Judgement:
        return Judgement("holds" if self.truth else "refuted")

    def __str__(self) -> str:
        return self.note


@dataclass(frozen=True)
class Undecided(Relation):
    """The instance says nothing either way, and is not counted."""

    note: str

    def judge(self) -> Judgement:
        return Judgement("inconclusive")

    def __str__(self) -> str:
        return self.note


@dataclass(frozen=True)
class Comparison(Relation):
    """`scale` stands in for the size of the sides where those are meant to vanish."""

    left: Any
    right: Any
    note: str = ""
    _: KW_ONLY
    error: float = 0.0
    scale: float | None = None

    symbol: ClassVar[str]
    # The signs of left - right under which the relation holds.
    signs: ClassVar[frozenset[int]]

    def judge(self) -> Judgement:
        if not (_has_floats(self.left) or _has_floats(self.right) or self.error):
            return self._judge_with_certainty()
        (left, left_error), (right, right_error) = _numeric(self.left), _numeric(self.right)
        if left.ndim and right.ndim and left.shape != right.shape:
            return Judgement("refuted")
        gaps = left - right
        excess = np.max(gaps if -1 in self.signs else np.abs(gaps))
        margin = Margin(float(excess), float(left_error + right_error + self.error))
        if not np.isfinite(margin.excess + margin.tolerance):
            raise FloatingPointError(f"NaN or infinity in {self}")
        if margin.excess > margin.tolerance:
            return Judgement("refuted", margin)
        if 0 in self.signs:
            size = max(np.abs(left).max(), np.abs(right).max(), self.scale or 0)
            clear = margin.tolerance <= CONCLUSIVE_SHARE * size
        else:
            clear = margin.excess < -margin.tolerance
        attained = len(self.signs) > 1 and margin.excess >= -margin.tolerance
        return Judgement("holds" if clear else "inconclusive", margin, attained)

    def _judge_with_certainty(self) -> Judgement:
        left, right = np.asarray(self.left, dtype=object), np.asarray(self.right, dtype=object)
        if left.ndim and right.ndim and left.shape != right.shape:
            return Judgement("refuted")
        possible = [_possible_signs(*pair) for pair in np.broadcast(left, right)]
        if any(not signs & self.signs for signs in possible):
            return Judgement("refuted")
        if all(signs <= self.signs for signs in possible):
            return Judgement("holds", attained=len(self.signs) > 1 and {0} in possible)
        return Judgement("inconclusive")

    def __str__(self) -> str:
        sides = " ".join(f"{self.left} {self.symbol} {self.right}".split())
        return f"{self.note}: {sides}" if self.note else sides


class Equal(Comparison):
    symbol, signs = "=", frozenset({0})


class AtMost(Comparison):
    symbol, signs = "<=", frozenset({-1, 0})


class Less(Comparison):
    """Strict: it holds only where the gap is beyond the errors."""

    symbol, signs = "<", frozenset({-1})


def _has_floats(side: Any) -> bool:
    entries = np.asarray(side)
    if entries.dtype == object:
        return any(isinstance(entry, float | np.floating | Estimate) for entry in entries.flat)
    return entries.dtype.kind == "f"


def _numeric(side: Any) -> tuple[Array, float]:
    if isinstance(side, Estimate):
        return np.asarray(side.value), side.error
    entries = np.asarray(side)
    values = entries.astype(float)
    own_error = max(map(_own_error, entries.flat)) if entries.dtype == object else 0.0
    return values, own_error + EPS * float(np.abs(values).max())


def _own_error(entry: object) -> float:
    if isinstance(entry, arb):
        return float(entry.rad())
    return entry.error if isinstance(entry, Estimate) else 0.0


def _possible_signs(left: Any, right: Any) -> set[int]:
    """The signs of left - right that cannot be ruled out."""
    # The imports are here, so that an audit never pays for SymPy.
    if isinstance(left, arb) or isinstance(right, arb):
        from dlfe.certified import enclose

        # A comparison of balls is true only if it is so for all their points.
        a, b = enclose(left), enclose(right)
        return {sign for sign, out in ((-1, a >= b), (0, a != b), (1, a <= b)) if not out}
    gap = left - right
    if not hasattr(gap, "free_symbols"):
        return {(gap > 0) - (gap < 0)}
    from dlfe.exact.signs import possible_signs

    return possible_signs(gap)
