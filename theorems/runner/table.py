"""The table that ends a run."""

from collections.abc import Iterator, Mapping
from typing import Any

HEADER = ("claim", "place", "verdict", "evidence", "instances", "worst margin")
SHARPNESS = "Each hypothesis is needed (these are not errata)"
EXTENSIONS = "Beyond the papers"


def group_of(claim: Mapping[str, Any]) -> str:
    """The heading that a claim is listed under."""
    if claim["kind"] == "sharpness":
        return SHARPNESS
    if claim["extension"]:
        return EXTENSIONS
    if claim["kind"] or claim["repairs"]:
        return f"{claim['paper']}: false as printed, and repaired"
    return str(claim["paper"])


def grouped(claims: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    """Each paper's claims and then its errata, followed by what is ours."""
    headings = sorted(
        {group_of(claim) for claim in claims},
        key=lambda heading: (heading == EXTENSIONS, heading == SHARPNESS, heading),
    )
    return {h: [claim for claim in claims if group_of(claim) == h] for h in headings}


def margin_text(margin: Mapping[str, float] | None) -> str:
    """By how much the relation was off, against what the error estimates allow."""
    if margin is None:
        return "-"
    excess, tolerance = margin["excess"], margin["tolerance"]
    return f"{excess:.1e} {'>' if excess > tolerance else '<'} {tolerance:.1e}"


def _cells(claim: Mapping[str, Any]) -> tuple[str, ...]:
    verdict = claim["verdict"]
    if not claim["as_recorded"]:
        failed = any(check["verdict"] != claim["recorded"] for check in claim["checks"])
        verdict = f"{verdict.upper()}: {'FAILED' if failed else 'PARTIAL'}"
    elif claim["kind"] not in (None, "sharpness"):
        verdict = f"{verdict} ({claim['kind']})"
    return (
        claim["id"],
        claim["place"],
        verdict,
        ", ".join(claim["evidence"]),
        str(claim["instances"]),
        margin_text(claim["worst_margin"]),
    )


def table_lines(report: Mapping[str, Any]) -> Iterator[str]:
    for heading, claims in grouped(report["claims"]).items():
        rows = [HEADER, *map(_cells, claims)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, tuple("-" * width for width in widths))
        yield from ("", heading, "")
        for row in rows:
            yield "  ".join(map("{:{}{}}".format, row, "<<<<>>", widths))
    yield ""
    yield "Worst margin: by how much a relation was off, against the summed error estimates."
    yield "A negative figure is room to spare, and '-' means that no floats were compared."
    yield _totals(report)


def _totals(report: Mapping[str, Any]) -> str:
    claims = report["claims"]
    holding = sum(claim["verdict"] == "holds" for claim in claims)
    refuted = [claim["kind"] for claim in claims if claim["verdict"] == "refuted" and claim["kind"]]
    sharp = refuted.count("sharpness")
    failed = sum(not claim["as_recorded"] for claim in claims)
    if failed:
        ending = f"{failed} NOT AS RECORDED."
    elif report["passed"]:
        ending = "Every verdict is the recorded one."
    else:
        ending = "THE RUN DID NOT PASS, and claims may be missing."
    return (
        f"{len(claims)} claims: {holding} hold, {len(refuted) - sharp} are false as printed, "
        f"{sharp} fall without a hypothesis. "
        f"{sum(claim['instances'] for claim in claims):,} instances, "
        f"profile {report['profile']}, seed {report['seed']}. " + ending
    )
