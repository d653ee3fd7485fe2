"""Problems that give only the public interface: Student's, and a user's own."""

import mpmath
import numpy as np
import pytest
from measure_references import assert_honest, random_problem, truth_by_mpmath
from scipy import stats
from scipy.special import digamma, gammaln, kve, stdtr

import dlfe
from dlfe import StudentProblem, ToleranceError, bayes_error, mutual_information


class Opaque(dlfe.Problem):
    """Any problem, with its kind hidden."""

    def __init__(self, inner):
        super().__init__(inner.priors, inner.means, inner.covariances)
        self.inner = inner

    def log_density(self, k, x):
        return self.inner.log_density(k, x)

    def draw(self, k, size, rng):
        return self.inner.draw(k, size, rng)

    def mapped(self, M, b):
        return type(self)(self.inner.mapped(M, b))


class Laplace(dlfe.Problem):
    """A kink at each mean on a line, and a pole there in more dimensions."""

    def log_density(self, k, x):
        factor, order = np.linalg.cholesky(self.covariances[k]), 1 - self.dimension / 2
        r = np.sqrt(2) * np.linalg.norm(np.linalg.solve(factor, (x - self.means[k]).T), axis=0)
        volume = np.log(np.sqrt(2 * np.pi) * factor.diagonal()).sum()
        return np.log(2 * (r / 2) ** order * kve(order, r)) - r - volume

    def draw(self, k, size, rng):
        normal = rng.multivariate_normal(0 * self.means[k], self.covariances[k], size)
        return self.means[k] + np.sqrt(rng.exponential(size=(size, 1))) * normal

    def mapped(self, M, b):
        return Laplace(self.priors, self.means @ M + b, M.T @ self.covariances @ M)


def students(n, df):
    return StudentProblem(*random_problem(np.random.default_rng(n), n).components[:3], df)


@pytest.mark.parametrize(
    ("n", "extra", "ratio", "count"),
    [(1, 0, 1e6, 20), (1, 3, 100, 20), (2, 0, 1e4, 6), (2, 2, 30, 4), (3, 0, 10, 1), (5, 1, 10, 1)],
)
def test_hidden_gaussians_have_their_own_measures(n, extra, ratio, count):
    rng = np.random.default_rng(n)
    for _ in range(count):
        problem = random_problem(rng, n, 3, extra, ratio, rng.choice([0.3, 1, 5]))
        for measure in mutual_information, bayes_error, dlfe.entropy, dlfe.conditional_entropy:
            assert_honest(measure(Opaque(problem)) - measure(problem), 0, 0.02 if n > 3 else 6e-4)


@pytest.mark.parametrize("n", [1, 2])
def test_densities_that_jump(n):
    balls = dlfe.BallProblem([0.3, 0.7], np.outer([0, 1.5], np.ones(n)), [1, 2], [0, 1])
    for measure in mutual_information, bayes_error, dlfe.entropy:
        assert_honest(measure(Opaque(balls)) - measure(balls), 0, 2e-3)


@pytest.mark.parametrize("n", [1, 2])
def test_a_class_that_wins_only_on_a_small_island(n):
    rng = np.random.default_rng(n)
    for _ in range(20):
        tol, variance, top = 10 ** -rng.uniform(4, 7), rng.uniform(0.3, 0.9), rng.normal(size=n)
        log_peak = (1 - variance) * top @ top / 2 - n * np.log(variance) / 2
        odds = np.array([1, np.exp((100 * tol) ** (2 / (n + 2)) - log_peak)])
        covariances = [np.eye(n), variance * np.eye(n)]
        two = dlfe.GaussianProblem(odds / odds.sum(), [0 * top, (1 - variance) * top], covariances)
        assert_honest(bayes_error(Opaque(two), tol) - bayes_error(two, 1e-12), 0)


def test_laplace_classes_on_a_line_against_mpmath():
    priors, means, scales = [0.2, 0.5, 0.3], [-1, 0.3, 2], np.array([0.2, 2, 1])

    def joint(x):
        parts = zip(priors, means, scales, strict=True)
        return [p * mpmath.exp(-abs(x - mean) / scale) / (2 * scale) for p, mean, scale in parts]

    problem = Laplace(priors, means, 2 * scales**2)
    truth = truth_by_mpmath(problem, joint, [-90, -20, -5, *means, 5, 20, 90])
    for tol in 1e-4, 1e-10:
        assert_honest(mutual_information(problem, tol), truth.information, tol)
        assert_honest(bayes_error(problem, tol), truth.error, tol)
        assert_honest(dlfe.negentropy(problem, tol), truth.negentropy, tol)


@pytest.mark.parametrize(("n", "tol"), [(1, 1e-10), (2, 1e-6), (3, 1e-3), (6, 2e-3)])
def test_twin_classes_part_halfway_whatever_their_tails_and_poles(n, tol):
    moments, M = ([0.5, 0.5], np.outer([0, 2], np.eye(n)[0]), np.eye(n)), np.tri(n)
    assert_honest(bayes_error(Laplace(*moments).transform(M, 3), tol), np.exp(-(2**0.5)) / 2, tol)
    for df in 2.05, 7:
        twins = StudentProblem(*moments, df).transform(M, 3)
        assert_honest(bayes_error(twins, tol), stdtr(df, -1), tol)


