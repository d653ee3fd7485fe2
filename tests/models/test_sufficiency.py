"""`is_sufficient` on Gaussians, mixtures, balls and finite problems."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

import strategies
from dlfe import BallProblem, FiniteProblem, GaussianProblem, MixtureProblem, is_sufficient
from dlfe.examples import direction, example_1, example_2, example_3


@pytest.mark.parametrize("problem", [example_1(), example_1(1e-12), example_2()])
def test_only_the_source_angle_is_sufficient(problem):
    source = 3 * np.pi / 4
    assert is_sufficient(problem, -1e8 * direction(source)) is True
    assert is_sufficient(problem, [[1, 2], [3, 4]])
    for turn in (1e-8, -1e-4, np.pi / 2):
        assert is_sufficient(problem, direction(source + turn)) is False
    assert is_sufficient(problem, direction(source + 1e-6), tol=1e-4)
    assert not is_sufficient(problem, direction(source + 1e-4), tol=1e-4)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(strategies.zil_instances(max_condition=1e6, separation=(1e-2, 100)))
def test_a_span_is_sufficient_if_and_only_if_it_holds_the_source(instance):
    problem, source, noise = instance.problem, instance.source, instance.noise
    assert is_sufficient(problem, source)
    assert is_sufficient(problem, np.hstack([source + noise[:, :1], noise[:, :1]]))
    assert not is_sufficient(problem, np.hstack([source[:, 1:], noise]))
    assert not is_sufficient(problem, source + 1e-2 * noise[:, :1])


def test_a_posterior_that_rounds_to_certainty_still_counts():
    problem = GaussianProblem([0.5, 0.5], [[0, 0], [100, 0]], np.eye(2))
    assert is_sufficient(problem, [1, 0])
    assert not is_sufficient(problem, [1, 1e-6])


@pytest.mark.parametrize("variance", [1, 9])
def test_a_difference_that_shows_only_between_distant_components_counts(variance):
    covariances = [np.eye(2), np.diag([variance, 1])] * 2
    problem = MixtureProblem(
        [0.25, 0.25, 0.15, 0.35], [[-200, 0], [200, 3]] * 2, covariances, [0, 0, 1, 1]
    )
    assert not is_sufficient(problem, [1, 0])
    # Again with a third class, so that the components are not symmetric about the mean.
    weights, means, covariances, labels = problem.components
    weights, means = [*weights / 2, 0.5], [*means, [200, 3]]
    assert not is_sufficient(
        MixtureProblem(weights, means, [*covariances, covariances[1]], [*labels, 2]), [1, 0]
    )


def test_many_components_are_all_probed():
    means = np.column_stack([100 * np.arange(40), np.zeros(40)])
    labels = np.arange(40) % 2
    assert is_sufficient(MixtureProblem(np.full(40, 1 / 40), means, np.eye(2), labels), [1, 0])
    covariances = [np.eye(2)] * 39 + [np.diag([1, 2])]
    assert not is_sufficient(
        MixtureProblem(np.full(40, 1 / 40), means, covariances, labels), [1, 0]
    )


@pytest.mark.parametrize("M", [np.eye(2), 1e-8 * np.eye(2), np.array([[1e4, 2e-4], [3e4, -1e-4]])])
def test_in_figure_3_the_source_is_sufficient_and_the_noise_is_not(M):
    problem = example_3().transform(M)

    def keeps(turn, **options):
        return is_sufficient(problem, np.linalg.inv(M) @ direction(np.pi / 4 + turn), **options)

    assert keeps(0) is True
    assert not any(keeps(turn) for turn in (np.pi / 2, 0.1, 1e-3, -1e-7))
    assert keeps(-1e-7, tol=1e-5)
    assert is_sufficient(problem, np.eye(2))


def test_balls_may_overlap_where_the_odds_agree():
    stacks = [[0, 0], [0, 0], [1, 5], [1, 5]]
    assert is_sufficient(BallProblem([0.1, 0.2, 0.7 / 3, 1.4 / 3], stacks, 1, [0, 1, 0, 1]), [1, 0])
    assert not is_sufficient(BallProblem([0.1, 0.2, 0.23, 0.47], stacks, 1, [0, 1, 0, 1]), [1, 0])


@pytest.mark.parametrize(
    ("weights", "centres", "radii", "expected"),
    [
        ([0.5, 0.5], [[0, 0, 0], [4, 1, 1]], [1, 3], True),
        ([0.5, 0.5], [[0, 0, 0], [3.999, 1, 1]], [1, 3], False),
        ([0.5, 0.5], [[0, 0, 0], [0, 0, 0]], [1, 2], False),
        ([0.5, 0.5], [[0, 0, 0], [1, 0, 0]], 1, False),
        ([0.3, 0.7], [[1, 1, 1], [1, 1, 1]], 2, True),
        ([1 - 1e-12, 1e-12], [[0, 0, 0], [0.5, 3, 0]], [1, 0.01], False),
    ],
)
def test_two_balls_and_their_shadows(weights, centres, radii, expected):
    problem = BallProblem(weights, centres, radii, [0, 1])
    assert is_sufficient(problem, [1, 0, 0]) is expected
    assert is_sufficient(problem.project(np.eye(3)[:, :2]), [1, 0]) is expected


def test_finite_problems_are_decided_exactly():
    def square(nudge):
        counts = np.array([[1, 2], [2, 4 + nudge], [3, 0], [6, 0]], dtype=object)
        return FiniteProblem([[0, 0], [0, 1], [1, 0], [1, 1]], counts * Fraction(1) / counts.sum())

    assert is_sufficient(square(0), [1, 0]) is True
    assert is_sufficient(square(Fraction(1, 10**30)), [1, 0], tol=0.5) is False
    assert not is_sufficient(square(0), [0, 1])
    assert not is_sufficient(square(0), [Fraction(1, 3), Fraction(1, 3)])
    assert is_sufficient(square(0), [1, 1 + Fraction(1, 10**30)])


@pytest.mark.parametrize(
    ("A", "options", "message"),
    [
        ([[1, 0]], {}, r"pass A\.T"),
        ([[1, 2], [2, 4]], {}, "rank"),
        ([np.nan, 1], {}, "NaN"),
        ([1, 0], {"tol": 0}, "tol must be"),
    ],
)
def test_bad_arguments_are_named(A, options, message):
    with pytest.raises(ValueError, match=message):
        is_sufficient(example_1(), A, **options)


def test_tol_bounds_the_change_in_a_log_density_ratio():
    """Dropping ζ changes the log ratio by about 1e-4·ζ, and the probes reach |ζ| of 2 to 4."""
    problem = GaussianProblem([0.5, 0.5], [[0, 0], [1, 1e-4]], np.eye(2))
    assert not is_sufficient(problem, [1, 0], tol=2e-4)
    assert is_sufficient(problem, [1, 0], tol=4e-4)


def test_a_slight_overlap_is_found_wherever_the_balls_lie():
    for shift in (0, 50, -50):
        centres = np.array([[0, 0, 0], [1.2, 1.5999, 5]]) + shift
        assert not is_sufficient(BallProblem([0.5, 0.5], centres, 1, [0, 1]), np.eye(3)[:, :2])


def test_the_odds_of_a_rare_class_count_in_full():
    stacks, rare = [[0, 0], [0, 0], [1, 5], [1, 5]], 1e-12
    problem = BallProblem([0.5 - rare, rare, 0.5 - 2 * rare, 2 * rare], stacks, 1, [0, 1, 0, 1])
    assert not is_sufficient(problem, [1, 0])
