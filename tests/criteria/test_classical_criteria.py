from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

import dlfe
import strategies
from dlfe import FiniteProblem, GaussianProblem, gradient_error, hda, lda, mmi
from dlfe.criteria.classical import lda_solution, log_ratio, log_ratio_and_gradient
from dlfe.criteria.rounding import rounding_error
from dlfe.examples import direction, example_1, example_2, example_3

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=20)

UNEQUAL = GaussianProblem(
    [1 / 4, 3 / 4], [[0, 0, 0], [4, 0, 0]], [np.diag([1, 2, 1]), np.diag([5, 6, 1])]
)


def test_values_worked_by_hand():
    # W = diag(4, 5, 1) and Σ = diag(7, 5, 1).
    plane = np.eye(3)[:, :2]
    assert lda(UNEQUAL, plane) == pytest.approx(np.log(7 / 4), abs=1e-14)
    assert hda(UNEQUAL, plane) == pytest.approx(np.log(35 / 2**0.25 / 30**0.75), abs=1e-14)


@pytest.mark.parametrize(
    ("problem", "values"),
    [
        (example_1(), (0.4054651081, 0.5493061443, 0.2338866056)),
        (example_2(), (0.7621400520, 1.1190232859, 0.3843909437)),
    ],
)
def test_values_of_the_examples(problem, values):
    A = direction(0.75 * np.pi)
    assert [f(problem, A) for f in (lda, hda, mmi)] == pytest.approx(values, abs=1e-9)


@pytest.mark.parametrize("criterion", [lda, hda, mmi])
def test_any_kind_of_matrix_is_read_alike(criterion):
    forms = [[1, 2], [[1], [2]], np.float32([1, 2]), [Fraction(1), Fraction(2)]]
    values = [criterion(example_1(), A) for A in forms]
    assert set(values) == {values[0]}
    assert type(values[0]) is float


@pytest.mark.parametrize("criterion", [lda, hda, mmi])
@pytest.mark.parametrize(
    ("A", "message"),
    [([[1, 2], [1, 2], [0, 0]], "rank"), ([[1, 0, 0], [0, 1, 0]], "A.T"), ([1, np.nan, 0], "NaN")],
)
def test_bad_matrices_are_refused(criterion, A, message):
    with pytest.raises(ValueError, match=message):
        criterion(UNEQUAL, A)


def test_a_singular_covariance_is_refused():
    # The second class is one point, and neither varies along the second axis.
    problem = FiniteProblem([[0, 0], [1, 0], [0, 1]], [[1 / 4, 0], [1 / 4, 0], [0, 1 / 2]])
    assert lda(problem, [1, 0]) == pytest.approx(np.log(3 / 2))
    assert lda.estimate(problem, [1, 0]).error < 1e-13
    for call in (
        lambda: hda(problem, [1, 0]),
        lambda: hda.value_and_gradient(problem, np.eye(2)[:, :1]),
        lambda: lda(problem, [0, 1]),
        lambda: lda_solution(problem, 1),
    ):
        with pytest.raises(ValueError, match="singular"):
            call()


@pytest.mark.parametrize("criterion", [lda, hda, mmi])
@seeded
@given(problem=strategies.mixture_problems(n=(3, 4), K=(2, 3), max_condition=100))
def test_gradients_agree_with_differences(criterion, problem):
    for m in (1, 2):
        A = np.random.default_rng(m).standard_normal((problem.dimension, m))
        assert gradient_error(criterion, problem, A) < (1e-3 if criterion is mmi else 1e-5)
        value = dlfe.Estimate.of(criterion.value_and_gradient(problem, A)[0])
        difference = value - criterion.estimate(problem, A)
        assert abs(difference.value) <= difference.error < 1e-5


def test_a_stack_gives_what_its_matrices_give():
    stack = np.random.default_rng(0).standard_normal((5, 3, 3))[:, :, :2]
    moments = UNEQUAL.total, UNEQUAL.priors, UNEQUAL.covariances
    values, gradients = log_ratio_and_gradient(*moments, stack)
    assert values == pytest.approx([log_ratio(*moments, A) for A in stack])
    assert np.allclose(gradients, [log_ratio_and_gradient(*moments, A)[1] for A in stack])


def test_mmi_has_a_gradient_for_mixtures_alone():
    assert mmi.gradient_domain(example_2())
    assert not mmi.gradient_domain(example_3())
    assert mmi(example_3(), [1, 1]) == pytest.approx(0.6365141683, abs=1e-9)


def test_the_lda_solution_survives_nearly_equal_means():
    problem = GaussianProblem([0.5, 0.5], [[0, 0], [1e-9, 1e-9]], np.diag([1, 2]))
    A = lda_solution(problem, 1)
    assert A[0, 0] / A[1, 0] == pytest.approx(2)
    assert (A.T @ problem.within @ A).item() == pytest.approx(1)


def exact_lda(priors, means, covariances, A):
    """(8) for two features, with no rounding before the logarithm."""
    offsets = means - priors @ means
    within = np.tensordot(priors, covariances, 1)
    total, within = (A.T @ C @ A for C in (within + offsets.T * priors @ offsets, within))
    determinants = [C[0, 0] * C[1, 1] - C[0, 1] ** 2 for C in (total, within)]
    return np.log1p(float(determinants[0] / determinants[1] - 1))


@settings(seeded, max_examples=100)
@given(strategies.kah_instances(n=(3, 6), max_condition=1e8), strategies.nonsingular_matrices(2))
def test_the_resolution_covers_the_true_rounding(instance, T):
    A = np.tri(instance.n, 2, dtype=int) @ T
    found = lda.estimate(instance.problem, A)
    assert abs(found.value - exact_lda(*instance.exact, A.astype(object))) <= found.error


@pytest.mark.parametrize("criterion", [lda, hda])
def test_the_resolution_covers_the_rounding_of_large_logarithms(criterion):
    # Powers of two scale the moments exactly, so only the logarithms can move the value.
    A, reference = np.eye(3)[:, :1], criterion.estimate(UNEQUAL, [1, 0, 0])
    for power in range(-400, 401, 7):
        difference = criterion.estimate(UNEQUAL, 2.0**power * A) - reference
        assert abs(difference.value) <= difference.error < 1e-12


def test_the_resolution_follows_conditioning_but_not_units():
    A = np.eye(3)[:, :2]
    plain = rounding_error(UNEQUAL, A)
    assert 1e-15 < plain < 1e-13
    units = np.array([1e-8, 1e8, 1])
    moved = UNEQUAL.transform(np.diag(units))
    assert rounding_error(moved, A / units[:, None]) == pytest.approx(plain, rel=1e-9, abs=0)
    assert plain < rounding_error(moved, A) < 20 * plain
    assert rounding_error(UNEQUAL, A @ [[1, 1], [0, 1e-4]]) > 1e6 * plain
    assert rounding_error(UNEQUAL.transform(np.eye(3), 1e8), A) > 1e6 * plain
    assert rounding_error(UNEQUAL, A, magnitudes=1e3 * A) > 1e5 * plain
