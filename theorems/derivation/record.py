"""Check a derivation as a whole, and write down exactly what was checked."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence

from theorems.derivation.checker import check, rests_on
from theorems.derivation.definitions import DEFINITIONS
from theorems.derivation.facts import FACTS
from theorems.derivation.steps import Citation, Line, Theorem
from theorems.derivation.terms import PRODUCT, Operator, Term, at_most, equal, less, zero
from theorems.derivation.vocabulary import LEGEND
from theorems.runner.proof_records import (
    DerivationRecord,
    FactRecord,
    ReasonRecord,
    StepRecord,
    TheoremRecord,
)

RELATIONS = {equal: "=", at_most: r"\le", less: "<"}
RIVAL = (
    r"$\operatorname{rival}(A)$ is a matrix of $A$'s shape that does better than $A$, if there is "
    "one, and otherwise any that may compete."
)


def derivation_record(id: str, theorems: list[Theorem], read: Sequence[str]) -> DerivationRecord:
    written = _operators(theorems)
    definitions = list(dict.fromkeys(at for each in written for at in DEFINITIONS.get(each, ())))
    beneath = rests_on(theorems)
    implied = (at for each in _operators(beneath) for at in DEFINITIONS.get(each, ()))
    failed = [theorem for theorem in (*theorems, *definitions, *implied) if check(theorem).fault]
    faults = [*map(_fault, failed), *_confusions(id, theorems, beneath)]
    return {
        "fault": faults[0] if faults else "",
        "rejected_at": _place(failed[0]) if failed else "",
        "theorems": list(map(_theorem, theorems)),
        "definitions": list(map(_theorem, definitions)),
        "facts": sorted({theorem.home for theorem in beneath if theorem.kind == "fact"}),
        "legend": [text for operator, text in LEGEND.items() if operator in written]
        + [RIVAL] * any(len(DEFINITIONS.get(operator, ())) > 1 for operator in written),
        "read": list(read),
    }


def fact_records(names: Container[str]) -> list[FactRecord]:
    chosen = (fact for fact in FACTS if fact.name in names)
    return [{"name": name, "clauses": list(map(_theorem, clauses))} for name, clauses in chosen]


def _operators(theorems: Iterable[Theorem]) -> list[Operator]:
    """Those in their statements and lines, and in the definitions of those, in order."""
    found: dict[Operator, None] = {}
    pages = list(theorems)
    for theorem in pages:
        lines = (statement for line in check(theorem).accepted for statement in line.statements)
        for formula in (*theorem.given, *theorem.shows, *lines):
            for operator in (part.operator for part in formula.parts()):
                if operator not in found:
                    found[operator] = None
                    pages += DEFINITIONS.get(operator, ())
    return list(found)


def _confusions(id: str, theorems: list[Theorem], beneath: set[Theorem]) -> Iterator[str]:
    """Ways in which a page of true theorems could still mislead."""
    if not any(theorem.kind == "claim" for theorem in theorems):
        yield "the derivation shows nothing"
    if any(at.home == id and at.kind in ("claim", "lemma") for at in beneath - set(theorems)):
        yield f"it cites another derivation that is also called {id}"
    names = Counter(at.name for at in _operators([*theorems, *beneath]) if at in DEFINITIONS)
    yield from (f"two different things are called {name}" for name in names if names[name] > 1)


def _place(theorem: Theorem) -> str:
    line = check(theorem).rejected
    return line.link.at if line and line.link else ""


def _fault(theorem: Theorem) -> str:
    result, at = check(theorem), _place(theorem)
    line = f", line {len(result.accepted) + 1}" if result.rejected else ""
    return f"{theorem.name}{line}{f' ({at})' if at else ''}: {result.fault}"


def _theorem(theorem: Theorem) -> TheoremRecord:
    result = check(theorem)
    steps = [_step(line, checked=True) for line in result.accepted]
    return {
        "name": theorem.name,
        "kind": theorem.kind,
        "variables": list(map(_declared, theorem.variables.values())),
        "given": list(map(str, theorem.given)),
        "shows": list(map(str, theorem.shows)),
        "steps": steps + ([_step(result.rejected, checked=False)] if result.rejected else []),
    }


def _declared(variable: Term) -> str:
    if variable.sides:
        shape = r" \times ".join(side.tex(PRODUCT) for side in variable.sides)
        return rf"{variable} \in \mathbb{{R}}^{{{shape}}}"
    moments = r" \text{ with finite moments}" * ("x" in variable.varies and variable.tame)
    return rf"{variable} \in \mathbb{{{'N' if variable.operator.size else 'R'}}}{moments}"


def _step(line: Line, *, checked: bool) -> StepRecord:
    named = list(map(_reason, line.reasons))
    reasons = [reason for at, reason in enumerate(named) if reason not in named[:at]]
    if not line.link:
        return {
            "reasons": reasons,
            "checked": checked,
            "statements": list(map(str, line.statements)),
        }
    left, right = line.statements[0].arguments
    return {
        "reasons": reasons,
        "checked": checked,
        "left": str(left),
        "relation": RELATIONS[line.link.relation],
        "right": "0" if right.operator is zero else str(right),
        "at": line.link.at,
        "continues": line.continues,
    }


def _reason(reason: Citation | Term) -> ReasonRecord:
    if isinstance(reason, Term):
        return {"kind": "known", "name": str(reason), "home": ""}
    return {"kind": reason.theorem.kind, "name": reason.theorem.name, "home": reason.theorem.home}
