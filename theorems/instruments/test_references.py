"""Every route of every measure, on stored problems whose measures are known another way."""

import numpy as np
from scipy.special import betainc, chndtr, digamma, entr, gammaln, ndtr

import dlfe
from dlfe import BallProblem, Estimate, FiniteProblem, GaussianProblem, MixtureProblem
from dlfe.arrays import EPS
from theorems.instruments import claim
from theorems.instruments.references import (
    BIMODAL,
    PAIR,
    TRIPLE,
    Known,
    mixing,
    on_a_line,
    product_of,
)
from theorems.petridis2004.quantities import rounding
from theorems.runner import AtMost, Equal, Holds

honest = claim(
    "honest-errors",
    statement="On Gaussians, mixtures and balls in one to five dimensions, each measure lies "
    "within its reported error of a value that is known independently. That error is at most the "
    "tolerance, or else the measure refuses.",
)

# Too unlike in width to share a grid.
SPIKE = GaussianProblem([0.4, 0.6], [0.7, 0], [1e-4, 4])
SPIKED = MixtureProblem([0.2, 0.5, 0.3], [1, 0, -2], [1e-4, 4, 1], [0, 1, 0])
# The rare class wins only on a stretch a fifth of a standard deviation wide.
ISLAND = MixtureProblem([0.09, 0.46, 0.45], [0.03, -2, 2], [0.45, 1, 1], [0, 1, 1])
# The worst case of a grid: a row of equal parts, whose errors all add up.
ROW = MixtureProblem(np.full(8, 1 / 8), 4.5 * np.arange(8), 1, np.arange(8) % 3)
APART = GaussianProblem([0.2, 0.5, 0.3], [-40, 0, 1], [1, 2, 1])
SHADOWS = BallProblem([0.2, 0.5, 0.3], [[0, 1, 0], [1, 0, 0], [3, 0, 1]], [1, 2, 0.5], [0, 1, 0])

ENTROPIES = ("equivocation", "mutual_information", "entropy", "negentropy")
CONDITIONAL = ("conditional_entropy", "conditional_negentropy")
ERROR = ("bayes_error",)
ALL = ENTROPIES + CONDITIONAL + ERROR


def agree(known, names, tols):
    for name in names:
        for tol in tols:
            found = getattr(dlfe, name)(known.problem, tol)
            yield Equal(found, getattr(known, name) + rounding(known.problem), name, scale=1)
            yield AtMost(found.error, tol or default_tolerance(name, known.problem), name)


def default_tolerance(name, problem):
    defaults = (1e-10, 1e-7, 1e-4, 1e-3) if name in ERROR else (1e-10, 1e-8, 1e-5, 1e-3)
    return defaults[min(problem.dimension, 4) - 1]


@honest.example(PAIR)
@honest.example(TRIPLE)
@honest.example(BIMODAL)
@honest.example(SPIKED)
@honest.example(ISLAND)
@honest.example(ROW)
@honest.example(APART)
@honest.example(SHADOWS.project([2, 0, 1]))
def a_line_has_the_measures_of_their_definitions(problem):
    return agree(on_a_line(problem).mixed(), ALL, (1e-3, 1e-6, None, 1e-12))


@honest.example([PAIR], 1, ALL, (1e-4, None, 1e-11))
@honest.example([TRIPLE, PAIR], 0, ALL, (1e-4, None, 1e-9))
@honest.example([BIMODAL, PAIR], 0, ALL, (1e-4, None))
@honest.example([SPIKE], 1, ERROR, (None,))
@honest.example([ISLAND], 1, ERROR, (1e-5, 1e-8))
@honest.example([ROW], 1, ENTROPIES[::2], (1e-3, None))
@honest.example([SPIKE, PAIR], 0, ENTROPIES[::2] + ERROR, (None,))
@honest.example([BIMODAL], 2, ENTROPIES[::2] + ERROR, (1e-3, None))
@honest.example([PAIR, PAIR], 1, ERROR, (None,))
@honest.example([SPIKE], 2, ("entropy",), (1e-3,))
@honest.example([PAIR], 4, ENTROPIES[:2] + ERROR, (1e-11,))
@honest.example([BIMODAL], 3, ENTROPIES[::2] + ERROR, (None,))
@honest.example([PAIR, PAIR], 3, ENTROPIES[::2] + ERROR, (3e-3,))
def independent_lines_combine(lines, noise, names, tols):
    return agree(product_of(lines, noise), names, tols)


