"""The criteria against their formulas, and what each declares against what it does."""

from itertools import combinations

import numpy as np
import pytest
from numpy.linalg import det, inv
from numpy.testing import assert_allclose
from scipy.linalg import eigh

import dlfe
from dlfe import Estimate, MixtureProblem, examples
from dlfe.arrays import EPS
from dlfe.criteria import literature
from dlfe.criteria.rounding import rounding_error

# Three classes whose means span the first two axes.
PROBLEM = MixtureProblem(
    [0.1, 0.3, 0.4, 0.2],
    [[0, 1, 1], [2, 1, 1], [-1, 3, 1], [1, -2, 1]],
    [np.eye(3), [[2, 1, 0], [1, 3, 1], [0, 1, 1]], np.diag([4, 1, 2]), 2 * np.eye(3)],
    [0, 1, 2, 0],
)
PLANE = np.array([[1, 0], [0.5, 0.5], [-0.25, 0.75]])
LINE = PLANE[:, :1]


def assert_within_error(estimate, truth):
    assert abs(estimate.value - truth) <= estimate.error + EPS * abs(truth)


@pytest.mark.parametrize("A", [LINE, PLANE])
def test_the_criteria_of_moments(A):
    y = PROBLEM.project(A)
    classes = np.prod(det(y.covariances) ** y.priors)
    bound = 0
    for i, j in combinations(range(y.n_classes), 2):
        gap, average = y.means[i] - y.means[j], y.covariances[[i, j]].mean(axis=0)
        shapes = det(y.covariances[i] @ y.covariances[j]) ** (1 / 4) / np.sqrt(det(average))
        bound += np.sqrt(y.priors[i] * y.priors[j]) * shapes * np.exp(-gap @ inv(average) @ gap / 8)
    for criterion, formula in [
        (literature.pca, y.total.trace()),
        (literature.trace_ratio, y.total.trace() / y.within.trace() - 1),
        (literature.saon, np.log(det(y.total - y.within) / classes)),
        (literature.bhattacharyya, -bound),
    ]:
        assert_within_error(criterion.estimate(PROBLEM, A), formula)
    # With the best complement, (10) is (27) less a constant.
    likelihood = np.log(det(y.total) / classes / det(PROBLEM.total))
    assert_allclose(
        dlfe.kumar_andreou(PROBLEM, A), likelihood, rtol=0, atol=rounding_error(PROBLEM, A)
    )
    correlations = A.T @ PROBLEM.total @ dlfe.best_complement(PROBLEM, A)
    assert_allclose(correlations, 0.0, rtol=0, atol=rounding_error(PROBLEM, A))


@pytest.mark.parametrize("A", [LINE, PLANE])
def test_quadratic_information_is_its_integral(A):
    """The trapezoid rule errs by exp(-(πσ/step)²) on a product of two Gaussians: under 1e-20."""
    y, (axis, step) = PROBLEM.project(A), np.linspace(-16, 16, 129, retstep=True)
    points = np.stack(np.meshgrid(*[axis] * y.dimension), axis=-1).reshape(-1, y.dimension)
    joint = y.priors * np.exp(y.log_densities(points))
    integral = ((joint - np.outer(joint.sum(axis=1), y.priors)) ** 2).sum() * step**y.dimension
    assert_within_error(literature.quadratic_information.estimate(PROBLEM, A), integral)


def test_invariance_is_declared_where_it_holds():
    others = ("pca", "trace_ratio", "saon", "bhattacharyya", "quadratic_information")
    classical = [dlfe.lda, dlfe.hda, dlfe.mmi, dlfe.non_gaussianity]
    for criterion in classical + [getattr(literature, name) for name in others]:
        change = criterion.estimate(PROBLEM, PLANE) - criterion.estimate(
            PROBLEM, PLANE @ [[2, -1], [0.5, 2]]
        )
        assert criterion.invariant is (abs(change.value) <= change.error), criterion.name


def test_the_domains_are_those_of_the_formulas():
    for problem, is_mixture in [(PROBLEM, True), (examples.example_3(), False)]:
        for criterion in (dlfe.mmi, dlfe.non_gaussianity):
            declared = criterion.value_and_gradient and criterion.gradient_domain(problem)
            assert declared is is_mixture, criterion.name
        assert literature.quadratic_information.domain(problem, 1) is is_mixture, "mixtures"
        for criterion in (dlfe.lda, dlfe.hda):
            everywhere = criterion.domain(problem, 1) and criterion.gradient_domain(problem)
            assert everywhere
            assert criterion.stacked
    assert [literature.saon.domain(PROBLEM, m) for m in (1, 2, 3)] == [1, 1, 0], "m ≤ rank B"
    for A in ([0, 0, 1], np.eye(3)):
        assert literature.saon.estimate(PROBLEM, A) == Estimate(-np.inf, 0), "|AᵀBA| = 0"


@pytest.mark.parametrize("m", [1, 2])
def test_the_solution_of_lda_is_the_top_eigenvectors(m):
    A, values = dlfe.lda.solution(PROBLEM, m), eigh(PROBLEM.total, PROBLEM.within)[0][::-1]
    error = rounding_error(PROBLEM, A)
    assert_allclose(A.T @ PROBLEM.within @ A, np.eye(m), rtol=0, atol=error)
    assert_allclose(A.T @ PROBLEM.total @ A, np.diag(values[:m]), rtol=0, atol=error)
