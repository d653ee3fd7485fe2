"""Users' own integrands, and the rule that integrates them."""

from contextlib import suppress
from itertools import product

import numpy as np
import pytest
from known_integrands import KINDS, random_case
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


@pytest.mark.parametrize(("n", "share"), [(1, None), (1, 1e-3), (2, None), (2, 1e-3), (3, 1e-2)])
@pytest.mark.parametrize("rate", [4, 5, 7])
def test_a_mean_that_comes_from_far_out(n, share, rate):
    """Most of E exp(aX) comes from near X = a."""
    truth = np.exp(rate**2 / 2)
    found = expectation(standard(n), lambda x: np.exp(rate * x[:, 0]), share and share * truth)
    assert abs(found.value - truth) <= found.error


def test_an_infinite_mean_is_refused():
    with pytest.raises(ToleranceError, match="may have no mean"):
        expectation(standard(1), lambda x: np.exp(0.6 * x[:, 0] ** 2))


def test_a_function_that_grows_fast_or_is_large():
    assert_honest(expectation(standard(1), lambda x: np.exp(2 * x), 1e-9), np.exp(2), 1e-9)
    assert_honest(expectation(standard(1), lambda x: 1e12 * x), 0, 1e3)


@pytest.mark.parametrize("n", [1, 2])
def test_jumps_and_kinks(n):
    for edge in np.linspace(-2, 2, 7 if n == 1 else 2) + 1e-3:
        beyond = expectation(standard(n), lambda x, edge=edge: x[:, 0] > edge, 1e-8)
        assert_honest(beyond, ndtr(-edge), 1e-8)
    assert_honest(expectation(standard(n), lambda x: abs(x[:, 0]), 1e-8), np.sqrt(2 / np.pi), 1e-8)


def test_a_region_whose_tips_lines_can_miss():
    def inside(x):
        return (x * x).sum(axis=1) < 1

    assert_honest(expectation(standard(2), inside, 1e-3), 1 - np.exp(-0.5), 1e-3)
    with pytest.raises(ToleranceError, match="tol"):
        expectation(standard(2), inside, 1e-8)


@pytest.mark.parametrize("n", range(1, 9))
def test_random_integrands_with_closed_forms(n):
    """528 in all. The default tolerance takes longest, so most ask for a coarse one."""
    rng, answered = np.random.default_rng(n), 0
    for kind, share in product(KINDS, [None, 0.01, 0.03, 0.03, 0.1, 0.1]):
        problem, f, truth = random_case(kind, n, rng)
        with suppress(ToleranceError):
            assert_honest(expectation(problem, f, share and share * max(1, truth)), truth)
            answered += 1
    assert answered >= 55


def test_a_corner_a_costly_tail_a_moment_and_a_box_under_the_defaults():
    means, spreads = np.array([[0.1, 0.9], [0.4, 1.6]]), np.array([[1.2], [1.3]])
    plane = GaussianProblem([0.5, 0.5], means, spreads[..., None] ** 2 * np.eye(2))
    square = (ndtr(([1.6, 1.9] - means) / spreads) - ndtr(([0, 0.3] - means) / spreads)).prod(
        axis=1
    )
    for problem, f, truth, most in [
        (plane, lambda x: (abs(x - [0.8, 1.1]) < 0.8).all(axis=1), square.mean(), 1e-3),
        (standard(5), lambda x: 1000 * (x[:, 0] > 4), 1000 * ndtr(-4), 0.01),
        (standard(2), lambda x: np.cos(3 * x[:, 0]), np.exp(-4.5), 1e-8),
        (standard(5), lambda x: x[:, 0] ** 4, 3, 0.05),
        (standard(3), lambda x: (abs(x) < 1).all(axis=1), (2 * ndtr(1) - 1) ** 3, 2e-3),
    ]:
        assert_honest(expectation(problem, f), truth, most)


def test_f_is_asked_only_where_there_is_mass():
    problem = BallProblem([0.5, 0.5], [-2, 2], 1, [0, 1])
    surprise = expectation(problem, lambda x: -problem.log_densities(x).max(axis=1))
    assert_honest(surprise, np.log(2), 1e-10)


@pytest.mark.parametrize(
    ("f", "message"),
    [
        (lambda x: x, "one number for each row"),
        (lambda x: np.full(len(x), np.nan), "NaN or infinity"),
        (lambda x: x[:, 0] > 40, "f is 0 at every point"),
        (lambda x: np.sin(1e9 * x[:, 0]), "too rough"),
    ],
)
def test_bad_functions_are_refused(f, message):
    with pytest.raises(ValueError, match=message):
        expectation(standard(2), f, 1e-8)


@pytest.mark.parametrize("order", [16, 24, 32])
@pytest.mark.parametrize("power", [0, 0.5, 1, 1.5])
def test_a_panels_error_covers_a_singularity_anywhere_in_it(order, power):
    rule, place = lobatto(order), np.linspace(1e-4, 1 - 1e-4, 5001)
    beyond = rule.nodes - place[:, None]
    values, errors = rule.integrate((beyond > 0) * np.abs(beyond) ** power, 1.0)
    assert (np.abs(values - (1 - place) ** (power + 1) / (power + 1)) < 0.6 * errors).all()
