"""A user's own claims, in a folder away from ours."""

import json
import re

import pytest

HEAD = """
import sys
import pytest
from hypothesis import strategies as st
from theorems.runner import AtMost, Claim, Figure, Holds, Paper

def true(id, **facts):
    claim = Claim(id, "§1", "So.", **{"paper": "P"} | facts)
    claim.example()(lambda: Holds(True, ""))
    return claim
"""
WRONG = """
optimist = Claim("optimist", "§1", "All numbers are small.", paper="P")
pessimist = Claim("pessimist", "§2", "0 is small.", paper="P", kind="error")

@optimist.for_all(st.integers(0, 999), evidence="exact")
@pessimist.counterexample(0, evidence="exact")
def small(n):
    return AtMost(n, 5, "the bound")

optimist.example(1)(small)
"""


@pytest.fixture
def write(tmp_path):
    def file(code, name="test_mine.py"):
        (tmp_path / name).write_text(HEAD + code, encoding="utf-8")

    return file


@pytest.fixture
def verify(run, tmp_path):
    return lambda *options: run(tmp_path, "theorems", "verify", *options or ["."])


def test_a_path_runs_its_claims_alone_and_the_report_is_of_their_paper(write, verify, tmp_path):
    write("""
drawn = Figure("A line", lambda axes: axes.plot([0, 1]), ["mine"])
paper = Paper("Me (2027)", "My <full> title", figures=[drawn, Figure("Other", print, ["lemma-1"])])
true("mine", paper=paper, uses=["lemma-2"])

def test_something_else():
    assert False
""")
    status, output = verify("test_mine.py", "--dlfe-report=out", "-n", "1")
    assert (status, "1 claim: 1 holds" in output) == (0, True), output
    report = json.loads((tmp_path / "out" / "verdicts.json").read_text(encoding="utf-8"))
    assert [claim["id"] for claim in report["claims"]] == ["mine"]
    html = (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    assert "My &lt;full&gt; title" in html
    assert html.count("<figure ") == 1
    assert not re.search("Petridis|Loog|2004", re.sub('"data:.*?"', "", html))


def test_one_line_switches_the_runner_on_and_its_absence_is_loud(write, run, tmp_path):
    write(WRONG)
    status, output = run(tmp_path, "pytest")
    assert status == 1
    (line,) = set(re.findall(r"project: (pytest_plugins = \[.*\])", output))
    (tmp_path / "conftest.py").write_text(line, encoding="utf-8")
    status, output = run(tmp_path, "pytest")
    assert status == 1
    assert "small: not so: the bound: 6 <= 5" in output
    assert "REFUTED: FAILED" in output
    assert "HOLDS: FAILED" in output


def test_the_last_failures_are_run_alone(write, verify):
    write(WRONG)
    assert "2 failed, 1 passed" in verify()[1]
    assert re.search(r"2 failed(, 1 deselected)? in", verify(".", "--lf")[1])


def test_a_claim_that_is_checked_in_part_does_not_hold(write, verify):
    write(WRONG)
    status, output = verify(".", "-k", "optimist and example")
    assert (status, "INCONCLUSIVE: PARTIAL" in output) == (0, True)
    assert "0 hold" in output
    assert "1 claim has more" in output


def test_uses_may_name_a_claim_of_a_neighbouring_file(write, verify):
    write("a = true('a')", "test_first.py")
    write("true('b', uses=['a'])")
    assert verify("test_mine.py")[0] == 0
    write("from test_first import a\ntrue('b', uses=[a.id])")
    assert "1 claim:" in verify("test_mine.py")[1]


@pytest.mark.parametrize("files", [("test_a.py", "test_b.py"), ("test_b.py", "test_a.py")])
def test_checks_count_in_whichever_file_they_are_attached(write, verify, files):
    write("shared = true('shared'); true('unnamed')", "paper.py")
    write("import paper; paper.shared.example()(lambda: Holds(True))", "test_a.py")
    write("import paper; paper.shared.example()(lambda: Holds(False))", "test_b.py")
    assert "1 failed, 3 passed" in verify(*files)[1]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("true('a', uses=['lemma-9'])", "'lemma-9', which is the id of no claim"),
        ("true('a', uses=['b']); true('b', uses=['a'])", "goes in a circle"),
        ("true('a'); true('a')", "two claims have the id a"),
        ("Claim('a', '§1', 'So.', paper='P')", "a has no check"),
        ("Claim('a', '§1', 'So.', paper='P').step()(lambda: Holds(True))", "a has no check"),
        (
            "from flint import arb\ntrue('a').example(evidence='exact')(lambda: AtMost(arb(1), 2))",
            "but compares balls",
        ),
        ("true('a').example()(lambda: AtMost(1, 3, 2))", "two sides and then a text"),
        ("@true('a').example()\ndef f():\n AtMost(2, 1)\n yield AtMost(1, 2)", "is never judged"),
        ("true('a').example()(lambda: pytest.skip())", "so its claim has no verdict"),
        ("true('a').example()(lambda: pytest.xfail())", "so its claim has no verdict"),
        ("true('a').example()(lambda: sys.exit(0))", "SystemExit"),
        ("true('a').example()(lambda: 1 / 0)", "ZeroDivisionError"),
        ("true('a', paper=Paper('P', figures=[Figure('F', lambda _: 1 / 0)]))", "ZeroDivision"),
        ("true('a').example(lambda: Holds(False))", "with @ and ()"),
        ("true('a', paper=Paper('P', figures=[Figure('F', print, 'typo')]))", "names 'typo'"),
        ("true('a'); pytest.importorskip('no_such_module')", "its claims have no verdict"),
        ("", "No claim was checked"),
    ],
)
def test_what_was_not_done_never_passes(write, verify, code, message):
    write(code)
    status, output = verify(".", "--dlfe-report=out")
    assert status != 0
    assert message in output
    assert "Every verdict is the recorded one" not in output
    assert "pluggy" not in output.partition("\n\n")[2]