@honest.example(np.array([[1, 2], [3, 1], [0, 5]]) / 12)
def a_finite_problem_has_the_measures_of_its_table(table):
    problem = FiniteProblem([0, 1, 2], table)
    both, points, classes = (entr(p).sum() for p in (table, table.sum(axis=1), table.sum(axis=0)))
    values = both - points, points, both - classes, table.min(axis=1).sum()
    known = Known(problem, *map(Estimate.of, values))
    return agree(known, ENTROPIES[:3] + CONDITIONAL[:1] + ERROR, (None, 1e-13))


@honest.example(2, 3.0, 1.0)
@honest.example(5, 1.2, 4.0)
@honest.example(3, 400.0, 0.0)
def two_round_gaussians_part_on_a_sphere(n, variance, gap):
    """The narrower wins in a ball, whose masses are those of noncentral χ² laws."""
    centre = gap / (variance - 1)
    square = variance / (variance - 1) * (n * np.log(variance) + 2 * np.log(3 / 2) + gap * centre)
    masses = chndtr([square, square / variance], n, [centre**2, (centre + gap) ** 2 / variance])
    means, covariances = np.outer([0, gap], np.eye(n)[0]), [np.eye(n), variance * np.eye(n)]
    problem = GaussianProblem([0.6, 0.4], means, covariances).transform(mixing(n))
    for tol in (1e-4, 1e-10):
        found = dlfe.bayes_error(problem, tol)
        yield Equal(found + rounding(problem), 0.6 * (1 - masses[0]) + 0.4 * masses[1], scale=1)
        yield AtMost(found.error, tol)


def log_volume(n):
    return n / 2 * np.log(np.pi) - gammaln(n / 2 + 1)


def cap(n, height):
    """The share of the unit ball whose first coordinate is above `height`."""
    return betainc((n + 1) / 2, (n + 1) / 2, (1 - height) / 2)


def closed_form(problem, *values):
    return Known(problem, *(Estimate(value, 32 * EPS) for value in values)).mixed()


@honest.example(1, (None,))
@honest.example(2, (1e-4, None, 1e-10))
@honest.example(3, (None,))
@honest.example(4, (5e-3,))
def two_balls_overlap_in_a_lens(n, tols):
    """Radii 2 and 3, with centres 4 apart. Each density is flat, so the measures are sums."""
    priors, radii, rim = np.array([0.3, 0.7]), np.array([2, 3]), 11 / 8
    volumes = np.exp(log_volume(n)) * radii**n
    lens, heights = volumes @ cap(n, np.array([rim, 4 - rim]) / radii), priors / volumes
    entropy = (volumes - lens) @ entr(heights) + lens * entr(heights.sum())
    known = closed_form(
        BallProblem(priors, np.outer([0, 4], np.eye(n)[0]), radii, [0, 1]),
        lens * (entr(heights).sum() - entr(heights.sum())),
        entropy,
        priors @ np.log(volumes),
        lens * heights.min(),
    )
    return agree(known, ENTROPIES[::2] + CONDITIONAL[:1] + ERROR, tols)


@honest.example(3, 2, 1e-6)
@honest.example(6, 4, 5e-3)
def the_shadows_of_equal_balls_part_halfway(whole, n, tol):
    balls = BallProblem([0.5, 0.5], np.outer([0, 1], np.eye(whole)[0]), 2, [0, 1])
    problem, power = balls.project(np.eye(whole, n)), (whole - n) / 2
    entropy = log_volume(whole) - log_volume(whole - n) + n * np.log(2)
    entropy += power * (digamma(whole / 2 + 1) - digamma(power + 1))
    known = closed_form(problem, np.nan, np.nan, entropy, cap(whole, 1 / 4))
    return agree(known, CONDITIONAL[:1] + ERROR, (tol,))


