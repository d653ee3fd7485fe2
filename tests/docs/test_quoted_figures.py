"""The numbers that docs/errata.md and docs/theory.md work out by hand."""

from pathlib import Path

import numpy as np
import pytest
import sympy as sp

import dlfe
from dlfe import exact, examples, printed
from theorems.petridis2004.stored import OBLIQUE, shifted_and_stretched
from theorems.petridis2004.test_4_negentropy import UNIFORM
from theorems.petridis2004.test_7_1_ica import TRIANGLE
from theorems.petridis2004.test_7_2_bounds import on_a_line

DOCS = Path(__file__).parents[2] / "docs"
TEXT = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("errata.md", "theory.md"))
P2, P3 = (shifted_and_stretched(n).numeric() for n in (2, 3))


def error_of(criterion, problem):
    return dlfe.bayes_error(problem.project(dlfe.maximize(criterion, problem, 1).matrix))


def ratio_of_the_upper_bound(problem):
    return dlfe.negentropy_bounds(problem).upper.value / dlfe.negentropy(problem).value


def likelihood(A, complement):
    return sp.exp(exact.kumar_andreou(OBLIQUE, sp.Matrix(A), complement(sp.Matrix(A))))


@pytest.mark.parametrize(
    ("quoted", "compute"),
    [
        ("−0.17648521", lambda: printed.negentropy(UNIFORM)),
        ("1.06262217", lambda: printed.information(on_a_line(-1, 1).project([1, 0]))),
        ("0.33683082", lambda: dlfe.mutual_information(on_a_line(-1, 1))),
        ("−0.41414886", lambda: printed.lda_error_bounds(on_a_line(-1, 0, 1), 1).upper),
        ("0.41138338", lambda: error_of(dlfe.lda, on_a_line(-1, 0, 1))),
        ("1.38", lambda: np.exp(dlfe.lda(examples.example_1(), examples.direction(0.54 * np.pi)))),
        ("0.3085", lambda: dlfe.bayes_error(P3.project(np.eye(3)[:, ::2]))),
        ("0.2427", lambda: dlfe.bayes_error(P3)),
        ("0.3151", lambda: error_of(dlfe.mmi, P2)),
        ("0.3151", lambda: error_of(dlfe.hda, P3)),
        ("0.1275", lambda: dlfe.negentropy_bounds(on_a_line(-1, 1)).upper),
        ("0.0097", lambda: dlfe.negentropy(on_a_line(-1, 1))),
        ("340", lambda: round(ratio_of_the_upper_bound(on_a_line(-0.5, 0.5)), -1)),
        (
            "0.8865",
            lambda: (
                examples.angle_of(dlfe.maximize(dlfe.lda, examples.example_3(), 1).matrix) / np.pi
            ),
        ),
        ("0.350", lambda: error_of(dlfe.non_gaussianity, TRIANGLE.numeric())),
        ("0.212", lambda: error_of(dlfe.lda, TRIANGLE.numeric())),
    ],
)
def test_a_decimal_figure(quoted, compute):
    assert quoted in TEXT
    decimals = len(quoted.partition(".")[2])
    assert f"{float(compute()):.{decimals}f}" == quoted.replace("−", "-")


@pytest.mark.parametrize(
    ("A", "euclidean", "free"), [([2, 1], "50/111", "1/2"), ([4, 1], "578/1269", "97/198")]
)
def test_the_likelihood_under_each_complement(A, euclidean, free):
    assert str(likelihood(A, exact.euclidean_complement)) == euclidean
    assert str(likelihood(A, lambda A: exact.best_complement(OBLIQUE, A))) == free
    assert euclidean in TEXT
    assert free in TEXT
