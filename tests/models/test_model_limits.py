"""The model predicates at their limits: thresholds, rounding, distance and rarity."""

from fractions import Fraction

import numpy as np
import pytest

import dlfe
from dlfe import BallProblem, FiniteProblem, GaussianProblem, MixtureProblem

I2, PRIORS = np.eye(2), [0.3, 0.7]
GAUSSIAN_MODELS = (dlfe.is_hog, dlfe.is_kah, dlfe.is_kah_as_printed)
TURN = np.array([[0.6, 0.8], [-0.8, 0.6]])


def mixing(n):
    return 2 * np.eye(n) + np.tri(n, k=-1) / 2 - np.eye(n, k=1)


def threshold(predicate, problem, size):
    for factor in (0.9, 1.1):
        answer = predicate(problem, tol=factor * size)
        assert answer is (factor > 1), f"{predicate.__name__} at {factor} of the threshold"


@pytest.mark.parametrize(("size", "unit"), [(2.0**-12, 1), (2.0**-24, 2.0**-20)])
def test_the_tolerance_is_the_threshold(size, unit):
    """A slope of the log ratio is a difference over the sum of two covariances, here 2·size / 2."""
    wider = GaussianProblem(PRIORS, [[0, 0], [1, 0]], [I2, np.diag([1, 1 + 2 * size])])
    split = MixtureProblem([0.3, 0.3, 0.4], [[0, 0], [1, 0], [1, 2 * size]], I2, [0, 1, 1])
    bent = GaussianProblem([0.3, 0.3, 0.4], [[0, 0], [1, 0], [0, 2 * size]], I2)
    wider, split, bent = (each.transform(unit * I2, unit) for each in (wider, split, bent))
    for predicate, problems in [(dlfe.is_hog, (wider, split)), (dlfe.is_zil, (wider, bent))]:
        for problem in problems:
            threshold(predicate, problem, size)
    # Each class's variance is `size` away from their average.
    for predicate in GAUSSIAN_MODELS[1:]:
        threshold(predicate, wider, np.sqrt(2) * size)
    # Dropping ζ changes the log ratio by size·(ζ² − 1), and the probes reach |ζ| of 2 to 4.
    for factor in (3, 15):
        assert dlfe.is_sufficient(wider, [1, 0], tol=factor * size) is (factor > 3), "tol"


@pytest.mark.parametrize("size", [1e-3])
def test_for_balls_it_bounds_the_change_in_the_posterior(size):
    """Two stacks of discs share one shadow, and their posteriors are 1/2 ± size."""
    weights, centres = 1 / 4 + size / 2 * np.array([1, -1, -1, 1]), [[0, 0]] * 2 + [[0, 5]] * 2

    def is_sufficient(problem, tol):
        return dlfe.is_sufficient(problem, [1, 0], tol=tol)

    threshold(is_sufficient, BallProblem(weights, centres, 1, [0, 1, 0, 1]), size)


def gated(gap):
    """ζ depends on s and is bimodal. The classes are that one law, times exp(±s / gap)."""
    rows = [
        (
            share * np.exp(tilt * centre + variance * tilt**2 / 2),
            (centre + tilt * variance) * np.array([1, slope]) + [0, 2],
            variance * np.outer([1, slope], [1, slope]) + np.diag([0, 1]),
        )
        for tilt in (-1 / gap, 1 / gap)
        for share, centre, variance, slope in [(1, 0, 2, -1), (3, gap, 1, 2)]
    ]
    weights, means, covariances = map(np.array, zip(*rows, strict=True))
    return MixtureProblem(weights / weights.sum(), means, covariances, [0, 0, 1, 1])


def stretched(gap, variance):
    return GaussianProblem(PRIORS, [[0, 0], [gap, 0]], [I2, np.diag([variance, 1])])


@pytest.mark.parametrize(
    ("covariance", "shift"), [([[2, 0], [0, 1]], [0, 0]), ([[1, 0], [0, 2]], [0, 0]), (I2, [1, 0])]
)
def test_any_entry_of_a_covariance_or_a_mean_counts(covariance, shift):
    same = np.array_equal(covariance, I2)
    assert dlfe.is_hog(GaussianProblem(PRIORS, [[0, 0], shift], [I2, covariance])) is same, "HOG"
    split = MixtureProblem(
        [0.3, 0.3, 0.4], [[0, 0], [0, 0], shift], [I2, I2, covariance], [0, 1, 1]
    )
    assert not any(model(split) for model in GAUSSIAN_MODELS), "a mixture is not Gaussian"


