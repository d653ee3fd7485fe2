"""Which rule takes which problem. Any rule would give the right value, but some far too slowly."""

import numpy as np
import pytest

import dlfe
from dlfe import BallProblem, GaussianProblem, MixtureProblem
from dlfe.measures import bayes, entropies, integrals
from dlfe.measures.decisions import error_between_roots, error_by_subdivision
from dlfe.measures.integrals import SCHEMES

WEIGHTS = [0.2, 0.3, 0.5]


def centres(n):
    return np.outer([0, 1, 3], np.ones(n))


def gaussians(n):
    return GaussianProblem(WEIGHTS, centres(n), np.eye(n))


def mixture(n):
    return MixtureProblem(WEIGHTS, centres(n), np.eye(n), [0, 1, 0])


def balls(n, whole):
    return BallProblem(WEIGHTS, centres(whole), 2, [0, 1, 0]).project(np.eye(whole, n))


@pytest.mark.parametrize(
    ("problem", "tol", "along_lines"),
    [
        (gaussians(2), 1e-7, error_between_roots),
        (gaussians(3), 1e-2, error_between_roots),
        (mixture(1), 1e-3, error_by_subdivision),
        (mixture(2), 1e-3, error_by_subdivision),
        (mixture(3), 2.9e-4, error_by_subdivision),
        (balls(2, 3), 1e-6, None),
    ],
)
def test_the_first_nodes_of_a_bayes_error_leave_no_room_for_an_island(problem, tol, along_lines):
    scheme, n = bayes._scheme(problem, tol), problem.dimension
    assert (scheme.order, scheme.along_lines) == (16, along_lines)
    assert scheme.width == pytest.approx(min(6 * n**1.5 * tol ** (1 / (n + 2)), 5))


def test_whole_balls_have_no_islands_and_higher_dimensions_are_sampled():
    assert bayes._scheme(balls(2, 2), 1e-6) == SCHEMES[2]
    for problem, tol in [(mixture(3), 3e-4), (gaussians(4), 1e-4), (balls(4, 4), 1e-4)]:
        assert bayes._scheme(problem, tol) is None


@pytest.mark.parametrize(
    ("measure", "problem", "module", "slower"),
    [
        (dlfe.equivocation, mixture(1), entropies, "entropy_integral"),
        (dlfe.equivocation, mixture(2), entropies, "integral"),
        (dlfe.entropy, mixture(3), entropies, "integral"),
        (dlfe.conditional_entropy, gaussians(5), entropies, "entropy_integral"),
        (dlfe.bayes_error, gaussians(1), bayes, "integral"),
        (dlfe.entropy, balls(2, 2), integrals, "sobol_integral"),
    ],
)
def test_a_common_case_takes_its_quick_rule(measure, problem, module, slower, monkeypatch):
    expected = measure(problem)
    monkeypatch.delattr(module, slower)
    assert measure(problem) == expected


def test_the_control_variate_takes_all_the_spread_from_one_gaussian():
    """The parts never meet, so only the allowance for unseen regions is left of the error."""
    problem = GaussianProblem(WEIGHTS, 100 * centres(5), np.eye(5))
    found = dlfe.entropy(problem, 1e-2)
    known = 5 / 2 * np.log(2 * np.pi * np.e) + dlfe.class_entropy(problem).value
    assert found.value == pytest.approx(known, abs=1e-12)


def test_an_expectation_is_repeatable():
    values = {dlfe.expectation(mixture(1), lambda x: 100 * x**2) for _ in range(2)}
    assert len(values) == 1
