"""The model predicates and the source, on problems whose standing is known by hand."""

import numpy as np
import pytest
from scipy.linalg import subspace_angles

import dlfe
from dlfe import FiniteProblem, GaussianProblem, MixtureProblem, examples

HALVES = [0.5, 0.5]
I2, I3 = np.eye(2), np.eye(3)
ROTATION = np.linalg.qr([[1, 2], [3, 5]]).Q


def gated(distance):
    """Two Gaussians with different regressions of ζ on s, times exp(±s) for the two classes."""
    weights, means, covariances = [], [], []
    for sign in (1, -1):
        for centre, variance, slope in [(0, 1, 1), (distance, 2, -2)]:
            mean = centre + sign * variance / distance
            weights.append(np.exp(sign * centre / distance + variance / distance**2 / 2))
            means.append([mean, slope * mean + 1])
            covariances.append(variance * np.outer([1, slope], [1, slope]) + np.diag([0, 1]))
    return MixtureProblem(np.divide(weights, sum(weights)), means, covariances, [0, 0, 1, 1])


def with_bimodal_noise(source_means, weights=(0.1, 0.3, 0.15, 0.45), gap=4):
    means = [[s, zeta] for s in source_means for zeta in (0, gap)]
    return MixtureProblem(weights, means, I2, [0, 0, 1, 1])


# Each problem, with whether it is HOG, whether its classes are Gaussian, and its source's columns.
KNOWN = {
    "identical": (GaussianProblem(HALVES, [[1, 2]] * 2, I2), True, True, []),
    "one dimension": (GaussianProblem(HALVES, [0, 1], 1), True, True, [[1]]),
    "oblique": (GaussianProblem(HALVES, [[0, 0], [1, 1]], np.diag([1, 2])), True, True, [[2, 1]]),
    "full rank": (GaussianProblem([0.2, 0.3, 0.5], [[0, 0], [1, 0], [0, 1]], I2), True, True, I2),
    "collinear": (
        GaussianProblem([0.2, 0.3, 0.5], [[0, 0], [1, 1], [3, 3]], I2), True, True, [[1, 1]],
    ),
    "close": (GaussianProblem(HALVES, [[0, 0], [1e-7, 0]], I2), True, True, [[1, 0]]),
    "far": (GaussianProblem(HALVES, [[0, 0], [1e5, 0]], I2), True, True, [[1, 0]]),
    "rare": (
        GaussianProblem([0.5, 0.5 - 1e-12, 1e-12], [[0, 0, 0], [1, 0, 0], [0, 1, 0]], I3),
        True, True, I3[:2],
    ),
    "equal to 12 digits": (
        GaussianProblem(HALVES, [[0, 0], [1, 0]], [I2, I2 * (1 + 1e-12)]), True, True, [[1, 0]],
    ),
    "equal means": (
        GaussianProblem(HALVES, np.zeros((2, 2)), [I2, np.diag([1, 3])]), False, True, [[0, 1]],
    ),
    "narrower": (
        GaussianProblem(HALVES, np.zeros((2, 2)), [I2, np.diag([0.5, 1])]), False, True, [[1, 0]],
    ),
    "variance ratio": (
        GaussianProblem(HALVES, [[0, 0, 0], [0, 1e-3, 0]], [I3, np.diag([1e6, 1, 1])]),
        False, True, I3[:2],
    ),
    "far, and a little wider": (
        GaussianProblem(HALVES, [[0, 0], [1e3, 0]], [I2, np.diag([1, 1.001])]), False, True, I2,
    ),
    "last class differs": (
        GaussianProblem([0.2, 0.3, 0.5], [[0, 0], [1, 0], [2, 0]], [I2, I2, np.diag([1, 2])]),
        False, True, I2,
    ),
    "example 1": (examples.example_1(), False, True, [[-1, 1]]),
    "example 2": (examples.example_2(), False, False, [[-1, 1]]),
    "example 4": (examples.example_4(0.3), False, True, [[-1, 1]]),
    "gaussian in disguise": (
        MixtureProblem([0.2, 0.5, 0.3], [[1, 0], [0, 0], [1, 0]], I2, [1, 0, 1]),
        True, True, [[1, 0]],
    ),
    "scale mixture": (
        MixtureProblem([0.2, 0.5, 0.3], np.zeros((3, 2)), [I2, I2, np.diag([1, 2])], [0, 1, 1]),
        False, False, [[0, 1]],
    ),
    "equal moments": (
        MixtureProblem(
            [0.25, 0.25, 0.5], [[1, 0], [-1, 0], [0, 0]], [I2, I2, np.diag([2, 1])], [0, 0, 1]
        ),
        False, False, [[1, 0]],
    ),
    "identical mixtures": (with_bimodal_noise([0, 0]), False, False, []),
    "bimodal noise": (with_bimodal_noise([0, 1]), False, False, [[1, 0]]),
    "distant noise": (with_bimodal_noise([0, 1], gap=1e3), False, False, [[1, 0]]),
    "weights differ": (with_bimodal_noise([0, 1], [0.1, 0.3, 0.16, 0.44]), False, False, I2),
    "only distant weights differ": (
        with_bimodal_noise([0, 0], [0.1, 0.3, 0.16, 0.44], gap=200), False, False, [[0, 1]],
    ),
    "rare distant component": (
        MixtureProblem([0.5, 0.5 - 1e-9, 1e-9], [[0, 0], [1, 0], [0, 300]], I2, [0, 1, 1]),
        False, False, I2,
    ),
    "opposite shifts": (
        MixtureProblem([0.2, 0.4, 0.4], [[0, 0], [1, 0], [-1, 0]], I2, [0, 1, 2]),
        True, True, [[1, 0]],
    ),
    "dependent noise": (gated(2), False, False, [[1, 0]]),
    "distant dependent noise": (gated(100), False, False, [[1, 0]]),
}  # fmt: skip


