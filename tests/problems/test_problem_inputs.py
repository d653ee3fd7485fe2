"""Problems take input as users write it, and refuse the rest by name."""

import pickle
from fractions import Fraction

import numpy as np
import pytest

import dlfe
from dlfe import BallProblem, FiniteProblem, GaussianProblem, MixtureProblem

PRIORS, MEANS = [1 / 3] * 3, [[0, 0], [1, 2], [3, -1]]
COVARIANCES = [[[2, 1], [1, 2]], [[1, 0], [0, 1]], [[3, -1], [-1, 1]]]
CLEAN = GaussianProblem(*(np.array(part, dtype=float) for part in (PRIORS, MEANS, COVARIANCES)))
KINDS = [
    CLEAN,
    dlfe.examples.example_2(),
    dlfe.examples.example_3(),
    FiniteProblem([[0, 0], [0, 1], [1, 0]], [[0.1, 0.2], [0.3, 0], [0.15, 0.25]]),
]
each_kind = pytest.mark.parametrize("problem", KINDS, ids=lambda problem: type(problem).__name__)


@pytest.mark.parametrize(
    "convert",
    [
        list,
        lambda part: np.array(part, dtype=np.float32),
        lambda part: np.vectorize(lambda x: Fraction(x).limit_denominator(9), "O")(
            np.array(part, "O")
        ),
    ],
    ids=["lists", "float32", "fractions"],
)
def test_any_number_type_gives_the_same_problem(convert):
    problem = GaussianProblem(*map(convert, (PRIORS, MEANS, COVARIANCES)))
    for given, clean in zip(problem.components, CLEAN.components, strict=True):
        np.testing.assert_allclose(given, clean, rtol=1e-15)


def test_symmetry_is_judged_at_the_precision_of_the_input():
    nearly = np.array([[2, 1], [1 + 2e-7, 2]])
    covariance = GaussianProblem(PRIORS, MEANS, nearly.astype(np.float32)).covariances[0]
    assert covariance[0, 1] == covariance[1, 0]
    with pytest.raises(ValueError, match="covariances is not symmetric"):
        GaussianProblem(PRIORS, MEANS, nearly)


def test_a_line_needs_no_brackets():
    plain = GaussianProblem([0.5, 0.5], [-1, 1], [1, 4])
    assert repr(plain) == repr(GaussianProblem([0.5, 0.5], [[-1], [1]], [[[1]], [[4]]]))
    assert GaussianProblem([0.5, 0.5], [-1, 1], 3).within == 3


