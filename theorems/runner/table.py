"""The table that ends a run, and the findings that close it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from theorems.runner.records import ClaimRecord, Description, MarginRecord, Report, is_partial

D = TypeVar("D", bound=Description)

HEADER = ("claim", "place", "verdict", "evidence", "instances", "worst margin")
SHARPNESS = "Each hypothesis is needed (these are not errata)"
EXTENSIONS = "Beyond the papers"


def is_erratum(claim: Description) -> bool:
    return claim["kind"] not in (None, "sharpness")


def group_of(claim: Description) -> str:
    """The heading that a claim is listed under."""
    if claim["kind"] == "sharpness":
        return SHARPNESS
    if claim["extension"]:
        return EXTENSIONS
    if claim["kind"] or claim["repairs"]:
        return f"{claim['paper']}: false as printed, and repaired"
    return claim["paper"]


def grouped(claims: Sequence[D]) -> dict[str, list[D]]:
    """Each paper's claims and then its errata, followed by what no paper states."""
    papers = list(dict.fromkeys(claim["paper"] for claim in claims))

    def order(claim: D) -> tuple[bool, bool, int, str]:
        heading = group_of(claim)
        return heading == EXTENSIONS, heading == SHARPNESS, papers.index(claim["paper"]), heading

    headings = dict.fromkeys(map(group_of, sorted(claims, key=order)))
    return {h: [claim for claim in claims if group_of(claim) == h] for h in headings}


def margin_text(margin: MarginRecord | None) -> str:
    """By how much the relation was off, against what the error estimates allow."""
    if margin is None:
        return "-"
    excess, tolerance = margin["excess"], margin["tolerance"]
    return f"{excess:.1e} {'>' if excess > tolerance else '<'} {tolerance:.1e}"


def verdict_text(claim: ClaimRecord) -> str:
    if not claim["as_recorded"]:
        return f"{claim['verdict'].upper()}: {'PARTIAL' if is_partial(claim) else 'FAILED'}"
    return f"{claim['verdict']} ({claim['kind']})" if is_erratum(claim) else claim["verdict"]


def cells(claim: ClaimRecord) -> tuple[str, ...]:
    return (
        claim["id"],
        claim["place"],
        verdict_text(claim),
        ", ".join(claim["evidence"]),
        str(claim["instances"]),
        margin_text(claim["worst_margin"]),
    )


def table_lines(report: Report) -> Iterator[str]:
    for heading, claims in grouped(report["claims"]).items():
        rows = [HEADER, *map(cells, claims)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, tuple("-" * width for width in widths))
        yield from ("", heading, "")
        for row in rows:
            yield "  ".join(map("{:{}{}}".format, row, "<<<<>>", widths))
    yield ""
    yield "Worst margin: by how much a relation was off, against the summed error estimates."
    yield "A negative figure is room to spare, and '-' means that no floats were compared."
    yield ""
    yield from findings(report["claims"])
    yield _totals(report)


def findings(claims: Sequence[ClaimRecord]) -> Iterator[str]:
    """What the run found about each paper's own statements, in plain words."""
    settled = [claim for claim in claims if claim["as_recorded"] and not claim["extension"]]
    repaired = {claim["repairs"] for claim in settled}
    for paper in dict.fromkeys(claim["paper"] for claim in settled):
        stated = [c for c in settled if c["paper"] == paper and not c["repairs"]]
        holding = [claim for claim in stated if not claim["kind"]]
        errata = list(filter(is_erratum, stated))
        if holding:
            derived = sum("derived" in claim["evidence"] for claim in holding)
            proofs = f", {derived} of them with a proof for every size" if derived else ""
            count = _counted(len(holding), "statement holds", "statements hold")
            yield f"{paper}: {count}{proofs}."
        if errata:
            kinds = Counter(claim["kind"] for claim in errata)
            mended = sum(claim["id"] in repaired for claim in errata)
            yield (
                f"{paper}: {_counted(len(errata), 'statement is', 'statements are')} false as "
                f"printed ({', '.join(f'{kind}: {count}' for kind, count in kinds.most_common())})"
                f", and {_counted(mended, 'has', 'have')} a repair that holds."
            )
        if errors := [claim["id"] for claim in errata if claim["kind"] == "error"]:
            yield f"  False under any reading: {', '.join(errors)}."
    for claim in claims:
        if not (claim["as_recorded"] or is_partial(claim)):
            yield f"{claim['id']} is recorded as '{claim['recorded']}', but this run disagrees."


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


def ending(report: Report) -> str:
    claims = report["claims"]
    partial = sum(map(is_partial, claims))
    if failed := sum(not claim["as_recorded"] for claim in claims) - partial:
        return f"{failed} NOT AS RECORDED."
    if not report["passed"]:
        return "THE RUN DID NOT PASS, and claims may be missing."
    if partial:
        return f"The selected checks passed; {_counted(partial, 'claim has', 'claims have')} more."
    return "Every verdict is the recorded one."


def _totals(report: Report) -> str:
    claims = report["claims"]
    settled = [claim for claim in claims if claim["as_recorded"]]
    holding = sum(not claim["kind"] for claim in settled)
    errata = sum(map(is_erratum, settled))
    return (
        f"{_counted(len(claims), 'claim', 'claims')}: {_counted(holding, 'holds', 'hold')}, "
        f"{_counted(errata, 'is', 'are')} false as printed, "
        f"{_counted(len(settled) - holding - errata, 'falls', 'fall')} without a hypothesis. "
        f"{sum(claim['instances'] for claim in claims):,} instances, "
        f"profile {report['profile']}, seed {report['seed']}. {ending(report)}"
    )
