"""Formulas as they are written: numbers, matrices of any size, and statements about them.

Nothing here simplifies, so a formula is typeset just as it is checked. One whose shapes do not
fit cannot be built. A formula may vary with the classes k and j and with the observation x; a
statement about it is then meant for all classes and almost all x.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache, cached_property, partial
from typing import Literal, TypeAlias

Shape: TypeAlias = "tuple[Term, Term] | Literal['number', 'statement']"
Operand: TypeAlias = "Term | int"

# How tightly a typeset formula holds together.
SUM, PREFIX, PRODUCT, POSTFIX, ATOM = range(5)


class Rejected(ValueError):
    """A formula that means nothing, or a step that does not follow."""

    def __str__(self) -> str:
        """With its formulas as plain text, since TeX is hard to read in a terminal."""
        from pylatexenc import latex2text

        macros = [latex2text.MacroTextSpec(*at) for at in (("frac", "(%s)/(%s)"), ("|", "‖"))]
        context = latex2text.get_default_latex_context_db()
        context.add_context_category("ours", macros=macros, prepend=True)
        reader = latex2text.LatexNodes2Text(context, strict_latex_spaces="based-on-source")
        marked = re.sub(r"([_^])\{([^{}]{2,})\}", r"\1(\2)", super().__str__())
        spaced = marked.replace(r"\le ", "≤ ").replace(r"\in ", "∈ ").replace(r"\mid ", "| ")
        return " ".join(reader.latex_to_text(spaced).split())


@dataclass(frozen=True, eq=False)
class Operator:
    """`takes` has a letter for each argument: Matrix, Square, number, size, or ? for any value."""

    name: str
    tex: str | Callable[..., str]
    takes: str = ""
    shape: Shape | Callable[..., Shape] = "number"
    _: KW_ONLY
    needs: Callable[..., Sequence[Term]] = lambda *_: ()  # what must hold for it to be defined
    level: int = ATOM
    varies: str = ""  # the indices that it brings in
    binds: str = ""  # the index that it sums, averages or maximises over
    pointwise: bool = False  # its arguments may vary
    tame: bool = True  # it has finite moments in x if its arguments have
    integrates: bool = False  # its arguments must be tame
    linear: bool = False
    symmetric: bool = False  # f(M)ᵀ = f(Mᵀ), or with no argument fᵀ = f
    variable: bool = False
    size: bool = False
    value: int | None = None

    def __call__(self, *arguments: Operand) -> Term:
        return Term(self, tuple(map(as_term, arguments)))


@dataclass(frozen=True, repr=False)
class Term:
    operator: Operator
    arguments: tuple[Term, ...]
    shape: Shape = field(init=False, compare=False)
    varies: frozenset[str] = field(init=False, compare=False)
    tame: bool = field(init=False, compare=False)
    _hash: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        operator, arguments = self.operator, self.arguments
        if len(arguments) != len(operator.takes):
            raise Rejected(f"{operator.name} takes {len(operator.takes)} argument(s)")
        for sort, argument in zip(operator.takes, arguments, strict=True):
            _check_argument(operator, sort, argument)
        shape = operator.shape(*arguments) if callable(operator.shape) else operator.shape
        if isinstance(shape, tuple):
            shape = as_size(shape[0]), as_size(shape[1])
        varies = frozenset(operator.varies).union(*(argument.varies for argument in arguments))
        varies -= {operator.binds}
        wild = not operator.tame or (operator is over and "x" in arguments[1].varies)
        tame = "x" not in varies or (not wild and all(part.tame for part in arguments))
        vars(self).update(shape=shape, varies=varies, tame=tame, _hash=hash((operator, arguments)))

    def __hash__(self) -> int:
        return self._hash

    def __add__(self, other: Operand) -> Term:
        return plus(self, other)

    def __radd__(self, other: int) -> Term:
        return plus(other, self)

    def __sub__(self, other: Operand) -> Term:
        return minus(self, other)

    def __rsub__(self, other: int) -> Term:
        return minus(other, self)

    def __mul__(self, other: Operand) -> Term:
        return times(self, other)

    def __rmul__(self, other: int) -> Term:
        return -times(-other, self) if other < 0 else times(other, self)

    def __truediv__(self, other: Operand) -> Term:
        return over(self, other)

    def __rtruediv__(self, other: int) -> Term:
        return over(other, self)

    def __neg__(self) -> Term:
        return negative(self)

    @property
    def T(self) -> Term:
        return transpose(self)

    @property
    def sides(self) -> tuple[Term, ...]:
        """Its numbers of rows and columns, if it is a matrix."""
        return self.shape if isinstance(self.shape, tuple) else ()

    @property
    def rows(self) -> Term:
        return self.sides[0]

    @property
    def columns(self) -> Term:
        return self.sides[1]

    def parts(self) -> Iterator[Term]:
        """Every formula in it, inner ones first. A variable's sizes count."""
        for inner in self.sides if self.operator.variable else self.arguments:
            yield from inner.parts()
        yield self

    def replaced(self, values: Mapping[Term, Term]) -> Term:
        if not self.arguments:
            return values.get(self, self)
        return Term(self.operator, tuple(part.replaced(values) for part in self.arguments))

    def tex(self, level: int = SUM) -> str:
        """In a template, #0 is the first argument, and #0:2 brackets it unless it has level 2."""
        template = self.operator.tex
        text = re.sub(
            r"#(\d)(?::(\d))?",
            lambda slot: self.arguments[int(slot[1])].tex(int(slot[2] or SUM)),
            template(*self.arguments) if callable(template) else template,
        )
        return text if self.level >= level else rf"\left({text}\right)"

    @property
    def level(self) -> int:
        if self.operator is times and not self.arguments[0].sides:
            return PREFIX if self.arguments[1].level == PREFIX else PRODUCT
        return self.operator.level

    def __repr__(self) -> str:
        return self._written

    @cached_property
    def _written(self) -> str:
        return self.tex()


