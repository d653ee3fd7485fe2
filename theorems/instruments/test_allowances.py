"""The allowances for rounding, each stated a second time.

True errors are far smaller, so no reference would notice a change in these. Yet every verdict's
tolerance comes from them, and a tolerance may change only with its derivation.
"""

import numpy as np
from numpy.linalg import inv

import dlfe
from dlfe import BallProblem, FiniteProblem, GaussianProblem, MixtureProblem
from dlfe.arrays import EPS
from dlfe.criteria.rounding import rounding_error
from dlfe.measures.integrals import SCHEMES, finite_sum, integral, law_of
from dlfe.measures.nested import nested_integral
from dlfe.measures.two_gaussians import two_gaussian_equivocation, two_gaussian_error
from dlfe.models.gradients import Pairs, gradient_span
from dlfe.models.whitening import Whitened
from theorems.instruments import claim
from theorems.instruments.references import PAIR, TRIPLE, product_of
from theorems.runner import AtMost, Equal

allowances = claim(
    "allowances",
    statement="Each allowance for rounding, in the criteria, the measures and the tests of the "
    "models, has the value of its stated formula.",
)

SKEW = [[4, 3], [3, 9]]
PLANE = GaussianProblem([0.5, 0.5], [[-1, 6], [-3, 6]], [SKEW, np.diag([12, 7])])
THREE = product_of([TRIPLE], 1).problem


def roundings(found, count, note=""):
    """An allowance is itself rounded, and is compared to six digits."""
    return Equal(np.divide(found, EPS) / count, 1.0, note, error=1e-6)


def inflation(covariances):
    return np.einsum("...aa,...aa", covariances, inv(covariances))


@allowances.example()
def of_a_criterion():
    """4nm(L + offset·√L') + 2(m + K)Σ|log s²|, where L sums a class's inverse correlations.

    L is the worst class's and L' the total's. The offset is in total standard deviations.
    """
    # Its second class is one point, and a direction with no spread counts as 1.
    lattice = FiniteProblem([[0, 0], [2, 0], [1, 2]], [[1 / 4, 0], [1 / 4, 0], [0, 1 / 2]])
    offset, I2 = 6 * np.sqrt(inflation(PLANE.total) / 8), np.eye(2)
    for problem, A, magnitudes, count in [
        (PLANE, -I2, None, 16 * (8 / 3 + offset) + 8 * np.log(84)),
        (PLANE, I2, 2 * I2, 16 * (32 / 3 + 2 * offset) + 8 * np.log(16 * 84)),
        (PLANE, np.c_[[1, -1]], None, 8 * (25 / 7 + 9 / 14**0.5) + 12 * np.log(12**0.5 + 7**0.5)),
        (lattice, I2, None, 16 * (2 + 2 * np.sqrt(2)) + 8 * np.log(2)),
    ]:
        yield roundings(rounding_error(problem, A, magnitudes), count)


@allowances.example()
def of_a_closed_form():
    yield roundings(finite_sum(np.array([3, -1, 0.5, 0.5])).error, (8 + 2) * (1 + 5))
    yield roundings(dlfe.class_entropy(PLANE).error, 4 * (1 + np.log(2)))
    entropy = dlfe.gaussian_entropy(PLANE)
    count = 9 * (1 + entropy.value) + 2 * inflation(PLANE.total) + entropy.value
    yield roundings(entropy.error, count, "a sum of two terms, their conditioning, and a sum")
    # Two pairs of classes tie at two roots, and the equally wide pair at one.
    yield roundings(dlfe.bayes_error(TRIPLE).error, 32 + 5 + 0.5 * 1.5 / 2 + 0.3 * 4 / 0.3**0.5)


@allowances.example(TRIPLE)
@allowances.example(THREE)
def of_a_gaussian_law(problem):
    """A part's distance from the origin, times its sharpness; and its two condition numbers."""
    law, (weights, means, covariances, _) = law_of(problem), problem.components
    average, n = np.tensordot(weights, covariances, 1), problem.dimension
    narrow = np.einsum("jab,ba->j", inv(covariances), average)
    wide = np.einsum("jab,ba->j", covariances, inv(average))
    origin = means[np.argmax(weights * np.sqrt(narrow))]
    counts = np.sqrt(narrow) * abs((means - origin) @ inv(law.basis).T).sum(axis=1)
    counts += (n > 1) * (inflation(covariances) + narrow * wide / n)
    return roundings(law.rounding, 32 + weights @ counts)