@pytest.mark.parametrize("n", [1, 2, 3, 6])
@pytest.mark.parametrize("df", [2.001, 5, 1e4])
def test_the_entropy_of_a_student_class(n, df):
    problem, half = students(n, df), (df + n) / 2
    standard = n / 2 * np.log(df * np.pi) + gammaln(df / 2) - gammaln(half)
    standard += half * (digamma(half) - digamma(df / 2))
    truth = standard + problem.priors @ np.linalg.slogdet(problem.scales).logabsdet / 2
    assert_honest(dlfe.conditional_entropy(problem), truth, [2e-9, 2e-6, 5e-4, 0.05][min(n, 4) - 1])


@pytest.mark.parametrize("n", [1, 2, 3, 5])
@pytest.mark.parametrize("df", [3, 8])
def test_expectations_under_heavy_tails(n, df):
    problem = students(n, df)
    assert_honest(dlfe.expectation(problem, lambda x: x[:, 0]), problem.mean[0])
    assert_honest(dlfe.expectation(problem, lambda x: x[:, 0] > 3), tail(problem, 3, df))
    if df == 3:
        assert_honest(dlfe.expectation(problem, lambda x: x[:, 0] > 30), tail(problem, 30, df))
        with pytest.raises(ToleranceError):
            dlfe.expectation(problem, lambda x: x[:, 0] ** 4)


def tail(problem, edge, df):
    z = (problem.means[:, 0] - edge) / np.sqrt(problem.scales[:, 0, 0])
    return problem.priors @ stdtr(df, z)


def test_student_classes_are_scipys():
    problem = students(3, [3, 4.5, 30]).relabel([2, 0, 1]).transform(np.tri(3, 2), [1, 2])
    X, y = problem.sample(20_000, rng=0)
    for k, (mean, scale) in enumerate(zip(problem.means, problem.scales, strict=True)):
        law = stats.multivariate_t(mean, scale, [30, 3, 4.5][k])
        np.testing.assert_allclose(problem.log_densities(X)[:, k], law.logpdf(X), rtol=1e-12)
        first = stats.t(law.df, mean[0], scale[0, 0] ** 0.5)
        assert stats.kstest(X[y == k, 0], first.cdf).pvalue > 1e-3
        assert problem.covariances[k, 0, 0] == pytest.approx(first.var())
    assert repr(eval(repr(problem), vars(dlfe))) == repr(problem)
    with pytest.raises(ValueError, match="df must be one number above 2"):
        students(2, 2)


def test_a_users_classes_are_relabelled_maximised_and_immutable():
    problem = Laplace([0.3, 0.7], [[0, 0], [1, 1]], np.eye(2))
    swapped = problem.relabel([1, 0]).project([1, 2])
    assert swapped.priors.tolist() == [0.7, 0.3]
    assert_honest(mutual_information(swapped) - mutual_information(problem.project([1, 2])), 0)
    best = dlfe.maximize(dlfe.mmi, problem, 1, starts=2)
    np.testing.assert_allclose(abs(best.matrix), 0.5**0.5, atol=1e-3)
    with pytest.raises(AttributeError, match="immutable"):
        problem.means = None


@pytest.mark.parametrize("gap", [1, 100])
def test_sufficiency(gap):
    """With heavy tails, the size of the noise says how far out a point is, and so its class."""
    moments = [0.3, 0.7], [[0, 0, 0], [gap, 0, 0]], [np.eye(3), np.diag([1, 2, 1])]
    M, unmixing = np.tri(3), np.linalg.inv(np.tri(3))
    hidden = Opaque(dlfe.GaussianProblem(*moments)).transform(M, 5)
    assert dlfe.is_sufficient(hidden, unmixing[:, :2])
    assert not dlfe.is_sufficient(hidden, unmixing[:, :1])
    assert not dlfe.is_sufficient(hidden, unmixing[:, :2] + 1e-6)
    for heavy in StudentProblem(*moments, 5), Laplace(*moments):
        assert not dlfe.is_sufficient(heavy, np.eye(3, 2))
        assert dlfe.is_sufficient(heavy, M)
    discs = Opaque(dlfe.BallProblem([0.5, 0.5], [[0, 0], [3 * gap, 0]], 1, [0, 1]))
    assert dlfe.is_sufficient(discs, [1, 0.1])
    assert not dlfe.is_sufficient(discs, [0, 1])


class Unnormalised(Opaque):
    def log_density(self, k, x):
        return super().log_density(k, x) - 2 * k


class Misshapen(Opaque):
    def log_density(self, k, x):
        return super().log_density(k, x).sum()


@pytest.mark.parametrize("n", [1, 2, 5])
@pytest.mark.parametrize(
    ("kind", "message"), [(Unnormalised, "normalised"), (Misshapen, "log_density returned shape")]
)
def test_a_wrong_density_is_refused(kind, message, n):
    with pytest.raises(ValueError, match=message):
        mutual_information(kind(random_problem(np.random.default_rng(0), n, spread=0.2)))


class Spikes(dlfe.Problem):
    """Gamma classes from 3 on, whose pole there holds a thousandth of the mass in one rounding."""

    def log_density(self, k, x):
        return stats.gamma.logpdf(x, 0.2, 3)

    def draw(self, k, size, rng):
        return 3 + rng.gamma(0.2, size=size)

    def mapped(self, M, b):
        raise NotImplementedError


def test_draws_that_fall_on_a_pole():
    problem = Spikes([0.4, 0.6], [3.2, 3.2], 0.2)
    assert_honest(bayes_error(problem), 0.4, 0.01)
    with pytest.raises(ToleranceError, match="pole too sharp"):
        dlfe.entropy(problem)
