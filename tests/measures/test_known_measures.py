"""Every route of every measure, on stored problems whose measures are known another way."""

import numpy as np
import pytest
from measure_references import (
    assert_honest,
    product_problem,
    product_truth,
    truth_on_a_line,
    with_noise,
)
from scipy.special import betainc, chndtr, digamma, entr, gammaln

import dlfe
from dlfe import BallProblem, FiniteProblem, GaussianProblem, MixtureProblem

PAIR = GaussianProblem([0.3, 0.7], [0, 1.5], [1, 2.5])
TRIPLE = GaussianProblem([0.2, 0.5, 0.3], [-1, 0.5, 3], [0.3, 4, 0.3])
BIMODAL = MixtureProblem([0.25, 0.4, 0.35], [-1, 0.5, 3], [0.8, 2, 1], [0, 1, 0])
# Too unlike in width to share a grid.
SPIKE = GaussianProblem([0.4, 0.6], [0.7, 0], [1e-4, 4])
SPIKED = MixtureProblem([0.2, 0.5, 0.3], [1, 0, -2], [1e-4, 4, 1], [0, 1, 0])
# The rare class wins only on a stretch a fifth of a standard deviation wide.
ISLAND = MixtureProblem([0.09, 0.46, 0.45], [0.03, -2, 2], [0.45, 1, 1], [0, 1, 1])
# The worst case of a grid: a row of equal parts, whose errors all add up.
ROW = MixtureProblem(np.full(8, 1 / 8), 4.5 * np.arange(8), 1, np.arange(8) % 3)
APART = GaussianProblem([0.2, 0.5, 0.3], [-40, 0, 1], [1, 2, 1])

ENTROPIES = ("equivocation", "mutual_information", "entropy", "negentropy")
CONDITIONAL = ("conditional_entropy", "conditional_negentropy")
ERROR = ("bayes_error",)
ALL = ENTROPIES + CONDITIONAL + ERROR


def every_measure(problem, truth):
    def gaussian(covariances):
        return np.linalg.slogdet(2 * np.pi * np.e * covariances).logabsdet / 2

    entropy = gaussian(problem.total) - truth.negentropy
    conditional = entropy - truth.information
    return {
        "equivocation": entr(problem.priors).sum() - truth.information,
        "mutual_information": truth.information,
        "entropy": entropy,
        "negentropy": truth.negentropy,
        "conditional_entropy": conditional,
        "conditional_negentropy": problem.priors @ gaussian(problem.covariances) - conditional,
        "bayes_error": truth.error,
    }


def assert_agree(problem, known, names, tols):
    for name in names:
        for tol in tols:
            assert_honest(getattr(dlfe, name)(problem, tol), known[name], tol or 1e-3)


@pytest.mark.parametrize("line", [PAIR, TRIPLE, BIMODAL, SPIKED, ISLAND, ROW, APART])
def test_a_line_has_the_measures_of_their_definitions(line):
    assert_agree(line, every_measure(line, truth_on_a_line(line)), ALL, (1e-3, 1e-6, None, 1e-12))


@pytest.mark.parametrize(
    ("lines", "n", "names", "tols"),
    [
        ([PAIR], 2, ALL, (1e-4, None, 1e-11)),
        ([TRIPLE, PAIR], 2, ALL, (1e-4, None, 1e-9)),
        ([BIMODAL, PAIR], 2, ALL, (1e-4, None)),
        ([SPIKE], 2, ERROR, (None,)),
        ([ISLAND], 2, ERROR, (1e-5, 1e-8)),
        ([ROW], 2, ENTROPIES[::2], (1e-3, None)),
        ([SPIKE, PAIR], 2, ENTROPIES[::2] + ERROR, (None,)),
        ([BIMODAL], 3, ENTROPIES[::2] + ERROR, (1e-3, None)),
        ([PAIR, PAIR], 3, ERROR, (None,)),
        ([SPIKE], 3, ("entropy",), (1e-3,)),
        ([PAIR], 5, ENTROPIES[:2] + ERROR, (1e-11,)),
        ([BIMODAL], 4, ENTROPIES[::2] + ERROR, (None,)),
        ([PAIR, PAIR], 5, ENTROPIES[::2] + ERROR, (3e-3,)),
    ],
)
def test_independent_lines_combine(lines, n, names, tols):
    problem = with_noise(product_problem(lines), n)
    assert_agree(problem, every_measure(problem, product_truth(lines)), names, tols)


@pytest.mark.parametrize(("n", "variance", "gap"), [(2, 3.0, 1.0), (5, 1.2, 4.0), (3, 400.0, 0.0)])
def test_two_round_gaussians_part_on_a_sphere(n, variance, gap):
    """The narrower wins in a ball, whose masses are those of noncentral χ² laws."""
    centre = gap / (variance - 1)
    square = variance / (variance - 1) * (n * np.log(variance) + 2 * np.log(3 / 2) + gap * centre)
    masses = chndtr([square, square / variance], n, [centre**2, (centre + gap) ** 2 / variance])
    means, covariances = np.outer([0, gap], np.eye(n)[0]), [np.eye(n), variance * np.eye(n)]
    problem = GaussianProblem([0.6, 0.4], means, covariances).transform(np.tri(n))
    for tol in (1e-4, 1e-10):
        found = dlfe.bayes_error(problem, tol)
        assert_honest(found, 0.6 * (1 - masses[0]) + 0.4 * masses[1], tol)


