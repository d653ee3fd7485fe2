"""The algebra that SymPy checks: sums and products of symbols, of which matrices do not commute.

Whatever is no sum, product, quotient or transpose becomes one symbol, named by its operator and
the normal forms and shapes of its arguments. SymPy never sees an inverse or a determinant, so it
assumes nothing about them.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache, reduce
from typing import NamedTuple

import sympy as sp

from theorems.derivation import terms
from theorems.derivation.terms import COMPARISONS, Operator, Rejected, Shape, Term, equal, less

# Rewriting need not end, and a link that needs more than this is too long to read.
ROUNDS, REPLACEMENTS, MONOMIALS = 12, 200, 2000
TOO_LONG = "the algebra grows too long: split the link, or turn round an equation that feeds itself"


class Atom(NamedTuple):
    operator: Operator
    arguments: tuple[sp.Expr, ...]
    shapes: tuple[Shape, ...]
    shape: Shape


_symbols: dict[Atom, sp.Symbol] = {}
_atoms: dict[sp.Symbol, Atom] = {}


def _symbol(atom: Atom) -> sp.Symbol:
    if atom not in _symbols:
        _symbols[atom] = sp.Dummy(commutative=not isinstance(atom.shape, tuple))
        _atoms[_symbols[atom]] = atom
    return _symbols[atom]


def _monomials(form: sp.Expr) -> Iterator[tuple[sp.Expr, list[sp.Expr], list[sp.Symbol]]]:
    """Each one's rational coefficient, powers of numbers, and word of matrices."""
    for monomial in sp.Add.make_args(form) if form != 0 else ():
        coefficient, rest = monomial.as_coeff_Mul()
        numbers, matrices = rest.args_cnc() if rest != 1 else ([], [])
        powers = (factor.as_base_exp() for factor in matrices)
        yield coefficient, numbers, [base for base, power in powers for _ in range(power)]


def _product(*forms: sp.Expr) -> sp.Expr:
    def expanded(left: sp.Expr, right: sp.Expr) -> sp.Expr:
        firsts, seconds = sp.Add.make_args(left), sp.Add.make_args(right)
        if len(firsts) * len(seconds) > MONOMIALS:
            raise Rejected(TOO_LONG)
        return sp.Add(*(a * b for a in firsts for b in seconds))

    return reduce(expanded, forms, sp.S.One)


def _reciprocal(form: sp.Expr) -> sp.Expr:
    if form.is_Add or form == 0:
        return _symbol(Atom(terms.over, (sp.S.One, form), ("number", "number"), "number"))
    return 1 / form


def _flipped(shape: Shape) -> Shape:
    return (shape[1], shape[0]) if isinstance(shape, tuple) else shape


def _transposed(form: sp.Expr) -> sp.Expr:
    def turned(symbol: sp.Symbol) -> sp.Expr:
        operator, arguments, shapes, shape = _atoms[symbol]
        if operator is terms.transpose:
            return arguments[0]
        if not operator.symmetric:
            return _symbol(Atom(terms.transpose, (symbol,), (shape,), _flipped(shape)))
        arguments, shapes = tuple(map(_transposed, arguments)), tuple(map(_flipped, shapes))
        return _applied(Atom(operator, arguments, shapes, _flipped(shape)))

    return sp.Add(
        *(_product(c, *numbers, *map(turned, word[::-1])) for c, numbers, word in _monomials(form))
    )


@cache
def _varies(form: sp.Expr, index: str) -> bool:
    return any(
        index in operator.varies
        or (index != operator.binds and any(_varies(argument, index) for argument in arguments))
        for operator, arguments, _, _ in map(_atoms.__getitem__, form.free_symbols)
    )


def _spread(atom: Atom) -> Iterator[sp.Expr]:
    """A trace or a mean, term by term. A mean's weights sum to 1."""
    operator, index = atom.operator, atom.operator.binds
    for coefficient, numbers, word in _monomials(atom.arguments[0]):
        inner = sp.Mul(*(power for power in numbers if index and _varies(power, index)))
        outer, matrix = coefficient * sp.Mul(*numbers) / inner, sp.Mul(*word)
        if not index or _varies(matrix, index):
            yield outer * _symbol(atom._replace(arguments=(inner * matrix,)))
        elif inner == 1:
            yield outer * matrix
        else:
            yield outer * _symbol(Atom(operator, (inner,), ("number",), "number")) * matrix


def _applied(atom: Atom) -> sp.Expr:
    operator, arguments = atom.operator, atom.arguments
    if operator.value is not None:
        return sp.Integer(operator.value)
    if operator.linear:
        return sp.Add(*_spread(atom))
    ring = {
        terms.plus: sp.Add,
        terms.minus: lambda a, b: a + _product(sp.S.NegativeOne, b),
        terms.negative: lambda a: _product(sp.S.NegativeOne, a),
        terms.times: _product,
        terms.over: lambda a, b: _product(a, _reciprocal(b)),
        terms.transpose: _transposed,
        terms.identity: lambda _: sp.S.One,
        terms.zero: lambda *_: sp.S.Zero,
    }
    return ring[operator](*arguments) if operator in ring else _symbol(atom)


@cache
def normal(term: Term) -> sp.Expr:
    shapes = tuple(argument.shape for argument in term.arguments)
    return _applied(Atom(term.operator, tuple(map(normal, term.arguments)), shapes, term.shape))


