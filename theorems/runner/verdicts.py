"""Merge the records of a run's checks into the object that `verdicts.json` holds."""

import platform
from collections.abc import Iterable
from dataclasses import asdict, fields
from importlib.metadata import version
from itertools import groupby
from typing import Any, TypeAlias, get_args

from theorems.runner.claim import Claim, Evidence
from theorems.runner.relations import Margin
from theorems.runner.trials import worst_of

Record: TypeAlias = dict[str, Any]

FORMAT_VERSION = 1
PACKAGES = ("dlfe", "numpy", "scipy", "sympy", "hypothesis", "pytest")


def describe(claim: Claim) -> Record:
    """What is known of a claim before any run."""
    facts = {f.name: getattr(claim, f.name) for f in fields(claim) if f.name != "checks"}
    return facts | {
        "uses": list(claim.uses),
        "recorded": claim.recorded,
        "check_count": len(claim.checks),
    }


def build_report(records: Iterable[Record], *, profile: str, seed: int, passed: bool) -> Record:
    """Each record has a check's `position` in the suite, its `claim` and the `check` itself."""
    ordered = sorted(records, key=lambda record: record["position"])
    return {
        "format_version": FORMAT_VERSION,
        "profile": profile,
        "seed": seed,
        "passed": passed,
        "platform": platform.platform(),
        "versions": {"python": platform.python_version()} | {p: version(p) for p in PACKAGES},
        "claims": [
            _merge(claim, [record["check"] for record in group])
            for claim, group in groupby(ordered, key=lambda record: record["claim"])
        ],
    }


def _merge(claim: Record, checks: list[Record]) -> Record:
    verdicts = {check["verdict"] for check in checks}
    if len(checks) < claim["check_count"]:
        # A check was deselected, interrupted or lost with its worker.
        verdicts.add("inconclusive")
    worst = worst_of(*(Margin(**c["worst_margin"]) for c in checks if c["worst_margin"]))
    return claim | {
        # One violation refutes, and one doubt keeps a claim from holding.
        "verdict": next(v for v in ("refuted", "inconclusive", "holds") if v in verdicts),
        "as_recorded": verdicts == {claim["recorded"]},
        "evidence": [e for e in get_args(Evidence) if any(c["evidence"] == e for c in checks)],
        "instances": sum(check["instances"] for check in checks),
        "worst_margin": worst and asdict(worst),
        "checks": checks,
    }
