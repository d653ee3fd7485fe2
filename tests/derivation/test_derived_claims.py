"""From a derivation to a claim's verdict, its label and its place in the report."""

import html
import re
from dataclasses import replace

import pytest
from derivation_trials import DERIVATIONS, tried

from theorems.derivation import (
    Derivation,
    at_most,
    chain,
    eq,
    equal,
    le,
    less,
    number,
    on,
    size,
    values,
)
from theorems.derivation.facts import FACTS
from theorems.derivation.record import fact_records
from theorems.derivation.terms import plus
from theorems.report.mathml import formula
from theorems.report.page import page
from theorems.runner import Claim
from theorems.runner.outcome import run_check
from theorems.runner.records import build_report, describe, describe_paper

a = number("a")


def derivation(*links, given=(), read=()):
    proof = chain(a, *links)
    made = Derivation("mine", read)
    made.shows(proof.statement, given=given)(lambda: [proof])
    return made


def report_of(claim):
    (check,) = claim.checks
    record = run_check(check, name="", seed=0, shrink_steps=0).record()
    paper = describe_paper(claim.paper)
    sent = {"position": [0], "paper": paper, "claim": describe(claim), "check": record}
    return build_report([sent], profile="default", seed=0, passed=True)


def derived(made, **facts):
    claim = Claim(made.id, "§1", "So.", paper="P", **facts)
    claim.derive(made, instances=3)
    return report_of(claim)


def standing(report):
    return report["claims"][0]["verdict"], report["claims"][0]["evidence"]


def test_a_sound_derivation_earns_the_label_and_replaces_uses():
    report = derived(DERIVATIONS["equation-a12"], uses=["lemma-4"])
    assert standing(report) == ("holds", ["derived"])
    assert report["claims"][0]["uses"] == ["equation-a7"]


def test_a_rejected_derivation_earns_no_label_and_refutes_nothing():
    report = derived(derivation(le(a + 1), le(a, at="7")))
    assert standing(report) == ("inconclusive", [])
    assert "rejected at (7)" in page(report)
    assert "Theorem:" not in page(report)


def test_hypotheses_that_contradict_each_other_earn_no_label():
    absurd = less(a, a - 1)
    made = derivation(le(a + 1), given=[absurd])
    assert standing(derived(made)) == ("inconclusive", [])


def test_a_line_that_fails_in_numbers_overrules_the_checker(monkeypatch):
    monkeypatch.setitem(values.PLAIN, plus, values.PLAIN[(a - a).operator])
    assert standing(derived(derivation(le(a + 1)))) == ("inconclusive", [])


@pytest.mark.parametrize(
    ("links", "verdict"),
    [
        ([le(a + 1), le(a, at="7")], "refuted"),
        ([le(a - 1, at="6"), le(a - 2, at="7")], "inconclusive"),  # at another link
        ([le(a + 1, at="7")], "inconclusive"),  # not rejected
        ([le(a + a * a, at="7")], "inconclusive"),  # rejected, but true
    ],
)
def test_a_printed_proof_must_fail_twice_at_the_named_link(links, verdict):
    claim = Claim("mine", "§1", "So.", paper="P", kind="error")
    claim.printed_proof(derivation(*links), fails_at="7")
    assert standing(report_of(claim)) == (verdict, [])


@pytest.mark.parametrize(("id", "kind"), [("other", None), ("mine", "error")])
def test_a_derivation_goes_only_with_its_own_true_claim(id, kind):
    with pytest.raises(ValueError, match=id):
        Claim(id, "§1", "So.", paper="P", kind=kind).derive(derivation(eq(a)))


def test_the_page_shows_what_was_checked_and_marks_what_was_only_read():
    given = at_most(0, a)
    made = derivation(le(2 * a, given, at="<i>"), given=[given], read=["<b>Plainly.</b>"])
    text = page(derived(made))
    for statement in (given, at_most(a, 2 * a)):
        assert formula(str(statement)) in text
    assert formula(str(equal(a, 2 * a))) not in text
    assert text.index("Read, not checked") < text.index(html.escape("<b>Plainly.</b>"))
    assert "(&lt;i&gt;)" in text


def test_each_fact_that_a_page_names_is_on_it():
    text = page(derived(DERIVATIONS["proposition-1"]))
    named = set(re.findall(r'href="#(fact-[^"]+)"', text))
    assert named == set(re.findall(r'id="(fact-[^"]+)"', text))
    assert len(named) == len(DERIVATIONS["proposition-1"].record()["facts"])


def test_every_formula_can_be_typeset():
    records = [made.record() for made in DERIVATIONS.values()]
    theorems = [each for record in records for each in record["theorems"] + record["definitions"]]
    theorems += [each for fact in fact_records([f.name for f in FACTS]) for each in fact["clauses"]]
    texts = {tex for each in theorems for tex in each["variables"] + each["given"] + each["shows"]}
    for step in (step for each in theorems for step in each["steps"]):
        texts.update(step.get("statements") or (step["left"], step["right"]))
    assert [tex for tex in texts if "\\" in formula(tex) or "<code" in formula(tex)] == []


def test_instances_take_the_sizes_that_are_asked_for():
    made, m = Derivation("mine"), size("m")
    made.shows(at_most(3, m), given=[at_most(3, m)], on=on(m=3))(lambda: ())
    (check,) = derived(made)["claims"][0]["checks"]
    assert (check["verdict"], check["inconclusive"]) == ("holds", 0)
    assert tried(replace(made.theorems[0], shows=(equal(m, 3),)), 20).failure is None
