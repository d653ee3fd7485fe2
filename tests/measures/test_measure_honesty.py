"""The true error is within `.error`, and `.error` is within `tol`."""

import numpy as np
import pytest
from measure_references import (
    assert_honest,
    gaussian_truth_by_mpmath,
    product_problem,
    product_truth,
    random_problem,
    truth_on_a_line,
    with_a_part_halved,
    with_noise,
)
from scipy.special import ndtr
from scipy.stats import chi2

import dlfe
from dlfe import GaussianProblem, MixtureProblem, bayes_error, mutual_information, negentropy
from dlfe.examples import example_1, example_2, example_4


def assert_all_honest(problem, truth, tol, error_tol=None):
    assert_honest(mutual_information(problem, tol), truth.information, tol)
    assert_honest(negentropy(problem, tol), truth.negentropy, tol)
    # The references subtract from 1, so they round where a tiny error of ours does not.
    error = bayes_error(problem, error_tol or tol) + dlfe.Estimate(0, 1e-15)
    assert_honest(error, truth.error, error_tol or tol)


def test_a_thousand_problems_on_a_line():
    rng = np.random.default_rng(1)
    for _ in range(1000):
        sizes = rng.integers(2, 6), rng.choice([0, 0, 1, 4])
        ratio, spread = rng.choice([1, 3, 100, 1e6]), rng.choice([0.1, 1, 5])
        problem = random_problem(rng, 1, *sizes, ratio, spread)
        assert_all_honest(problem, truth_on_a_line(problem), 10 ** -rng.uniform(2, 12))


EXTREMES = {
    "variance ratio 1e6": GaussianProblem([0.5, 0.5], [0, 0.5], [1e-6, 1]),
    "variances equal to 12 digits": GaussianProblem([0.4, 0.6], [0, 1], [1, 1 + 1e-12]),
    "classes equal to 12 digits": GaussianProblem([0.5, 0.5], [0, 0], [1, 1 + 1e-12]),
    "prior 1e-9": GaussianProblem([1e-9, 1 - 1e-9], [7, 0], [0.5, 1]),
    "tangent classes": GaussianProblem([1 / 3, 2 / 3], [0, 0], [1, 4]),
    "a mixture": MixtureProblem([0.2, 0.3, 0.5], [-1, 0, 2], [1, 0.25, 2], [0, 1, 0]),
}


@pytest.mark.parametrize("problem", EXTREMES.values(), ids=EXTREMES)
def test_extremes_against_mpmath(problem):
    truth = gaussian_truth_by_mpmath(problem)
    np.testing.assert_allclose(truth_on_a_line(problem), truth, rtol=0, atol=2e-14)
    for written in problem, with_a_part_halved(problem):
        assert_all_honest(written, truth, 1e-12)
        assert 0 <= mutual_information(written).value <= dlfe.class_entropy(written).value
        assert_all_honest(with_noise(written, 2), truth, 1e-9, error_tol=1e-7)


@pytest.mark.parametrize(
    ("n", "extra", "ratio", "tol", "error_tol", "count"),
    [
        (2, 0, 10, 1e-9, 1e-9, 10),
        (2, 0, 1e6, 1e-9, 1e-8, 5),
        (2, 1, 30, 1e-9, 1e-6, 3),
        (3, 0, 4, 1e-6, 1e-5, 1),
        (4, 0, 30, 1e-3, 1e-3, 1),
    ],
)
def test_products_of_problems_on_a_line(n, extra, ratio, tol, error_tol, count):
    rng = np.random.default_rng(n)
    for _ in range(count):
        factors = [random_problem(rng, 1, 2, extra, ratio) for _ in range(n)]
        assert_all_honest(product_problem(factors), product_truth(factors), tol, error_tol)


@pytest.mark.parametrize(
    ("n", "tol", "error_tol"), [(2, 1e-9, 1e-9), (3, 1e-6, 1e-4), (6, 1e-3, 1e-4), (20, 2e-3, 1e-3)]
)
@pytest.mark.parametrize("extra", [0, 1])
def test_classes_that_differ_along_one_oblique_direction(n, tol, error_tol, extra):
    source = random_problem(np.random.default_rng(n), 1, 3, extra)
    assert_all_honest(with_noise(source, n), truth_on_a_line(source), tol, error_tol)


@pytest.mark.parametrize(
    ("n", "ratio", "tol", "error_tol"),
    [(2, 10, 1e-9, 1e-8), (2, 1e6, 1e-9, 1e-7), (3, 10, 1e-6, 1e-3), (5, 1e3, 1e-3, 1e-3)],
)
def test_two_gaussians_agree_with_the_rules_for_mixtures(n, ratio, tol, error_tol):
    rng = np.random.default_rng(n)
    for _ in range(3):
        two = random_problem(rng, n, 2, ratio=ratio, spread=0.5)
        for measure, asked in (mutual_information, tol), (bayes_error, error_tol):
            assert_honest(measure(with_a_part_halved(two), asked) - measure(two, 1e-9), 0)


@pytest.mark.parametrize("n", [2, 7, 50])
def test_two_gaussians_against_closed_forms(n):
    shifted = GaussianProblem([0.5, 0.5], [np.zeros(n), np.full(n, 3 / np.sqrt(n))], np.eye(n))
    assert_honest(bayes_error(shifted, 1e-12), ndtr(-1.5), 1e-12)
    nested = GaussianProblem([0.5, 0.5], np.zeros((2, n)), [np.eye(n), 2 * np.eye(n)])
    square = 2 * n * np.log(2)
    truth = (chi2.sf(square, n) + chi2.cdf(square / 2, n)) / 2
    assert_honest(bayes_error(nested, 1e-12), truth, 1e-12)


