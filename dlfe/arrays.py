"""Array types, and the checks that turn what users write into clean float64 arrays."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from math import fsum
from typing import Any, Protocol, SupportsFloat, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

_Item = TypeVar("_Item", covariant=True)


class _Convertible(Protocol):
    def __array__(self) -> NDArray[Any]: ...


class _Rows(Protocol[_Item]):
    """A list, tuple or range. A string is none, since its `in` takes only strings."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[_Item]: ...
    def __contains__(self, item: object, /) -> bool: ...


Array: TypeAlias = NDArray[np.float64]
Labels: TypeAlias = NDArray[np.intp]
# Wider than NumPy's own alias, which leaves out Fractions, and narrower, since that takes strings.
ArrayLike: TypeAlias = SupportsFloat | _Convertible | _Rows["ArrayLike"]
LabelsLike: TypeAlias = _Convertible | _Rows[Hashable]
Seed: TypeAlias = int | np.random.Generator | None

EPS = float(np.finfo(np.float64).eps)
# In a stack of covariances: 80 MB, of which the functions hold a few copies.
MOST_ENTRIES = 10_000_000


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Make an array that we own read-only, and return it."""
    array.setflags(write=False)
    return array


def symmetrised(matrices: Array) -> Array:
    return (matrices + matrices.swapaxes(-1, -2)) / 2


def complement(matrices: Array) -> Array:
    """An orthonormal basis of the orthogonal complement of each matrix's span."""
    return np.linalg.qr(matrices, mode="complete").Q[..., matrices.shape[-1] :]


def orthonormalize(matrices: Array) -> Array:
    """The Gram-Schmidt basis of each matrix, which varies smoothly with the matrix.

    Unlike Householder's QR, this only combines columns, so it keeps the span accurate when the
    rows are in very different units. The second pass restores orthogonality.
    """
    basis = np.empty(matrices.shape)
    for j in range(matrices.shape[-1]):
        column, earlier = matrices[..., j : j + 1], basis[..., :j]
        for _ in range(2 if j else 0):
            column = column - earlier @ (earlier.mT @ column)
        basis[..., j : j + 1] = column / np.sqrt(column.mT @ column)
    return basis


def whitener(covariance: Array) -> Array:
    """A nonsingular M with MᵀCM = I, apart from directions in which nothing varies."""
    spreads = np.sqrt(covariance.diagonal())
    spreads = np.where(spreads > 0, spreads, 1.0)
    variances, axes = np.linalg.eigh(covariance / np.outer(spreads, spreads))
    variances[variances <= len(variances) * EPS] = 1.0
    return axes / np.sqrt(variances) / spreads[:, None]


def inverted(matrices: Array) -> tuple[Array, Array]:
    """Log-determinants and inverses of positive definite (m, m, ...) matrices, by Gauss-Jordan.

    With the stack on the last axes, this is several times faster than LAPACK on small matrices.
    """
    work, logarithms = matrices.copy(), np.zeros(matrices.shape[2:])
    for i in range(len(work)):
        column = work[:, i].copy()
        check_nonsingular(column[i])
        logarithms += np.log(column[i])
        work[:, i], work[i, i] = 0, 1
        row = work[i] / column[i]
        work -= column[:, None] * row
        work[i] = row
    return logarithms, work


def check_nonsingular(pivots: Array) -> None:
    if pivots.min() <= 0:
        raise ValueError(
            "problem has a covariance that is singular along A, so the criterion is not finite; "
            "drop the directions in which a class does not vary"
        )


def precision_of(value: ArrayLike) -> float:
    """The relative rounding of the numbers as the user gave them."""
    dtype = np.asarray(value).dtype
    return float(np.finfo(dtype).eps) if dtype.kind == "f" and dtype.itemsize < 8 else EPS


