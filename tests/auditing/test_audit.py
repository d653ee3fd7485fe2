import json
import runpy
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import dlfe
from dlfe.criteria.literature import bhattacharyya, pca, quadratic_information, saon, trace_ratio
from theorems import audit
from theorems.auditing import LAWS
from theorems.auditing.corners import allotted

ROOT = Path(__file__).parents[2]
KNOWN = runpy.run_path(str(ROOT / "benchmarks" / "known_criteria.py"))
HOG, KAH, ZIL = list(LAWS)[4:]
card_of = cache(lambda criterion: audit(criterion, budget=30))


def refuted(card):
    assert all(finding.verdict != "inconclusive" for finding in card.values()), card
    return [law for law, finding in card.items() if finding.verdict == "refuted"]


def uncentred(problem, A):
    return (problem.means[0] @ A).sum()


def test_the_hierarchy_of_the_paper():
    assert refuted(card_of(dlfe.lda)) == [KAH, ZIL]
    assert refuted(card_of(dlfe.hda)) == [ZIL]
    assert refuted(audit(dlfe.mmi, budget=3)) == []


@pytest.mark.parametrize(
    "criterion", [dlfe.lda, dlfe.hda, trace_ratio, saon, bhattacharyya, quadratic_information, pca]
)
def test_the_table_in_the_docs(criterion):
    page = (ROOT / "docs" / "auditing.md").read_text(encoding="utf-8")
    (row,) = (line for line in page.splitlines() if line.startswith(f"| `{criterion.name}` |"))
    cells = zip(LAWS, row.split("|")[2:-1], strict=True)
    assert refuted(card_of(criterion)) == [law for law, cell in cells if "refuted" in cell]


@pytest.mark.parametrize(
    "name",
    [
        "ignores_rare_classes",
        "pca_when_means_are_close",
        "largest_eigenvalue",
        "product_of_eigenvalues",
        "ridge_hda",
        "jittered_lda",
        "ridge_lda",
        "first_five_classes",
        "penalised_hda",
    ],
)
def test_near_misses_are_found(name):
    law = KNOWN["NEAR_MISSES"][KNOWN[name]]
    assert refuted(audit(KNOWN[name], laws=[law])) == [law]


@pytest.mark.parametrize("name", ["tiny_pillai_trace", "huge_divergence"])
def test_sound_criteria_raise_no_alarm(name):
    assert refuted(audit(KNOWN[name], budget=15, laws=KNOWN["SOUND"][KNOWN[name]])) == []


def test_a_plain_function_built_on_a_measure_raises_no_alarm():
    def information(problem, A):
        return dlfe.mutual_information(problem.project(A)).value

    assert refuted(audit(information, budget=30, laws=list(LAWS)[:3])) == []


def test_the_optimiser_finds_a_rare_drop():
    def dented(problem, A):
        return 1 + (A.shape[1] == 2) * (1 - 1.00001 * (A[:2, 0] @ [0.28, 0.96]) ** 2)

    assert refuted(audit(dented, budget=13, laws=["monotonicity"])) == ["monotonicity"]


def test_holds_counts_instances_and_claims_no_proof():
    card = card_of(dlfe.hda)
    assert 45 <= card[KAH].instances <= 60
    assert f"no violation in {card[KAH].instances} instances" in str(card)
    assert "prove" not in str(card)
    assert card[KAH].counterexample is None


@pytest.mark.parametrize("criterion", [dlfe.lda, dlfe.hda, pca, trace_ratio])
def test_a_bayes_counterexample_is_small_and_true(criterion):
    example = card_of(criterion)[ZIL].counterexample
    problem, A = example.problem, example.matrix
    assert problem.dimension <= 3
    assert dlfe.is_zil(problem)
    assert np.allclose(A.T @ A, np.eye(A.shape[1]))
    best = dlfe.maximize(criterion, problem, A.shape[1], rng=1, containing=example.source)
    assert example.values[0] == pytest.approx(criterion(problem, A))
    assert example.values[0] >= best.value - 1e-9
    gap = dlfe.bayes_error(problem.project(A)) - dlfe.bayes_error(problem.project(example.source))
    assert gap.value > 10 * gap.error


@pytest.mark.parametrize("criterion", [dlfe.lda, dlfe.hda, trace_ratio, uncentred])
def test_the_code_reproduces_each_violation(criterion):
    examples = card_of(criterion).examples
    assert examples
    for example in examples.values():
        exec(example.code, {})
    # The code must be able to fail: MMI breaks none of these.
    name = dlfe.Criterion.of(criterion).name
    with pytest.raises(AssertionError):
        exec(example.code.replace(example.opening, f"{name} = dlfe.mmi"), {})


