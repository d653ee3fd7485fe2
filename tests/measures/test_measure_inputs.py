"""Awkward problems, and tolerances that cannot be met."""

from fractions import Fraction

import numpy as np
import pytest
from measure_references import assert_honest, random_problem, with_a_part_halved

import dlfe
from dlfe import GaussianProblem, ToleranceError, bayes_error, mutual_information, negentropy

MEASURES = [mutual_information, bayes_error, negentropy]


def drawn(n, **options):
    return random_problem(np.random.default_rng(n), n, **options)


@pytest.mark.parametrize("n", [1, 2, 3, 5])
@pytest.mark.parametrize("measure", MEASURES)
def test_units_play_no_part(measure, n):
    problem = drawn(n)
    own = measure(problem)
    for units in np.full(n, 1e-8), np.full(n, 1e8), np.geomspace(1e-8, 1e8, n):
        scaled = measure(problem.transform(np.diag(units), 100 * units))
        assert_honest(scaled - own, 0, 5 * own.error + 1e-12)


@pytest.mark.parametrize("n", [1, 2, 3, 5])
@pytest.mark.parametrize("priors", [[0.5, 0.5], [0.25, 0.25, 0.5]])
def test_identical_and_distant_classes(priors, n):
    places = np.outer(np.arange(len(priors)), np.eye(n)[0])
    for written in lambda problem: problem, with_a_part_halved:
        same, apart = (written(GaussianProblem(priors, g * places, np.eye(n))) for g in (0, 100))
        assert_honest(mutual_information(same), 0)
        assert mutual_information(same).value >= 0
        assert_honest(bayes_error(same, 1e-3), 0.5)
        assert bayes_error(same, 1e-3).value <= 0.5
        assert_honest(mutual_information(apart) - dlfe.class_entropy(apart), 0)
        assert dlfe.equivocation(apart).value >= 0
        assert_honest(bayes_error(apart, 1e-3), 0)
        assert bayes_error(apart, 1e-3).value >= 0


@pytest.mark.parametrize("n", [1, 2, 3, 5])
@pytest.mark.parametrize("prior", [1e-9, 1e-200])
def test_a_vanishing_prior(prior, n):
    _, means, covariances, _ = drawn(n).components
    three = GaussianProblem([0.5 - prior, 0.5, prior], means, covariances)
    two = GaussianProblem([0.5, 0.5], means[:2], covariances[:2])
    for measure in MEASURES:
        assert_honest(measure(three) - measure(two) + dlfe.Estimate(0, 30 * prior), 0)


@pytest.mark.parametrize("n", [1, 2, 3, 5])
@pytest.mark.parametrize("measure", MEASURES)
def test_a_huge_tolerance(measure, n):
    assert_honest(measure(drawn(n), 1e6) - measure(drawn(n)), 0)


@pytest.mark.parametrize(
    ("n", "information", "error"),
    [(1, 1e-10, 1e-10), (2, 1e-8, 1e-7), (3, 1e-5, 1e-4), (5, 1e-3, 1e-3)],
)
def test_default_tolerances_and_repeatability(n, information, error):
    assert mutual_information(drawn(n)) == mutual_information(drawn(n), information)
    assert bayes_error(drawn(n)) == bayes_error(drawn(n), error)


@pytest.mark.parametrize(("n", "tol"), [(1, 1e-16), (2, 1e-12), (3, 1e-9), (6, 1e-6), (12, 1e-5)])
@pytest.mark.parametrize("measure", MEASURES)
def test_a_tolerance_out_of_reach_is_refused(measure, n, tol):
    with pytest.raises(ToleranceError, match=r"tol=.*ask for"):
        measure(drawn(n, spread=0.3), tol)


@pytest.mark.parametrize("measure", MEASURES)
def test_rounding_is_part_of_the_error(measure):
    thin = drawn(2).transform([[1, 1], [1, 1 + 1e-5]])
    assert_honest(measure(thin) - measure(drawn(2)), 0)
    with pytest.raises(ToleranceError, match="rounding"):
        measure(thin, 1e-9)


@pytest.mark.parametrize("tol", [0, -1e-3, np.nan, np.inf, "1e-3"])
@pytest.mark.parametrize("measure", [*MEASURES, dlfe.class_entropy])
def test_a_tolerance_must_be_a_positive_number(measure, tol):
    with pytest.raises(ValueError, match="tol must be a positive number"):
        measure(drawn(1), tol)


@pytest.mark.parametrize("tol", [Fraction(1, 1024), np.float32(1 / 1024)])
def test_a_tolerance_may_be_any_real_number(tol):
    assert mutual_information(drawn(2), tol) == mutual_information(drawn(2), 1 / 1024)


def test_limits_on_size():
    with pytest.raises(ValueError, match="33 dimensions, and the limit is 32"):
        mutual_information(drawn(33))
    with pytest.raises(ValueError, match="101 components"):
        bayes_error(drawn(2, classes=101))


def test_what_a_finite_problem_lacks():
    on_a_line = dlfe.FiniteProblem([[0, 0], [1, 0]], [[0.5, 0], [0, 0.5]])
    with pytest.raises(ValueError, match="FiniteProblem, for which this measure is not defined"):
        negentropy(on_a_line)
    with pytest.raises(ValueError, match="singular covariance"):
        dlfe.gaussian_entropy(on_a_line)
