"""Each closed form is stated twice, in NumPy and in SymPy. These hold the two together."""

import numpy as np
import sympy as sp

import dlfe
from dlfe import GaussianProblem, exact, printed
from dlfe.exact import finite
from dlfe.problems.finite import rationals
from theorems.instruments import claim
from theorems.instruments.references import PAIR
from theorems.petridis2004.draws import SMALL, gaussians, lattices, mixtures, projection
from theorems.petridis2004.quantities import rounding
from theorems.runner import Equal

closed_forms = claim(
    "closed-forms",
    statement="Moments, densities, criteria, entropies, divergences and the examples have the same "
    "values in NumPy as in SymPy.",
)

MEANS, SKEW = [[1, 0, -2], [3, 1, 1]], [[4, 1, -1], [1, 2, 0], [-1, 0, 3]]


def twin(problem):
    *parameters, labels = problem.components
    return exact.Mixture(*map(rationals, parameters), labels.tolist())


def same(problem, computed, stated):
    stated = np.array(stated, dtype=float).reshape(np.shape(computed))
    return Equal(computed, stated, error=rounding(problem).error * max(1, np.abs(stated).max()))


@closed_forms.for_all(mixtures(n=(1, 2), K=(2, 3)))
def moments_and_densities(problem):
    stated = twin(problem)
    for name in ("priors", "means", "covariances", "mean", "within", "total"):
        yield same(problem, getattr(problem, name), getattr(stated, name))
    x = np.rint(problem.mean).astype(int)
    densities = [density.evalf(30) for density in stated.densities(sp.Matrix(x))]
    yield same(problem, problem.log_densities([x]), [sp.log(density) for density in densities])
    yield same(problem, problem.posterior([x]), exact.posterior(stated.priors, densities))


@closed_forms.for_all(gaussians(n=SMALL, K=(2, 3)), projection())
def criteria_and_entropies(problem, A):
    stated, columns, projected = twin(problem), sp.Matrix(A), problem.project(A)
    complement = exact.euclidean_complement(columns)
    # The printed criterion takes an orthonormal complement, but (10) ignores its basis.
    for criterion, form in [
        (dlfe.lda, exact.lda(stated, columns)),
        (dlfe.hda, exact.hda(stated, columns)),
        (printed.lda, exact.lda_as_printed(stated, columns)),
        (printed.hda, exact.kumar_andreou(stated, columns, complement)),
    ]:
        yield Equal(criterion.estimate(problem, A), float(form.evalf(30)), criterion.name, scale=1)
    for measure, form in [
        (dlfe.class_entropy, exact.class_entropy(stated)),
        (dlfe.gaussian_entropy, exact.gaussian_entropy(columns.T * stated.total * columns)),
        (dlfe.conditional_gaussian_entropy, exact.conditional_gaussian_entropy(stated, columns)),
    ]:
        yield Equal(measure(projected) + rounding(problem, A), float(form), measure.__name__)


@closed_forms.example(PAIR)
@closed_forms.example(GaussianProblem([0.2, 0.8], MEANS, [SKEW, np.diag([1, 5, 2])]))
def divergences(problem):
    stated, forms = twin(problem), (exact.bhattacharyya, exact.kullback_leibler)
    for computed, form in zip(dlfe.pairwise_divergences(problem), forms, strict=True):
        yield same(problem, computed[[0, 1], [1, 0]], [form(stated, 0, 1), form(stated, 1, 0)])


@closed_forms.example(GaussianProblem([0.5, 0.5], [0, 3], 2))
@closed_forms.example(GaussianProblem([0.2, 0.8], MEANS, SKEW))
@closed_forms.example(GaussianProblem([0.999, 0.001], MEANS, SKEW))
def the_error_of_two_homoscedastic_classes(problem):
    stated = exact.homoscedastic_bayes_error(twin(problem))
    return Equal(dlfe.bayes_error(problem), float(stated), scale=1)


@closed_forms.for_all(lattices())
def finite_sums(instance):
    problem = instance.problem
    for name in ("equivocation", "mutual_information", "bayes_error"):
        yield Equal(getattr(dlfe, name)(problem), float(getattr(finite, name)(problem)), name)
    about_x = dlfe.entropy(problem) - dlfe.conditional_entropy(problem)
    yield Equal(about_x, float(finite.mutual_information(problem)))
    mean = problem.probabilities.sum(axis=1) @ problem.points[:, 0]
    yield Equal(dlfe.expectation(problem, lambda x: x[:, 0]), float(mean), scale=1)


@closed_forms.example(sp.Rational(1, 3))
def the_examples(prior):
    for name in ("example_1", "example_2", "example_4"):
        problem = getattr(dlfe.examples, name)(float(prior))
        stated = getattr(exact.examples, name)(prior).numeric()
        for computed, form in zip(problem.components, stated.components, strict=True):
            yield same(problem, computed * 1.0, form)
