"""Where each claim stands in a run, and which repaired steps it rests on."""

from collections.abc import Mapping
from typing import TypeAlias

from theorems.runner.records import ClaimRecord, is_partial
from theorems.runner.table import is_erratum

Claims: TypeAlias = Mapping[str, ClaimRecord]

REPAIRED = "-repaired"


def standing(claim: ClaimRecord) -> str:
    """Failed, partial, erratum, sharpness, repair or holds: each is a class in the style sheet."""
    if not claim["as_recorded"]:
        return "partial" if is_partial(claim) else "failed"
    if claim["kind"]:
        return "erratum" if is_erratum(claim) else "sharpness"
    return "repair" if claim["repairs"] else "holds"


def repaired_steps(claim: ClaimRecord, claims: Claims) -> list[str]:
    """The repairs and errata that a conclusion uses, directly or through other claims."""
    if claim["kind"]:
        return []
    reached, waiting = set(), list(claim["uses"])
    while waiting:
        name = waiting.pop()
        if name not in reached:
            reached.add(name)
            waiting += claims[name]["uses"] if name in claims else []
    # By its name, since a run of a few claims may not include the repair itself.
    return sorted(
        name
        for name in reached
        if name.endswith(REPAIRED) or (name in claims and is_erratum(claims[name]))
    )