@cache
def meaning(statement: Term) -> Hashable:
    """Equal for two statements only if they say the same."""
    if statement.operator not in COMPARISONS:
        return normal(statement)
    left, right = statement.arguments
    gaps = [normal(right - left), *([normal(left - right)] * (statement.operator is equal))]
    return statement.operator, left.shape, frozenset(gaps)


class _Rewriting:
    """Replaces the left side of each equation by its right, if the left is a plain product."""

    def __init__(self, reasons: Sequence[Term]) -> None:
        self.used: list[int] = []
        self.words: list[tuple[int, list[sp.Symbol], sp.Expr]] = []
        self.numbers: dict[sp.Expr, tuple[int, sp.Expr]] = {}
        for at, reason in enumerate(reasons):
            left, right = map(normal, reason.arguments)
            if reason.operator is not equal:
                continue
            if not reason.arguments[0].sides:
                self.numbers.setdefault(left, (at, right))
                continue
            turned = _transposed(left), _transposed(right)
            # The transpose of Sᵀ = S would undo it.
            for old, new in [(left, right), *([] if turned == (right, left) else [turned])]:
                match list(_monomials(old)):
                    case [(1, [], [_, *_] as word)]:
                        self.words.append((at, word, new))

    def __call__(self, form: sp.Expr) -> sp.Expr:
        return sp.Add(
            *(
                _product(coefficient, *map(self._power, numbers), self._word(word))
                for coefficient, numbers, word in _monomials(form)
            )
        )

    def _count(self, reason: int) -> None:
        self.used.append(reason)
        if len(self.used) > REPLACEMENTS:
            raise Rejected(TOO_LONG)

    def _word(self, word: list[sp.Symbol]) -> sp.Expr:
        for at, old, new in self.words:
            for start in range(len(word) - len(old) + 1):
                if word[start : start + len(old)] == old:
                    self._count(at)
                    return _product(*word[:start], new, self._word(word[start + len(old) :]))
        return _product(*map(self._inside, word))

    def _power(self, power: sp.Expr) -> sp.Expr:
        symbol, exponent = power.as_base_exp()
        if symbol in self.numbers:
            at, new = self.numbers[symbol]
            self._count(at)
        else:
            new = self._inside(symbol)
        return _product(*[new if exponent > 0 else _reciprocal(new)] * abs(int(exponent)))

    def _inside(self, symbol: sp.Symbol) -> sp.Expr:
        atom = _atoms[symbol]
        return _applied(atom._replace(arguments=tuple(map(self, atom.arguments))))


def _certificate(
    relation: Operator, gap: sp.Expr, premises: Sequence[tuple[int, Operator, sp.Expr]]
) -> set[int] | None:
    """The premises in gap = Σ cᵢ gapᵢ + slack, where the signs of cᵢ and slack give `relation`."""
    weights = [sp.S.Zero] * len(premises)
    tables = [form.as_coefficients_dict() for form in (*(at[2] for at in premises), gap)]
    available = {monomial for table in tables[:-1] for monomial in table} | {sp.S.One}
    if not available >= set(tables[-1]):
        return None
    if premises and (monomials := available - (set() if relation is equal else {sp.S.One})):
        rows = [[table.get(monomial, 0) for table in tables] for monomial in monomials]
        reduced, pivots = sp.Matrix(rows).to_DM().to_field().rref()
        for row, column in enumerate(column for column in pivots if column < len(premises)):
            weights[column] = reduced.to_Matrix()[row, -1]
    # The weights are only a guess, and the lines below are the proof.
    used = [(premise, weight) for premise, weight in zip(premises, weights, strict=True) if weight]
    slack = sp.Add(gap, *(_product(-weight, form) for (_, _, form), weight in used))
    orders = [(kind, weight) for (_, kind, _), weight in used if kind is not equal]
    if relation is equal:
        holds = slack == 0 and not orders
    else:
        holds = slack.is_Rational and slack >= 0 and all(weight > 0 for _, weight in orders)
        holds = holds and (relation is not less or slack > 0 or less in dict(orders))
    return {at for (at, _, _), _ in used} if holds else None


def follows(goal: Term, reasons: Sequence[Term]) -> set[int] | None:
    """Which of the comparisons in `reasons` it takes to get `goal`, or None if they fall short."""
    rewrite = _Rewriting(reasons)
    left, right = map(normal, goal.arguments)
    premises = [
        (at, reason.operator, normal(reason.arguments[1] - reason.arguments[0]))
        for at, reason in enumerate(reasons)
        if reason.arguments[0].shape == goal.arguments[0].shape
    ]

    def certified(left: sp.Expr, right: sp.Expr) -> set[int] | None:
        return _certificate(goal.operator, right + _product(sp.S.NegativeOne, left), premises)

    used = certified(left, right)
    for _ in range(ROUNDS):
        if used is not None:
            break
        before = left, right, premises
        left, right = rewrite(left), rewrite(right)
        premises = [(at, kind, rewrite(gap)) for at, kind, gap in premises]
        if before == (left, right, premises):
            break
        # One side alone too, since a rule such as M = |M| I would never leave the other at rest.
        pairs = [(left, right), (before[0], right), (left, before[1])]
        used = next((found for pair in pairs if (found := certified(*pair)) is not None), None)
    return None if used is None else used.union(rewrite.used)