def _check_argument(operator: Operator, sort: str, argument: Term) -> None:
    if sort == "z":
        as_size(argument)
    wanted, fits = {
        "M": ("a matrix", bool(argument.sides)),
        "S": ("a square matrix", len(set(argument.sides)) == 1),
        "?": ("a number or a matrix", argument.shape != "statement"),
    }.get(sort, ("a number", argument.shape == "number"))
    if not fits:
        raise Rejected(f"{operator.name} takes {wanted}, but {argument} is {described(argument)}")
    if argument.varies and not operator.pointwise:
        raise Rejected(f"{operator.name} takes a constant, but {argument} varies")
    if operator.integrates and not argument.tame:
        raise Rejected(f"{argument} is not known to have a finite mean")


def described(term: Term) -> str:
    return "({}) × ({})".format(*term.sides) if term.sides else f"a {term.shape}"


def as_term(operand: Operand) -> Term:
    if isinstance(operand, Term):
        return operand
    if type(operand) is not int:
        raise Rejected(f"{operand!r} is neither a formula nor a whole number")
    return _whole(operand) if operand >= 0 else -_whole(-operand)


@cache
def _whole(value: int) -> Term:
    return Operator(str(value), str(value), value=value)()


def size_coefficients(term: Term) -> dict[Term, int]:
    """A size is a whole combination of size symbols and 1."""
    operator = term.operator
    if operator.size or operator.value is not None:
        return {term: 1} if operator.size else {_whole(1): operator.value or 0}
    if operator is times and term.arguments[0].operator.value is not None:
        weighted = [(term.arguments[0].operator.value, term.arguments[1])]
    elif signs := {plus: (1, 1), minus: (1, -1), negative: (-1,)}.get(operator):
        weighted = list(zip(signs, term.arguments, strict=True))
    else:
        raise Rejected(f"{term} is not a size")
    total: dict[Term, int] = {}
    for weight, part in weighted:
        for symbol, count in size_coefficients(part).items():
            total[symbol] = total.get(symbol, 0) + weight * count
    return total


@cache
def as_size(term: Term) -> Term:
    """The one way in which a size is written, so that shapes can be compared."""
    counts = sorted(size_coefficients(term).items(), key=lambda at: (at[1] < 0, str(at[0])))
    total = None
    for symbol, count in counts:
        if count:
            multiple = symbol if abs(count) == 1 else abs(count) * symbol
            piece = multiple if symbol.operator.size else _whole(abs(count))
            if total is None:
                total = piece if count > 0 else -piece
            else:
                total = total + piece if count > 0 else total - piece
    return total or _whole(0)


