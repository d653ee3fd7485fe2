"""Relations between balls, and the promise that no refutation rests on floats."""

import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from flint import arb

from dlfe import Estimate, exact
from theorems.petridis2004 import test_6_examples as table
from theorems.petridis2004.optima import is_lda_optimal
from theorems.petridis2004.stored import OBLIQUE, equally_likely, shifted_and_stretched
from theorems.runner import AtMost, Claim, Equal, Less
from theorems.runner.catalogue import all_claims
from theorems.runner.outcome import run_check

ONE, THIRD = arb(1, 0.125), arb(1) / 3


@pytest.mark.parametrize(
    ("relation", "verdict"),
    [
        (Less(ONE, 2), "holds"),
        (AtMost(ONE, arb(2, 0.5)), "holds"),
        (Less(ONE, sp.sqrt(2)), "holds"),
        (AtMost(2, ONE), "refuted"),
        (Less(2, ONE), "refuted"),
        (Equal(ONE, Fraction(3, 2)), "refuted"),
        (Equal(ONE, ONE), "inconclusive"),
        (AtMost(ONE, ONE), "inconclusive"),
        (Less(ONE, 1), "inconclusive"),
        (Less(ONE, Fraction(11, 10)), "inconclusive"),
        (AtMost(Fraction(11, 10), ONE), "inconclusive"),
        (Equal(THIRD, sp.Rational(1, 3)), "inconclusive"),
        (Equal(arb(1), 1), "holds"),
        (Less(arb(1), 1), "refuted"),
        (AtMost(arb.nan(), 1), "inconclusive"),
        (Equal(arb.nan(), 1), "inconclusive"),
        (Less([THIRD, ONE], 2), "holds"),
        (Less([THIRD, ONE], 1), "inconclusive"),
        (Less([ONE, THIRD], [1, 0]), "refuted"),
    ],
    ids=str,
)
def test_a_verdict_is_true_of_every_point_of_a_ball(relation, verdict):
    judgement = relation.judge()
    assert (judgement.verdict, judgement.margin) == (verdict, None)


def run(check):
    return run_check(check, name="id", seed=0, shrink_steps=0)


@pytest.mark.parametrize(
    "relation",
    [
        AtMost(ONE, 0.5),
        AtMost(np.float64(2), ONE),
        AtMost(ONE, Estimate(0, 1e-9)),
        AtMost([ONE, 2.0], 0),
        AtMost([Fraction(1), 2.0], 0),
        AtMost(ONE, 0, error=1e-9),
    ],
    ids=str,
)
def test_a_float_refutes_only_as_numeric_evidence(relation):
    claim = Claim("id", "place", "statement", paper="paper", kind="error")
    for evidence in ("certified", "numeric"):
        claim.counterexample(evidence=evidence)(lambda: relation)
    assert [run(check).verdict for check in claim.checks] == ["inconclusive", "refuted"]


def test_beside_a_float_a_ball_keeps_its_radius():
    assert AtMost(ONE, 0.9).judge().verdict == "inconclusive"


def stored(claim):
    return [check for check in claim.checks if check.method == "counterexample"]


@pytest.mark.parametrize("claim", [c for c in all_claims() if c.kind], ids=lambda c: c.id)
def test_each_false_claim_has_a_stored_counterexample_and_none_is_numeric(claim):
    assert stored(claim)
    assert "numeric" not in {check.evidence for check in stored(claim)}


def test_no_counterexample_that_is_called_exact_compares_balls():
    for check in (check for claim in all_claims() for check in stored(claim)):
        if check.evidence == "exact":
            sides = run(check).trials.failure.cause
            assert not any(isinstance(side, arb) for side in vars(sides).values())


HALF = sp.S.Half


@pytest.mark.parametrize(
    ("id", "arguments"),
    [
        ("proposition-1-needs-rank", (equally_likely([0, 0], [0, 2]), [0, 1], [1, 1])),
        ("proposition-1-needs-rank", (equally_likely([0, 0], [0, 2]), [1, 0], [0, 1])),
        ("proposition-2-needs-zil", (equally_likely([0, 0], [0, 2]), HALF, 0)),
        ("proposition-2-needs-zil", (shifted_and_stretched(2), sp.Rational(1, 5), 0)),
        ("proposition-5-needs-rank", (shifted_and_stretched(3), [1, 1, 0], [1, 0, 0])),
        ("unsupervised-recovery-needs-rank", (equally_likely([0, 0], [0, 4]), HALF, HALF)),
        (
            "bayes-optimality-necessary-needs-winners",
            (equally_likely([-1, 0], [1, 0], [0, 1]),),
        ),
    ],
)
def test_what_is_no_counterexample_refutes_nothing(id, arguments):
    """Either the claim holds on the problem, or the matrix is not the optimum it is said to be."""
    (check,) = (check for claim in all_claims() if claim.id == id for check in stored(claim))
    assert run(replace(check, cases=[arguments])).verdict != "refuted"


def test_only_the_top_eigenvectors_are_lda_optimal():
    axes = ([2, 1], [1, -1], [4, 1])
    assert [is_lda_optimal(OBLIQUE, sp.Matrix(A)) for A in axes] == [True, False, False]


@pytest.mark.parametrize("column", range(4))
def test_a_wrong_last_decimal_in_the_table_is_refuted(column):
    values = [sp.Rational(value) for value in table.VALUES_2]
    values[column] += sp.Rational(1, 10**10)
    relations = table.the_maxima_round_to_these(exact.examples.example_2(), values)
    assert [relation.judge().verdict for relation in relations].count("refuted") == 1


@pytest.mark.parametrize("number", "1234")
def test_the_errata_quote_the_certified_table(number):
    page = (Path(__file__).parents[2] / "docs" / "errata.md").read_text(encoding="utf-8")
    angles = table.ANGLES_3 if number == "3" else table.AT_THE_SOURCE
    cells = zip(angles, getattr(table, f"VALUES_{number}"), strict=True)
    assert " | ".join(f"{angle}, {value.lstrip('-')}" for angle, value in cells) in page


def test_importing_dlfe_loads_no_ball_arithmetic():
    code = "import sys, dlfe; sys.exit(bool({'flint', 'dlfe.certified'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
