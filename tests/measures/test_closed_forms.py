"""Each closed form is stated twice, in NumPy and in SymPy. These hold the two together."""

import numpy as np
import pytest
import sympy as sp
from measure_references import assert_honest
from numpy.testing import assert_allclose

import dlfe
from dlfe import GaussianProblem, exact, printed
from dlfe.criteria.rounding import rounding_error
from dlfe.exact import finite
from dlfe.problems.finite import rationals

MEANS, SKEW = [[1, 0, -2], [3, 1, 1]], [[4, 1, -1], [1, 2, 0], [-1, 0, 3]]
SKEWED = GaussianProblem([0.2, 0.8], MEANS, [SKEW, np.diag([1, 5, 2])])
MIXTURE = dlfe.MixtureProblem(
    [0.25, 0.4, 0.35],
    [[-1, 2], [1, 0], [3, 1]],
    [np.eye(2), [[2, 1], [1, 3]], np.diag([1, 3])],
    [0, 1, 0],
)


def twin(problem):
    *parameters, labels = problem.components
    return exact.Mixture(*map(rationals, parameters), labels.tolist())


def assert_same(problem, computed, stated):
    stated = np.array(stated, dtype=float).reshape(np.shape(computed))
    error = rounding_error(problem, np.eye(problem.dimension)) * max(1, np.abs(stated).max())
    assert_allclose(computed, stated, rtol=0, atol=error)


@pytest.mark.parametrize("problem", [MIXTURE, MIXTURE.project([1, 2])])
def test_moments_and_densities(problem):
    stated = twin(problem)
    for name in ("priors", "means", "covariances", "mean", "within", "total"):
        assert_same(problem, getattr(problem, name), getattr(stated, name))
    x = np.rint(problem.mean).astype(int)
    densities = [density.evalf(30) for density in stated.densities(sp.Matrix(x))]
    assert_same(problem, problem.log_densities([x]), [sp.log(density) for density in densities])
    assert_same(problem, problem.posterior([x]), exact.posterior(stated.priors, densities))


@pytest.mark.parametrize(
    ("problem", "A"), [(SKEWED, [[1], [2], [-1]]), (SKEWED, [[1, 0], [2, 1], [-1, 3]])]
)
def test_criteria_and_entropies(problem, A):
    stated, columns, projected = twin(problem), sp.Matrix(A), problem.project(A)
    complement = exact.euclidean_complement(columns)
    # The printed criterion takes an orthonormal complement, but (10) ignores its basis.
    for criterion, form in [
        (dlfe.lda, exact.lda(stated, columns)),
        (dlfe.hda, exact.hda(stated, columns)),
        (printed.lda, exact.lda_as_printed(stated, columns)),
        (printed.hda, exact.kumar_andreou(stated, columns, complement)),
    ]:
        assert_honest(criterion.estimate(problem, A), float(form.evalf(30)))
    for measure, form in [
        (dlfe.class_entropy, exact.class_entropy(stated)),
        (dlfe.gaussian_entropy, exact.gaussian_entropy(columns.T * stated.total * columns)),
        (dlfe.conditional_gaussian_entropy, exact.conditional_gaussian_entropy(stated, columns)),
    ]:
        assert_honest(
            measure(projected)
            + dlfe.Estimate(0, rounding_error(problem, np.array(A, dtype=float))),
            float(form),
        )


@pytest.mark.parametrize("problem", [GaussianProblem([0.3, 0.7], [0, 1.5], [1, 2.5]), SKEWED])
def test_divergences(problem):
    stated, forms = twin(problem), (exact.bhattacharyya, exact.kullback_leibler)
    for computed, form in zip(dlfe.pairwise_divergences(problem), forms, strict=True):
        assert_same(problem, computed[[0, 1], [1, 0]], [form(stated, 0, 1), form(stated, 1, 0)])


@pytest.mark.parametrize(
    "problem",
    [
        GaussianProblem([0.5, 0.5], [0, 3], 2),
        GaussianProblem([0.2, 0.8], MEANS, SKEW),
        GaussianProblem([0.999, 0.001], MEANS, SKEW),
    ],
)
def test_the_error_of_two_homoscedastic_classes(problem):
    stated = exact.homoscedastic_bayes_error(twin(problem))
    assert_honest(dlfe.bayes_error(problem), float(stated))


@pytest.mark.parametrize("K", [2, 4])
def test_finite_sums(K):
    rng = np.random.default_rng(K)
    counts = rng.integers(4, size=(12, K))
    problem = dlfe.FiniteProblem(rng.integers(3, size=(12, 2)), counts / counts.sum())
    for name in ("equivocation", "mutual_information", "bayes_error"):
        assert_honest(getattr(dlfe, name)(problem), float(getattr(finite, name)(problem)))
    about_x = dlfe.entropy(problem) - dlfe.conditional_entropy(problem)
    assert_honest(about_x, float(finite.mutual_information(problem)))
    mean = problem.probabilities.sum(axis=1) @ problem.points[:, 0]
    assert_honest(dlfe.expectation(problem, lambda x: x[:, 0]), float(mean))


@pytest.mark.parametrize("prior", [sp.Rational(1, 3)])
def test_the_examples(prior):
    for name in ("example_1", "example_2", "example_4"):
        problem = getattr(dlfe.examples, name)(float(prior))
        stated = getattr(exact.examples, name)(prior).numeric()
        for computed, form in zip(problem.components, stated.components, strict=True):
            assert_same(problem, computed * 1.0, form)
