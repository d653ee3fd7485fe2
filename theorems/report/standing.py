"""Where each claim stands in a run, and which repaired steps it rests on."""

from collections.abc import Mapping
from html import escape

from theorems.runner.verdicts import Record

REPAIRED = "-repaired"


def is_erratum(claim: Record) -> bool:
    return claim["kind"] not in (None, "sharpness")


def standing(claim: Record) -> str:
    """Failed, erratum, sharpness, repair or holds: each is a class in the style sheet."""
    if not claim["as_recorded"]:
        return "failed"
    if claim["kind"]:
        return "erratum" if is_erratum(claim) else "sharpness"
    return "repair" if claim["repairs"] else "holds"


def repaired_steps(claim: Record, claims: Mapping[str, Record]) -> list[str]:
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


def link(name: str, claims: Mapping[str, Record]) -> str:
    """A claim's id, which leads to its entry if the run has one."""
    code = f"<code>{escape(name)}</code>"
    return f'<a href="#claim-{escape(name)}">{code}</a>' if name in claims else code
