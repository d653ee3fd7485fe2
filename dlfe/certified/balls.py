"""From exact numbers to balls."""

import math
from collections.abc import Iterable
from numbers import Rational

import sympy as sp
from flint import arb, fmpq

# What an integral aims at by default: ten decimals, with room for sums of a few.
TOLERANCE = 1e-13


def enclose(number: object) -> arb:
    """A ball around a rational, or around sums, products, powers and logarithms of such in SymPy.

    A float is refused, since nothing says how far it is from the number that was meant.
    """
    match number:
        case arb() | fmpq():
            return arb(number)
        case Rational():
            return arb(rational(number))
        case sp.Add():
            return total(map(enclose, number.args))
        case sp.Mul():
            return math.prod(map(enclose, number.args), start=arb(1))
        case sp.Pow():
            return enclose(number.base) ** enclose(number.exp)
        case sp.log():
            return enclose(number.args[0]).log()
    raise TypeError(
        f"{number!r} cannot be enclosed: give a ball, a rational, or a SymPy number that is made "
        "of rationals by sums, products, powers and logarithms"
    )


def rational(number: object) -> fmpq:
    if not isinstance(number, Rational):
        raise TypeError(f"{number!r} must be an integer, a Fraction or a SymPy Rational")
    return fmpq(int(number.numerator), int(number.denominator))


def total(terms: Iterable[arb | fmpq]) -> arb:
    return arb(sum(terms, arb(0)))


def square(ball: arb) -> arb:
    """`ball ** 2` is NaN if the ball contains zero."""
    return ball * ball


def normal_tail(z: arb) -> arb:
    """The probability that a standard normal variable exceeds z."""
    return (z / arb(2).sqrt()).erfc() / 2
