"""Criterion (2), its gradient, and the searches that it and `mmi` share."""

import numpy as np
import pytest
from scipy.special import ndtr

import dlfe
from dlfe import GaussianProblem, MixtureProblem, bayes, gradient_error, maximize, mmi
from dlfe.criteria.overlaps import overlap_information
from dlfe.examples import angle_of, direction, example_1, example_2, example_3


def classes(seed, n, parts, thinnest=0.3, labels=None):
    rng = np.random.default_rng(seed)
    axes = np.linalg.qr(rng.normal(size=(parts, n, n))).Q
    factors = axes * thinnest ** rng.random((parts, 1, n))
    moments = rng.dirichlet(np.full(parts, 3)), 0.4 * rng.normal(size=(parts, n))
    return MixtureProblem(*moments, factors @ factors.mT, labels or range(parts))


@pytest.mark.parametrize("labels", [None, [0, 1, 2, 0]])
@pytest.mark.parametrize(("m", "accuracy"), [(1, 1e-6), (2, 1e-3)])
def test_the_gradient_is_that_of_the_error(m, accuracy, labels):
    problem = classes(m, 3, 4, labels=labels).transform(np.diag([1e-3, 1, 1e3]), 5)
    A = np.random.default_rng(0).normal(size=(3, m)) * [[1e3], [1], [1e-3]]
    assert gradient_error(bayes, problem, A) < accuracy
    assert gradient_error(overlap_information, problem, A) < 1e-6


@pytest.mark.parametrize("labels", [None, [0, 1, 2, 0]])
@pytest.mark.parametrize("m", [1, 2, 3, 4])
def test_the_quick_values_are_as_close_as_they_say(m, labels):
    problem, stack = (
        classes(m, 5, 4, labels=labels),
        np.random.default_rng(m).normal(size=(2, 5, m)),
    )
    for A, value, gradient in zip(stack, *bayes.value_and_gradient(problem, stack), strict=True):
        quick, slopes = bayes.value_and_gradient(problem, A)
        careful = dlfe.bayes_error(problem.project(A), {1: 1e-12, 3: 1e-3}.get(m))
        assert abs(value + careful.value) <= quick.error + careful.error
        np.testing.assert_allclose(gradient, slopes, atol=10 * quick.error)


@pytest.mark.parametrize(
    ("problem", "angle", "error"),
    [(example_1(), 0.75, 0.2181063558), (example_2(), 0.75, 0.1294957263), (example_3(), 0.25, 0)],
)
def test_the_examples(problem, angle, error):
    best = maximize(bayes, problem, 1)
    assert angle_of(best.matrix) / np.pi == pytest.approx(angle, abs=1e-3)
    assert best.value == pytest.approx(-error, abs=1e-9)


@pytest.mark.parametrize("m", [1, 2, 3])
def test_two_classes_with_one_covariance_keep_their_whole_error(m):
    problem = GaussianProblem([0.5, 0.5], [np.zeros(4), np.ones(4)], np.eye(4)).transform(np.tri(4))
    assert maximize(bayes, problem, m, blind=True).value == pytest.approx(-ndtr(-1), abs=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_no_direction_in_the_plane_beats_the_optimum(seed):
    problem = classes(seed, 2, 5, thinnest=0.05)
    scan = max(bayes(problem, direction(angle)) for angle in np.linspace(0, np.pi, 200))
    assert maximize(bayes, problem, 1).value >= scan - 1e-12


def test_mmi_finds_the_narrow_hills_of_thin_classes():
    beaten = 0
    for seed in range(8):
        problem = classes(seed, 10, 6, thinnest=0.01)
        guided, blind = (maximize(mmi, problem, 1, blind=each).value for each in (False, True))
        assert guided >= blind - 1e-9
        beaten += guided > blind + 1e-3
    assert beaten >= 2


def test_a_guide_must_be_a_criterion():
    with pytest.raises(ValueError, match="guide must be a Criterion"):
        dlfe.criterion(guide=len)(len)
