"""Each clause of each fact is well formed, is used, and has instances that can refute it."""

from dataclasses import replace
from pathlib import Path

import pytest
from derivation_trials import SOUND, tried

from theorems.derivation import at_most, equal
from theorems.derivation.checker import check, rests_on
from theorems.derivation.facts import FACTS

by_fact = pytest.mark.parametrize("fact", FACTS, ids=lambda fact: fact.name)


@by_fact
def test_it_is_defined_wherever_its_hypotheses_hold(fact):
    assert [check(clause).fault for clause in fact.clauses] == [""] * len(fact.clauses)


def false_variants(statement):
    left, right = statement.arguments if len(statement.arguments) == 2 else (None, None)
    if statement.operator is equal and not str(right).startswith("0"):
        yield equal(left, right * 101 / 100)
    if statement.operator is at_most:
        yield at_most(right, left)


@by_fact
def test_its_instances_refute_a_wrong_version(fact):
    for clause in fact.clauses:
        for variant in (wrong for shown in clause.shows for wrong in false_variants(shown)):
            failure = tried(replace(clause, shows=(variant,)), 20).failure
            assert failure, variant
            assert not isinstance(failure.cause, Exception)


@by_fact
def test_each_clause_is_used(fact):
    used = rests_on(theorem for derivation in SOUND.values() for theorem in derivation.theorems)
    assert [clause.shows for clause in fact.clauses if clause not in used] == []


@by_fact
def test_the_manual_lists_it(fact):
    page = Path(__file__).parents[2] / "docs" / "derivations.md"
    assert f"| {fact.name} |" in page.read_text(encoding="utf-8")