@pytest.mark.parametrize("n", [1, 2, 30])
@pytest.mark.parametrize("gap", [10, 30, 70])
def test_a_tiny_error_keeps_its_digits(n, gap):
    means = [np.zeros(n), np.full(n, gap / np.sqrt(n))]
    problem, shift = GaussianProblem([0.1, 0.9], means, np.eye(n)), np.log(9) / gap
    truth = 0.1 * ndtr(shift - gap / 2) + 0.9 * ndtr(-shift - gap / 2)
    assert_honest(bayes_error(problem.transform(np.tri(n))), truth, 1e-7 * truth)
    if n > 1:
        ratio = 10.0**gap if n == 2 else gap
        nested = GaussianProblem([0.5, 0.5], np.zeros((2, n)), [np.eye(n), ratio * np.eye(n)])
        square = n * np.log(ratio) / (1 - 1 / ratio)
        truth = (chi2.sf(square, n) + chi2.cdf(square / ratio, n)) / 2
        assert_honest(bayes_error(nested), truth, 1e-7 * truth if n > 2 else 1e-10)


def test_random_pairs_against_products_of_lines():
    """Two classes that differ along one or two hidden axes, in up to 40 dimensions."""
    rng = np.random.default_rng(0)
    for _ in range(100):
        d, ratio, spread = rng.integers(1, 3), rng.choice([1, 3, 1e4]), rng.choice([0.01, 1, 5])
        source = random_problem(rng, d, 2, ratio=ratio, spread=spread)
        pair, other = with_noise(source, rng.choice([3, 8, 40])), with_a_part_halved(source)
        for measure in mutual_information, bayes_error:
            assert_honest(measure(pair) - measure(other), 0, 1e-6)


@pytest.mark.parametrize(("n", "lines"), [(2, 7), (3, 3)])
def test_many_classes_as_products_of_lines(n, lines):
    rng = np.random.default_rng(n)
    for spread in 1, 5:
        factors = [random_problem(rng, 1, lines, ratio=30, spread=spread) for _ in range(n)]
        assert_honest(bayes_error(product_problem(factors)), product_truth(factors).error, 1e-4)


def test_fukunagas_problem_with_unequal_means_and_variances():
    """His Introduction to Statistical Pattern Recognition prints 1.9%, on p. 46."""
    means = [np.zeros(8), [3.86, 3.10, 0.84, 0.84, 1.64, 1.08, 0.26, 0.01]]
    variances = [8.41, 12.06, 0.12, 0.22, 1.49, 1.77, 0.35, 2.73]
    problem = GaussianProblem([0.5, 0.5], means, [np.eye(8), np.diag(variances)])
    sampled = bayes_error(with_a_part_halved(problem), 3e-4)
    assert_honest(sampled - bayes_error(problem), 0)
    assert sampled.value + sampled.error < 0.0185


@pytest.mark.parametrize(("n", "thin", "tol"), [(2, 1e-6, 1e-8), (3, 1e-4, 1e-5)])
def test_thin_classes_that_cross_between_the_nodes(n, thin, tol):
    covariances = [np.diag(np.where(np.arange(n) == k, thin, 1.0)) for k in range(2)]
    two = GaussianProblem([0.5, 0.5], [np.full(n, 0.37), np.zeros(n)], covariances)
    for measure in mutual_information, bayes_error:
        assert_honest(measure(with_a_part_halved(two), tol) - measure(two, tol / 10), 0)


@pytest.mark.parametrize("n", [1, 2])
def test_a_class_that_wins_only_on_a_small_island(n):
    rng = np.random.default_rng(n)
    for _ in range(30):
        tol, variance, top = 10 ** -rng.uniform(4, 7), rng.uniform(0.3, 0.9), rng.normal(size=n)
        # The ratio of the densities peaks at `top`, where it is just above 1.
        mean = (1 - variance) * top
        log_peak = (1 - variance) * top @ top / 2 - n * np.log(variance) / 2
        odds = np.exp((100 * tol) ** (2 / (n + 2)) - log_peak)
        weights = np.array([1, odds]) / (1 + odds)
        two = GaussianProblem(weights, [0 * mean, mean], [np.eye(n), variance * np.eye(n)])
        assert_honest(bayes_error(with_a_part_halved(two), tol) - bayes_error(two, 1e-12), 0)


def test_the_grid_on_its_worst_case_a_row_of_equal_classes():
    worst = 0
    for gap in np.linspace(3, 8, 26):
        problem = GaussianProblem(np.full(6, 1 / 6), gap * np.arange(6), np.ones(6))
        truth = truth_on_a_line(problem)
        for tol in np.geomspace(1e-2, 1e-11, 40):
            estimate = mutual_information(problem, tol)
            worst = max(worst, abs(estimate.value - truth.information) / estimate.error)
    assert 0.05 < worst < 0.5


def test_sampling_allows_for_a_class_too_narrow_to_be_drawn_from_the_others():
    two = GaussianProblem([0.5, 0.5], np.zeros((2, 5)), [np.eye(5), 1e-3 * np.eye(5)])
    assert_honest(bayes_error(with_a_part_halved(two)), bayes_error(two).value)


@pytest.mark.parametrize(
    ("example", "information", "error"),
    [
        (example_1, 0.2338866056, 0.2181063558),
        (example_2, 0.3843909437, 0.1294957263),
        (example_4, 0.2633690094, 0.1988486505),
    ],
)
def test_the_papers_examples(example, information, error):
    for problem in example(), example().project([-1, 1]):
        assert mutual_information(problem, 1e-10).value == pytest.approx(information, abs=2e-10)
        assert bayes_error(problem, 1e-9).value == pytest.approx(error, abs=2e-10 + 1e-9)
