"""The page: totals, errata, claims, their graph, the figures, and the run's particulars."""

from collections import Counter
from collections.abc import Iterable, Mapping
from html import escape
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import get_args

from theorems.report.entries import claim_entry, erratum_entry
from theorems.report.graph import graphs
from theorems.report.standing import link, repaired_steps, standing
from theorems.runner.claim import Kind
from theorems.runner.table import grouped
from theorems.runner.verdicts import Record

TITLE = "dlfe: verdicts on discriminant linear feature extraction"
LEGEND = {
    "holds": "holds",
    "erratum": "false as printed",
    "repair": "a repair",
    "rests": "rests on a repaired step",
    "sharpness": "falls without a hypothesis",
    "failed": "not as recorded",
    "absent": "not in this run",
}
Claims = Mapping[str, Record]


def write_page(report: Record, directory: Path) -> None:
    """Write `index.html` for the object that `verdicts.json` holds."""
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "index.html").write_text(_page(report), encoding="utf-8")


def _page(report: Record) -> str:
    claims = {claim["id"]: claim for claim in report["claims"]}
    sections = {
        "Errata": _errata(claims),
        "Claims": _claims(claims),
        "Dependencies": _dependencies(claims),
        "Figures": _figures(claims),
        "Run": _run(report),
    }
    menu = "".join(f'<a href="#{name.lower()}">{name}</a>' for name in sections)
    body = "\n".join(
        f'<section id="{name.lower()}"><h2>{name}</h2>\n{content}</section>'
        for name, content in sections.items()
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{TITLE}</title>
<style>{(files(__package__) / "style.css").read_text(encoding="utf-8")}</style>
</head>
<body>
<header>
<h1>{TITLE}</h1>
<p>S. Petridis and S. J. Perantonis, “On the relation between discriminant analysis and mutual
information for supervised linear feature extraction” (2004), and J. Ye’s comments on Loog’s
solutions for undersampled LDA (2008), checked claim by claim.</p>
{_totals(claims, report["passed"])}
</header>
<nav>{menu}</nav>
<main>
{body}
</main>
</body>
</html>
"""


def _links(names: Iterable[str], claims: Claims) -> str:
    return ", ".join(link(name, claims) for name in names)


def _totals(claims: Claims, passed: bool) -> str:
    counts = Counter(map(standing, claims.values()))
    tiles = [
        ("plain", len(claims), "claims checked"),
        ("holds", counts["holds"] + counts["repair"], f"hold ({counts['repair']} as repairs)"),
        ("erratum", counts["erratum"], "false as printed"),
        ("sharpness", counts["sharpness"], "fall without a hypothesis"),
        ("plain", sum(claim["instances"] for claim in claims.values()), "instances"),
    ]
    failed = [name for name, claim in claims.items() if not claim["as_recorded"]]
    cause = f"Not as recorded: {_links(failed, claims)}" if failed else "Claims may be missing."
    outcome = (
        f'<p class="banner failed">This run failed. {cause}</p>'
        if failed or not passed
        else '<p class="banner holds">Every verdict is the recorded one.</p>'
    )
    items = "".join(f'<li class="{kind}"><b>{n:,}</b> {label}</li>' for kind, n, label in tiles)
    return f'<ul class="totals">{items}</ul>\n{outcome}'


def _errata(claims: Claims) -> str:
    errata = [claim for claim in claims.values() if standing(claim) == "erratum"]
    errata.sort(key=lambda claim: get_args(Kind).index(claim["kind"]))
    if not errata:
        return "<p>No claim of this run is false as printed.</p>"
    return (
        "<p>An <b>error</b> is false under any reading. A <b>convention</b> is false only with the "
        "Euclidean complement. A <b>misprint</b> is a slip that the surrounding text corrects, and "
        "a <b>missing hypothesis</b> is true in the customary case. We worked from transcriptions, "
        'so a slip may be the transcription’s. The wording is ours.</p>\n<div class="errata">'
        + "\n".join(erratum_entry(claim, claims) for claim in errata)
        + "</div>"
    )


def _claims(claims: Claims) -> str:
    groups = "\n".join(
        f"<h3>{escape(heading)}</h3>\n" + "\n".join(claim_entry(claim, claims) for claim in group)
        for heading, group in grouped(list(claims.values())).items()
    )
    return (
        "<p>Evidence is <b>symbolic</b> (SymPy proves an identity at stated sizes), <b>exact</b> "
        "(rational instances, no tolerance) or <b>numeric</b> (floats with error estimates). "
        "Random instances prove nothing. The <b>worst margin</b> is by how much a relation was "
        "off, against the summed error estimates; a negative figure is room to spare.</p>\n"
        + groups
    )


def _dependencies(claims: Claims) -> str:
    pictures = "\n".join(f'<div class="scroll">{svg}</div>' for svg in graphs(claims))
    if not pictures:
        return "<p>No claim of this run uses another.</p>"
    resting = [name for name, claim in claims.items() if repaired_steps(claim, claims)]
    legend = "".join(
        f'<li class="badge {kind}">{label}</li>'
        for kind, label in LEGEND.items()
        if f'{kind}"' in pictures
    )
    return (
        "<p>An arrow leads from a claim to one that uses it, and a dashed one from an erratum to "
        "its repair. Point at a claim to see its arrows. Each claim is also checked on its own. "
        "These rest on a repaired step: "
        f"{_links(resting, claims) or 'none'}.</p>\n"
        f'<ul class="legend">{legend}</ul>\n<div class="graphs">{pictures}</div>'
    )


def _figures(claims: Claims) -> str:
    if find_spec("matplotlib") is None:
        return "<p>The figures need Matplotlib. Install the <code>plot</code> extra.</p>"
    from theorems.report.figures import figures

    shown = "\n".join(
        f'<figure id="figure-{number}"><img src="{figure.uri}" alt="{escape(figure.title)}">'
        f"<figcaption><b>Figure {number}. {escape(figure.title)}.</b> {figure.caption} "
        f"See {_links(figure.claims, claims)}.</figcaption></figure>"
        for number, figure in enumerate(figures(), start=1)
    )
    return (
        "<p>The figures of the 2004 paper, reconstructed from its text and captions; we have not "
        "seen the printed pictures. The paper gives no priors for its Gaussian examples, so these "
        f'use equal ones.</p>\n<div class="figures">{shown}</div>'
    )


def _run(report: Record) -> str:
    facts = {name: report[name] for name in ("profile", "seed", "platform")} | report["versions"]
    facts["format version"] = report["format_version"]
    rows = "".join(
        f"<dt>{escape(name)}</dt><dd>{escape(str(value))}</dd>" for name, value in facts.items()
    )
    return f'<dl class="run">{rows}</dl>'
