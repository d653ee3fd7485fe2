"""§4, Formal similarity of DLFE criteria: Gaussian entropy and negentropy."""

import numpy as np
import sympy as sp

import dlfe
from dlfe import exact, printed
from theorems.draws import (
    APART,
    FEW,
    MAX_N,
    affine_map,
    balls,
    gaussians,
    mixtures,
    problems,
)
from theorems.petridis2004 import claim
from theorems.petridis2004.proofs import DERIVATIONS
from theorems.petridis2004.stored import general_moments
from theorems.quantities import measured, negentropy, rounding
from theorems.runner import OPTIMISED, AtMost, Equal, Less


def one_class(problem, k):
    """A problem whose observation has the law of class k: that class, under two labels."""
    weights, means, covariances, labels = problem.components
    rows = np.tile(np.flatnonzero(labels == k), 2)
    twins = np.arange(2).repeat(len(rows) // 2)
    return dlfe.MixtureProblem(
        weights[rows] / weights[rows].sum(), means[rows], covariances[rows], twins
    )


negentropy_properties = claim(
    "negentropy-properties",
    "§4, (A.39)",
    r"Negentropy $J = H_g - H$ is never negative, vanishes only for a Gaussian, and is changed by "
    "no nonsingular affine map.",
    uses=["equation-20-repaired"],
)


@negentropy_properties.for_all(gaussians(n=(1, 2)))
def it_vanishes_for_a_gaussian_alone(problem):
    yield Equal(negentropy(one_class(problem, 0)), 0, scale=1)
    yield Less(0, negentropy(problem))


@negentropy_properties.for_all(problems(), affine_map)
def no_affine_map_changes_it(problem, affine):
    """J is the mean of log p(x) + H_g, which is compared point by point.

    Two integrals would agree by construction, since the integration rules whiten first.
    """
    (M, b), (x, _) = affine, problem.sample(8, rng=0)
    sides = [
        np.logaddexp.reduce(P.log_densities(at) + np.log(P.priors), axis=1)
        + dlfe.gaussian_entropy(P).value
        for P, at in ((problem.transform(M, b), x @ M + b), (problem, x))
    ]
    distances = 1 + np.abs(problem.log_densities(x)).min(axis=1).max()
    error = (rounding(problem) + rounding(problem.transform(M, b)) + rounding(problem, M)).error
    return Equal(*sides, error=error * distances)


equation_20 = claim(
    "equation-20",
    "§4, (20)",
    "Negentropy is $J = H - H_g$, and is never negative.",
    kind="misprint",
)
equation_20_repaired = equation_20.repaired("Negentropy is $J = H_g - H$, and is never negative.")

UNIFORM = dlfe.BallProblem([0.5, 0.5], [0.5, 0.5], 0.5, [0, 1])


@equation_20.counterexample(sp.Rational(1, 12), evidence="exact")
def for_a_uniform_variable(variance):
    """On [0, 1] the density is 1, so H = 0."""
    return AtMost(0, -exact.gaussian_entropy(sp.Matrix([variance])), "(20) is never negative")


@equation_20.search(problems(n=(1, 2)))
def entropy_less_gaussian_entropy(problem):
    return AtMost(0, measured(printed.negentropy, problem), "(20) is never negative")


@equation_20_repaired.example(UNIFORM)
@equation_20_repaired.for_all(
    gaussians(n=(1, 2)).map(lambda problem: one_class(problem, 0)), instances=OPTIMISED
)
@equation_20_repaired.for_all(problems(n=(1, 2)) | balls(n=(1, 2)))
@equation_20_repaired.for_all(problems(n=(3, MAX_N), separation=APART), instances=FEW)
def gaussian_entropy_less_entropy(problem):
    return AtMost(0, dlfe.gaussian_entropy(problem) - measured(dlfe.entropy, problem), scale=1)


equation_25 = claim(
    "equation-25",
    "§4, (25)",
    r"The average of the classes' negentropies is "
    r"$J(X \mid \Omega) = H_g(X \mid \Omega) - H(X \mid \Omega)$.",
)
equation_25.derive(DERIVATIONS["equation-25"])


@equation_25.identity([(2, 2), (3, 3)])
def the_average_splits(n, K):
    problem, entropies = general_moments(n, K), sp.symbols(f"h:{K}", real=True)
    priors = sp.Matrix(problem.priors)
    each = [
        exact.gaussian_entropy(S) - h for S, h in zip(problem.covariances, entropies, strict=True)
    ]
    gaussian = exact.conditional_gaussian_entropy(problem, sp.eye(n))
    return Equal(priors.dot(each), gaussian - priors.dot(entropies))


@equation_25.for_all(mixtures(n=(1, 2)))
@equation_25.for_all(mixtures(n=(3, MAX_N)), instances=FEW)
def class_by_class_or_at_once(problem):
    each = dlfe.class_negentropies(problem)
    average = sum(prior * J for prior, J in zip(problem.priors, each, strict=True))
    gaussian = dlfe.conditional_gaussian_entropy(problem)
    return Equal(average, gaussian - measured(dlfe.conditional_entropy, problem), scale=1)
