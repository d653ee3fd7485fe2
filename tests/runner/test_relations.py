"""The runner must say no when it should, and nothing when it cannot tell."""

import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume
from hypothesis import strategies as st

from dlfe import Estimate, ToleranceError
from dlfe.exact.finite import LogSum
from theorems import draws
from theorems.runner import AtMost, Claim, Equal, Holds, Less, Undecided
from theorems.runner.outcome import run_check

x, u = sp.Symbol("x", real=True), sp.Symbol("u", positive=True)
ONE = Estimate(1, 1e-6)
# From the continued fraction of log₂ 3: closer than float64 can see.
CLOSE = LogSum({2: Fraction(9115015689657667)}), LogSum({3: Fraction(5750934602875680)})


@pytest.mark.parametrize(
    ("relation", "verdict"),
    [
        (Equal(ONE, 1 + 9e-7), "holds"),
        (Equal(ONE, 1 + 2e-6), "refuted"),
        (Equal(ONE, 1 - 2e-6), "refuted"),
        (Equal(ONE, ONE + 1.5e-6), "holds"),
        (Equal(Estimate(1, 0.1), 1), "inconclusive"),
        (Equal(Estimate(0, 1e-9), 0), "inconclusive"),
        (Equal(Estimate(0, 1e-9), 0, scale=1), "holds"),
        (Equal(np.ones(2), [1, 1.1], error=1e-3), "refuted"),
        (Equal([1e16, 2], [1e16, 3.0]), "refuted"),
        (Less([1.0, 1e16], [1.0, 2e16]), "inconclusive"),
        (Less([3.0, 1e16], [1.0, 1e16]), "refuted"),
        (Equal([ONE, Estimate(2, 1e-3)], [1, 2.0005]), "holds"),
        (Equal([ONE, Estimate(2, 1e-3)], [1.0005, 2]), "refuted"),
        (Equal(np.float32(1) / np.float32(3), 1 / 3), "holds"),
        (AtMost(np.uint8(5), np.uint8(3)), "refuted"),
        (Equal(Estimate(2, 1e-3) * Estimate(3, 1e-3), 6.005), "holds"),
        (Equal(Estimate(2, 1e-3) * Estimate(3, 1e-3), 6.0051), "refuted"),
        (Holds(sp.true), "holds"),
        (Holds(np.False_), "refuted"),
        (AtMost(ONE, 2), "holds"),
        (AtMost(2, ONE), "refuted"),
        (Less(ONE, 1.1), "holds"),
        (Less(ONE, 1), "inconclusive"),
        (Less(ONE, 0.9), "refuted"),
        (Equal(Fraction(1, 3), Fraction(1, 3) + Fraction(1, 10**30)), "refuted"),
        (Less(1, 1), "refuted"),
        (Equal([True, False], (True, True)), "refuted"),
        (Equal((x + 1) ** 2, x**2 + 2 * x + 1), "holds"),
        (Equal((x + 1) ** 2, x**2 + 1), "refuted"),
        (Equal(sp.Matrix([x, 0]), 0), "refuted"),
        (Equal(sp.log(6), sp.log(2) + sp.log(3)), "holds"),
        (Less(u / (1 + u), 1), "holds"),
        (AtMost(1, u / (1 + u)), "refuted"),
        (AtMost(x, 0), "inconclusive"),
        (Less(LogSum({2: Fraction(3)}), LogSum({3: Fraction(2)})), "holds"),
        (Equal(*CLOSE), "refuted"),
        (Less(*CLOSE), "holds" if CLOSE[0].expression() < CLOSE[1].expression() else "refuted"),
        (
            Less(*CLOSE[::-1]),
            "refuted" if CLOSE[0].expression() < CLOSE[1].expression() else "holds",
        ),
        (Holds(False, ""), "refuted"),
    ],
    ids=str,
)
def test_the_verdict_of_a_relation(relation, verdict):
    assert relation.judge().verdict == verdict


def outcome_of(attach, property):
    claim = Claim("id", "place", "statement", paper="paper")
    attach(claim)(property)
    return run_check(claim.checks[0], name="id", seed=0, shrink_steps=1000)


def on_integers(claim):
    return claim.for_all(st.integers(0, 10**6))


def test_instances_are_counted_once_each():
    seen = []
    outcome = outcome_of(on_integers, lambda n: Holds(seen.append(n) is None, ""))
    assert outcome.verdict == "holds"
    assert outcome.trials.conclusive == len(set(seen)) == len(seen) == outcome.check.wanted


def test_a_violation_is_shrunk_and_the_worst_margin_is_kept():
    outcome = outcome_of(on_integers, lambda n: AtMost(float(n), 1000.5))
    assert outcome.verdict == "refuted"
    assert outcome.trials.failure.arguments == (1001,)
    assert outcome.trials.worst.excess > 1
    assert outcome.trials.conclusive < 10, "the steps of shrinking are not instances"


def refuse(_):
    raise ToleranceError("too fine")


