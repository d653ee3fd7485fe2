"""A check is worth what it can refute: each false variant goes through its claim's own check."""

import ast
import tomllib
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from theorems.runner import Claim
from theorems.runner.catalogue import all_claims
from theorems.runner.outcome import run_check

LISTED = tomllib.loads(Path(__file__).with_name("false_variants.toml").read_text(encoding="utf-8"))
KNOWN, UNSEEN = ([SimpleNamespace(**each) for each in LISTED[key]] for key in ("known", "unseen"))

# What the edits may use, besides the names of the claim's own file.
PRELUDE = """
import dlfe
import numpy as np
from dlfe.arrays import complement
from dlfe.criteria import literature
from scipy.linalg import eigh, null_space as null_space_of
from theorems import draws
from theorems.runner import Less
"""


def edited_checks(variant):
    """The claim's checks of that name, from its file as edited. Draws and counts are its own."""
    (claim,) = (claim for claim in all_claims() if claim.id == variant.claim)
    source = claim.home.read_text(encoding="utf-8")
    (node,) = (n for n in ast.parse(source).body if getattr(n, "name", "") == variant.check)
    lines = source.splitlines(keepends=True)
    place = slice(node.decorator_list[0].lineno - 1, node.end_lineno)
    text = "".join(lines[place])
    for old, new in variant.edits:
        assert old in text
        text = text.replace(old, new)
    lines[place] = [text]
    names = {}
    exec(PRELUDE + "".join(lines), names)
    (edited,) = (c for c in names.values() if isinstance(c, Claim) and c.id == claim.id)
    return [check for check in edited.checks if check.property.__name__ == variant.check]


@pytest.mark.parametrize("variant", KNOWN + UNSEEN, ids=lambda v: f"{v.claim}: {v.change}")
def test_it_is_refuted(variant, pytestconfig):
    seed, outcomes = int(pytestconfig.getoption("hypothesis_seed") or 0), []
    for check in edited_checks(variant):
        outcomes.append(run_check(check, name=variant.check, seed=seed, shrink_steps=0))
        if outcomes[-1].verdict == "refuted":
            return
    pytest.fail(f"not refuted: {[(outcome.verdict, outcome.message) for outcome in outcomes]}")


def test_each_lemma_and_proposition_has_three():
    counts = Counter("-".join(variant.claim.split("-")[:2]) for variant in KNOWN)
    numbered = [f"lemma-{i}" for i in range(1, 5)] + [f"proposition-{i}" for i in range(1, 7)]
    assert [id for id in numbered if counts[id] < 3] == []
