"""Users' own integrands, and the rule that integrates them."""

import numpy as np
import pytest
from measure_references import assert_honest, random_problem
from scipy.special import ndtr

from dlfe import BallProblem, FiniteProblem, GaussianProblem, ToleranceError, expectation
from dlfe.measures.panels import lobatto


def standard(n):
    return GaussianProblem([0.5, 0.5], np.zeros((2, n)), np.eye(n))


@pytest.mark.parametrize(("n", "tol"), [(1, 1e-11), (2, 1e-9), (3, 1e-4), (5, 1e-2)])
def test_moments(n, tol):
    gaussians = random_problem(np.random.default_rng(n), n, ratio=3).transform(np.eye(n), 1)
    balls = BallProblem([0.3, 0.7], [np.zeros(n), np.ones(n)], [1, 2], [0, 1])
    finite = FiniteProblem([np.zeros(n), np.ones(n)], [[0.1, 0.2], [0.3, 0.4]])
    for problem in gaussians, balls.transform(np.tri(n)), finite:
        truth = problem.total[0, -1] + problem.mean[0] * problem.mean[-1]
        assert_honest(expectation(problem, lambda x: x[:, 0] * x[:, -1], tol), truth, tol)


def test_a_function_that_grows_fast_or_is_large():
    assert_honest(expectation(standard(1), lambda x: np.exp(2 * x), 1e-9), np.exp(2), 1e-9)
    assert_honest(expectation(standard(1), lambda x: 1e12 * x), 0, 1e3)


@pytest.mark.parametrize("n", [1, 2])
def test_jumps_and_kinks(n):
    for edge in np.linspace(-2, 2, 7 if n == 1 else 2) + 1e-3:
        beyond = expectation(standard(n), lambda x, edge=edge: x[:, 0] > edge, 1e-8)
        assert_honest(beyond, ndtr(-edge), 1e-8)
    assert_honest(expectation(standard(n), lambda x: abs(x[:, 0])), np.sqrt(2 / np.pi), 1e-8)


def test_a_region_whose_tips_lines_can_miss():
    def inside(x):
        return (x * x).sum(axis=1) < 1

    assert_honest(expectation(standard(2), inside, 1e-3), 1 - np.exp(-0.5), 1e-3)
    with pytest.raises(ToleranceError, match="rough"):
        expectation(standard(2), inside, 1e-8)


def test_f_is_asked_only_where_there_is_mass():
    problem = BallProblem([0.5, 0.5], [-2, 2], 1, [0, 1])
    surprise = expectation(problem, lambda x: -problem.log_densities(x).max(axis=1))
    assert_honest(surprise, np.log(2), 1e-10)


@pytest.mark.parametrize(
    ("f", "message"),
    [
        (lambda x: x, "one number for each row"),
        (lambda x: np.full(len(x), np.nan), "NaN or infinity"),
        (lambda x: np.sin(1e9 * x[:, 0]), "too rough"),
    ],
)
def test_bad_functions_are_refused(f, message):
    with pytest.raises(ValueError, match=message):
        expectation(standard(2), f)


@pytest.mark.parametrize("order", [16, 24, 32])
@pytest.mark.parametrize("power", [0, 0.5, 1, 1.5])
def test_a_panels_error_covers_a_singularity_anywhere_in_it(order, power):
    rule, place = lobatto(order), np.linspace(1e-4, 1 - 1e-4, 5001)
    beyond = rule.nodes - place[:, None]
    values, errors = rule.integrate((beyond > 0) * np.abs(beyond) ** power, 1.0)
    assert (np.abs(values - (1 - place) ** (power + 1) / (power + 1)) < 0.6 * errors).all()
