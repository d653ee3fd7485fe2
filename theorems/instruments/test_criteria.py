"""The criteria against their formulas, and what each declares against what it does."""

from itertools import combinations

import numpy as np
from numpy.linalg import det, inv
from scipy.linalg import eigh

import dlfe
from dlfe import Criterion, Estimate, MixtureProblem, examples
from dlfe.arrays import EPS
from dlfe.criteria import literature
from dlfe.criteria.rounding import rounding_error
from theorems.instruments import claim
from theorems.instruments.references import mixing, on_a_line
from theorems.petridis2004.quantities import rounding
from theorems.runner import Equal, Holds

formulas = claim(
    "criteria-formulas",
    statement="Each criterion, those from the literature included, has the value of its formula.",
)
declarations = claim(
    "criteria-declarations",
    statement="What a criterion declares is so: its invariance, its domains, its closed-form "
    "solution and its resolution.",
)

# Three classes whose means span the first two axes.
PROBLEM = MixtureProblem(
    [0.1, 0.3, 0.4, 0.2],
    [[0, 1, 1], [2, 1, 1], [-1, 3, 1], [1, -2, 1]],
    [np.eye(3), [[2, 1, 0], [1, 3, 1], [0, 1, 1]], np.diag([4, 1, 2]), 2 * np.eye(3)],
    [0, 1, 2, 0],
)
PLANE = np.array([[1, 0], [0.5, 0.5], [-0.25, 0.75]])
LINE = PLANE[:, :1]


@formulas.example(LINE)
@formulas.example(PLANE)
def the_criteria_of_moments(A):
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
        yield Equal(criterion.estimate(PROBLEM, A), formula, criterion.name)
    # With the best complement, (10) is (27) less a constant.
    likelihood = np.log(det(y.total) / classes / det(PROBLEM.total))
    yield Equal(dlfe.kumar_andreou(PROBLEM, A) + rounding(PROBLEM, A), likelihood)
    correlations = A.T @ PROBLEM.total @ dlfe.best_complement(PROBLEM, A)
    yield Equal(correlations, 0.0, error=rounding(PROBLEM, A).error, scale=1)


@formulas.example(LINE)
@formulas.example(PLANE)
def quadratic_information_is_its_integral(A):
    """The trapezoid rule errs by exp(-(πσ/step)²) on a product of two Gaussians: under 1e-20."""
    y, (axis, step) = PROBLEM.project(A), np.linspace(-16, 16, 129, retstep=True)
    points = np.stack(np.meshgrid(*[axis] * y.dimension), axis=-1).reshape(-1, y.dimension)
    joint = y.priors * np.exp(y.log_densities(points))
    integral = ((joint - np.outer(joint.sum(axis=1), y.priors)) ** 2).sum() * step**y.dimension
    return Equal(literature.quadratic_information.estimate(PROBLEM, A), integral)


@formulas.example(LINE)
def the_criteria_of_densities(A):
    known = on_a_line(PROBLEM.project(A))
    yield Equal(dlfe.mmi.estimate(PROBLEM, A), known.mutual_information)
    yield Equal(dlfe.non_gaussianity.estimate(PROBLEM, A), known.negentropy)


@declarations.example()
def invariance_is_declared_where_it_holds():
    others = ("pca", "trace_ratio", "saon", "bhattacharyya", "quadratic_information")
    classical = [dlfe.lda, dlfe.hda, dlfe.mmi, dlfe.non_gaussianity]
    for criterion in classical + [getattr(literature, name) for name in others]:
        change = criterion.estimate(PROBLEM, PLANE) - criterion.estimate(PROBLEM, PLANE @ mixing(2))
        yield Holds(criterion.invariant is (abs(change.value) <= change.error), criterion.name)


@declarations.example()
def the_domains_are_those_of_the_formulas():
    for problem, is_mixture in [(PROBLEM, True), (examples.example_3(), False)]:
        for criterion in (dlfe.mmi, dlfe.non_gaussianity):
            declared = criterion.value_and_gradient and criterion.gradient_domain(problem)
            yield Holds(declared is is_mixture, criterion.name)
        yield Holds(literature.quadratic_information.domain(problem, 1) is is_mixture, "mixtures")
        for criterion in (dlfe.lda, dlfe.hda):
            everywhere = criterion.domain(problem, 1) and criterion.gradient_domain(problem)
            yield Holds(everywhere and criterion.stacked, criterion.name)
    yield Holds([literature.saon.domain(PROBLEM, m) for m in (1, 2, 3)] == [1, 1, 0], "m ≤ rank B")
    for A in ([0, 0, 1], np.eye(3)):
        yield Holds(literature.saon.estimate(PROBLEM, A) == Estimate(-np.inf, 0), "|AᵀBA| = 0")


@declarations.example(1)
@declarations.example(2)
def the_solution_of_lda_is_the_top_eigenvectors(m):
    A, values = dlfe.lda.solution(PROBLEM, m), eigh(PROBLEM.total, PROBLEM.within)[0][::-1]
    error = rounding(PROBLEM, A).error
    yield Equal(A.T @ PROBLEM.within @ A, np.eye(m), error=error)
    yield Equal(A.T @ PROBLEM.total @ A, np.diag(values[:m]), error=error)


@declarations.example(0.25)
@declarations.example(-1e6)
def an_estimate_adds_the_declared_error_to_the_rounding(value):
    def constant(problem, A):
        return Estimate(value, 1e-12)

    plain = 1e-12 + rounding_error(PROBLEM, PLANE) * max(1, abs(value))
    for criterion, declared in [
        (Criterion.of(constant), 0),
        (dlfe.criterion(constant, resolution=2e-12), 2e-12),
        (dlfe.criterion(resolution=lambda P, A: P.dimension * A.size * 1e-12)(constant), 18e-12),
    ]:
        yield Equal(criterion(PROBLEM, PLANE), value)
        yield Equal(criterion.estimate(PROBLEM, PLANE).error, plain + declared, error=EPS * plain)
        yield Holds(Criterion.of(criterion) is criterion and criterion.name == "constant", "name")
    yield Holds(dlfe.lda.resolution == dlfe.hda.resolution == 0, "closed forms add no error")