def changes_of_basis(n):
    rng = np.random.default_rng(n)
    oblique = np.eye(n) + np.triu(rng.uniform(1, 2, (n, n)), 1)
    units = np.diag(np.logspace(-8, 8, n))
    return [np.eye(n), 1e-8 * np.eye(n), 1e8 * np.eye(n), units, oblique, oblique @ units]


@pytest.mark.parametrize("name", KNOWN)
def test_membership_and_source_in_any_units_and_basis(name):
    problem, hog, gaussian, columns = KNOWN[name]
    n, d = problem.dimension, len(columns)
    reverse = range(problem.n_classes)[::-1]
    for M in changes_of_basis(n):
        moved = problem.transform(M, 3 * M.sum(axis=0))
        for changed in (moved, moved.relabel(reverse)):
            assert dlfe.is_hog(changed) is hog
            assert dlfe.is_kah(changed) is (gaussian and d < n)
            assert dlfe.is_zil(changed) is (d < n)
            source = dlfe.source_subspace(changed)
            assert source.shape == (n, d)
            if d:
                assert subspace_angles(M @ source, np.transpose(columns)).max() < 1e-6
                assert dlfe.is_sufficient(changed, source)
            for column in range(d if d > 1 else 0):
                rest = np.delete(np.transpose(columns), column, axis=1)
                assert not dlfe.is_sufficient(changed, np.linalg.inv(M) @ rest)


def test_the_source_is_orthonormal_in_whitened_coordinates():
    problem = KNOWN["full rank"][0].transform([[1, 2], [0, 5]])
    assert problem.project(dlfe.source_subspace(problem)).within == pytest.approx(I2)


@pytest.mark.parametrize("size", [1e-6, 1e-3])
def test_tol_sets_the_least_difference_that_counts(size):
    wider = GaussianProblem(HALVES, [[0, 0], [1, 0]], [I2, np.diag([1, 1 + size])])
    split = MixtureProblem([0.5, 0.25, 0.25], [[0, 0], [1, 0], [1, size]], I2, [0, 1, 1])
    for problem in (wider, split):
        for model in (dlfe.is_hog, dlfe.is_kah, dlfe.is_kah_as_printed, dlfe.is_zil):
            assert not model(problem)
            assert not model(problem, tol=size / 10)
            assert model(problem, tol=size * 2)


def test_rounding_in_the_problem_is_no_difference():
    """Both maps round the parameters by far more than the default tol."""
    for problem in (examples.example_1(), gated(2), with_bimodal_noise([0, 1])):
        for changed in (flattened(problem, 1e-5), problem.transform(ROTATION, [1e9, -3e9])):
            source = dlfe.source_subspace(changed)
            assert source.shape == (2, 1)
            assert dlfe.is_sufficient(changed, source)
            assert not dlfe.is_hog(changed)
            assert dlfe.is_kah(changed) is isinstance(problem, GaussianProblem)


