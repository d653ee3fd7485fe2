"""Floats with first-order bounds on their errors, for the operators that need no problem."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import linalg

from dlfe.arrays import EPS, Array
from theorems.derivation import terms
from theorems.derivation import vocabulary as words
from theorems.derivation.terms import Operator

# The roundings allowed to one operation on these small matrices.
ROUNDING = 32 * EPS
# Instances are small whole numbers, so a singular value is either 0 or far above this share.
RANK = np.sqrt(EPS)
J, K, POINTS = -5, -4, -3  # the axes before a matrix's own two


class Value(NamedTuple):
    value: Array
    error: Array


def rounded(value: Array | float, error: Array | float = 0.0) -> Value:
    array = np.array(value, float, ndmin=5)
    return Value(array, error + ROUNDING * np.abs(array))


def largest(array: Array) -> Array:
    return np.abs(array).max(axis=(-2, -1), keepdims=True, initial=0)


def given(value: Array | float) -> Value:
    """From a computation that is accurate relative to its largest entry."""
    array = np.array(value, float, ndmin=5)
    return rounded(array, ROUNDING * largest(array))


def condition(matrix: Array) -> float:
    singular = np.linalg.svd(matrix, compute_uv=False)
    top = singular.max(axis=-1, keepdims=True, initial=0)
    kept = singular > RANK * top
    return float(np.max(top / np.where(kept, singular, np.inf), initial=1))


def relative_error(*arguments: Value) -> float:
    """Of a function whose condition number is at most the product of its arguments'."""
    shares = (largest(error) / np.maximum(largest(value), RANK) for value, error in arguments)
    share = sum(float(part.max()) for part in shares) + ROUNDING
    return share * np.prod(
        [len(value.T) * condition(value) for value, _ in arguments if value.size]
    )


def _of_matrices(function: Callable[..., Array]) -> Callable[..., Value]:
    def apply(*arguments: Value) -> Value:
        result = np.array(function(*(argument.value for argument in arguments)), ndmin=5)
        return rounded(result, relative_error(*arguments) * largest(result))

    return apply


def monotone(function: Callable[..., Array]) -> Callable[..., Value]:
    def apply(*arguments: Value) -> Value:
        centre = function(*(value for value, _ in arguments))
        up, down = (function(*(v + sign * e for v, e in arguments)) for sign in (1, -1))
        return rounded(centre, np.maximum(np.abs(up - centre), np.abs(down - centre)))

    return apply


def product(multiply: Callable[[Array, Array], Array], a: Value, b: Value) -> Value:
    error = multiply(a.error, np.abs(b.value) + b.error) + multiply(np.abs(a.value), b.error)
    return rounded(multiply(a.value, b.value), error)


def _joined(axis: int) -> Callable[[Array, Array], Array]:
    def join(first: Array, second: Array) -> Array:
        outer = np.broadcast_shapes(first.shape[:3], second.shape[:3])
        return np.concatenate(
            [np.broadcast_to(a, outer + a.shape[3:]) for a in (first, second)], axis
        )

    return join


def flat(array: Array) -> Array:
    return array[0, 0, 0]


def _whole(array: Array) -> int:
    return round(array.item())


def _null(matrix: Array) -> Array:
    """An orthonormal basis of what is orthogonal to the columns."""
    if not matrix.size:
        return np.eye(len(matrix))
    return np.asarray(linalg.null_space(matrix.T, rcond=RANK))


def independent(matrix: Array) -> Array:
    """Some of its columns, with the same span."""
    if len(matrix) - _null(matrix).shape[1] == matrix.shape[1]:
        return matrix
    return matrix[:, linalg.qr(matrix, pivoting=True)[2][: len(matrix) - _null(matrix).shape[1]]]


def _extension(A: Array, m: Array) -> Array:
    return np.hstack([independent(flat(A)), _null(flat(A))])[:, : _whole(m)]


def _normal_density(v: Value, S: Value) -> Value:
    distance = v.value.mT @ np.linalg.solve(S.value, v.value)
    density = np.exp(-distance / 2) / np.sqrt(np.linalg.det(2 * np.pi * S.value))[..., None, None]
    return rounded(density, density * (1 + distance) * relative_error(S, _ones_beside(v)))


def _ones_beside(v: Value) -> Value:
    """An offset near 0 has no relative accuracy, and needs none."""
    return Value(np.abs(v.value) + 1, v.error)


def _determinant(M: Value) -> Value:
    value = np.abs(np.linalg.det(M.value))[..., None, None]
    singular = np.linalg.svd(M.value, compute_uv=False)[..., None]
    moved = np.prod(singular + len(M.value.T) * largest(M.error), axis=-2, keepdims=True)
    return rounded(value, np.abs(moved - value))


def _top_logs(S: Value, m: Value) -> Value:
    total = np.log(np.linalg.eigvalsh(flat(S.value))[::-1][: _whole(m.value)]).sum()
    return rounded(total, len(S.value.T) * relative_error(S))


PLAIN: dict[Operator, Callable[..., Value]] = {
    terms.plus: lambda a, b: rounded(a.value + b.value, a.error + b.error),
    terms.minus: lambda a, b: rounded(a.value - b.value, a.error + b.error),
    terms.negative: lambda a: Value(-a.value, a.error),
    terms.over: lambda a, b: product(np.multiply, a, monotone(np.reciprocal)(b)),
    terms.transpose: lambda M: Value(M.value.mT, M.error.mT),
    terms.identity: lambda m: rounded(np.eye(_whole(m.value))),
    terms.zero: lambda r, c: rounded(np.zeros((_whole(r.value), _whole(c.value)))),
    words.beside: monotone(_joined(-1)),
    words.above: monotone(_joined(-2)),
    words.trace: monotone(lambda M: np.trace(M, axis1=-2, axis2=-1)[..., None, None]),
    words.det: _determinant,
    words.inverse: _of_matrices(np.linalg.inv),
    words.pseudoinverse: lambda M: _of_matrices(lambda _: _pseudoinverse(M))(M),
    words.complement: _of_matrices(lambda A, S: _null(flat(S @ A))),
    words.extension: _of_matrices(_extension),
    words.whitener: _of_matrices(lambda S: np.asarray(np.linalg.inv(np.linalg.cholesky(S)).mT)),
    words.top_eigenvectors: _of_matrices(
        lambda S, m: np.linalg.eigh(S).eigenvectors[..., ::-1][..., : _whole(m)]
    ),
    words.top_log_eigenvalues: _top_logs,
    words.log: monotone(np.log),
    words.sqrt: monotone(lambda u: np.sqrt(np.maximum(u, 0))),
    words.log_2_pi.operator: lambda: rounded(np.log(2 * np.pi)),
    words.log_2_pi_e.operator: lambda: rounded(np.log(2 * np.pi) + 1),
    words.normal_density: _normal_density,
    words.max_k: monotone(lambda u: u.max(axis=K, keepdims=True)),
}


def _pseudoinverse(M: Value) -> Array:
    """A matrix that is all rounding is 0."""
    cleaned = np.where(largest(M.value) > largest(M.error), M.value, 0)
    return np.asarray(np.linalg.pinv(cleaned, rtol=RANK))