@allowances.example()
def of_balls():
    """The others are 7/2 and 2 of their radii from the smallest, by the sum of the coordinates."""
    law = law_of(BallProblem([0.3, 0.6, 0.1], [[1, 1], [4, -3], [1, 3]], [0.5, 2, 1], [0, 1, 1]))
    return roundings(law.rounding, 4 * (32 + 0.6 * 7 / 2 + 0.1 * 2))


@allowances.example(1e-11)
def of_an_integral(tol):
    """A grid spends three quarters of `tol`. The rest of its error is rounding."""
    law, entropy = law_of(THREE), dlfe.entropy(THREE, tol)
    gain = np.linalg.slogdet(law.basis).logabsdet
    rounding = law.rounding * (entropy.value - gain) + EPS * (gain + entropy.value)
    yield roundings(entropy.error - 0.75 * tol, rounding / EPS)
    yield roundings(dlfe.equivocation(THREE, tol).error - 0.75 * tol, law.rounding / EPS)
    # On a line, the grid reaches to where the narrower class's tail is 1e-3·tol / 2.
    reach = np.sqrt(2 * np.log(2 / (1e-3 * tol)))
    yield roundings(dlfe.equivocation(PAIR, tol).error - 0.75 * tol, 32 + reach)


@allowances.example(0.25, 1e-8)
@allowances.example(-50.0, 1e-8)
def of_nested_panels(height, tol):
    """A quarter of `tol` is for the tails, and panels make no error on so smooth an integrand."""

    def integrand(joint, _):
        return height * joint.sum(axis=0)

    law = law_of(PAIR)
    bare = nested_integral(law.sections(), integrand, tol, SCHEMES[1])
    yield Equal(bare.error, tol / 4, error=tol / 1000)
    added = integral(law, integrand, tol, SCHEMES[1]).error - bare.error
    yield roundings(added, law.rounding * max(1, abs(height)) / EPS)


@allowances.example(PLANE, 1e-3)
@allowances.example(PLANE.transform([[1, 1], [1, 1.001]]), 1e-12)
def of_two_gaussians(problem, tol):
    """Beside the rounding, the tail has a quarter of `tol`, and the panels have up to half."""
    law = law_of(problem)
    for rule in (two_gaussian_error, two_gaussian_equivocation):
        share = (rule(law, tol).error - law.rounding) / tol
        yield AtMost([1 / 4, share], [share, 3 / 4], error=EPS * law.rounding / tol)


@allowances.example(2.0**-50)
def of_slopes_that_cancel(tol):
    """The diagonals of a rectangle give the slopes (1/2, ±2), whose mean is along the source."""
    problem = MixtureProblem([0.25] * 4, [[0, 0], [0, 4], [1, 0], [1, 4]], np.eye(2), [0, 0, 1, 1])
    slopes, distance = gradient_span(Whitened(problem), tol)[0], np.hypot(0.5, 2)
    count = (8 * (1 + distance) + 8 * 4) / np.sqrt(2) * (1 + 2 * distance)
    return roundings(0.5 / slopes[slopes > 0].min() - tol, count)


@allowances.example(2.0**-50)
def of_the_models(tol):
    """The average covariance is [[8, 1.5], [1.5, 8]], and `basis` whitens it."""
    whitened, basis = Whitened(PLANE), inv(np.linalg.cholesky([[8, 1.5], [1.5, 8]])).T
    spreads = 8 * (np.sqrt([[4, 9], [12, 7]]) @ abs(basis)).max(axis=1) ** 2
    offset = 8 * (np.array([3, 6]) @ abs(basis)).max()
    yield roundings(whitened.covariance_errors, spreads)
    yield roundings(whitened.mean_error, offset)
    # The two whitened covariances add up to 2I, so a slope is half a difference.
    pairs, slope = Pairs(whitened, np.array([1]), np.array([0])), np.linalg.norm(basis[0])
    count = (spreads.max() * (1 + slope) + offset) / np.sqrt(2)
    for differences in (pairs.differences(tol)[0], gradient_span(whitened, tol)):
        yield roundings(slope / np.linalg.norm(differences[:, 0]) - tol, count)