def check_limit(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise ValueError(
            f"problem has {size:,} {what}, and the limit for this is {limit:,}; "
            "take fewer features or fewer components"
        )


def check_floats(value: ArrayLike, name: str) -> Array:
    """A float64 copy of finite real numbers."""
    try:
        given = np.asarray(value)
        if given.dtype.kind == "c":
            raise TypeError("it is complex")
        array = given.astype(np.float64)
    except (TypeError, ValueError) as cause:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {cause}") from None
    if np.count_nonzero(np.isfinite(array)) < array.size:
        index = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{name} has NaN or infinity at index {index}; give finite numbers")
    return array


def check_weights(value: ArrayLike, name: str) -> Array:
    """Positive numbers that sum to 1 at the input's precision, rescaled to do so in float64."""
    weights = check_floats(value, name)
    if weights.ndim != 1:
        raise ValueError(f"{name} must be a vector, but has shape {weights.shape}")
    if np.count_nonzero(weights <= 0):
        index = int(np.argmin(weights))
        raise ValueError(
            f"{name}[{index}] is {weights[index]:g}, but must be positive; "
            "leave out what never occurs"
        )
    return weights / check_unit_sum(weights, precision_of(value), name)


def check_unit_sum(weights: Array, precision: float, name: str) -> float:
    total = fsum(weights.ravel().tolist())
    if abs(total - 1) > 2 * weights.size * precision:
        raise ValueError(f"{name} must sum to 1, but sum to {total!r}; divide them by their sum")
    return total


def check_labels(
    value: LabelsLike, count: int, name: str = "labels", per: str = "weights"
) -> Labels:
    """Class numbers 0..K-1, in the sorted order of the labels given."""
    labels = np.asarray(value)
    if labels.shape != (count,):
        raise ValueError(
            f"{name} has shape {labels.shape}; give one label for each of the {count} {per}"
        )
    if labels.dtype.kind == "f":
        check_floats(labels, name)
    try:
        classes, numbers = np.unique(labels, return_inverse=True)
        if labels.dtype.kind == "O" and (classes != classes).any():
            raise TypeError("NaN")
    except TypeError:
        raise ValueError(
            f"{name} has a missing label, or labels that cannot be sorted; "
            "give all numbers or all strings"
        ) from None
    check_class_count(len(classes), name)
    return numbers


def check_class_count(count: int, name: str) -> None:
    if count < 2:
        raise ValueError(f"{name} describes {count} class; a problem needs at least two classes")


def check_rows(value: ArrayLike, count: int, name: str, per: str) -> Array:
    """A (count, n) array. A plain vector is `count` points on a line."""
    rows = check_floats(value, name)
    if rows.ndim not in (1, 2) or len(rows) != count or rows.size == 0:
        raise ValueError(
            f"{name} has shape {rows.shape}, but must be ({count}, n): one row for each of {per}"
        )
    return rows.reshape(count, -1)


def check_covariances(value: ArrayLike, count: int, n: int, name: str = "covariances") -> Array:
    """A (count, n, n) stack of positive definite matrices, from a stack or one shared matrix."""
    check_limit(count * n * n, MOST_ENTRIES, "covariance entries in all")
    stack = check_floats(value, name)
    if n == 1 and stack.shape in ((), (count,)):
        stack = stack[..., None, None]
    if stack.shape not in ((n, n), (count, n, n)):
        raise ValueError(
            f"{name} has shape {stack.shape}, but means of shape {(count, n)} need "
            f"{(count, n, n)}, or {(n, n)} for one shared matrix"
        )
    shared = stack.ndim == 2
    stack = stack.reshape(-1, n, n)

    def require_above(floor: float, table: NDArray[np.floating], fault: str) -> None:
        """`table` has a row for each matrix."""
        if np.count_nonzero(table <= floor):
            index = "" if shared else f"[{np.nonzero(table <= floor)[0][0]}]"
            raise ValueError(f"{name}{index} is {fault}")

    variances = stack.diagonal(axis1=1, axis2=2)
    require_above(0, variances, "not positive definite; each variance must be above 0")
    if n > 1:
        # Correlations, so that the features' units play no part.
        spread = np.sqrt(variances)
        correlations = stack / spread[:, :, None] / spread[:, None, :]
        require_above(
            -64 * n * precision_of(value),
            correlations - correlations.swapaxes(1, 2),
            "not symmetric; if that is rounding, pass (S + S.T) / 2",
        )
        require_above(
            2 * n * EPS,
            np.linalg.eigvalsh(correlations),
            "not positive definite; drop redundant features, or add a small ridge",
        )
        stack = symmetrised(stack)
    return stack.repeat(count, axis=0) if shared else stack


def check_classes(
    priors: ArrayLike, means: ArrayLike, matrices: ArrayLike, name: str = "covariances"
) -> tuple[Array, Array, Array]:
    """A prior, a mean and a positive definite matrix for each class."""
    priors = check_weights(priors, "priors")
    check_class_count(len(priors), "priors")
    means = check_rows(means, len(priors), "means", "the priors")
    return priors, means, check_covariances(matrices, len(means), means.shape[1], name)


def check_points(value: ArrayLike, n: int) -> Array:
    """An (N, n) array. A plain vector is one point, or N points if n is 1."""
    points = check_floats(value, "x")
    if points.ndim < 2 and (n == 1 or points.size == n):
        points = points.reshape(-1, n)
    if points.ndim != 2 or points.shape[1] != n:
        raise ValueError(f"x has shape {points.shape}, but must be (N, {n}): one point a row")
    return points


def check_columns(value: ArrayLike, n: int, name: str = "A") -> Array:
    """An (n, m) array with 1 <= m <= n. A plain vector is one column."""
    matrix = check_floats(value, name)
    shape = matrix.shape
    if matrix.ndim == 1:
        matrix = matrix[:, None]
    if matrix.ndim != 2 or matrix.shape[0] != n or not 1 <= matrix.shape[1] <= n:
        hint = f"; pass {name}.T" if len(shape) == 2 and shape[1] == n else ""
        raise ValueError(
            f"{name} has shape {shape}, but must be ({n}, m) with 1 <= m <= {n}: "
            f"one column for each extracted feature{hint}"
        )
    return matrix


def check_independent(whitened: Array, name: str = "A") -> None:
    """Refuse columns so nearly dependent that their covariance would be singular in float64."""
    lengths = np.linalg.norm(whitened, axis=0)
    m = len(lengths)
    if lengths.min() == 0 or (
        m > 1 and np.linalg.svd(whitened / lengths, compute_uv=False)[-1] ** 2 <= 8 * m * EPS
    ):
        raise rank_error(name, m)


def rank_error(name: str, m: int) -> ValueError:
    return ValueError(
        f"{name} has rank below its {m} column(s); drop each column that is zero or depends "
        "on the others"
    )
