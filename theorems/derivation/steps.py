"""What a proof is made of. These are plain data: `checker` decides whether they prove anything."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

from theorems.derivation.terms import (
    COMPARISONS,
    Operand,
    Operator,
    Rejected,
    Term,
    as_size,
    as_term,
    at_most,
    described,
    equal,
    less,
)

if TYPE_CHECKING:
    from theorems.derivation.scenes import Scenes

Reason: TypeAlias = "Theorem | Citation | Chain | Term"
Step: TypeAlias = "Theorem | Citation | Chain"
Steps: TypeAlias = Iterable[Step]


def variables_of(formulas: Iterable[Term]) -> dict[str, Term]:
    """By name, in the order in which they appear."""
    found: dict[str, Term] = {}
    for part in (part for formula in formulas for part in formula.parts()):
        if part.operator.variable and found.setdefault(part.operator.name, part) != part:
            raise Rejected(f"two different variables are called {part.operator.name}")
    return found


def with_sizes(values: Mapping[Term, Term]) -> dict[Term, Term]:
    """The values, and the sizes that their shapes show. Each value must suit its variable."""
    full = dict(values)
    for variable, value in values.items():
        for side, shown in zip(variable.sides, value.sides, strict=False):
            if side.operator.variable:
                full.setdefault(side, shown)
    for variable, value in values.items():
        wanted = tuple(as_size(side.replaced(full)) for side in variable.sides)
        if value.shape != (wanted or variable.shape):
            raise Rejected(f"{value} is {described(value)}, so it cannot stand for {variable}")
        if variable.operator.size:
            as_size(value)
    return full


@dataclass(frozen=True, eq=False)
class Theorem:
    """For all values of its variables: if each of `given` holds, then so does each of `shows`."""

    name: str
    given: tuple[Term, ...]
    shows: tuple[Term, ...]
    kind: Literal["fact", "definition", "claim", "lemma"]
    home: str  # the name of the fact or of what is defined, or the claim's id
    proof: Callable[[], Iterable[Step]] = tuple
    on: Scenes | None = None

    def __post_init__(self) -> None:
        for statement in (*self.given, *self.shows):
            if not isinstance(statement, Term) or statement.shape != "statement":
                raise Rejected(f"{self.name}: {statement!r} is not a statement")
        if not self.shows:
            raise Rejected(f"{self.name} shows nothing")

    def __call__(self, **values: Operand) -> Citation:
        """This theorem at these values. A variable that is left out stands for itself."""
        return Citation(self, tuple((name, as_term(value)) for name, value in values.items()))

    @cached_property
    def variables(self) -> dict[str, Term]:
        return variables_of([*self.given, *self.shows])

    @cached_property
    def indices(self) -> frozenset[str]:
        """Those of j, k and x of which it speaks."""
        parts = (part for statement in self.given + self.shows for part in statement.parts())
        return frozenset().union(*({*part.varies, part.operator.binds} for part in parts))

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self.proof() or ())


@dataclass(frozen=True)
class Citation:
    theorem: Theorem
    values: tuple[tuple[str, Term], ...] = ()

    @cached_property
    def substitution(self) -> dict[Term, Term]:
        theorem, named = self.theorem, dict(self.values)
        if unknown := sorted(named.keys() - theorem.variables.keys()):
            raise Rejected(f"{theorem.name} has no variable {unknown[0]}")
        values = {
            variable: named.get(name, variable)
            for name, variable in theorem.variables.items()
            if name in named or not variable.operator.size
        }
        for variable, value in values.items():
            # An index of which the theorem does not speak can be held fixed while it is applied.
            if (value.varies - variable.varies) & theorem.indices:
                raise Rejected(f"{value} varies, but {variable} in {theorem.name} may not")
            if "x" in variable.varies and variable.tame and not value.tame:
                raise Rejected(f"{value} is not known to have a finite mean")
        return with_sizes(values)

    @property
    def given(self) -> list[Term]:
        return [statement.replaced(self.substitution) for statement in self.theorem.given]

    @property
    def shows(self) -> list[Term]:
        return [statement.replaced(self.substitution) for statement in self.theorem.shows]


@dataclass(frozen=True)
class Link:
    """A relation, its right side, why it holds, and the paper's number for it."""

    relation: Operator
    right: Term
    reasons: tuple[Reason, ...]
    at: str = ""


@dataclass(frozen=True)
class Chain:
    """A link has no left side of its own, so it can only start where the last one ended."""

    start: Term
    links: tuple[Link, ...]

    @property
    def statement(self) -> Term:
        relation = max((link.relation for link in self.links), key=COMPARISONS.index)
        return relation(self.start, self.links[-1].right)


def chain(start: Operand, first: Link, *rest: Link) -> Chain:
    return Chain(as_term(start), (first, *rest))


def eq(right: Operand, *reasons: Reason, at: str = "") -> Link:
    return Link(equal, as_term(right), reasons, at)


def le(right: Operand, *reasons: Reason, at: str = "") -> Link:
    return Link(at_most, as_term(right), reasons, at)


def lt(right: Operand, *reasons: Reason, at: str = "") -> Link:
    return Link(less, as_term(right), reasons, at)


def cited(reason: Reason) -> Citation | Term:
    """A theorem at some values, or a statement that is to be known already."""
    match reason:
        case Theorem():
            return reason()
        case Chain():
            return reason.statement
        case Citation() | Term(shape="statement"):
            return reason
    raise Rejected(f"{reason!r} is no theorem, chain or statement")


@dataclass(frozen=True)
class Line:
    """One line of a proof: a link with both its sides, or what a cited theorem shows."""

    statements: tuple[Term, ...]
    reasons: tuple[Citation | Term, ...]
    link: Link | None = None
    continues: bool = False  # its left side is the right side of the line above
    ends: Term | None = None  # what the chain that it ends has shown


def lines(theorem: Theorem) -> Iterable[Line]:
    """The checker, the numeric evaluation and the report all read a proof through this."""
    for step in theorem.steps:
        if isinstance(step, Chain):
            left = step.start
            for count, link in enumerate(step.links, start=1):
                ends = step.statement if count == len(step.links) else None
                reasons = tuple(map(cited, link.reasons))
                yield Line((link.relation(left, link.right),), reasons, link, count > 1, ends)
                left = link.right
        elif isinstance(citation := cited(step), Citation):
            yield Line(tuple(citation.shows), (citation,))
        else:
            raise Rejected(f"{step} is asserted with no reason")
