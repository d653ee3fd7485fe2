"""The relations that a claim can assert between two sides, and how each is judged.

A side is a number or an array. Two exact sides are compared with no tolerance. With a ball, a
verdict must be true of all its points, so `Equal` can be refuted but not confirmed. One float makes
the whole comparison numeric.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, Generic, Literal, TypeAlias, TypeVar

import numpy as np

from theorems.runner.sides import (
    check_sides,
    has_floats,
    signs_of_gaps,
    snapshot,
    values_and_errors,
)

Verdict: TypeAlias = Literal["holds", "refuted", "inconclusive"]
Side = TypeVar("Side", covariant=True)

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

    def __bool__(self) -> bool:
        raise TypeError(
            "a relation has no truth value, so `and`, `or`, `all` and `assert` do not apply; "
            "yield each relation that is to hold"
        )


# What a property returns or yields.
Relations: TypeAlias = Relation | Iterable[Relation]


@dataclass(frozen=True)
class Holds(Relation):
    """A statement that is decided already, such as membership of a model."""

    truth: bool | np.bool_
    note: str = "what was to hold"

    def judge(self) -> Judgement:
        # Not its truth value: any list, function or text has one. SymPy's true equals True.
        if np.ndim(self.truth) or self.truth not in (True, False):
            raise TypeError(f"Holds takes True or False first, but was given {self.truth!r}")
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
class Comparison(Relation, Generic[Side]):
    """`scale` stands in for the size of the sides where those are meant to vanish."""

    left: Side
    right: Side
    note: str = ""
    _: KW_ONLY
    error: float = 0.0
    scale: float | None = None

    symbol: ClassVar[str]
    # The signs of left - right under which the relation holds.
    signs: ClassVar[frozenset[int]]

    def __post_init__(self) -> None:
        if not isinstance(self.note, str):
            raise TypeError(f"a relation has two sides and then a text, but got {self.note!r}")
        for name in ("left", "right"):
            object.__setattr__(self, name, snapshot(getattr(self, name)))

    def judge(self) -> Judgement:
        check_sides(self.left, self.right)
        if not self.error >= 0:
            raise ValueError(f"error is {self.error!r}, but must be 0 or more")
        if not (has_floats(self.left) or has_floats(self.right) or self.error):
            return self._judge_with_certainty()
        (left, left_error), (right, right_error) = map(values_and_errors, (self.left, self.right))
        errors = left_error + right_error + self.error
        if not np.isfinite(np.abs(left) + np.abs(right) + errors).all():
            raise FloatingPointError(f"NaN or infinity in {self}")
        gaps = left - right if -1 in self.signs else np.abs(left - right)
        # The entry that comes nearest to a violation, or goes furthest beyond.
        strict = 0 not in self.signs and (gaps <= errors).all()
        worst = np.argmax(gaps + errors if strict else gaps - errors)
        margin = Margin(float(gaps.flat[worst]), float(errors.flat[worst]))
        if margin.excess > margin.tolerance:
            return Judgement("refuted", margin)
        if 0 in self.signs:
            size = max(np.abs(left).max(), np.abs(right).max(), self.scale or 0)
            clear = errors.max() <= CONCLUSIVE_SHARE * size
        else:
            clear = margin.excess < -margin.tolerance
        attained = len(self.signs) > 1 and margin.excess >= -margin.tolerance
        return Judgement("holds" if clear else "inconclusive", margin, attained)

    def _judge_with_certainty(self) -> Judgement:
        possible = signs_of_gaps(self.left, self.right)
        if any(not signs & self.signs for signs in possible):
            return Judgement("refuted")
        if all(signs <= self.signs for signs in possible):
            return Judgement("holds", attained=len(self.signs) > 1 and {0} in possible)
        return Judgement("inconclusive")

    def __str__(self) -> str:
        sides = " ".join(f"{self.left} {self.symbol} {self.right}".split())
        return f"{self.note}: {sides}" if self.note else sides


class Equal(Comparison[Side]):
    symbol, signs = "=", frozenset({0})


class AtMost(Comparison[Side]):
    symbol, signs = "<=", frozenset({-1, 0})


class Less(Comparison[Side]):
    """Strict: it holds only where the gap is beyond the errors."""

    symbol, signs = "<", frozenset({-1})
