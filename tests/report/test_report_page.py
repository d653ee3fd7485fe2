"""The page says what the run showed, and needs nothing but itself."""

import json
import re
import sys
from functools import partial
from html import unescape
from itertools import combinations, pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest

from theorems.petridis2004 import PAPER
from theorems.report import write_page
from theorems.report.figures import render_figures
from theorems.report.graph import graphs
from theorems.report.layout import lay_out
from theorems.runner import Claim, Paper
from theorems.runner.catalogue import all_claims
from theorems.runner.records import describe
from theorems.runner.relations import Equal

new_claim = partial(Claim, paper="Someone (2000)")


def showing(claim, value=1.0):
    claim.example()(lambda: Equal(value, 1.0, error=1e-9))
    return claim


@pytest.fixture(scope="module")
def claims():
    slip = showing(new_claim("slip", "§1", "$a = -b$", kind="misprint"), 2.0)
    lemma = showing(new_claim("lemma", "§2", r"$\Sigma \ge W$", uses=["slip-repaired", "axiom"]))
    theorem = showing(new_claim("theorem", "§3", "It follows", uses=["lemma"]))
    return {
        claim.id: claim
        for claim in [
            showing(new_claim("axiom", "§0", "It is given")),
            slip,
            showing(slip.repaired("$a = b$")),
            lemma,
            theorem,
            showing(theorem.needs("rank", "It follows anyway"), 3.0),
            showing(new_claim("aside", "§4", "It stands apart", uses=["axiom"])),
        ]
    }


@pytest.fixture
def page_of(report_of, tmp_path):
    def write(*claims):
        write_page(report_of(*claims), tmp_path / "new")
        assert [path.name for path in (tmp_path / "new").iterdir()] == ["index.html"]
        return (tmp_path / "new" / "index.html").read_text(encoding="utf-8")

    return write


def text_of(html, start, end):
    part = html[html.index(start) :]
    return " ".join(unescape(re.sub("<[^>]*>", " ", "<" + part[: part.index(end)])).split())


def node_classes(html):
    return {
        name: kind for kind, name in re.findall(r'<a class="([^"]*)" href="#claim-(.*?)"', html)
    }


def test_the_page_opens_with_the_totals_and_the_errata(page_of, claims):
    html = page_of(*claims.values())
    assert text_of(html, 'ul class="totals"', "</header>") == (
        "7 claims checked 5 hold (1 as repairs) 1 false as printed 1 fall without a hypothesis "
        "7 instances Every verdict is the recorded one."
    )
    assert re.findall('<section id="(.*?)"', html)[:2] == ["errata", "claims"]
    assert text_of(html, 'div class="errata"', "</section>") == (
        "slip misprint Someone (2000), §1 As printed a = − b Repair a = b"
    )


def test_an_entry_has_the_claim_and_its_evidence(page_of, claims):
    html = page_of(*claims.values())
    assert text_of(html, 'id="claim-lemma"', "<details") == (
        "lemma holds §2 Σ ≥ W Uses slip-repaired , axiom Rests on slip-repaired "
        "Evidence numeric Instances 1 Worst margin 0.0e+00 < 1.0e-09"
    )
    assert "2.0 = 1.0" in text_of(html, 'id="claim-slip"', "</article>")
    run = text_of(html, 'dl class="run"', "</dl>")
    assert run.startswith("profile default seed 1234567 platform ")
    assert re.search(r"numpy \d.* format version 1$", run)


def test_the_graph_marks_what_rests_on_a_repair(page_of, claims):
    html = page_of(*claims.values())
    assert node_classes(html) == {
        "axiom": "holds",
        "aside": "holds",
        "slip": "erratum",
        "slip-repaired": "repair",
        "lemma": "holds rests",
        "theorem": "holds rests",
        "theorem-needs-rank": "sharpness",
    }
    kinds = sorted(re.findall('<path class="(uses|carries|mends)"', html))
    assert kinds == ["carries", "carries", "mends", "uses", "uses", "uses"]


def test_a_run_of_a_few_claims_links_only_to_those(page_of, claims):
    html = page_of(claims["lemma"])
    assert node_classes(html) == {"lemma": "holds rests"}
    assert 'id="errata"' not in html
    assert "not in this run" in html
    assert set(re.findall('href="#(.*?)"', html)) <= set(re.findall(' id="(.*?)"', html))
    assert "Dependencies" not in page_of(claims["axiom"])


def test_a_failed_run_says_so_first(page_of, claims):
    unbroken = showing(new_claim("unbroken", "§5", "It is false", kind="error"))
    html = page_of(claims["axiom"], showing(new_claim("broken", "§5", "It is true"), 2.0), unbroken)
    header = text_of(html, 'ul class="totals"', "</header>")
    assert header.startswith("3 claims checked 1 hold (0 as repairs) 0 false as printed")
    assert header.endswith("This run failed. Not as recorded: broken , unbroken")
    assert html.count("<details open>") == 2


