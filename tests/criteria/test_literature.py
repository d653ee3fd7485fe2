import numpy as np
import pytest

from dlfe import GaussianProblem, bayes_error
from dlfe.criteria.literature import bhattacharyya, pca, quadratic_information, saon, trace_ratio
from dlfe.examples import example_2, example_3

PROBLEM = GaussianProblem(
    [0.2, 0.3, 0.5],
    [[0, 0, 0], [2, 1, 0], [-1, 3, 0]],
    [np.eye(3), [[2, 1, 0], [1, 3, 1], [0, 1, 1]], np.diag([4, 1, 2])],
)
A = np.array([[1, 0], [2, 1], [-1, 3]])


def on_a_line(problem, direction):
    y = np.linspace(-60, 60, 4001)
    return np.exp(problem.project(direction).log_densities(y)), y[1] - y[0]


def test_traces_worked_by_hand():
    problem = GaussianProblem([0.5, 0.5], [[0, 0], [2, 0]], np.diag([1, 3]))
    assert pca(problem, np.eye(2)) == pytest.approx(5)
    assert trace_ratio(problem, np.eye(2)) == pytest.approx(1 / 4)


def test_saon_is_its_formula():
    logs = np.log(np.linalg.det(A.T @ PROBLEM.covariances @ A))
    expected = np.log(np.linalg.det(A.T @ PROBLEM.between @ A)) - PROBLEM.priors @ logs
    assert saon(PROBLEM, A) == pytest.approx(expected, abs=1e-12)


def test_saon_needs_the_means_to_span_every_feature():
    assert saon(PROBLEM, [0, 0, 1]) == saon(PROBLEM, np.eye(3)) == -np.inf
    assert [saon.domain(PROBLEM, m) for m in (1, 2, 3)] == [True, True, False]


def test_bhattacharyya_is_its_integral_and_bounds_the_error():
    densities, step = on_a_line(PROBLEM, A[:, 0])
    roots = np.sqrt(densities * PROBLEM.priors)
    bound = np.triu(roots.T @ roots * step, 1).sum()
    assert bhattacharyya(PROBLEM, A[:, 0]) == pytest.approx(-bound, abs=1e-12)
    assert bayes_error(PROBLEM.project(A)).value < -bhattacharyya(PROBLEM, A) < bound


@pytest.mark.parametrize(("problem", "direction"), [(PROBLEM, A[:, 0]), (example_2(0.3), [1, -2])])
def test_quadratic_information_is_its_integral(problem, direction):
    densities, step = on_a_line(problem, direction)
    gaps = problem.priors * (densities - (densities @ problem.priors)[:, None])
    assert quadratic_information(problem, direction) == pytest.approx((gaps**2).sum() * step)


def test_a_noise_axis_scales_quadratic_information():
    problem = GaussianProblem([0.5, 0.5], [[0, 0], [2, 0]], np.eye(2))
    ratio = quadratic_information(problem, np.eye(2)) / quadratic_information(problem, [1, 0])
    assert ratio == pytest.approx(1 / (2 * np.sqrt(np.pi)))
    assert not quadratic_information.domain(example_3(), 1)