def test_a_helper_that_hides_another_of_its_name_is_named(write, verify, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        write(f"true('{folder}')", f"{folder}/lemmas.py")
        write("import lemmas", f"{folder}/test_{folder}.py")
    status, output = verify()
    assert (status != 0, "lemmas.py; rename one" in output) == (True, True)


def test_arrays_that_change_in_place_do_not_change_a_verdict(write, verify):
    write("""
import numpy as np

claim, stored = true("a"), np.ones(1)

@claim.example(stored)
@claim.example(stored)
def grows(v):
    before = AtMost(v, 1.5)
    v += 1
    return [before, AtMost([np.float32(0.1), 0.2], [0.1, 0.2])]
""")
    assert verify()[0] == 0


@pytest.mark.parametrize("second", ["first", "true('other')"])
def test_an_interrupted_run_is_not_reported_as_a_pass(write, verify, tmp_path, second):
    write(f"""
def interrupt():
    raise KeyboardInterrupt

first = true("first")
{second}.example()(interrupt)
""")
    status, output = verify(".", "--dlfe-report=.", "-p", "no:randomly")
    assert (status, "THE RUN DID NOT PASS" in output) == (pytest.ExitCode.INTERRUPTED, True)
    assert "This run failed" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_a_module_with_one_of_our_names_is_named(write, run, verify, tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "strategies.py").write_text("mine = 1", encoding="utf-8")
    write("from strategies import mine", "paper/test_mine.py")
    results = [
        verify("paper"),
        run(tmp_path, "theorems", "audit", "paper/test_mine.py:true"),
        run(tmp_path / "paper", "theorems", "verify"),
    ]
    for status, output in results:
        assert status != 0
        assert "strategies.py clashes with the package `strategies`" in output
