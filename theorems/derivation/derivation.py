"""A claim's derivation: the theorems that state it, each with its proof and its instances."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from hypothesis import strategies as st

from theorems.derivation.scenes import Scene, Scenes, scenes
from theorems.derivation.steps import Citation, Steps, Theorem, lines
from theorems.derivation.terms import Rejected, Term
from theorems.derivation.values import relations
from theorems.runner import Relation
from theorems.runner.proof_records import DerivationRecord

Proof: TypeAlias = Callable[[], Steps]

# A theorem is named after its function, which has no capitals.
_NAMES = ("LDA", "HDA", "MMI", "HOG", "KAH", "ZIL", "Bayes", "Gaussian", "Gram")
_SPELLINGS = {name.lower(): name for name in _NAMES}


@dataclass(frozen=True, eq=False)
class Derivation:
    """The theorems that together state the claim `id`.

    `read` lists what joins them to the claim's words. It is shown as "read, not checked", and no
    proof can cite it.
    """

    id: str
    read: Sequence[str] = ()
    theorems: list[Theorem] = field(default_factory=list, init=False, repr=False)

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
            words = proof.__name__.strip("_").split("_")
            name = " ".join(_SPELLINGS.get(word, word) for word in words)
            self.theorems.append(
                Theorem(name, tuple(given), tuple(conclusions), kind, self.id, proof, on)
            )
            return self.theorems[-1]

        return add

    @property
    def uses(self) -> list[str]:
        """The other claims whose theorems it cites. This needs no SymPy."""
        cited: set[Theorem] = set()
        for theorem in self.theorems:
            # A proof that cannot even be built fails its own check, and need not fail any other.
            with suppress(Exception):
                reasons = (reason for line in lines(theorem) for reason in line.reasons)
                cited.update(reason.theorem for reason in reasons if isinstance(reason, Citation))
        return sorted({at.home for at in cited if at.kind in ("claim", "lemma")} - {self.id})

    def check(self) -> None:
        """Raises `Rejected` at the first line that does not follow."""
        if fault := self.record()["fault"]:
            raise Rejected(fault)

    def instances(self) -> st.SearchStrategy[tuple[Scene | None, ...]]:
        """One instance for each theorem."""
        return st.tuples(*map(scenes, self.theorems))

    def every_line(self, *instances: Scene | None) -> Iterator[Relation]:
        """The random property over `instances`."""
        for theorem, scene in zip(self.theorems, instances, strict=True):
            yield from relations(theorem, scene)

    def record(self) -> DerivationRecord:
        """In built-in types. `fault` is empty if and only if the derivation is accepted."""
        # Imported here, so that to list the claims costs no SymPy.
        from theorems.derivation.record import derivation_record

        remarks = [self.read] if isinstance(self.read, str) else self.read
        return derivation_record(self.id, self.theorems, remarks)
