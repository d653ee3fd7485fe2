"""The planted t source, against SciPy's own densities."""

import numpy as np
import pytest
from scipy import integrate, stats

import dlfe
import strategies
from strategies import StudentPlusGaussian, student_instances


@pytest.mark.parametrize("df", [3, 12])
@pytest.mark.parametrize("share", [1e-4, 0.3, 1 - 1e-4])
def test_a_mixed_feature_has_the_density_of_the_convolution(df, share):
    problem = StudentPlusGaussian([0.5, 0.5], [[0], [1]], 2 * [[[share]]], [[1 - share]], df)
    t, normal = stats.t(df, scale=share**0.5), stats.norm(scale=(1 - share) ** 0.5)
    for x in (0, 1, 5, 300):
        reach = 12 * normal.std()
        known, _ = integrate.quad(
            lambda u, x=x: t.pdf(x - u) * normal.pdf(u),
            -reach,
            reach,
            points=[0, min(x, reach)],
            epsabs=0,
            epsrel=1e-12,
            limit=200,
        )
        assert problem.log_densities([x])[0, 0] == pytest.approx(np.log(known), abs=1e-9)


def test_the_source_is_a_t_and_is_minimal(draws):
    for instance in draws(student_instances(), 40):
        problem, source = instance.problem, instance.problem.project(instance.source)
        x, _ = source.sample(5, rng=0)
        known = stats.multivariate_t(source.means[0], source.scales[0], problem.df).logpdf(x)
        assert np.allclose(source.log_densities(x)[:, 0], known, rtol=0, atol=1e-9)
        assert dlfe.is_sufficient(problem, instance.source)
        assert not dlfe.is_sufficient(problem, np.hstack([instance.source[:, 1:], instance.noise]))


def test_draws_have_the_moments_and_a_repr_can_be_pasted(draws):
    instance = draws(student_instances(df=12, n=3), 20)[-1]
    problem = eval(repr(instance.problem), vars(strategies))
    whitener = np.linalg.inv(np.linalg.cholesky(instance.problem.total))
    X, _ = problem.sample(100_000, rng=0)
    assert np.allclose(np.cov(whitener @ X.T), np.eye(3), atol=0.03)
