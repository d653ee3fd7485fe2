"""Which rule takes which problem. Any rule would give the right value, but some far too slowly."""

import numpy as np
import pytest

import dlfe
from dlfe import BallProblem, GaussianProblem, MixtureProblem
from dlfe.measures import law_rules, mixture_rules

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
    ("measure", "problem", "module", "slower"),
    [
        (dlfe.equivocation, mixture(1), mixture_rules, "integral"),
        (dlfe.equivocation, mixture(2), mixture_rules, "integral"),
        (dlfe.entropy, mixture(3), mixture_rules, "integral"),
        (dlfe.conditional_entropy, gaussians(5), mixture_rules, "integral"),
        (dlfe.bayes_error, gaussians(1), mixture_rules, "integral"),
        (dlfe.entropy, balls(2, 2), law_rules, "sampled_mean"),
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
