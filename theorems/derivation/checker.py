"""Decide whether a proof shows what its theorem says, from what its theorem assumes."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from theorems.derivation.algebra import follows, meaning
from theorems.derivation.definitions import DEFINITIONS
from theorems.derivation.facts import CONSEQUENCES, FACTS, ROUTINE
from theorems.derivation.steps import Citation, Line, Theorem, lines
from theorems.derivation.terms import (
    COMPARISONS,
    Operator,
    Rejected,
    Term,
    at_most,
    size_coefficients,
)


@dataclass
class Result:
    """The lines accepted, and every theorem used. `fault` is why it stopped, if it did."""

    accepted: list[Line] = field(default_factory=list)
    used: set[Theorem] = field(default_factory=set)
    rejected: Line | None = None
    fault: str = ""


_results: dict[Theorem, Result] = {}


def check(theorem: Theorem) -> Result:
    if theorem not in _results:
        # While it is being checked, a theorem is of no use to its own proof.
        _results[theorem] = Result(fault="it rests on itself")
        try:
            _results[theorem] = _Checker().run(theorem)
        except BaseException:
            del _results[theorem]
            raise
    return _results[theorem]


def rests_on(theorems: Iterable[Theorem]) -> set[Theorem]:
    """Every fact, definition and theorem that they use, directly or not."""
    found: set[Theorem] = set()
    waiting = list(theorems)
    while waiting:
        fresh = check(waiting.pop()).used - found
        found |= fresh
        waiting += fresh
    return found


def _is_listed(theorem: Theorem) -> bool:
    groups = [*(fact.clauses for fact in FACTS), *DEFINITIONS.values()]
    return any(theorem in group for group in groups)


def _match(pattern: Term, term: Term, values: dict[str, Term]) -> bool:
    if pattern.operator.variable:
        return values.setdefault(pattern.operator.name, term) == term
    pairs = zip(pattern.arguments, term.arguments, strict=True)
    return pattern.operator is term.operator and all(_match(*pair, values) for pair in pairs)


def _instances(rules: list[Theorem], statement: Term, *, forwards: bool) -> Iterator[Citation]:
    """The rules, at the values that make `statement` their conclusion or their one hypothesis."""
    for rule in rules:
        for pattern in rule.given if forwards else rule.shows:
            values: dict[str, Term] = {}
            if _match(pattern, statement, values):
                try:
                    citation = rule(**values)
                    if statement in (citation.given if forwards else citation.shows):
                        yield citation
                except Rejected:
                    continue  # The shapes differ.


def _needs(term: Term) -> list[Term]:
    """What must hold for its outermost operator to be defined."""
    operator, arguments = term.operator, term.arguments
    sizes = [size for sort, size in zip(operator.takes, arguments, strict=True) if sort == "z"]
    # The shapes that a writer declares may not exist, unlike those of our own operators.
    sizes += term.sides if operator.variable or operator in DEFINITIONS else ()
    return [*operator.needs(*arguments), *(at_most(0, size) for size in sizes)]


def _is_evident(statement: Term) -> bool:
    """By algebra alone, or because no size is negative."""
    if statement.operator not in COMPARISONS:
        return False
    if follows(statement, []) is not None:
        return True
    left, right = statement.arguments
    try:
        return statement.operator is at_most and min(size_coefficients(right - left).values()) >= 0
    except Rejected:
        return False


class _Checker:
    def __init__(self) -> None:
        self.result = Result()
        self.known: dict[Hashable, set[Theorem]] = {}  # with the routine rules that gave each
        self.defined: set[Term] = set()

    def run(self, theorem: Theorem) -> Result:
        result = self.result
        try:
            for hypothesis in theorem.given:
                self._check_defined(hypothesis)
                self._learn(hypothesis, set())
            for line in lines(theorem):
                result.rejected = line
                self._check_line(line)
                result.accepted.append(line)
                result.rejected = None
            unproved = theorem.kind in ("fact", "definition")
            if unproved and not _is_listed(theorem):
                raise Rejected("it is not on the list of facts")
            for conclusion in theorem.shows:
                self._check_defined(conclusion)
                if not unproved:
                    self._require(conclusion, "the conclusion")
            _check_notation(
                [*self.defined, *(at for line in result.accepted for at in line.statements)]
            )
        except Rejected as fault:
            result.fault = str(fault)
        return result

    def _check_line(self, line: Line) -> None:
        supplies = [self._cite(reason) for reason in line.reasons]
        if line.link:
            (statement,) = line.statements
            self._check_defined(statement)
            offered = [
                (at, shown)
                for at, supply in enumerate(supplies)
                for shown in supply
                if shown.operator in COMPARISONS
            ]
            used = follows(statement, [shown for _, shown in offered])
            if used is None:
                raise Rejected(
                    f"{statement} does not follow from {'its reasons' if supplies else 'algebra'}"
                )
            if idle := set(range(len(supplies))) - {offered[at][0] for at in used}:
                raise Rejected(f"{supplies[min(idle)][0]} has no bearing on {statement}")
        for statement in (*line.statements, *filter(None, [line.ends])):
            self._learn(statement, set())

    def _cite(self, reason: Citation | Term) -> list[Term]:
        if isinstance(reason, Term):
            self._check_defined(reason)
            self._require(reason, "the reason")
            return [reason]
        theorem = reason.theorem
        if fault := check(theorem).fault:
            raise Rejected(f"{theorem.name} is not proved: {fault}")
        for variable, value in reason.substitution.items():
            self._check_defined(value)
            if variable.operator.size and variable.operator.name in dict(reason.values):
                self._require(at_most(0, value), "the size")
        for hypothesis in reason.given:
            self._require(hypothesis, f"in {theorem.name}, the hypothesis")
        self.result.used.add(theorem)
        return reason.shows

    def _check_defined(self, formula: Term) -> None:
        for part in formula.parts():
            if part not in self.defined:
                for need in _needs(part):
                    self._check_defined(need)
                    self._require(need, f"{part} may be undefined:")
                self.defined.add(part)

    def _require(self, statement: Term, role: str) -> None:
        support = self._support(statement)
        if support is None:
            raise Rejected(f"{role} {statement} is not established")
        self.result.used |= support

    def _support(self, statement: Term) -> set[Theorem] | None:
        """The routine rules by which `statement` follows from what is known, or None."""
        if meaning(statement) in self.known:
            return self.known[meaning(statement)]
        if _is_evident(statement):
            return set()
        for citation in _instances(ROUTINE, statement, forwards=False):
            support = {citation.theorem}
            for hypothesis in citation.given:
                if (more := self._support(hypothesis)) is None:
                    break
                support |= more
            else:
                self._learn(statement, support)
                return support
        return None

    def _learn(self, statement: Term, support: set[Theorem]) -> None:
        self.known.setdefault(meaning(statement), support)
        for citation in _instances(CONSEQUENCES, statement, forwards=True):
            for consequence in citation.shows:
                self._learn(consequence, support | {citation.theorem})


def _check_notation(formulas: Iterable[Term]) -> None:
    """Two different things must not look the same on the page."""
    seen: dict[str, Operator] = {}
    for part in {part for formula in formulas for part in formula.parts()}:
        operator = part.operator
        if operator in DEFINITIONS or not part.arguments:
            label = operator.name if operator in DEFINITIONS else str(part)
            if seen.setdefault(label, operator) is not operator:
                raise Rejected(f"two different things are called {label}")
