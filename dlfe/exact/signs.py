"""Decide the sign of a SymPy expression, for all values of its symbols."""

import contextlib

import sympy as sp
import sympy.core.random


def possible_signs(expression: sp.Expr) -> set[int]:
    """The signs (-1, 0, 1) that SymPy cannot rule out. {0} proves an identity.

    A non-zero expression is no identity, so 0 is dropped from an answer that would otherwise say
    nothing at all.
    """
    if expression.is_Rational:
        return {int(sp.sign(expression))}
    if expression.has(sp.Float):
        raise TypeError(f"{expression} holds a float, so it cannot be compared exactly")
    if signs := _known_signs(expression):
        return signs
    # SymPy tries random points, and its answer would vary from run to run.
    sympy.core.random.seed(0)
    reduced = expression
    # From the cheapest normal form to the dearest.
    for normalise in (_as_one_fraction, sp.expand, sp.factor, sp.simplify):
        reduced = normalise(reduced)
        if signs := _known_signs(reduced):
            return signs
    return {-1, 1} if reduced.equals(0) is False else {-1, 0, 1}


def _known_signs(form: sp.Expr) -> set[int]:
    """The one sign that the form shows without any work, if there is one."""
    if form == 0:
        return {0}
    if form.free_symbols and not all(symbol.is_positive for symbol in form.free_symbols):
        return set()
    return {1} if form.is_positive else {-1} if form.is_negative else set()


def _as_one_fraction(expression: sp.Expr) -> sp.Expr:
    """Sparse polynomial arithmetic, with each logarithm or exponential as one more symbol."""
    atoms = expression.free_symbols | expression.atoms(sp.log, sp.exp)
    with contextlib.suppress(ValueError, sp.GeneratorsNeeded):
        field = sp.QQ.frac_field(*sorted(atoms, key=sp.default_sort_key))
        return field.to_sympy(field.from_sympy(expression))
    return expression
