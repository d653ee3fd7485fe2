"""The integration rules and their gradients, against values that are known by another route."""

import numpy as np

import dlfe
from dlfe import Estimate, MixtureProblem
from theorems.instruments import claim
from theorems.instruments.references import BIMODAL, PAIR, product_of
from theorems.petridis2004.draws import FEW, LARGE, balls, gaussians, problems
from theorems.petridis2004.quantities import bayes_error, information, rounding, tolerance
from theorems.runner import AtMost, Equal

integrals = claim(
    "integrals",
    statement="Each integration rule finds known moments, and agrees with the other routes to the "
    "same measure, within an error that is at most the tolerance asked for.",
)


@integrals.for_all(problems(n=(1, 2)) | balls(n=(1, 2)))
@integrals.example(product_of([PAIR], 2).problem)
@integrals.example(product_of([BIMODAL, PAIR], 4).problem)
def expectation_finds_the_variance(problem):
    spread = np.sqrt(problem.total[-1, -1])
    tol = 3 * tolerance(problem.dimension)
    found = dlfe.expectation(problem, lambda x: ((x - problem.mean)[:, -1] / spread) ** 2, tol)
    yield Equal(found + rounding(problem), 1)
    yield AtMost(found.error, tol)


def in_halves(problem):
    """The same law with each Gaussian listed twice, which no rule for Gaussian classes takes."""
    weights, means, covariances, labels = (part.repeat(2, axis=0) for part in problem.components)
    return MixtureProblem(weights / 2, means, covariances, labels)


@integrals.for_all(gaussians(n=(1, 2)))
@integrals.for_all(gaussians(n=LARGE, K=2), instances=FEW)
def the_rules_for_gaussians_agree_with_those_for_mixtures(problem):
    for measure in (information, bayes_error):
        yield Equal(measure(problem), measure(in_halves(problem)), scale=1)


@integrals.example(dlfe.BallProblem([0.5, 0.5], [[0, 0], [1, 0]], 1, [0, 1]))
def two_unit_discs_are_confused_on_their_lens(problem):
    lens = 2 / 3 - np.sqrt(3) / (2 * np.pi)
    yield Equal(dlfe.bayes_error(problem), lens / 2)
    yield Equal(dlfe.equivocation(problem), lens * np.log(2))
    yield Equal(dlfe.conditional_entropy(problem), np.log(np.pi))
    # Along the line of centres the boundary is the lens's chord, so no error is added.
    yield Equal(dlfe.bayes_error(problem.project([1, 0])), lens / 2)
    semicircle = Estimate.of(np.log(np.pi)) - 0.5
    yield Equal(dlfe.conditional_entropy(problem.project([1, 0])), semicircle)