@pytest.mark.parametrize(
    ("means", "covariances", "expected"),
    [
        ([[0, 0], [1, 1]], np.diag([1, 2]), False),
        ([[0, 0], [1, 1]], np.diag([1, 1.001]), False),
        ([[0, 0], [1, 1]], 3 * I2, True),
        ([[0, 0], [1, 0]], np.diag([1, 2]), True),
        ([[0, 0], [0, 1]], np.diag([1, 2]), True),
        ([[0, 0], [0, 0]], np.diag([1, 2]), True),
        ([[0, 0], [1, 0]], [I2, np.diag([1, 2])], False),
        # The printed model may need more than the minimal source: here, two dimensions.
        ([[0, 0, 0], [1, 1, 0]], np.diag([1, 2, 3]), True),
        ([[0, 0, 0], [1, 1, 1]], np.diag([1, 2, 3]), False),
        ([[0, 0, 0], [1, 1, 1]], np.diag([1, 2, 2]), True),
    ],
)
def test_the_printed_kah_model_needs_a_shared_eigenvector(means, covariances, expected):
    problem = GaussianProblem(HALVES, means, covariances)
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(problem.dimension,) * 2)).Q
    for scale in (1e-8, 1, 1e8):
        assert dlfe.is_kah_as_printed(problem.transform(scale * rotation)) is expected


def test_the_figure_is_kah_as_printed_and_a_mixture_is_not():
    assert dlfe.is_kah_as_printed(examples.example_1())
    assert not dlfe.is_kah_as_printed(examples.example_2())


@pytest.mark.parametrize("problem", [examples.example_3(), FiniteProblem([0, 1], I2 / 2)])
def test_balls_and_points_are_not_gaussian(problem):
    assert not any(model(problem) for model in (dlfe.is_hog, dlfe.is_kah, dlfe.is_kah_as_printed))
    for function in (dlfe.is_zil, dlfe.source_subspace):
        with pytest.raises(ValueError, match=r"problem is a \w+Problem.*is_sufficient"):
            function(problem)


@pytest.mark.parametrize("function", [dlfe.is_hog, dlfe.is_kah, dlfe.is_zil, dlfe.source_subspace])
def test_bad_arguments_are_named(function):
    with pytest.raises(TypeError, match="problem is a list"):
        function([[0, 1]])
    for tol in (0, -1, 1, float("nan"), "small"):
        with pytest.raises(ValueError, match="tol must be"):
            function(examples.example_1(), tol=tol)


def flattened(problem, factor):
    return problem.transform(ROTATION @ np.diag([1, factor]) @ ROTATION)


@pytest.mark.parametrize(
    "problem",
    [
        flattened(gated(100), 1e-3),
        flattened(with_bimodal_noise([0, 1], gap=1e3), 1e-3),
        flattened(with_bimodal_noise([0, 1e3]), 1e-3),
        flattened(GaussianProblem(HALVES, [[0, 0], [1e4, 0]], [I2, np.diag([3, 1])]), 1e-3),
        flattened(GaussianProblem(HALVES, [[0, 0], [1e-3, 0]], [I2, np.diag([1e-6, 1])]), 0.01),
        GaussianProblem(HALVES, np.zeros((2, 2)), [I2, np.diag([1e-8, 1])]).transform(
            [[0.6, 0.8], [-0.8, 0.6]], [1e7, 3e7]
        ),
    ],
)
def test_distance_and_narrowness_magnify_rounding_but_add_no_source(problem):
    source = dlfe.source_subspace(problem)
    assert source.shape == (2, 1)
    assert dlfe.is_sufficient(problem, source)


def test_a_tol_below_the_rounding_leaves_the_rounding_to_decide():
    problem = flattened(GaussianProblem(HALVES, [[0, 0], [1, 0]], [I2, I2 * (1 + 4e-16)]), 0.1)
    for tol in np.logspace(-16, -10, 25):
        assert dlfe.is_hog(problem, tol=tol)
        assert dlfe.is_zil(problem, tol=tol)


def test_the_threshold_is_tol_itself():
    """The slope of the log density ratio, over the sum of two unit covariances, is 1e-4."""
    shifted = GaussianProblem(HALVES, [[0, 0], [2e-4, 0]], I2)
    wider = GaussianProblem(HALVES, np.zeros((2, 2)), [I2, np.diag([1, 1 + 2e-4])])
    split = MixtureProblem([0.5, 0.25, 0.25], [[0, 0], [1, 0], [1, 2e-4]], I2, [0, 1, 1])
    for tol, counts in [(0.9e-4, True), (1.1e-4, False)]:
        assert dlfe.source_subspace(shifted, tol=tol).shape[1] == counts
        assert dlfe.is_hog(wider, tol=tol) is not counts
        assert dlfe.is_hog(split, tol=tol) is not counts
