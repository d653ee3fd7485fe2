"""Balls, finite problems, and the entropies that have closed forms."""

from math import acos, e, log, pi, sqrt

import mpmath
import numpy as np
import pytest
from measure_references import assert_honest, random_problem, truth_by_mpmath, truth_on_a_line

import dlfe
from dlfe import BallProblem, FiniteProblem, GaussianProblem, MixtureProblem
from dlfe.examples import example_3

SHARED = {
    1: 1 - 0.8 / 2,
    2: (2 * acos(0.4) - 0.8 * sqrt(1 - 0.4**2)) / pi,
    3: (4 + 0.8) * (2 - 0.8) ** 2 / 16,
    4: 1 - 2 * (0.4 * (5 - 2 * 0.4**2) * sqrt(1 - 0.4**2) / 3 + np.arcsin(0.4)) / pi,
}


@pytest.mark.parametrize(("n", "tol"), [(1, 1e-12), (2, 1e-9), (3, 1e-5), (4, 2e-3)])
def test_two_unit_balls_that_overlap(n, tol):
    shared, volume = SHARED[n], {1: 2, 2: pi, 3: 4 * pi / 3, 4: pi**2 / 2}[n]
    problem = BallProblem([0.5, 0.5], [np.zeros(n), np.full(n, 0.8 / sqrt(n))], 1, [0, 1])
    problem = problem.transform(2 * np.tri(n), 5)
    assert_honest(dlfe.bayes_error(problem, tol), shared / 2, tol)
    assert_honest(dlfe.mutual_information(problem, tol), (1 - shared) * log(2), tol)
    assert_honest(dlfe.conditional_entropy(problem, tol), log(2**n * volume), tol)
    assert_honest(dlfe.entropy(problem, tol), log(2**n * volume) + (1 - shared) * log(2), tol)


def test_a_small_ball_inside_a_concentric_one():
    problem = BallProblem([0.5, 0.5], np.zeros((2, 2)), [1, 0.01], [0, 1])
    assert_honest(dlfe.bayes_error(problem, 1e-10), 0.5e-4, 1e-10)


@pytest.mark.parametrize("n", [2, 3])
def test_shadows_of_balls_against_mpmath(n):
    weights, centres, radii, labels = [0.3, 0.5, 0.2], [0, 0.9, 1.4], [1, 1.5, 0.5], [0, 1, 0]
    balls = BallProblem(weights, np.outer(centres, np.eye(n)[0]), radii, labels)
    problem = balls.project(np.eye(n)[0])
    peak = {2: 2 / mpmath.pi, 3: 0.75}[n]

    def joint(x):
        parts = [
            w * peak / r * max(1 - ((x - c) / r) ** 2, 0) ** ((n - 1) / 2)
            for w, c, r in zip(weights, centres, radii, strict=True)
        ]
        return [parts[0] + parts[2], parts[1]]

    truth = truth_by_mpmath(problem, joint, [*np.subtract(centres, radii), *np.add(centres, radii)])
    assert_honest(dlfe.mutual_information(problem, 1e-12), truth.information, 1e-12)
    assert_honest(dlfe.bayes_error(problem, 1e-12), truth.error, 1e-12)
    assert_honest(dlfe.negentropy(problem, 1e-12), truth.negentropy, 1e-12)


def test_disjoint_discs_leave_no_doubt():
    for problem in example_3(), example_3().project([1, 1]):
        assert_honest(dlfe.mutual_information(problem), log(3) - 2 / 3 * log(2), 1e-8)
        assert_honest(dlfe.bayes_error(problem), 0, 1e-7)


def test_a_finite_problem_by_sums():
    problem = FiniteProblem([0, 1], [[1 / 4, 1 / 4], [1 / 2, 0]])
    prior = 2 * log(2) - 3 / 4 * log(3)
    assert_honest(dlfe.class_entropy(problem), prior, 1e-14)
    assert_honest(dlfe.equivocation(problem), log(2) / 2, 1e-14)
    assert_honest(dlfe.mutual_information(problem), prior - log(2) / 2, 1e-14)
    assert_honest(dlfe.entropy(problem), log(2), 1e-14)
    assert_honest(dlfe.conditional_entropy(problem), 3 / 4 * log(3) - log(2) / 2, 1e-14)
    assert_honest(dlfe.bayes_error(problem), 1 / 4, 1e-14)


def test_gaussian_entropies():
    problem = GaussianProblem([0.25, 0.75], [[0, 0], [4, 0]], [np.eye(2), [[1, 1], [1, 5]]])
    unit = log(2 * pi * e)
    assert_honest(dlfe.gaussian_entropy(problem), unit + log(16 - 9 / 16) / 2, 1e-13)
    for measure in dlfe.conditional_gaussian_entropy, dlfe.conditional_entropy:
        assert_honest(measure(problem), unit + 0.75 * log(2), 1e-13)
    assert_honest(dlfe.conditional_negentropy(problem), 0, 1e-13)


def test_each_class_has_its_own_negentropy():
    problem = MixtureProblem([0.1, 0.3, 0.6], [-2, 1, 5], [1, 2, 3], [1, 1, 0])
    truth = truth_on_a_line(GaussianProblem([0.25, 0.75], [-2, 1], [1, 2])).negentropy
    first, second = dlfe.class_negentropies(problem, 1e-11)
    assert_honest(first, 0, 1e-13)
    assert_honest(second, truth, 1e-11)
    assert_honest(dlfe.conditional_negentropy(problem, 1e-11), 0.4 * truth, 1e-11)


@pytest.mark.parametrize("n", [1, 2, 3, 5])
def test_both_routes_to_the_information_agree(n):
    problem = random_problem(np.random.default_rng(n), n, extra=2)
    by_entropies = dlfe.entropy(problem) - dlfe.conditional_entropy(problem)
    assert_honest(by_entropies - dlfe.mutual_information(problem), 0, 3e-3)
