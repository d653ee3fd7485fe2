"""The relations that a claim can assert between two sides, and how each is judged.

A side is one of:
- an `Estimate`, whose error counts towards the tolerance;
- a float or a float array, with one rounding as its error (pass any more as `error=`);
- an exact value (integer, Fraction, SymPy expression or matrix, or an array of such).
Two exact sides are compared with no tolerance.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np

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
        if _is_exact(self.left) and _is_exact(self.right) and not self.error:
            return self._judge_exactly()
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

    def _judge_exactly(self) -> Judgement:
        left, right = np.asarray(self.left, dtype=object), np.asarray(self.right, dtype=object)
        if left.ndim and right.ndim and left.shape != right.shape:
            return Judgement("refuted")
        possible = [_possible_signs(gap) for gap in np.asarray(left - right, dtype=object).flat]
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


def _is_exact(side: Any) -> bool:
    return not isinstance(side, Estimate) and np.asarray(side).dtype.kind != "f"


def _numeric(side: Any) -> tuple[Array, float]:
    if isinstance(side, Estimate):
        return np.asarray(side.value), side.error
    values = np.asarray(side, dtype=float)
    return values, EPS * float(np.abs(values).max())


def _possible_signs(gap: Any) -> set[int]:
    if not hasattr(gap, "free_symbols"):
        return {(gap > 0) - (gap < 0)}
    # Imported here, so that an audit never pays for SymPy.
    from dlfe.exact.signs import possible_signs

    return possible_signs(gap)