def check_fit(fits: bool, verb: str, first: Term, second: Term) -> None:
    if not fits:
        sorts = f"they are {described(first)} and {described(second)}"
        raise Rejected(f"cannot {verb} {first} and {second}: {sorts}")


def _sum_shape(first: Term, second: Term) -> Shape:
    check_fit(first.shape == second.shape, "add or compare", first, second)
    return first.shape


def _product_shape(first: Term, second: Term) -> Shape:
    if not (first.sides and second.sides):
        return first.shape if first.sides else second.shape
    check_fit(first.columns == second.rows, "multiply", first, second)
    return first.rows, second.columns


def _product_tex(first: Term, second: Term) -> str:
    # Side by side, 2 and 3 would read as 23, 2 and ½ as 2½, and f and (a + b) as a function.
    dot = re.match(r"\d|\\frac", second.tex()) or (
        second.level == SUM and not (first.sides or first.operator.value)
    )
    return (r"#0:2 \cdot " if dot else r"#0:2 \, ") + ("#1:2" if first.sides else "#1:1")


def _comparison_shape(first: Term, second: Term) -> Shape:
    _sum_shape(first, second)
    return "statement"


identity = Operator("the identity", "I_{#0}", "z", lambda m: (m, m))
zero = Operator("zero", r"0_{#0:2 \times #1:2}", "zz", lambda rows, columns: (rows, columns))

_pointwise = partial(Operator, pointwise=True, level=SUM)
plus = _pointwise("a sum", "#0 + #1:1", "??", _sum_shape)
minus = _pointwise("a difference", "#0 - #1:1", "??", _sum_shape)
negative = _pointwise("a minus sign", "-#0:1", "?", lambda a: a.shape)
times = _pointwise("a product", _product_tex, "??", _product_shape, level=PRODUCT)
transpose = _pointwise(
    "a transpose", r"{#0:4}^\top", "M", lambda M: (M.columns, M.rows), level=POSTFIX
)
equal = _pointwise(
    "=", lambda _, right: "#0 = 0" if right.operator is zero else "#0 = #1", "??", _comparison_shape
)
at_most = _pointwise("≤", r"#0 \le #1", "nn", "statement")
less = _pointwise("<", "#0 < #1", "nn", "statement")
COMPARISONS = (equal, at_most, less)  # from the weakest gap to the strongest

over = Operator(
    "a quotient",
    r"\frac{#0}{#1}",
    "?n",
    lambda a, _: a.shape,
    needs=lambda _, b: [less(0, b)],
    level=PRODUCT,
    pointwise=True,
)


def vanishes(M: Term) -> Term:
    return equal(M, zero(*M.sides) if M.sides else 0)


_GREEK = "alpha|beta|gamma|delta|lambda|mu|nu|sigma|theta|Gamma|Delta|Lambda|Sigma|Theta"


@cache
def _variable(name: str, shape: Shape, varies: str, size: bool = False, tame: bool = True) -> Term:
    spelt = re.fullmatch(rf"(?:({_GREEK})|([A-HJ-WYZa-il-wyz]))(?:_([0-9a-il-wyz]))?", name)
    if not spelt or not set(varies) <= set("jkx"):
        raise Rejected(
            f"cannot declare {name!r}: a name is a Latin or Greek letter with at most one "
            "subscript, such as A, U_1 or Sigma_r; I, X, j, k and x are taken, and a variable "
            "can vary with j, k and x alone"
        )
    tex = spelt[2] or "\\" + spelt[1]
    tex += {None: "", "c": "^c"}.get(spelt[3], f"_{spelt[3]}")
    tex += f"[{', '.join(varies)}]" if varies else ""
    return Operator(name, tex, "", shape, varies=varies, tame=tame, variable=True, size=size)()


def size(name: str) -> Term:
    """Any whole number from 0 up."""
    return _variable(name, "number", "", size=True)


def number(name: str, *, varies: str = "", tame: bool = True) -> Term:
    """Any real number. One that varies with x has finite moments, unless `tame` is false."""
    return _variable(name, "number", varies, tame=tame)


def matrix(name: str, rows: Operand, columns: Operand, *, varies: str = "") -> Term:
    """Any real matrix of this shape."""
    return _variable(name, (as_size(as_term(rows)), as_size(as_term(columns))), varies)