@pytest.mark.parametrize(
    ("problem", "hog", "kah"),
    [
        (stretched(1, 1), True, True),
        (stretched(1, 3), False, True),
        (stretched(3e3, 3), False, True),
        (stretched(1, 1e-4), False, True),
        (gated(3), False, False),
        (gated(80), False, False),
    ],
)
def test_rounding_adds_no_source(problem, hog, kah):
    """The first axis is the source. The maps round the parameters by more than the tolerance."""
    flat = TURN @ np.diag([1, 2e-4]) @ TURN
    for M, b in [
        (mixing(2), 1),
        (flat, 0),
        (TURN, [3e8, -7e8]),
        (1e-6 * TURN, 700),
        (1e6 * flat, 0),
    ]:
        moved, (source, noise) = problem.transform(M, b), np.linalg.inv(M).T
        for tol in (1e-9, 1e-16):
            assert dlfe.source_subspace(moved, tol=tol).shape[1] == 1
            assert dlfe.is_hog(moved, tol=tol) is hog, "HOG"
            assert dlfe.is_kah(moved, tol=tol) is kah, "KAH"
        assert dlfe.is_sufficient(moved, source), "the source is sufficient"
        assert not dlfe.is_sufficient(moved, source + noise), "a tilted one is not"


@pytest.mark.parametrize(
    ("weights", "means", "variances"),
    [
        ([0.2, 0.3, 0.21, 0.29], [[-300, 0], [300, 2]] * 2, [1, 16] * 2),
        ([0.2, 0.3, 0.21, 0.29], [[500, 0], [900, 2]] * 2, [1, 1] * 2),
        ([0.2, 0.3, 0.5 - 1e-10, 1e-10], [[0, 0], [0, 0], [1, 0], [5, 400]], [1] * 4),
        ([0.2, 0.3, 0.2, 0.3], [[0, 0], [0, 5], [1, 0], [1, 5 + 1e-6]], [1] * 4),
    ],
)
def test_a_distant_or_slight_difference_counts(weights, means, variances):
    """In each problem the second axis tells something that the first does not."""
    covariances = [np.diag([variance, 1]) for variance in variances]
    problem = MixtureProblem(weights, means, covariances, [0, 0, 1, 1])
    for M in (1e-5 * I2, 1e5 * mixing(2)):
        moved, first = problem.transform(M), np.linalg.inv(M)[:, 0]
        assert not dlfe.is_sufficient(moved, first), "the first axis is not sufficient"
        assert dlfe.is_sufficient(moved, dlfe.source_subspace(moved)), "the source is"


@pytest.mark.parametrize(
    ("variances", "mean", "expected"),
    [
        ([1, 2, 3], [1, 1, 0], True),
        ([1, 2, 2], [1, 1, 1], True),
        ([1, 2, 2.0001], [1, 1, 1], False),
    ],
)
def test_the_printed_model_needs_a_shared_eigenvector(variances, mean, expected):
    problem = GaussianProblem(PRIORS, [[0, 0, 0], mean], np.diag(variances))
    for unit in (1e-9, 1e9):
        moved = problem.transform(unit * np.linalg.qr(mixing(3)).Q)
        assert dlfe.is_kah_as_printed(moved) is expected, "KAH as printed"


@pytest.mark.parametrize(
    ("weights", "centres", "radii", "expected"),
    [
        ([0.4, 0.6], [[0, 0, 0], [3, 4, 9]], [2, 3], True),
        ([0.4, 0.6], [[0, 0, 0], [3, 4 - 1e-6, 9]], [2, 3], False),
        ([0.4, 0.6], [[1, 2, 3]] * 2, [2, 2], True),
        ([0.4, 0.6], [[1, 2, 3]] * 2, [2, 3], False),
        ([0.1, 0.3, 0.15, 0.45], [[0, 0, 0]] * 2 + [[1, 0, 4]] * 2, 1, True),
        ([0.5, 1e-11, 0.5 - 3e-11, 2e-11], [[0, 0, 0]] * 2 + [[1, 0, 4]] * 2, 1, False),
    ],
)
def test_shadows_may_meet_only_where_the_odds_agree(weights, centres, radii, expected):
    balls = BallProblem(weights, centres, radii, np.arange(len(weights)) % 2)
    for M in (np.eye(3), mixing(3) * [1e-3, 1, 1e3]):
        problem, A = balls.transform(M, 20 * M[0]), np.linalg.inv(M)[:, :2]
        assert dlfe.is_sufficient(problem, A) is expected, "sufficient"
        assert not any(model(problem) for model in GAUSSIAN_MODELS), "not Gaussian"


@pytest.mark.parametrize("nudge", [0, Fraction(1, 10**25)])
def test_finite_problems_have_no_tolerance(nudge):
    counts = np.array([[1, 3], [2, 6 + nudge], [5, 0]], dtype=object) * Fraction(1)
    problem = FiniteProblem([[0, 1], [3, 0], [1, 1]], counts / counts.sum())
    assert dlfe.is_sufficient(problem, [Fraction(1, 3), 1]) is (nudge == 0), "sufficient"
