"""One claim or one erratum, as HTML."""

from collections.abc import Mapping
from html import escape

from theorems.report.standing import REPAIRED, link, repaired_steps, standing
from theorems.report.tex import typeset
from theorems.runner.table import margin_text
from theorems.runner.verdicts import Record


def erratum_entry(claim: Record, claims: Mapping[str, Record]) -> str:
    rows = f'<dt>As printed</dt><dd class="statement">{typeset(claim["statement"])}</dd>'
    if repair := claims.get(claim["id"] + REPAIRED):
        doubt = "" if repair["as_recorded"] else f" {_badge(repair)}"
        rows += f'<dt>Repair</dt><dd class="statement">{typeset(repair["statement"])}{doubt}</dd>'
    return (
        f"<article><h3>{link(claim['id'], claims)} "
        f'<span class="badge erratum">{escape(claim["kind"])}</span></h3>'
        f'<p class="place">{escape(claim["paper"])}, {escape(claim["place"])}</p>'
        f"<dl>{rows}</dl></article>"
    )


def claim_entry(claim: Record, claims: Mapping[str, Record]) -> str:
    facts = {
        "Evidence": escape(", ".join(claim["evidence"])),
        "Instances": f"{claim['instances']:,}",
        "Worst margin": escape(margin_text(claim["worst_margin"])),
    }
    repairs = [claim["repairs"]] if claim["repairs"] else []
    related = {"Repairs": repairs, "Uses": claim["uses"], "Rests on": repaired_steps(claim, claims)}
    relations = "".join(
        f'<p class="place">{label} {", ".join(link(name, claims) for name in names)}</p>'
        for label, names in related.items()
        if names
    )
    checks = claim["checks"]
    return (
        f'<article class="claim" id="claim-{escape(claim["id"])}">'
        f"<div><h4>{link(claim['id'], claims)}</h4>{_badge(claim)}"
        f'<p class="place">{escape(claim["place"])}</p></div>'
        f'<div><p class="statement">{typeset(claim["statement"])}</p>{relations}</div>'
        f"<dl>{''.join(f'<dt>{name}</dt><dd>{value}</dd>' for name, value in facts.items())}</dl>"
        f"<details{'' if claim['as_recorded'] else ' open'}>"
        f"<summary>{len(checks)} check{'s' * (len(checks) != 1)}</summary>"
        f"<ul>{''.join(map(_check, checks))}</ul></details></article>"
    )


def _badge(claim: Record) -> str:
    label = claim["verdict"]
    if not claim["as_recorded"]:
        label += ": FAILED"
    elif claim["kind"]:
        label += f" ({claim['kind']})"
    return f'<span class="badge {standing(claim)}">{escape(label)}</span>'


def _check(check: Record) -> str:
    facts = [check["method"], check["evidence"], check["verdict"]]
    facts.append(f"{check['instances']:,} instance{'s' * (check['instances'] != 1)}")
    if check["inconclusive"]:
        facts.append(f"{check['inconclusive']:,} more inconclusive")
    if check["sizes"]:
        facts.append("at sizes " + ", ".join(map(str, check["sizes"])))
    if check["worst_margin"]:
        facts.append(f"margin {margin_text(check['worst_margin'])}")
    detail = f"<pre>{escape(check['detail'])}</pre>" if check["detail"] else ""
    return f"<li><code>{escape(check['name'])}</code>: {escape(' · '.join(facts))}{detail}</li>"
