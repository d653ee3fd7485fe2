"""Whole runs of our own claims, as a user starts them."""

import json
import re

import pytest

VERIFY = ("theorems", "verify")
SELECTION = ("-k", "equation-a27 or equation-35 or ye-scatter-sum")
ONE = ("-k", "ye-gram")


def table_in(result):
    status, output = result
    assert status == 0, output
    assert "Module already imported" not in output
    assert "Every verdict is the recorded one." in output
    return output.partition(" verdicts ")[2].partition("recorded one.")[0]


def report_in(folder):
    return json.loads((folder / "verdicts.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def plain(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    table = table_in(run(folder, *VERIFY, *SELECTION, "--dlfe-report=out", "-p", "no:randomly"))
    return table, report_in(folder / "out")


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
    assert "2 statements are false as printed (misprint: 2), and 2 have a repair" in table
    assert report["claims"][1]["instances"] >= 100


def test_two_workers_give_the_same_table(run, plain, tmp_path):
    assert table_in(run(tmp_path, *VERIFY, *SELECTION, "-n", "2")) == plain[0]


def test_any_order_gives_the_same_table(run, plain, tmp_path):
    hook = "def pytest_collection_modifyitems(items): items[:] = items[::-2] + items[-2::-2]"
    (tmp_path / "riffle.py").write_text(hook, encoding="utf-8")
    assert table_in(run(tmp_path, *VERIFY, *SELECTION, "-p", "riffle")) == plain[0]


def test_another_seed_gives_other_instances(run, plain, tmp_path):
    table = table_in(run(tmp_path, *VERIFY, *SELECTION, "--hypothesis-seed=7"))
    assert table.replace("seed 7", "seed 0") != plain[0]


def test_a_deep_run_takes_a_fresh_seed_and_more_instances_at_any_verbosity(run, tmp_path):
    deep = ("--hypothesis-profile=deep", "--hypothesis-verbosity=verbose", "--dlfe-report=.")
    table_in(run(tmp_path, *VERIFY, "-k", "equation-a21", *deep))
    report = report_in(tmp_path)
    assert report["profile"] == "deep"
    assert report["seed"] != 0
    assert report["claims"][0]["instances"] >= 5000


def test_the_package_can_be_named(run, tmp_path):
    assert "ye-gram" in table_in(run(tmp_path, "pytest", "--pyargs", "theorems", *ONE))
    status, output = run(tmp_path, "pytest", "--pyargs", "theorems", *ONE, "-n", "1")
    assert status != 0
    assert "run `dlfe verify" in output


def test_no_other_plugin_is_needed(run, tmp_path):
    assert "ye-gram" in table_in(run(tmp_path, *VERIFY, *ONE, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1"))


def test_a_report_that_cannot_be_written_is_refused_before_the_run(run, tmp_path):
    (tmp_path / "taken").touch()
    for place in ("taken", "taken/below"):
        status, output = run(tmp_path, *VERIFY, f"--dlfe-report={place}")
        assert (status, "must name a folder" in output) == (pytest.ExitCode.USAGE_ERROR, True)
        assert "Traceback" not in output


def test_the_report_does_not_depend_on_the_summary_or_the_encoding(run, tmp_path):
    options = ("--no-summary", "--dlfe-report=.")
    assert run(tmp_path, *VERIFY, *ONE, *options, PYTHONIOENCODING="ascii")[0] == 0
    assert {"index.html", "verdicts.tex"} <= {path.name for path in tmp_path.iterdir()}
    assert report_in(tmp_path)["passed"]


def test_an_id_selects_no_check_of_another_claim(run, tmp_path):
    _, listed = run(tmp_path, *VERIFY, "--collect-only", "-q", "-k", "example-2")
    ids = set(re.findall(r"::(.*)\[", listed))
    assert ids == {"example-2", "example-2-repaired", "example-2-zil", "example-2-mirrored"}


def test_other_test_runs_never_see_the_runner(run, tmp_path):
    assert "--dlfe" not in run(tmp_path, "pytest", "--help")[1]


def test_importing_dlfe_loads_numpy_and_scipy_alone(run, tmp_path):
    # From NumPy 2.6 on, SciPy itself loads pytest where that is installed.
    code = "import sys, scipy.special\nold = {*sys.modules}\nimport dlfe\n"
    code += "print(*{*sys.modules} - old)"
    (tmp_path / "probe.py").write_text(code, encoding="utf-8")
    loaded = set(run(tmp_path, "probe")[1].split())
    assert "dlfe" in loaded
    assert not loaded & {"sympy", "flint", "hypothesis", "pytest", "sklearn", "matplotlib"}
