"""A derivation as `verdicts.json` holds it. Formulas are TeX."""

from typing import NotRequired, TypedDict


class ReasonRecord(TypedDict):
    """A theorem by its `name` and `home`, or, of the kind "known", a statement as its `name`."""

    kind: str
    name: str
    home: str


class StepRecord(TypedDict):
    """A link has two sides and a relation. Any other step has the `statements` that it cites."""

    reasons: list[ReasonRecord]
    checked: bool
    statements: NotRequired[list[str]]
    left: NotRequired[str]
    relation: NotRequired[str]
    right: NotRequired[str]
    at: NotRequired[str]
    continues: NotRequired[bool]


class TheoremRecord(TypedDict):
    name: str
    kind: str
    variables: list[str]
    given: list[str]
    shows: list[str]
    steps: list[StepRecord]


class DerivationRecord(TypedDict):
    fault: str
    rejected_at: str
    theorems: list[TheoremRecord]
    definitions: list[TheoremRecord]
    facts: list[str]
    legend: list[str]
    read: list[str]


class FactRecord(TypedDict):
    name: str
    clauses: list[TheoremRecord]