@honest.example(0, 1e-10)
@honest.example(1, 1e-6)
@honest.example(3, 4e-3)
def expectation_takes_jumps_and_growth(noise, tol):
    """Functions of the first coordinate before mixing, whose law is BIMODAL's."""
    problem, (weights, means, variances, _) = (
        product_of([BIMODAL], noise).problem,
        BIMODAL.components,
    )
    means, variances, n = means.ravel(), variances.ravel(), noise + 1
    unmixing = np.linalg.inv(mixing(n))[:, 0]
    fourth = weights @ (means**4 + 6 * means**2 * variances + 3 * variances**2)
    for f, known, size in [
        (lambda s: s > 1, weights @ ndtr((means - 1) / np.sqrt(variances)), 1),
        (lambda s: 1e6 * s**4, 1e6 * fourth, 1e9),
    ]:
        found = dlfe.expectation(
            problem, lambda x, f=f: f((x - np.arange(3, n + 3)) @ unmixing), size * tol
        )
        yield Equal(found + rounding(problem) * size, known, scale=size)
        yield AtMost(found.error, size * tol)


def is_met_or_refused(measure, problem, tol):
    try:
        found = measure(problem, tol=tol)
    except dlfe.ToleranceError:
        return True
    return all(each.error <= tol for each in (found if isinstance(found, tuple) else [found]))


def mean_of_a_constant(problem, tol):
    return dlfe.expectation(problem, lambda x: np.ones(len(x)), tol)


@honest.example(FiniteProblem([0, 1, 2], [[1 / 4, 1 / 8], [1 / 8, 1 / 4], [1 / 4, 0]]), 1e-17)
@honest.example(PAIR, 1e-17)
@honest.example(GaussianProblem([0.25, 0.25, 0.5], [0, 1e7, 1e7 + 1], 1), 1e-12)
@honest.example(product_of([PAIR], 1).problem.transform([[1, 1], [1, 1 + 1e-5]]), 1e-9)
def a_tolerance_below_the_rounding_is_never_claimed(problem, tol):
    names = ["class_entropy", "gaussian_entropy", "conditional_gaussian_entropy", *ALL]
    if isinstance(problem, FiniteProblem):
        names = [name for name in names if "negentropy" not in name]
    else:
        names.append("class_negentropies")
    for measure in [mean_of_a_constant, *(getattr(dlfe, name) for name in names)]:
        yield Holds(is_met_or_refused(measure, problem, tol), measure.__name__)


@honest.example([PAIR], 0, 2**24)
@honest.example([BIMODAL], 0, 2**24)
@honest.example([TRIPLE], 1, 2**18)
def distance_and_units_cost_no_more_than_is_reported(lines, noise, gap):
    """Two copies so far apart that they never meet have the equivocation and the error of one."""
    known = product_of(lines, noise)
    weights, means, covariances, labels = known.problem.components
    # The means have few bits, so they move without rounding.
    copies = np.r_[weights, weights] / 2, np.r_[means, means + gap], np.r_[covariances, covariances]
    far = MixtureProblem(*copies, np.r_[labels, labels + labels.max() + 1])
    for unit in (2.0**-40, 2.0**40):
        problem, n = far.transform(unit * np.eye(far.dimension)), far.dimension
        yield Equal(dlfe.equivocation(problem), known.equivocation)
        yield Equal(dlfe.bayes_error(problem), known.bayes_error)
        yield Equal(dlfe.entropy(problem), known.entropy + np.log(2 * unit**n))


@honest.example(0)
@honest.example(1)
def the_measures_keep_to_their_ranges(noise):
    for gap, tol in [(0, 1e-3), (0, 1e-9), (50, 1e-3), (50, 1e-9)]:
        for priors in ([0.3, 0.7], [0.2, 0.1, 0.7]):
            line = GaussianProblem(priors, gap * np.arange(len(priors)), 1)
            problem, prior = product_of([line], noise).problem, dlfe.class_entropy(line).value
            doubt, error = dlfe.equivocation(problem, tol), dlfe.bayes_error(problem, tol)
            yield Holds(0 <= doubt.value <= dlfe.class_entropy(problem).value, "0 ≤ H(Ω|X) ≤ H(Ω)")
            yield Holds(0 <= error.value <= 1 - problem.priors.max(), "0 ≤ error ≤ 1 − max p")
            yield Equal(doubt, 0.0 if gap else prior, scale=1)
            yield Equal(error, 0.0 if gap else 0.3, scale=1)
