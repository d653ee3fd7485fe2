"""A claim's derivation: its theorems, what they rest on, and the record for the report."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from hypothesis import strategies as st

from theorems.derivation.definitions import DEFINITIONS
from theorems.derivation.scenes import Scene, Scenes, scenes
from theorems.derivation.steps import Citation, Line, Steps, Theorem, lines
from theorems.derivation.terms import PRODUCT, Rejected, Term, at_most, equal, less, zero
from theorems.derivation.values import relations
from theorems.derivation.vocabulary import LEGEND
from theorems.runner import Relation

Proof: TypeAlias = Callable[[], Steps]

RELATIONS = {equal: "=", at_most: r"\le", less: "<"}


@dataclass(frozen=True, eq=False)
class Derivation:
    """The theorems that together state the claim `id`.

    `read` lists what joins them to the claim's words. It is shown as "read, not checked", and no
    proof can cite it.
    """

    id: str
    read: Sequence[str] = ()
    theorems: list[Theorem] = field(default_factory=list, init=False)

    def shows(
        self, *conclusions: Term, given: Sequence[Term] = (), on: Scenes | None = None
    ) -> Callable[[Proof], Theorem]:
        """Turns a function that yields steps into a theorem, which is part of the claim."""
        return self._adding("claim", conclusions, given, on)

    def lemma(
        self, *conclusions: Term, given: Sequence[Term] = (), on: Scenes | None = None
    ) -> Callable[[Proof], Theorem]:
        """As `shows`, for a theorem that is only a step on the way."""
        return self._adding("lemma", conclusions, given, on)

    def _adding(
        self,
        kind: Literal["claim", "lemma"],
        conclusions: Sequence[Term],
        given: Sequence[Term],
        on: Scenes | None,
    ) -> Callable[[Proof], Theorem]:
        def add(proof: Proof) -> Theorem:
            name = proof.__name__.replace("_", " ").strip()
            self.theorems.append(
                Theorem(name, tuple(given), tuple(conclusions), kind, self.id, proof, on)
            )
            return self.theorems[-1]

        return add

    @property
    def uses(self) -> list[str]:
        """The other claims whose theorems it cites. This needs no SymPy."""
        citations = (
            reason
            for theorem in self.theorems
            for line in lines(theorem)
            for reason in line.reasons
        )
        theorems = {reason.theorem for reason in citations if isinstance(reason, Citation)}
        return sorted({at.home for at in theorems if at.kind in ("claim", "lemma")} - {self.id})

    def check(self) -> None:
        """Raises `Rejected` at the first line that does not follow."""
        if fault := self.record()["fault"]:
            raise Rejected(fault)

    def instances(self) -> st.SearchStrategy[tuple[Scene | None, ...]]:
        """One instance for each theorem."""
        return st.tuples(*map(scenes, self.theorems))

    def relations(self, *instances: Scene | None) -> Iterator[Relation]:
        """Every line, in numbers. A random property over `instances`."""
        for theorem, scene in zip(self.theorems, instances, strict=True):
            yield from relations(theorem, scene)

    def record(self) -> dict[str, Any]:
        """In built-in types. `fault` is empty if and only if the derivation is accepted."""
        # Imported here, so that to list the claims costs no SymPy.
        from theorems.derivation.checker import check, rests_on

        results = {theorem: check(theorem) for theorem in self.theorems}
        faults = [result.message(theorem) for theorem, result in results.items() if result.fault]
        beneath = rests_on(self.theorems)
        faults += self._confusions(beneath)
        definitions = [theorem for theorem in beneath if theorem.kind == "definition"]
        formulas = [
            at for theorem in (*results, *definitions) for at in theorem.given + theorem.shows
        ]
        formulas += [
            at for result in results.values() for line in result.accepted for at in line.statements
        ]
        written = {part.operator for formula in formulas for part in formula.parts()}
        stopped = [result.rejected for result in results.values() if result.fault]
        return {
            "fault": faults[0] if faults else "",
            "rejected_at": stopped[0].link.at if stopped and stopped[0] and stopped[0].link else "",
            "theorems": [
                statement_record(theorem)
                | {
                    "steps": [_step(line, "") for line in result.accepted]
                    + ([_step(result.rejected, result.fault)] if result.rejected else []),
                    "fault": result.fault,
                }
                for theorem, result in results.items()
            ],
            "read": list(self.read),
            "legend": [text for operator, text in LEGEND.items() if operator in written],
            "facts": sorted({at.home for at in beneath if at.kind == "fact"}),
            "definitions": sorted(map(statement_record, definitions), key=repr),
        }

    def _confusions(self, beneath: set[Theorem]) -> Iterator[str]:
        """Ways in which a page of true theorems could still mislead."""
        if not any(theorem.kind == "claim" for theorem in self.theorems):
            yield "the derivation shows nothing"
        proved = {theorem for theorem in beneath if theorem.kind in ("claim", "lemma")}
        if any(theorem.home == self.id for theorem in proved - set(self.theorems)):
            yield f"it cites another derivation that is also called {self.id}"
        formulas = [
            at for theorem in (*self.theorems, *beneath) for at in theorem.given + theorem.shows
        ]
        defined = {part.operator for at in formulas for part in at.parts()} & DEFINITIONS.keys()
        for name, count in Counter(operator.name for operator in defined).items():
            if count > 1:
                yield f"two different things are called {name}"


def statement_record(theorem: Theorem) -> dict[str, Any]:
    return {
        "name": theorem.name,
        "kind": theorem.kind,
        "variables": list(map(_declared, theorem.variables.values())),
        "given": list(map(str, theorem.given)),
        "shows": list(map(str, theorem.shows)),
    }


def _declared(variable: Term) -> str:
    if variable.sides:
        shape = r" \times ".join(side.tex(PRODUCT) for side in variable.sides)
        return rf"{variable} \in \mathbb{{R}}^{{{shape}}}"
    moments = r" \text{ with finite moments}" * ("x" in variable.varies and variable.tame)
    return rf"{variable} \in \mathbb{{{'N' if variable.operator.size else 'R'}}}{moments}"


def _step(line: Line, fault: str) -> dict[str, Any]:
    step = {"reasons": list(map(_reason, line.reasons)), "checked": not fault}
    if not line.link:
        return step | {"statements": list(map(str, line.statements))}
    left, right = line.statements[0].arguments
    return step | {
        "left": str(left),
        "relation": RELATIONS[line.link.relation],
        "right": "0" if right.operator is zero else str(right),
        "at": line.link.at,
        "continues": line.continues,
    }


def _reason(reason: Citation | Term) -> dict[str, str]:
    if isinstance(reason, Term):
        return {"kind": "known", "name": "", "home": "", "tex": str(reason)}
    theorem = reason.theorem
    return {"kind": theorem.kind, "name": theorem.name, "home": theorem.home, "tex": ""}
