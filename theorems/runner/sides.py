"""Read the two sides of a comparison, entry by entry.

An entry is one of:
- an `Estimate`, whose error counts towards the tolerance;
- a float, with one rounding at its own precision as its error;
- an exact value: an integer, a Fraction or a SymPy expression;
- a ball (`flint.arb`) that contains the value.
"""

import numpy as np
from flint import arb
from numpy.typing import NDArray

from dlfe.arrays import EPS, Array, precision_of
from dlfe.estimate import Estimate


def snapshot(value: object) -> object:
    """A copy of its arrays and lists, which later changes in place do not reach."""
    if type(value) is list:
        return list(map(snapshot, value))
    return value.copy() if isinstance(value, np.ndarray) else value


def has_floats(side: object) -> bool:
    entries = np.asarray(side)
    if entries.dtype == object:
        return any(isinstance(entry, float | np.floating | Estimate) for entry in entries.flat)
    return entries.dtype.kind == "f"


def has_balls(side: object) -> bool:
    return any(isinstance(entry, arb) for entry in np.asarray(side).flat)


def check_sides(left: object, right: object) -> None:
    first, second = np.asarray(left), np.asarray(right)
    for entries in (first, second):
        if entries.dtype.kind not in "biufO" or not entries.size:
            raise TypeError(f"a side must hold real numbers, but is {entries.tolist()!r}")
    if first.ndim and second.ndim and first.shape != second.shape:
        raise ValueError(f"the sides have the shapes {first.shape} and {second.shape}")


def values_and_errors(side: object) -> tuple[Array, Array]:
    if isinstance(side, Estimate):
        return np.asarray(side.value), np.asarray(side.error)
    if isinstance(side, list | tuple):
        # Part by part, since one array would give them all the finest precision.
        parts = np.array(list(map(values_and_errors, side)))
        return parts[:, 0], parts[:, 1]
    entries = np.asarray(side)
    values = entries.astype(float)
    if entries.dtype != object:
        return values, precision_of(entries) * np.abs(values)
    own = np.reshape([_own_error(entry) for entry in entries.flat], entries.shape)
    return values, own + EPS * np.abs(values)


def _own_error(entry: object) -> float:
    if isinstance(entry, arb):
        return float(entry.rad())
    return entry.error if isinstance(entry, Estimate) else 0.0


def signs_of_gaps(left: object, right: object) -> list[set[int]]:
    """For each entry, the signs of left - right that cannot be ruled out. No entry is a float."""
    first, second = np.broadcast_arrays(_unbounded(left), _unbounded(right))
    # The imports are here, so that an audit never pays for SymPy.
    signs = []
    for a, b in zip(first.flat, second.flat, strict=True):
        if isinstance(a, arb) or isinstance(b, arb):
            from dlfe.certified import enclose

            # A comparison of balls is true only if it is so for all their points.
            a, b = enclose(a), enclose(b)
            signs.append(
                {sign for sign, out in ((-1, a >= b), (0, a != b), (1, a <= b)) if not out}
            )
        elif hasattr(gap := a - b, "free_symbols"):
            from dlfe.exact.signs import possible_signs

            signs.append(possible_signs(gap))
        else:
            signs.append({int(gap > 0) - int(gap < 0)})
    return signs


def _unbounded(side: object) -> NDArray[np.object_]:
    """With Python's integers for NumPy's, which wrap around."""
    return np.asarray(side).astype(object)
