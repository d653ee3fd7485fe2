"""The report card, and its forms as text, HTML and JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

from theorems.auditing.catalogue import LAWS
from theorems.auditing.counterexamples import Counterexample
from theorems.runner.relations import Verdict

_COLOURS = {"holds": "#1a7f37", "refuted": "#cf222e", "inconclusive": "#9a6700"}


@dataclass(frozen=True, repr=False)
class Finding:
    """What the audit found about one law.

    `instances` obeyed it and `undecided` said nothing either way. If the criterion gave no value,
    the verdict is "inconclusive", `counterexample` is that instance, and `cause` the exception.
    """

    law: str
    verdict: Verdict
    reason: str
    instances: int = 0
    undecided: int = 0
    counterexample: Counterexample | None = None
    cause: Exception | None = field(default=None, compare=False)
    # The law of a narrower model, if its counterexample settles this law too.
    inherited_from: str | None = None
    # What was seen just outside the law's model.
    note: str = ""

    @property
    def brief(self) -> str:
        """The entry in the card's table."""
        if self.inherited_from:
            return f"by the instance of {self.inherited_from}"
        if self.verdict == "refuted":
            return f"after {self.instances + self.undecided + 1} instance(s)"
        return " ".join(self.reason.split())

    def __repr__(self) -> str:
        return f"{self.law}: {self.verdict}. {self.counterexample or self.reason}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "law": self.law,
            "statement": LAWS[self.law].statement,
            "verdict": self.verdict,
            "reason": self.reason,
            "note": self.note,
            "instances": self.instances,
            "undecided": self.undecided,
            "counterexample": self.counterexample and self.counterexample.to_dict(),
        }


@dataclass(frozen=True, repr=False, eq=False)
class Card(Mapping[str, Finding]):
    """A mapping from law ids to findings, which prints as a table and renders in a notebook."""

    criterion: str
    findings: Mapping[str, Finding]
    budget: int
    seed: int

    def __getitem__(self, law: str) -> Finding:
        return self.findings[law]

    def __iter__(self) -> Iterator[str]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    @property
    def title(self) -> str:
        return f"Audit of {self.criterion} (budget {self.budget}, seed {self.seed})"

    @property
    def examples(self) -> dict[str, Counterexample]:
        """Each distinct counterexample, under the first law that it settles."""
        return {
            law: finding.counterexample
            for law, finding in self.items()
            if finding.counterexample and finding.inherited_from not in self
        }

    @property
    def notes(self) -> list[str]:
        """Each distinct note on a law that was not refuted."""
        noted = {f.note: law for law, f in reversed(list(self.items())) if f.verdict != "refuted"}
        return [f"Note on {law}: {note}" for note, law in noted.items() if note]

    def table(self) -> str:
        rows = [f"{law:<21}{each.verdict:<14}{each.brief}" for law, each in self.items()]
        return "\n".join([self.title, "", *rows])

    def __repr__(self) -> str:
        examples = (f"{law}: {example}" for law, example in self.examples.items())
        return "\n\n".join([self.table(), *examples, *self.notes])

    def _repr_html_(self) -> str:
        rows, examples = [], self.examples
        for law, finding in self.items():
            detail = escape(finding.brief)
            if law in examples:
                body = escape(f"{examples[law]}\n\n{examples[law].code}")
                detail = (
                    f"<details><summary>{detail}</summary>"
                    f'<pre style="white-space: pre-wrap">{body}</pre></details>'
                )
            verdict = f'<b style="color: {_COLOURS[finding.verdict]}">{finding.verdict}</b>'
            cells = (f"<code>{law}</code>", escape(LAWS[law].statement), verdict, detail)
            rows.append("".join(f'<td style="text-align: left">{cell}</td>' for cell in cells))
        head = "".join(
            f'<th style="text-align: left">{name}</th>'
            for name in ("Law", "Statement", "Verdict", "Evidence")
        )
        lines = "".join(f"<tr>{row}</tr>" for row in [head, *rows])
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return f"<table><caption>{escape(self.title)}</caption>{lines}</table>{notes}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "criterion": self.criterion,
            "budget": self.budget,
            "seed": self.seed,
            "findings": {law: finding.to_dict() for law, finding in self.items()},
        }
