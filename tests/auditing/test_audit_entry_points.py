import json
import os
import subprocess
import sys

import numpy as np
import pytest

import dlfe
from theorems import parametrize_with_laws
from theorems.auditing import command
from theorems.auditing.parametrize import LawNotMet
from theorems.cli import main

SOURCE = """
import numpy as np
from audited_helper import spread

print("loading")

def mine(problem, A):
    return spread(problem, A)

def broken(problem, A):
    return np.nan
"""
QUICK = ["--budget", "4"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "audited.py").write_text(SOURCE)
    (tmp_path / "audited_helper.py").write_text(
        "def spread(problem, A):\n    return (A.T @ problem.total @ A).trace()"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("audited.py:mine --law monotonicity", 0),
        ("audited.py:mine --law basis-invariance", 1),
        ("audited:mine --law monotonicity --expect-refuted basis-invariance", 0),
        ("dlfe:lda --law monotonicity --expect-refuted monotonicity", 1),
        ("audited.py:broken --law monotonicity --expect-refuted monotonicity", 3),
    ],
)
def test_the_exit_status(arguments, status):
    assert main(["audit", *arguments.split(), *QUICK]) == status


def test_json_is_alone_on_stdout_and_its_code_runs(capsys):
    main(["audit", "audited.py:mine", "--json", "--seed", "3", "--law", "basis-invariance", *QUICK])
    out, err = capsys.readouterr()
    card = json.loads(out)
    assert (card["criterion"], card["seed"], card["budget"]) == ("mine", 3, 4)
    assert "trying basis-invariance" in err
    names = {}
    exec(card["findings"]["basis-invariance"]["counterexample"]["code"], names)
    assert names["left"] != names["right"]


def test_the_table_and_the_code_are_printed(capsys):
    main(["audit", "audited:mine", "--code", "--quiet", "--law", "basis-invariance", *QUICK])
    out, err = capsys.readouterr()
    assert "basis-invariance     refuted" in out
    assert "from audited import mine" in out
    assert "trying" not in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("audited.py", "must be FILE.py:FUNCTION"),
        ("absent.py:mine", "there is no file absent.py"),
        ("absent:mine", "raised ModuleNotFoundError"),
        ("audited.py:yours", "no function named yours"),
        ("audited.py:mine --budget 0", "budget is 0"),
    ],
)
def test_bad_usage_is_explained(arguments, message, capsys):
    assert main(["audit", *arguments.split()]) == 2
    assert message in capsys.readouterr().err


@parametrize_with_laws([dlfe.lda, dlfe.hda], laws=["basis-invariance", "monotonicity"], budget=4)
def test_the_decorator(criterion, check):
    check(criterion)


def test_expected_failures_are_strict_and_carry_their_reasons():
    law = "bayes-optimal-kah"
    mark = parametrize_with_laws(
        [dlfe.lda, dlfe.hda],
        expected_failures=lambda f: {law: "one covariance"} if f is dlfe.lda else {},
        laws=[law],
        budget=30,
    )
    failing, passing = mark.args[1]
    assert (failing.id, passing.marks) == (f"lda-{law}", ())
    assert failing.marks[0].kwargs == {
        "reason": "one covariance",
        "raises": LawNotMet,
        "strict": True,
    }
    check = failing.values[1]
    with pytest.raises(LawNotMet, match=r"problem = dlfe\.GaussianProblem"):
        check(dlfe.lda)
    with pytest.raises(RuntimeError, match="returned NaN"):
        check(lambda *_: np.nan)
    with pytest.raises(ValueError, match="expected_failures names 'kah'"):
        parametrize_with_laws(dlfe.lda, expected_failures={"kah": "a typo"})


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("def f(problem, A): sys.exit()", 3),
        ("f = dlfe.criterion(domain=lambda *_: sys.exit(0))(dlfe.lda.function)", 3),
        ("f = dlfe.criterion(resolution=lambda *_: sys.exit(0))(dlfe.lda.function)", 3),
        ("sys.exit(0)", 2),
    ],
)
def test_an_exit_is_no_pass(source, status, tmp_path, capsys):
    (tmp_path / "leaving.py").write_text(f"import sys, dlfe\n{source}")
    assert main(["audit", "leaving.py:f", "--law", "basis-invariance", *QUICK]) == status
    assert "called sys.exit(" in "".join(capsys.readouterr())


def test_an_interrupt_keeps_the_laws_that_were_finished(monkeypatch, capsys):
    def interrupt(_, law, *counts):
        if law == "monotonicity":
            raise KeyboardInterrupt

    monkeypatch.setattr(command._Progress, "__call__", interrupt)
    assert main(["audit", "dlfe:lda", *QUICK]) == 130
    out, err = capsys.readouterr()
    assert "label-invariance     holds" in out
    assert "monotonicity" not in out
    assert "interrupted" in err


def test_the_code_runs_from_anywhere_and_prints_in_any_encoding(tmp_path):
    (tmp_path / "σ.py").write_text(SOURCE.replace("mine", "σ"), encoding="utf-8")
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()

    def python(*arguments, encoding):
        variables = os.environ | {"PYTHONIOENCODING": encoding}
        options = {"cwd": elsewhere, "env": variables, "capture_output": True, "encoding": encoding}
        return subprocess.run([sys.executable, *arguments], **options)

    audit = ["-m", "theorems", "audit", "../σ.py:σ", "--law", "basis-invariance", "--code", *QUICK]
    assert "refuted" in python(*audit, encoding="cp1252").stdout
    code = python(*audit, encoding="utf-8").stdout.partition("# basis-invariance")[2]
    assert "assert" in code
    assert python("-c", code, encoding="utf-8").returncode == 0