def test_the_seed_decides_the_card():
    first, again, other = (audit(pca, budget=20, seed=s, laws=[HOG]) for s in (1, 1, 2))
    assert first.to_dict() == again.to_dict()
    assert first.to_dict()["findings"] != other.to_dict()["findings"]


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: np.log(-1.0), "returned NaN"),
        (lambda: None, "raised TypeError"),
    ],
)
def test_a_criterion_that_fails_is_inconclusive(failure, cause):
    def fragile(problem, A):
        return failure() if problem.n_classes > 2 else dlfe.lda(problem, A)

    for finding in audit(fragile, budget=20, laws=["label-invariance", ZIL]).values():
        assert finding.verdict == "inconclusive"
        assert cause in finding.reason
        assert finding.counterexample.problem.n_classes == 3


def test_a_domain_keeps_other_instances_away():
    def binary(problem, A):
        assert problem.n_classes == 2
        return dlfe.lda(problem, A)

    declared = dlfe.Criterion(binary, domain=lambda problem, m: problem.n_classes == 2)
    assert refuted(audit(declared, budget=13, laws=["monotonicity", HOG])) == []
    finding = audit(dlfe.Criterion(binary, domain=lambda *_: False), budget=3)[HOG]
    assert (finding.verdict, finding.instances) == ("inconclusive", 0)
    assert "domain" in finding.reason


def test_minus_infinity_is_a_value():
    card = audit(saon.function, budget=30, laws=["label-invariance", "monotonicity", HOG])
    assert refuted(card) == ["monotonicity", HOG]
    data = json.loads(json.dumps(card.to_dict(), allow_nan=False))
    assert data["findings"][HOG]["counterexample"]["values"] == ["-inf", "-inf"]


def test_undeclared_noise_is_not_taken_for_a_violation():
    rng = np.random.default_rng(0)
    card = audit(lambda P, A: dlfe.lda(P, A) + rng.normal(0, 0.01), laws=["label-invariance"])
    assert card["label-invariance"].verdict == "inconclusive"
    assert "seed its random numbers" in str(card)


def test_a_wrong_gradient_refutes_nothing():
    wrong = dlfe.Criterion(pca.function, lambda P, A: (pca(P, A), P.total @ A))
    finding = audit(wrong, laws=[HOG])[HOG]
    assert finding.verdict == "inconclusive"
    assert "gradient" in finding.reason


def test_a_criterion_may_overwrite_its_matrix():
    def careless(problem, A):
        value = dlfe.lda(problem, A)
        A[:] = 0
        return value

    assert refuted(audit(careless, budget=5, laws=["basis-invariance", HOG])) == []


def test_the_notebook_form_escapes_the_users_text():
    def hostile(problem, A):
        raise ValueError("<script>")

    hostile.__name__ = "<b>mine</b>"
    page = audit(hostile, budget=1)._repr_html_()
    assert "<script>" not in page
    assert "<b>mine" not in page
    assert "&lt;script&gt;" in page
    assert page.count("<tr>") == 8


def test_a_counterexample_in_the_plane_is_drawn():
    pyplot = pytest.importorskip("matplotlib.pyplot")
    pyplot.switch_backend("agg")
    example = card_of(dlfe.hda)[ZIL].counterexample
    figure = example.draw()
    assert figure.axes[1].lines[0].get_ydata().max() == pytest.approx(example.values[0])
    pyplot.close(figure)
    with pytest.raises(ValueError, match="n = 3"):
        card_of(trace_ratio)[HOG].counterexample.draw()


@pytest.mark.parametrize("budget", [1, 13, 100, 1000])
def test_the_corners_share_the_whole_budget(budget):
    assert sum(share for _, share in allotted(budget)) == budget


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"budget": 0}, "budget is 0"),
        ({"seed": -1}, "seed is -1"),
        ({"laws": ["bayes"]}, "'bayes', which is no law"),
        ({"criterion": "lda"}, "must be a function"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        audit(**{"criterion": dlfe.lda} | arguments)


def test_the_audit_loads_only_what_it_needs(tmp_path):
    script = (
        "import sys, theorems; assert 'numpy' not in sys.modules\n"
        "import scipy.special; by_scipy = {*sys.modules}\n"
        "import dlfe; theorems.audit(dlfe.lda, budget=2)\n"
        "assert not {'sympy', 'pytest', 'matplotlib'} & {*sys.modules} - by_scipy"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=tmp_path)
