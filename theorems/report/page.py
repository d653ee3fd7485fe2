"""Fill the page's template from a report."""

from base64 import b64encode
from collections import Counter
from typing import get_args

import jinja2
from markupsafe import Markup

from theorems.report.figures import render_figures
from theorems.report.graph import graphs
from theorems.report.mathml import formula, typeset
from theorems.report.standing import REPAIRED, repaired_steps, standing
from theorems.runner.catalogue import all_claims
from theorems.runner.claim import Kind
from theorems.runner.records import PaperRecord, Report, describe_paper
from theorems.runner.table import ending, findings, grouped, margin_text, verdict_text

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("theorems.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    typeset=typeset,
    formula=formula,
    standing=standing,
    repaired_steps=repaired_steps,
    margin=margin_text,
    verdict=verdict_text,
    thousands="{:,}".format,
    data_uri=lambda svg: f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}",
)


def page(report: Report) -> str:
    claims = {claim["id"]: claim for claim in report["claims"]}
    errata = [claim for claim in claims.values() if standing(claim) == "erratum"]
    errata.sort(key=lambda claim: get_args(Kind).index(claim["kind"]))
    return _TEMPLATES.get_template("page.html").render(
        report=report,
        papers=report["papers"] if "papers" in report else _installed_papers(report),
        claims=claims,
        groups=grouped(report["claims"]),
        errata=[(claim, claims.get(claim["id"] + REPAIRED)) for claim in errata],
        counts=Counter(map(standing, claims.values())),
        findings=list(findings(report["claims"])),
        ending=ending(report),
        graphs=[Markup(svg) for svg in graphs(claims)],
    )


def _installed_papers(report: Report) -> list[PaperRecord]:
    """Reports of release 0.1.0 hold only the names of their papers."""
    installed = {claim.paper.name: claim.paper for claim in all_claims()}
    records = []
    for name in dict.fromkeys(claim["paper"] for claim in report["claims"]):
        if paper := installed.get(name):
            records.append(describe_paper(paper))
            records[-1]["figures"] = render_figures(paper, range(len(paper.figures)))
    return records
