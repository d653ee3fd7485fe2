import numpy as np
import pytest

from dlfe import Criterion, GaussianProblem, hda, lda, mmi
from dlfe.criteria.literature import pca, trace_ratio
from dlfe.examples import angle_of, example_1, example_3
from theorems.laws import (
    affine_equivariance,
    basis_invariance,
    bayes_optimality,
    label_invariance,
    monotonicity,
)

E1 = np.eye(3)[:, :1]
PLANE = np.eye(3)[:, :2]
KAH = GaussianProblem([0.5, 0.5], [[0, 0, 0], [1, 0, 0]], [np.eye(3), np.diag([1, 5, 1])])


def verdict(relation):
    return relation.judge().verdict


def shifted(gap, n=2):
    return GaussianProblem([0.5, 0.5], np.outer([0, gap], np.eye(n)[0]), np.eye(n))


@pytest.mark.parametrize(
    ("law", "arguments", "breaker"),
    [
        (basis_invariance, (PLANE, [[1, 2], [0, 1]]), trace_ratio),
        (affine_equivariance, (E1, np.eye(3), [1, 0, 0]), lambda P, A: (P.mean @ A).sum()),
        (affine_equivariance, (E1, np.tri(3), 0), lambda P, A: np.abs(A).sum()),
        (label_invariance, (PLANE, [1, 0]), lambda P, A: np.trace(A.T @ P.covariances[0] @ A)),
        (monotonicity, ([[2, 1], [0, 3], [0, 0]],), trace_ratio),
    ],
)
def test_each_structural_law_tells_a_breaker_from_hda(law, arguments, breaker):
    assert verdict(law(hda, KAH, *arguments)) == "holds"
    assert verdict(law(breaker, KAH, *arguments)) == "refuted"
    nowhere = Criterion(breaker, domain=lambda *_: False)
    assert verdict(law(nowhere, KAH, *arguments)) == "inconclusive"
    assert verdict(law(lambda *_: -np.inf, KAH, *arguments)) == "holds"
    with pytest.raises(ValueError, match="NaN"):
        law(lambda *_: np.nan, KAH, *arguments)


def test_cancellation_in_a_transform_is_no_violation():
    M = np.array([[1, 1, 0], [1, 1.00001, 0], [0, 0, 1]]) / 3
    assert verdict(affine_equivariance(hda, KAH, np.linalg.solve(M, PLANE), M, 0)) == "holds"


def test_minus_infinity_is_below_every_number():
    assert verdict(monotonicity(lambda _, A: [-np.inf, 0][A.shape[1] - 1], KAH, PLANE)) == "holds"
    assert verdict(monotonicity(lambda _, A: [0, -np.inf][A.shape[1] - 1], KAH, PLANE)) == "refuted"


@pytest.mark.parametrize("criterion", [hda, mmi])
def test_a_sound_criterion_keeps_the_error(criterion):
    relation = bayes_optimality(criterion, KAH, PLANE, 2, starts=3)
    assert verdict(relation) == "holds"
    assert relation.left.value == pytest.approx(0.2427, abs=1e-4)


def test_a_strict_preference_refutes():
    contest = bayes_optimality(hda, example_3(), [1, 1], 1)
    assert verdict(contest) == "refuted"
    assert angle_of(contest.preferred.matrix) / np.pi == pytest.approx(0.4291759505)
    assert contest.preferred.value > contest.keeper.value


def test_a_tie_refutes():
    contest = bayes_optimality(lda, KAH, PLANE, 2)
    assert verdict(contest) == "refuted"
    assert contest.preferred.value == pytest.approx(contest.keeper.value, abs=1e-12)
    assert contest.left.value > contest.right.value + 0.01


def test_a_tie_near_the_resolution_does_not():
    coarse = Criterion(lambda problem, A: round(lda(problem, A), 6), resolution=1e-6)
    relation = bayes_optimality(coarse, shifted(1e-4), [1, 0], 1)
    assert verdict(relation) == "inconclusive"
    assert "tie" in str(relation)
    assert verdict(bayes_optimality(lda, shifted(1e-8), [1, 0], 1)) != "refuted"


def test_an_optimisers_miss_does_not():
    def needle(problem, A):
        """The source scores highest, but no slope leads to it."""
        return 2.0 if abs(A[1, 0]) < 1e-9 else A[1, 0] ** 2

    relation = bayes_optimality(needle, shifted(1), [1, 0], 1)
    assert verdict(relation) == "inconclusive"
    assert "missed" in str(relation)


def test_losing_information_is_not_losing_accuracy():
    # The third class never wins, and it alone makes the second axis part of the source.
    problem = GaussianProblem(
        [0.45, 0.45, 0.1],
        [[-1, 0, 0], [1, 0, 0], [0, 0, 0]],
        [np.eye(3), np.eye(3), np.diag([1, 0.5, 1])],
    )
    assert verdict(bayes_optimality(lda, problem, PLANE, 2)) == "holds"


def test_with_too_few_features_the_rival_has_the_same_size():
    contest = bayes_optimality(hda, KAH, PLANE, 1)
    assert (contest.left.value, verdict(contest)) == (pytest.approx(0.3151035373), "refuted")
    assert contest.right.value <= 0.3085375388
    assert verdict(bayes_optimality(hda, example_1(), None, 1)) == "holds"


def test_a_wrong_closed_form_is_not_taken_for_a_maximiser():
    wrong = Criterion(lda.function, solution=lambda *_: [0, 1])
    assert verdict(bayes_optimality(wrong, shifted(1), [1, 0], 1)) == "holds"


def test_pca_is_searched_among_orthonormal_matrices():
    problem = shifted(1).transform(np.diag([1, 3]))
    contest = bayes_optimality(pca, problem, [1, 0], 1)
    assert (contest.preferred.value, contest.keeper.value) == pytest.approx((9, 1.25))