def test_what_a_claim_says_stays_text(page_of):
    markup = '"><script>alert(1)</script>'
    claim = Claim(
        markup,
        markup,
        markup,
        paper=Paper(markup, markup, note=markup),
        uses=[markup + "2"],
        kind="error",
    )
    claim.example()(lambda: Equal(1, 2, markup))
    assert "<script" not in page_of(claim, showing(claim.repaired(markup)))


@pytest.fixture(scope="module")
def saved():
    """Six claims of a run of release 0.1.0."""
    return json.loads(Path(__file__).with_name("verdicts-0.1.0.json").read_text(encoding="utf-8"))


def test_a_report_of_the_first_release_makes_its_whole_page(saved, tmp_path):
    write_page(saved, tmp_path)
    html = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert all(f'id="claim-{claim["id"]}"' in html for claim in saved["claims"])
    assert "missing hypothesis" in text_of(html, 'div class="errata"', "</section>")
    assert "Pattern Recognition 37" in html
    assert html.count("<figure ") == 9
    targets = re.findall('(?:src|href)="(.*?)"', html)
    assert all(target.startswith(("#", "data:")) for target in targets)
    assert not re.search(r"<script|@import|url\(|https?:", html)


def test_a_report_of_a_later_format_is_refused(saved, tmp_path):
    with pytest.raises(ValueError, match="format_version 2"):
        write_page(saved | {"format_version": 2}, tmp_path)


def test_the_page_of_another_paper_says_nothing_of_ours(page_of, claims):
    assert not re.search("Petridis|Ye|Loog|2004|transcri|<figure ", page_of(*claims.values()))


def test_without_matplotlib_only_the_figures_are_missing(saved, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    write_page(saved, tmp_path)
    html = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "<figure " not in html
    assert "<code>plot</code> extra" in html
    assert "<math>" in html
    assert '<svg class="graph"' in html


def test_the_figures_give_the_known_angles_and_mark_the_two_disputes():
    numbered = {figure["number"]: figure for figure in render_figures(PAPER, range(9))}
    for number in (5, 7, 9):
        assert "MMI at 0.750π, HDA at 0.750π, LDA at 0.750π" in numbered[number]["caption"]
        assert "least at 0.75π" in numbered[number]["caption"]
    assert "MMI at 0.250π, HDA at 0.429π, LDA at 0.886π" in numbered[8]["caption"]
    assert "least at 0.25π" in numbered[8]["caption"]
    assert r"keeps the posterior, and $\zeta$ loses it" in numbered[3]["caption"]
    for number, figure in numbered.items():
        disputed = number in (5, 7)
        assert ("The text" in figure["svg"]) == ("differs from" in figure["caption"]) == disputed
        assert set(figure["claims"]) <= {claim.id for claim in all_claims()}
    assert render_figures(PAPER, [0]) == [numbered[1]], "the same bytes each time"


def test_the_suites_graph_is_whole_and_no_boxes_overlap():
    records = {claim.id: describe(claim) | {"as_recorded": True} for claim in all_claims()}
    drawn = set()
    for svg in graphs(records):
        assert "absent" not in svg
        drawn |= set(node_classes(svg))
        root = ElementTree.fromstring(svg)
        width, height = map(float, root.get("viewBox").split()[2:])
        boxes = [
            [float(rect.get(name)) for name in ("x", "y", "width", "height")]
            for rect in root.iter("rect")
        ]
        assert all(0 <= x <= width - w and 0 <= y <= height - h for x, y, w, h in boxes)
        for (x, y, w, h), (X, Y, W, H) in combinations(boxes, 2):
            assert x + w < X or x > X + W or y + h < Y or y > Y + H
    assert drawn >= {claim.id for claim in all_claims() if claim.uses}


def test_every_edge_moves_one_column_at_a_time():
    layout = lay_out([("a", "b"), ("b", "c"), ("a", "c"), ("d", "c")], dict.fromkeys("abcd", 20))
    assert [layout.column[name] for name in "abcd"] == [0, 1, 2, 1]
    for route in layout.routes.values():
        assert all(layout.column[b] == layout.column[a] + 1 for a, b in pairwise(route))


def test_the_docs_name_every_field_of_the_json(report_of, claims):
    report = report_of(claims["lemma"])
    (claim,) = report["claims"]
    docs = (Path(__file__).parents[2] / "docs" / "verifying.md").read_text(encoding="utf-8")
    fields = {*report, *report["papers"][0], *claim, *claim["checks"][0], *claim["worst_margin"]}
    assert {field for field in fields if f"`{field}`" not in docs} == set()