def test_labels_are_numbered_in_sorted_order():
    problem = MixtureProblem([0.2, 0.3, 0.5], MEANS, np.eye(2), ["b", "a", "b"])
    np.testing.assert_allclose(problem.priors, [0.3, 0.7])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: GaussianProblem([1], [[0]], 1), "priors describes 1 class"),
        (lambda: GaussianProblem([1, 0], [0, 1], 1), r"priors\[1\] is 0"),
        (lambda: GaussianProblem([0.5, 0.6], [0, 1], 1), "priors must sum to 1"),
        (lambda: GaussianProblem([[0.5, 0.5]], [0, 1], 1), "priors must be a vector"),
        (lambda: GaussianProblem(PRIORS, [0, np.nan, 1], 1), r"means has NaN .* \[1\]"),
        (lambda: GaussianProblem(PRIORS, [0, 1j, 1], 1), "means must be .* real"),
        (lambda: GaussianProblem(PRIORS, [[0, 1], [1], [2, 2]], 1), "means must be a rectangular"),
        (lambda: GaussianProblem(PRIORS, np.transpose(MEANS), np.eye(2)), "means has shape"),
        (lambda: GaussianProblem(PRIORS, MEANS, np.eye(3)), "covariances has shape"),
        (lambda: GaussianProblem(PRIORS, MEANS, -np.eye(2)), "covariances is not positive"),
        (
            lambda: GaussianProblem(PRIORS, MEANS, [*COVARIANCES[:2], np.ones((2, 2))]),
            r"covariances\[2\] is not positive definite",
        ),
        (lambda: MixtureProblem(PRIORS, MEANS, np.eye(2), [0, 0, 0]), "labels describes 1 class"),
        (lambda: MixtureProblem(PRIORS, MEANS, np.eye(2), [0, 1]), "labels has shape"),
        (lambda: MixtureProblem(PRIORS, MEANS, np.eye(2), [0, 1, np.nan]), "labels has NaN"),
        (lambda: BallProblem(PRIORS, MEANS, [1, 0, 1], [0, 1, 1]), "radii must be"),
        (lambda: FiniteProblem([0, 1], [[0.5, 0], [0.5, 0]]), "class 1 a prior of 0"),
        (lambda: FiniteProblem([0, 1], [[1, 0.5], [-0.5, 0]]), "negative"),
        (lambda: FiniteProblem([0, 1], [[1, 1], [1, 1]]), "probabilities must sum to 1"),
        (lambda: CLEAN.posterior(np.zeros((2, 3))), "x has shape"),
        (lambda: CLEAN.sample(-1), "size must be"),
        (lambda: CLEAN.relabel([0, 0, 1]), "order must list"),
        (lambda: CLEAN.transform(np.eye(2), [1, 2, 3]), "b has shape"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(ValueError, match=message):
        build()


@each_kind
def test_a_vector_is_one_column(problem):
    assert repr(problem.project([1, 2])) == repr(problem.project([[1], [2]]))


@each_kind
@pytest.mark.parametrize(
    ("A", "message"), [([[1, 2]], r"pass A\.T"), ([[1, 2], [2, 4]], "rank"), ([0, 0], "rank")]
)
def test_a_transposed_or_deficient_matrix_is_refused(problem, A, message):
    with pytest.raises(ValueError, match=message):
        problem.project(A)


def test_units_play_no_part_in_validation():
    units = np.diag([1e-8, 1e8])
    scaled = GaussianProblem(PRIORS, MEANS @ units, units @ COVARIANCES @ units)
    back = scaled.project(np.linalg.inv(units) @ [[1, 1], [0, 1]])
    np.testing.assert_allclose(back.total, CLEAN.project([[1, 1], [0, 1]]).total)


def test_a_problem_keeps_its_own_copy():
    means = np.array(MEANS, dtype=float)
    problem = GaussianProblem(PRIORS, means, COVARIANCES)
    means[0] = 9
    assert not problem.means[0].any()


@each_kind
def test_a_problem_is_immutable(problem):
    with pytest.raises(AttributeError, match="immutable"):
        problem.priors = None
    with pytest.raises(ValueError, match="read-only"):
        problem.total[0, 0] = 1


@each_kind
def test_repr_and_pickle_give_the_problem_back(problem):
    for original in (problem, problem.project([1, 2])):
        pasted = eval(repr(original), vars(dlfe) | {"Fraction": Fraction})
        for copy in (pasted, pickle.loads(pickle.dumps(original))):
            np.testing.assert_allclose(copy.means, original.means, atol=1e-14)
            np.testing.assert_allclose(copy.covariances, original.covariances)


@each_kind
@pytest.mark.parametrize("A", [np.eye(2), [[1], [2]]], ids=["whole", "projected"])
def test_samples_follow_the_moments_and_the_posterior(problem, A):
    problem, size = problem.project(A), 40_000
    X, y = problem.sample(size, rng=0)
    noise = 6 / np.sqrt(size * problem.priors.min())
    spread = np.sqrt(problem.total.max())
    np.testing.assert_allclose(X[y == 1].mean(axis=0), problem.means[1], atol=noise * spread)
    np.testing.assert_allclose(np.cov(X.T), problem.total, atol=noise * spread**2)
    # Residuals of a true posterior are orthogonal to any function of x, itself included.
    posterior = problem.posterior(X)[:, 0]
    assert abs(np.mean(((y == 0) - posterior) * posterior)) < 1.5 / np.sqrt(size)


@each_kind
def test_transform_and_relabel_move_the_moments(problem):
    M, b, order = np.array([[1, 2], [0, -1]]), [3, 4], np.roll(range(problem.n_classes), 1)
    moved = problem.transform(M, b).relabel(order)
    np.testing.assert_allclose(moved.priors, problem.priors[order])
    np.testing.assert_allclose(moved.means, (problem.means @ M + b)[order])
    np.testing.assert_allclose(
        moved.covariances, (M.T @ problem.covariances @ M)[order], atol=1e-14
    )


def test_the_posterior_is_finite_far_from_every_class():
    np.testing.assert_array_equal(GaussianProblem([0.5, 0.5], [0, 100], 1).posterior(1e4), [[0, 1]])
    discs = dlfe.examples.example_3()
    np.testing.assert_allclose(discs.posterior([50, 50]), [discs.priors])


def test_a_projected_ball_has_unit_mass():
    ball = BallProblem([0.5, 0.5], np.eye(2, 3), [1, 2], [0, 1]).project([1, 2, 2])
    x = np.linspace(-10, 10, 20_001)
    np.testing.assert_allclose(np.trapezoid(np.exp(ball.log_densities(x)).T, x), 1, atol=1e-6)


def test_a_finite_projection_merges_points_exactly():
    merged = KINDS[-1].project([0.1, 0.1])
    assert merged.points.tolist() == [[0], [Fraction(1, 10)]]
    assert merged.probabilities[1].tolist() == [Fraction(9, 20), Fraction(1, 4)]
