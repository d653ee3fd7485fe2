import numpy as np
import pytest
from hypothesis import given, settings
from scipy.linalg import eigh, subspace_angles

import strategies
from dlfe import Criterion, FiniteProblem, GaussianProblem, hda, lda, maximize, mmi
from dlfe.criteria.literature import pca, trace_ratio
from dlfe.examples import angle_of, example_1, example_2, example_3

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=15)


def random_problem(n, K=3, seed=0):
    rng = np.random.default_rng(seed)
    factors = rng.standard_normal((K, n, n + 3))
    return GaussianProblem(np.full(K, 1 / K), rng.standard_normal((K, n)), factors @ factors.mT)


def undeclared(criterion):
    return lambda problem, A: criterion(problem, A)


def ordered_variances(problem, A):
    """Its maximisers are the principal axes in their order, and no other basis of their span."""
    return np.diag(A.T @ problem.total @ A) @ np.arange(A.shape[1], 0, -1)


def with_gradient(problem, A):
    return ordered_variances(problem, A), 2 * problem.total @ A * np.arange(A.shape[1], 0, -1)


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("wrap", [Criterion.of, undeclared])
@pytest.mark.parametrize(
    ("criterion", "problem", "angle", "value"),
    [
        (lda, example_3(), 0.8864842851, 0.5443653529),
        (hda, example_3(), 0.4291759505, 0.6476601217),
        (mmi, example_1(), 0.75, 0.2338866056),
        (mmi, example_2(), 0.75, 0.3843909437),
    ],
)
def test_the_examples(criterion, problem, angle, value, wrap, blind):
    best = maximize(wrap(criterion), problem, 1, blind=blind)
    assert angle_of(best.matrix) / np.pi == pytest.approx(angle, abs=1e-6)
    assert best.value == pytest.approx(value, abs=1e-9)


def test_no_seed_stops_at_the_second_maximum_of_example_3():
    values = [maximize(hda, example_3(), 1, rng=seed, starts=4).value for seed in range(50)]
    assert values == pytest.approx([0.6476601217] * 50, abs=1e-9)


def test_mmi_separates_the_balls_of_example_3():
    best = maximize(mmi, example_3(), 1, starts=3)
    assert angle_of(best.matrix) / np.pi == pytest.approx(0.25, abs=1e-3)


def test_a_finite_problem():
    table = np.array([[3, 1], [1, 3], [3, 1], [1, 3]]) / 16
    problem = FiniteProblem([[0, 0], [1, 0], [0, 1], [1, 1]], table)
    assert abs(maximize(hda, problem, 1).matrix[0, 0]) == pytest.approx(1)
    assert maximize(mmi, problem, 1, starts=2).value == pytest.approx(mmi(problem, np.eye(2)))


@seeded
@given(strategies.gaussian_problems(n=(3, 6), K=(3, 5)))
def test_a_blind_search_reaches_the_eigenvalues(problem):
    expected = np.log(eigh(problem.total, problem.within, eigvals_only=True)[-2:]).sum()
    solved, found = maximize(lda, problem, 2), maximize(lda, problem, 2, blind=True)
    assert solved.reason == "closed form" != found.reason
    assert [solved.value, found.value] == pytest.approx([expected] * 2, abs=1e-10)


@pytest.mark.parametrize("criterion", [hda, undeclared(hda), mmi])
def test_units_play_no_part(criterion):
    problem, m = random_problem(3), 1 if criterion is mmi else 2
    expected = maximize(criterion, problem, m).value
    for units in ([1e-8] * 3, [1e8] * 3, [1e-6, 1, 1e6]):
        best = maximize(criterion, problem.transform(np.diag(units)), m)
        assert best.value == pytest.approx(expected, abs=1e-8)
        assert np.allclose(best.matrix.T @ best.matrix, np.eye(m))


@pytest.mark.parametrize("factor", [1e-12, 1e12])
def test_the_scale_of_the_criterion_plays_no_part(factor):
    best = maximize(lambda problem, A: factor * hda(problem, A), example_3(), 1)
    assert angle_of(best.matrix) / np.pi == pytest.approx(0.4291759505, abs=1e-6)


@pytest.mark.parametrize("m", [2, 4])
@pytest.mark.parametrize("gradient", [None, with_gradient])
def test_a_criterion_that_depends_on_the_basis(gradient, m):
    problem = random_problem(4)
    axes = np.linalg.eigh(problem.total).eigenvectors[:, ::-1][:, :m]
    best = maximize(Criterion(ordered_variances, gradient), problem, m)
    assert np.allclose(np.abs(best.matrix.T @ axes), np.eye(m), atol=1e-5)


