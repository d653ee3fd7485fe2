"""Whole runs, as a user starts them."""

import json
import re
import subprocess
import sys

import pytest

SELECTION = ["-k", "equation-a27 or equation-35 or ye-scatter-sum"]
WRONG = """
from hypothesis import strategies as st
from theorems.runner import AtMost, Claim

optimist = Claim("optimist", "§1", "All numbers are small.", paper="P")
pessimist = Claim("pessimist", "§2", "0 is small.", paper="P", kind="error")

@optimist.for_all(st.integers(0, 999), evidence="exact")
@pessimist.counterexample(0, evidence="exact")
def small(n):
    return AtMost(n, 5)
"""
INTERRUPTED = """
from theorems.runner import Claim, Holds

def interrupt():
    raise KeyboardInterrupt

first, other = (Claim(id, "§1", "So.", paper="P") for id in ("first", "other"))
first.example()(lambda: Holds(True, ""))
{}.example()(interrupt)
other.example()(lambda: Holds(True, ""))
"""


def run(folder, *arguments):
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def verify(folder, *options):
    result = run(folder, "theorems", "verify", *options)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Module already imported" not in result.stdout
    return result.stdout.partition(" verdicts ")[2].partition("recorded one.")[0]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    table = verify(folder, *SELECTION, "--dlfe-report=out")
    return table, json.loads((folder / "out" / "verdicts.json").read_text(encoding="utf-8"))


def test_the_table_and_the_file_hold_the_selected_claims(plain):
    table, report = plain
    verdicts = {claim["id"]: claim["verdict"] for claim in report["claims"]}
    assert verdicts == {
        "equation-35": "refuted",
        "equation-35-repaired": "holds",
        "equation-a27": "refuted",
        "equation-a27-repaired": "holds",
        "ye-scatter-sum": "holds",
    }
    assert all(f"\n{id} " in table for id in verdicts)
    assert report["claims"][1]["evidence"] == ["symbolic", "numeric"]
    assert report["claims"][1]["instances"] >= 100


def test_two_workers_give_the_same_table(plain, tmp_path):
    assert verify(tmp_path, *SELECTION, "-n", "2") == plain[0]


def test_another_seed_gives_other_instances(plain, tmp_path):
    table = verify(tmp_path, *SELECTION, "--hypothesis-seed=7")
    assert table.replace("seed 7", "seed 0") != plain[0]


def test_a_deep_run_takes_a_fresh_seed_and_more_instances(tmp_path):
    verify(tmp_path, "-k", "example-4-kah", "--hypothesis-profile=deep", "--dlfe-report=.")
    report = json.loads((tmp_path / "verdicts.json").read_text(encoding="utf-8"))
    assert report["profile"] == "deep"
    assert report["seed"] != 0
    assert report["claims"][0]["instances"] >= 5000


def test_a_verdict_that_is_not_the_recorded_one_fails_the_run(tmp_path):
    (tmp_path / "conftest.py").write_text("from theorems.conftest import *", encoding="utf-8")
    (tmp_path / "test_wrong.py").write_text(WRONG, encoding="utf-8")
    result = run(tmp_path, "pytest")
    assert result.returncode == 1
    assert "not so: 6 ≤ 5" in result.stdout
    assert "REFUTED: FAILED" in result.stdout
    assert "HOLDS: FAILED" in result.stdout


@pytest.mark.parametrize(
    ("second", "ending"), [("first", "1 NOT AS RECORDED"), ("other", "THE RUN DID NOT PASS")]
)
def test_an_interrupted_run_is_not_reported_as_a_pass(tmp_path, second, ending):
    (tmp_path / "conftest.py").write_text("from theorems.conftest import *", encoding="utf-8")
    (tmp_path / "test_cut.py").write_text(INTERRUPTED.format(second), encoding="utf-8")
    assert ending in run(tmp_path, "pytest", "--dlfe-report=.").stdout
    assert "This run failed" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_an_id_selects_no_check_of_another_claim(tmp_path):
    listed = run(tmp_path, "theorems", "verify", "--collect-only", "-q", "-k", "example-2").stdout
    ids = set(re.findall(r"::(.*)\[", listed))
    assert ids == {"example-2", "example-2-repaired", "example-2-zil"}


def test_other_test_runs_never_see_the_runner(tmp_path):
    assert "dlfe" not in run(tmp_path, "pytest", "--help").stdout


def test_importing_dlfe_loads_numpy_and_scipy_alone(tmp_path):
    (tmp_path / "probe.py").write_text("import sys, dlfe; print(*sys.modules)", encoding="utf-8")
    loaded = set(run(tmp_path, "probe").stdout.split())
    assert "numpy" in loaded
    assert not loaded & {"sympy", "hypothesis", "pytest", "sklearn", "matplotlib", "strategies"}
