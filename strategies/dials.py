"""One Hypothesis draw, read as a row of dials that set an instance's small integers.

Each byte is a dial whose lowest setting is the simplest: a size, a kind, or how much of one block
of integers is kept. Shrinking turns the dials down one by one. The last bytes say which integers
fill the blocks. A draw for each entry would be much slower, would overflow Hypothesis's
buffer near n = 50, and would let its mutator spend most examples on near copies.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from hashlib import shake_128
from typing import TypeAlias, TypeVar

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[np.int64]
T = TypeVar("T")

DIALS, FILLERS = 28, 3
TABLE = 2039  # A prime, so that the strides below seldom meet.
STRIDES = (1013, 67, 1)
# How many entries a block keeps, as ±1, at the lowest settings. Above them it is whole.
RUNGS = (0, 1, 2, 3, 4, 6, 9, 14, 22, None)


class Dials:
    """Reads the dials in order. `thinning` halves the entries of every block that many times."""

    def __init__(self, drawn: bytes, thinning: int = 0) -> None:
        self.drawn = drawn
        self._thinning = thinning
        self._read = 0
        self._table = np.frombuffer(shake_128(drawn[DIALS:]).digest(TABLE), np.uint8).astype(int)

    def thinned(self) -> "Dials":
        """The same dials, to be read again with sparser blocks."""
        return Dials(self.drawn, self._thinning + 1)

    def _next(self) -> int:
        self._read += 1
        return self.drawn[:DIALS][self._read - 1]

    def pick(self, options: Sequence[T]) -> T:
        """One of the options, evenly; shrinks to the first."""
        # A remainder, so that a low setting keeps its meaning when there come to be fewer options.
        return options[self._next() % len(options)]

    def usually(self, odds: int) -> bool:
        """False once in `odds` times; shrinks to False."""
        return self._next() * odds >= 256

    def block(self, *shape: int, limit: int) -> Integers:
        """Integers within ±limit; shrinks to fewer and smaller entries, and then to zeros."""
        rung = self._next() // 2
        entries = self.filler(*shape, count=2 * limit + 1) - limit
        if rung < len(RUNGS):
            entries = np.sign(entries)
            if RUNGS[rung] is not None:
                entries.flat[RUNGS[rung] :] = 0
        if self._thinning:
            entries.flat[entries.size >> self._thinning :] = 0
        return entries

    def filler(self, *shape: int, count: int) -> Integers:
        """Integers in range(count) that go with the last dial, and stay put when sizes shrink."""
        return self._table[_positions(self._read, shape)] * count >> 8

    def order(self, size: int) -> Integers:
        """A permutation; shrinks to the identity."""
        shuffled = self.usually(32)
        return np.argsort(self.filler(size, count=256) * shuffled, kind="stable")


@lru_cache(maxsize=4096)
def _positions(dial: int, shape: tuple[int, ...]) -> Integers:
    return (331 * dial + np.tensordot(STRIDES[-len(shape) :], np.indices(shape), 1)) % TABLE


# One length for all: the mutator copies one draw over another, and a misfit would become zeros.
_DRAWS = st.binary(min_size=DIALS + FILLERS, max_size=DIALS + FILLERS)


def built(build: Callable[[Dials], T]) -> st.SearchStrategy[T]:
    """The strategy of all that `build` makes from dials."""

    def read(drawn: bytes) -> T:
        return build(Dials(drawn))

    return _DRAWS.map(read)