def log_volume(n):
    return n / 2 * np.log(np.pi) - gammaln(n / 2 + 1)


def cap(n, height):
    """The share of the unit ball whose first coordinate is above `height`."""
    return betainc((n + 1) / 2, (n + 1) / 2, (1 - height) / 2)


@pytest.mark.parametrize(
    ("n", "tols"), [(1, [None]), (2, [1e-4, None, 1e-10]), (3, [None]), (4, [5e-3])]
)
def test_two_balls_overlap_in_a_lens(n, tols):
    """Radii 2 and 3, with centres 4 apart. Each density is flat, so the measures are sums."""
    priors, radii, rim = np.array([0.3, 0.7]), np.array([2, 3]), 11 / 8
    volumes = np.exp(log_volume(n)) * radii**n
    lens, heights = volumes @ cap(n, np.array([rim, 4 - rim]) / radii), priors / volumes
    known = {
        "equivocation": lens * (entr(heights).sum() - entr(heights.sum())),
        "entropy": (volumes - lens) @ entr(heights) + lens * entr(heights.sum()),
        "conditional_entropy": priors @ np.log(volumes),
        "bayes_error": lens * heights.min(),
    }
    problem = BallProblem(priors, np.outer([0, 4], np.eye(n)[0]), radii, [0, 1])
    assert_agree(problem.transform(np.tri(n), 3), known, known, tols)


@pytest.mark.parametrize(("whole", "n", "tol"), [(3, 2, 1e-6), (6, 4, 5e-3)])
def test_the_shadows_of_equal_balls_part_halfway(whole, n, tol):
    balls = BallProblem([0.5, 0.5], np.outer([0, 1], np.eye(whole)[0]), 2, [0, 1])
    power = (whole - n) / 2
    entropy = log_volume(whole) - log_volume(whole - n) + n * np.log(2)
    entropy += power * (digamma(whole / 2 + 1) - digamma(power + 1))
    known = {"conditional_entropy": entropy, "bayes_error": cap(whole, 1 / 4)}
    assert_agree(balls.project(np.eye(whole, n) @ np.tri(n)), known, known, [tol])


@pytest.mark.parametrize(
    ("line", "n", "gap"), [(PAIR, 1, 2**24), (BIMODAL, 1, 2**24), (TRIPLE, 2, 2**18)]
)
def test_distance_and_units_cost_no_more_than_is_reported(line, n, gap):
    """Two copies so far apart that they never meet have the equivocation and the error of one."""
    near = with_noise(line, n)
    known = every_measure(near, truth_on_a_line(line))
    weights, means, covariances, labels = near.components
    # The means have few bits, so they move without rounding.
    copies = np.r_[weights, weights] / 2, np.r_[means, means + gap], np.r_[covariances, covariances]
    far = MixtureProblem(*copies, np.r_[labels, labels + labels.max() + 1])
    for unit in (2.0**-40, 2.0**40):
        problem = far.transform(unit * np.eye(n))
        assert_agree(problem, known, ["equivocation", "bayes_error"], [None])
        assert_honest(dlfe.entropy(problem), known["entropy"] + np.log(2 * unit**n))


def is_met_or_refused(measure, problem, tol):
    try:
        found = measure(problem, tol=tol)
    except dlfe.ToleranceError:
        return True
    return all(each.error <= tol for each in (found if isinstance(found, tuple) else [found]))


def mean_of_a_constant(problem, tol):
    return dlfe.expectation(problem, lambda x: np.ones(len(x)), tol)


@pytest.mark.parametrize(
    ("problem", "tol"),
    [
        (FiniteProblem([0, 1, 2], [[1 / 4, 1 / 8], [1 / 8, 1 / 4], [1 / 4, 0]]), 1e-17),
        (PAIR, 1e-17),
        (GaussianProblem([0.25, 0.25, 0.5], [0, 1e7, 1e7 + 1], 1), 1e-12),
        (with_noise(PAIR, 2).transform([[1, 1], [1, 1 + 1e-5]]), 1e-9),
    ],
)
def test_a_tolerance_below_the_rounding_is_never_claimed(problem, tol):
    names = ["class_entropy", "gaussian_entropy", "conditional_gaussian_entropy", *ALL]
    if isinstance(problem, FiniteProblem):
        names = [name for name in names if "negentropy" not in name]
    else:
        names.append("class_negentropies")
    for measure in [mean_of_a_constant, *(getattr(dlfe, name) for name in names)]:
        assert is_met_or_refused(measure, problem, tol), measure.__name__
