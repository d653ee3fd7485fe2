"""The contents of `verdicts.json`, in the built-in types that pytest-xdist can carry."""

import platform
from collections.abc import Iterable
from importlib.metadata import version
from typing import NotRequired, TypedDict, get_args

from theorems.runner.claim import Claim, Evidence, Kind, Method
from theorems.runner.paper import Paper
from theorems.runner.proof_records import DerivationRecord, FactRecord
from theorems.runner.relations import Margin, Verdict
from theorems.runner.trials import worst_of

FORMAT_VERSION = 1
PACKAGES = ("dlfe", "numpy", "scipy", "sympy", "python-flint", "hypothesis", "pytest")
# One violation refutes, and one doubt keeps a claim from holding.
_DECISIVE_FIRST: tuple[Verdict, ...] = ("refuted", "inconclusive", "holds")


class MarginRecord(TypedDict):
    excess: float
    tolerance: float


class CheckRecord(TypedDict):
    name: str
    method: Method
    evidence: Evidence
    verdict: Verdict
    instances: int
    inconclusive: int
    sizes: list[list[int | tuple[int, ...]]]
    spread: NotRequired[dict[str, dict[str, int]]]
    worst_margin: MarginRecord | None
    detail: str
    derivation: NotRequired[DerivationRecord]


class Description(TypedDict):
    """What is known of a claim before any run."""

    id: str
    place: str
    statement: str
    paper: str
    uses: list[str]
    kind: Kind | None
    extension: bool
    repairs: str | None
    recorded: Verdict
    check_count: int


class ClaimRecord(Description):
    verdict: Verdict
    as_recorded: bool
    evidence: list[Evidence]
    instances: int
    worst_margin: MarginRecord | None
    checks: list[CheckRecord]


class FigureRecord(TypedDict):
    number: int
    title: str
    caption: str
    claims: list[str]
    svg: str | None


class PaperRecord(TypedDict):
    name: str
    citation: str
    note: str
    figures: list[FigureRecord]


class Report(TypedDict):
    format_version: int
    profile: str
    seed: int
    passed: bool
    platform: str
    versions: dict[str, str]
    claims: list[ClaimRecord]
    papers: NotRequired[list[PaperRecord]]
    facts: NotRequired[list[FactRecord]]


class SentCheck(TypedDict):
    """What a pytest item passes on. `position` is its place in the suite, in any order of tests."""

    position: list[int]
    paper: PaperRecord
    claim: Description
    check: CheckRecord


def margin_record(margin: Margin | None) -> MarginRecord | None:
    return {"excess": margin.excess, "tolerance": margin.tolerance} if margin else None


def describe(claim: Claim) -> Description:
    return {
        "id": claim.id,
        "place": claim.place,
        "statement": claim.statement,
        "paper": claim.paper.name,
        "uses": list(claim.uses),
        "kind": claim.kind,
        "extension": bool(claim.extension),
        "repairs": claim.repairs,
        "recorded": claim.recorded,
        "check_count": len(claim.checks),
    }


def describe_paper(paper: Paper) -> PaperRecord:
    return {"name": paper.name, "citation": paper.citation, "note": paper.note, "figures": []}


def labels(checks: Iterable[tuple[Method, Evidence]]) -> list[Evidence]:
    """The kinds of evidence for the whole statement, the strongest first."""
    given = {evidence for method, evidence in checks if method not in ("step", "printed proof")}
    return [evidence for evidence in get_args(Evidence) if evidence in given]


def is_partial(claim: ClaimRecord) -> bool:
    """Whether all is well with the checks that ran, while others did not run."""
    ran = claim["checks"]
    return not claim["as_recorded"] and all(c["verdict"] == claim["recorded"] for c in ran)


def build_report(records: Iterable[SentCheck], *, profile: str, seed: int, passed: bool) -> Report:
    claims: dict[str, list[SentCheck]] = {}
    papers: dict[str, list[PaperRecord]] = {}
    for record in sorted(records, key=lambda record: record["position"]):
        claims.setdefault(record["claim"]["id"], []).append(record)
        papers.setdefault(record["paper"]["name"], []).append(record["paper"])
    return {
        "format_version": FORMAT_VERSION,
        "profile": profile,
        "seed": seed,
        "passed": passed,
        "platform": platform.platform(),
        "versions": {"python": platform.python_version()} | {p: version(p) for p in PACKAGES},
        "claims": list(map(_merge_claim, claims.values())),
        "papers": list(map(_merge_paper, papers.values())),
        "facts": _facts(sent["check"] for parts in claims.values() for sent in parts),
    }


def _facts(checks: Iterable[CheckRecord]) -> list[FactRecord]:
    """Those on which the run's derivations rest."""
    proofs = [check["derivation"] for check in checks if "derivation" in check]
    if not proofs:
        return []
    # Imported here, so that a run with no derivation does not pay for it.
    from theorems.derivation.record import fact_records

    return fact_records({name for proof in proofs for name in proof["facts"]})


def _merge_claim(records: list[SentCheck]) -> ClaimRecord:
    claim, checks = records[0]["claim"], [record["check"] for record in records]
    verdicts = {check["verdict"] for check in checks}
    if len(checks) < claim["check_count"]:
        # A check was deselected, interrupted or lost with its worker.
        verdicts.add("inconclusive")
    margins = (Margin(**check["worst_margin"]) for check in checks if check["worst_margin"])
    verdict = next(verdict for verdict in _DECISIVE_FIRST if verdict in verdicts)
    # A derivation that failed proves nothing, so it lends no label to the failure.
    deciding = [
        (check["method"], check["evidence"])
        for check in checks
        if check["verdict"] == verdict and (verdict == "holds" or check["evidence"] != "derived")
    ]
    return {
        **claim,
        "verdict": verdict,
        "as_recorded": verdicts == {claim["recorded"]},
        "evidence": labels(deciding),
        "instances": sum(check["instances"] for check in checks),
        "worst_margin": margin_record(worst_of(*margins)),
        "checks": checks,
    }


def _merge_paper(parts: list[PaperRecord]) -> PaperRecord:
    figures = {figure["number"]: figure for part in parts for figure in part["figures"]}
    fullest = max(parts, key=lambda part: len(part["citation"]))
    return {**fullest, "figures": [figures[number] for number in sorted(figures)]}
