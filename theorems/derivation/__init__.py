"""Proofs for all sizes, as chains of links that SymPy checks. `docs/derivations.md` is the guide.

The words to write them in are in `vocabulary`, and the textbook facts in `facts`.
"""

from theorems.derivation.definitions import define, definition, full_rank, optimum
from theorems.derivation.derivation import Derivation
from theorems.derivation.scenes import on
from theorems.derivation.steps import Citation, Steps, chain, eq, le, lt
from theorems.derivation.terms import (
    Rejected,
    Term,
    at_most,
    equal,
    identity,
    less,
    matrix,
    number,
    size,
    vanishes,
    zero,
)

__all__ = [
    "Citation",
    "Derivation",
    "Rejected",
    "Steps",
    "Term",
    "at_most",
    "chain",
    "define",
    "definition",
    "eq",
    "equal",
    "full_rank",
    "identity",
    "le",
    "less",
    "lt",
    "matrix",
    "number",
    "on",
    "optimum",
    "size",
    "vanishes",
    "zero",
]
