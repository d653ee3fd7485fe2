"""The papers' derivations: what is accepted, what is rejected, and that each line counts."""

import json
import subprocess
import sys
from dataclasses import replace
from graphlib import TopologicalSorter

import pytest
from derivation_trials import DERIVATIONS, PRINTED, SOUND, tried

from theorems.derivation import equal
from theorems.derivation.checker import check
from theorems.derivation.steps import Chain
from theorems.runner.catalogue import all_claims


def test_each_is_attached_to_its_claim():
    attached = {
        claim.id: check.derivation
        for claim in all_claims()
        for check in claim.checks
        if check.derivation
    }
    assert attached == DERIVATIONS


@pytest.mark.parametrize("id", PRINTED)
def test_a_printed_proof_fails_twice_at_the_link_that_is_wrong(id):
    record = DERIVATIONS[id].record()
    assert record["rejected_at"] == PRINTED[id]
    *before, last = record["theorems"][0]["steps"]
    assert [step["checked"] for step in (*before, last)] == [True] * len(before) + [False]
    trials = tried(DERIVATIONS[id].theorems[0], 100)
    assert f"({PRINTED[id]})" in trials.failure.cause.note


def spoiled_links(link):
    yield replace(link, right=2 * link.right)
    yield replace(link, right=-link.right)
    if link.relation is not equal:
        yield replace(link, relation=equal)
    for at in range(len(link.reasons)):
        yield replace(link, reasons=link.reasons[:at] + link.reasons[at + 1 :])


def spoiled_proofs(steps):
    for at, step in enumerate(steps):
        yield steps[:at] + steps[at + 1 :]
        for place, link in enumerate(step.links if isinstance(step, Chain) else ()):
            for spoiled in spoiled_links(link):
                links = (*step.links[:place], spoiled, *step.links[place + 1 :])
                # Twice 0 is still 0.
                if not str(link.right).startswith("0") or spoiled.right == link.right:
                    yield (*steps[:at], replace(step, links=links), *steps[at + 1 :])


@pytest.mark.parametrize("id", SOUND)
def test_no_step_side_or_reason_can_be_spoiled(id):
    SOUND[id].check()
    for theorem in SOUND[id].theorems:
        for steps in spoiled_proofs(theorem.steps):
            assert check(replace(theorem, proof=steps.__iter__)).fault, (theorem.name, steps)


@pytest.mark.parametrize("id", SOUND)
def test_no_claims_hypothesis_can_be_left_out(id):
    """Except where a model is assumed whole, as its definition has it, and only a part is used."""
    spare = {
        (theorem.name, str(hypothesis))
        for theorem in SOUND[id].theorems
        for hypothesis in theorem.given
        if theorem.kind == "claim"
        and not check(
            replace(theorem, given=tuple(h for h in theorem.given if h != hypothesis))
        ).fault
    }
    assert {name for name, _ in spare} <= {
        "no source is smaller",
        "a source can be widened",
        "the source keeps error and information",
    }, spare


def test_the_claims_that_derivations_use_are_derived_and_form_no_cycle():
    uses = {id: derivation.uses for id, derivation in DERIVATIONS.items()}
    assert {used for ids in uses.values() for used in ids} <= SOUND.keys()
    TopologicalSorter(uses).prepare()
    assert uses["lemma-4"] == ["equation-a38", "proposition-4-kah-zil"]


def test_the_record_holds_the_statement_that_was_checked():
    record = json.loads(json.dumps(DERIVATIONS["equation-a12"].record()))
    claim = record["theorems"][-1]
    assert claim["given"] == [r"A \text{ has full column rank}"]
    assert claim["shows"] == [r"I(\Omega; {A}^\top X) \le I(\Omega; X)"]
    assert [(step["relation"], step["at"]) for step in claim["steps"]] == [
        (r"\le", "A.15"),
        ("=", "A.12"),
    ]
    assert claim["steps"][0]["right"] == claim["steps"][1]["left"]
    assert {"The chain rule", "Conditional probability"} <= set(record["facts"])
    assert "Ky Fan's principle" not in record["facts"]


def test_to_list_the_derivations_needs_no_sympy():
    script = (
        "import sys; from theorems.petridis2004.proofs import DERIVATIONS;"
        "[each.uses for each in DERIVATIONS.values()]; assert 'sympy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