@pytest.mark.parametrize(
    ("attach", "property", "message"),
    [
        (lambda claim: claim.for_all(st.integers(0, 9)), lambda n: Holds(True, ""), "only 10 of"),
        (on_integers, lambda n: Undecided("no idea"), "no idea"),
        (on_integers, lambda n: iter(()), "only 0 of"),
        (on_integers, refuse, "too fine"),
        (on_integers, lambda n: Equal(np.ones((2, 1)), np.ones(2)), "shapes"),
        (on_integers, lambda n: Equal(1j, 1j), "real numbers"),
        (on_integers, lambda n: Equal([], []), "real numbers"),
        (on_integers, lambda n: Equal(1.0, 1.0, error=-1), "error is -1"),
        (on_integers, lambda n: Holds([False]), "True or False"),
        (on_integers, lambda n: Holds("note", False), "True or False"),
        (on_integers, lambda n: Holds(callable), "True or False"),
        (on_integers, lambda n: Holds(x > 0), "True or False"),
        (on_integers, lambda n: Equal(1, 2) and Equal(1, 1), "no truth value"),
        (on_integers, lambda n: assume(False), "assumption"),
        (lambda claim: claim.for_all(st.builds(lambda: 1 / 0)), Holds, "ZeroDivisionError"),
        (on_integers, lambda n: True, "must return or yield relations"),
        (on_integers, lambda n: None, "must return or yield relations"),
        (on_integers, lambda n: sys.exit(), "SystemExit"),
        (on_integers, lambda n: Equal(np.nan, 1.0), "NaN"),
        (on_integers, lambda n: AtMost(np.inf, 1.0), "infinity"),
        (lambda claim: claim.counterexample(0), lambda n: Equal(1 / n, 1), "ZeroDivisionError"),
        (lambda claim: claim.example(evidence="exact"), lambda: Equal(1.0, 1.0), "floats"),
        (lambda claim: claim.identity(), lambda: Equal(x * 0.5, u), "float"),
    ],
)
def test_what_shows_nothing_is_inconclusive(attach, property, message):
    outcome = outcome_of(attach, property)
    assert outcome.verdict == "inconclusive"
    assert message in outcome.message


def test_a_relation_that_is_returned_after_a_yield_counts():
    def both(n):
        yield Equal(n, n)
        return Equal(n, n + 1)

    assert outcome_of(on_integers, both).verdict == "refuted"


def test_sympy_gives_one_verdict_every_time():
    z = sp.Symbol("z")
    assert len({Equal(sp.sqrt(z * z), z).judge().verdict for _ in range(20)}) == 1


def test_a_draw_that_is_excused_does_not_count():
    def odd(n):
        return n % 2 == 1

    outcome = outcome_of(
        lambda claim: claim.for_all(st.integers(0, 10**6), unless=odd), lambda n: Equal(n % 2, 0)
    )
    assert outcome.verdict == "holds"
    assert outcome.trials.inconclusive > 20
    assert outcome.trials.last_doubt == "odd"


def test_the_spread_counts_sizes_separations_and_attained_bounds():
    outcome = outcome_of(
        lambda claim: claim.for_all(draws.hog(n=4, K=4)), lambda instance: AtMost(instance.d, 3)
    )
    spread = outcome.record()["spread"]
    assert spread["n"] == {"4": 100}
    assert min(spread["d"][d] for d in "123") > 10
    assert spread["bound"] == {"attained": spread["d"]["3"]}
    assert list(spread["separation"])[:3] == ["0 to 1", "1 to 3", "3 to 10"]


class Plain:
    def __init__(self, n):
        self.values = np.full(2000, 1.0)
        self.values[1000] += n * 1e-13


def test_objects_with_no_repr_are_told_apart_by_their_contents():
    seen = []
    outcome = outcome_of(
        lambda claim: claim.for_all(st.integers(0, 9).map(Plain), instances=10),
        lambda plain: Holds(seen.append(plain.values[1000]) is None, ""),
    )
    assert outcome.verdict == "holds"
    assert len(set(seen)) == len(seen) == 10


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: Claim("a", "§1", "So.", paper="P", kind="typo"), "kind is 'typo'"),
        (lambda: Claim("a", 1, "So.", paper="P"), "place must be a string"),
        (lambda: Claim("a", "§1", "So.", paper=None), "paper must be"),
        (lambda: outcome_of(lambda c: c.for_all(draws.kah), None), "must be a Hypothesis strategy"),
        (lambda: outcome_of(lambda c: c.for_all(st.none(), instances=0), None), "at least 1"),
        (lambda: Claim("a", "§1", "$\frac{a}{b}$", paper="P"), "control character"),
        (lambda: outcome_of(lambda c: c.for_all(st.data()), None), "cannot be replayed"),
        (lambda: outcome_of(lambda c: c.identity([]), None), "sizes is empty"),
        (lambda: outcome_of(lambda c: c.example(evidence="derived"), None), "evidence is"),
    ],
)
def test_a_claim_that_could_show_nothing_is_refused(misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse()