def test_a_criterion_that_depends_on_the_sign():
    best = maximize(lambda problem, A: A[:, 0] @ [3, -4], example_1(), 1)
    assert best.matrix[:, 0] == pytest.approx([0.6, -0.8], abs=1e-6)


@pytest.mark.parametrize(
    ("units", "blind"), [([1e3, 1, 30, 1], True), ([1, 1e8, 1e-8, 1e4], False)]
)
def test_pca_in_unequal_units(units, blind):
    problem = random_problem(4).transform(np.diag(units))
    expected = np.linalg.eigvalsh(problem.total)[-2:].sum()
    assert maximize(pca, problem, 2, blind=blind).value == pytest.approx(expected, rel=1e-10)


def test_the_trace_ratio_meets_its_optimality_condition():
    problem = random_problem(5, K=4)
    ratio = maximize(trace_ratio, problem, 2).value
    top = np.linalg.eigvalsh(problem.between - ratio * problem.within)[-2:]
    assert top.sum() == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("criterion", [lda, undeclared(lda), pca, ordered_variances])
def test_searching_among_supersets(criterion):
    problem, fixed = random_problem(3), np.array([[1.0], [2], [0]])
    best = maximize(criterion, problem, 2, containing=fixed)
    assert subspace_angles(best.matrix, fixed).max() < 1e-12
    # Every orthonormal superset, on a grid of its second direction and of its basis.
    axes = np.linalg.qr(fixed, mode="complete").Q
    angles = np.linspace(0, np.pi, 40)
    grid = [
        criterion(problem, axes @ [[1, 0], [0, np.cos(a)], [0, np.sin(a)]] @ [[c, -s], [s, c]])
        for a in angles
        for c, s in zip(np.cos(angles), np.sin(angles), strict=True)
    ]
    assert max(grid) <= best.value <= max(grid) * 1.01
    assert best.value < maximize(criterion, problem, 2).value - 1e-3


def test_only_one_subspace_is_allowed():
    problem = random_problem(3)
    assert maximize(hda, problem, 3).value == pytest.approx(hda(problem, np.eye(3)))
    best = maximize(hda, problem, 1, containing=[1, 2, 0])
    assert (best.value, best.reason) == (
        pytest.approx(hda(problem, [1, 2, 0])),
        "only one subspace is allowed",
    )


def test_it_is_repeatable_and_the_starts_bound_the_effort():
    calls = []

    def counted(problem, A):
        calls.append(A)
        return hda(problem, A)

    problem = random_problem(3)
    first, second = maximize(counted, problem, 2), maximize(counted, problem, 2)
    assert np.array_equal(first.matrix, second.matrix)
    assert np.allclose(np.array(calls).mT @ calls, np.eye(2))
    many = len(calls) / 2
    calls.clear()
    maximize(counted, problem, 2, starts=1)
    assert len(calls) < many / 2


@pytest.mark.parametrize("value", [0.0, 7.0, -np.inf, np.inf])
def test_a_constant_criterion(value):
    best = maximize(lambda *_: value, random_problem(3), 2)
    assert (best.value, best.reason) == (value, "the criterion is constant, up to rounding")


def test_minus_infinity_and_kinks():
    def fenced(problem, A):
        angle = angle_of(A)
        return -abs(angle - 1) if 0.8 < angle < 1.5 else -np.inf

    assert angle_of(maximize(fenced, example_1(), 1).matrix) == pytest.approx(1, abs=1e-4)


def test_fifty_dimensions():
    problem = random_problem(50, K=6)
    assert maximize(lda, problem, 5, blind=True, starts=4).value == pytest.approx(
        maximize(lda, problem, 5).value, abs=1e-9
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"m": 0}, "m is 0"),
        ({"m": 3}, "m is 3"),
        ({"m": 1.0}, "m is 1.0"),
        ({"starts": 0}, "starts is 0"),
        ({"containing": np.eye(2)}, "containing has 2 columns"),
        ({"containing": [0, 0]}, "containing has rank"),
        ({"criterion": lambda *_: np.nan}, "returned NaN"),
        ({"criterion": Criterion(hda, domain=lambda *_: False)}, "outside the domain of hda"),
        ({"criterion": Criterion(hda, solution=lambda *_: np.eye(2))}, "solution has 2 column"),
        ({"criterion": Criterion(hda, lambda P, A: (0.0, A.T))}, "shape of A"),
        ({"criterion": Criterion(hda, lambda P, A: (0.0, A * np.nan))}, "NaN or infinity"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        maximize(**{"criterion": hda, "problem": example_1(), "m": 1} | arguments)
