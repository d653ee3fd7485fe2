"""Decide the sign of a SymPy expression, for all values of its symbols."""

import sympy as sp


def possible_signs(expression: sp.Expr) -> set[int]:
    """The signs (-1, 0, 1) that SymPy cannot rule out. {0} proves an identity.

    A non-zero expression is no identity, so 0 is dropped from an answer that would otherwise say
    nothing at all.
    """
    if expression.has(sp.Float):
        raise TypeError(f"{expression} holds a float, so it cannot be compared exactly")
    reduced = expression
    # From the cheapest normal form to the dearest.
    for normalise in (sp.expand, sp.cancel, sp.simplify):
        reduced = normalise(reduced)
        if reduced == 0:
            return {0}
    for form in (expression, sp.factor(reduced)):
        facts = {-1: form.is_negative, 0: form.is_zero, 1: form.is_positive}
        signs = {sign for sign, fact in facts.items() if fact is not False}
        if len(signs) < 3:
            return signs
    return {-1, 1} if reduced.equals(0) is False else {-1, 0, 1}
