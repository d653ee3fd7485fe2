import numpy as np
import pytest

from dlfe.arrays import orthonormalize, whitener
from dlfe.solvers.ascent import CONVERGED, ROUND_LIMIT, ascend, one_at_a_time
from dlfe.solvers.charts import Chart, tilted_to_contain
from dlfe.solvers.frames import random_frames, tangent_bases, tangent_part
from dlfe.solvers.starts import moment_starts

SPECTRUM = np.geomspace(1, 1e3, 12)


def frames(count, n, m):
    return random_frames(count, n, m, np.random.default_rng(0))


def variance(A):
    return SPECTRUM @ (A**2).sum(axis=1), 2 * SPECTRUM[:, None] * A


def test_it_converges_quickly_and_merges_the_starts():
    rounds = []

    def objective(stack):
        rounds.append(len(stack))
        return one_at_a_time(variance)(stack)

    summits = ascend(objective, frames(10, 12, 3), tol=1e-11, noise=1e-11)
    assert [summit.reason for summit in summits] == [CONVERGED]
    assert summits[0].value == pytest.approx(SPECTRUM[-3:].sum(), abs=1e-9)
    assert len(rounds) < 40


def test_distinct_maxima_are_all_returned_highest_first():
    weights = np.array([1, 1.2, 1.1])
    quartic = one_at_a_time(lambda A: (weights @ A[:, 0] ** 4, 4 * weights[:, None] * A**3))
    values = [summit.value for summit in ascend(quartic, frames(20, 3, 1))]
    assert values == pytest.approx([1.2, 1.1, 1], abs=1e-4)


def test_it_says_when_it_was_cut_short():
    (summit,) = ascend(one_at_a_time(variance), frames(1, 12, 3), max_rounds=2)
    assert summit.reason == ROUND_LIMIT
    assert variance(frames(1, 12, 3)[0])[0] < summit.value < SPECTRUM[-3:].sum()


def test_an_exact_gradient_sees_through_noisy_values():
    noisy = one_at_a_time(lambda A: (round(variance(A)[0]), variance(A)[1]))
    best = ascend(noisy, frames(1, 12, 1), noise=2, tol=1e-12)[0]
    assert np.abs(best.matrix[:-1]).max() < 1e-6


@pytest.mark.parametrize(("spans", "size"), [(True, 6), (False, 9)])
def test_tangent_bases_are_orthonormal_and_tangent(spans, size):
    at = frames(1, 5, 3)
    (basis,) = tangent_bases(at, spans)
    assert np.allclose(np.einsum("pab,qab->pq", basis, basis), np.eye(size))
    assert np.allclose(tangent_part(at, basis, spans), basis)


@pytest.mark.parametrize("orthonormal", [False, True])
@pytest.mark.parametrize("d", [0, 1])
def test_the_chain_rule_of_a_chart(d, orthonormal):
    rng = np.random.default_rng(1)
    chart = Chart(rng.standard_normal((5, 5)), rng.standard_normal((5, d)), orthonormal)
    B, move, G = frames(1, 5 - d, 3 - d), rng.standard_normal((5 - d, 3 - d)), rng.random((1, 5, 3))
    rise = np.sum(G * (chart.matrices(B + 1e-6 * move) - chart.matrices(B - 1e-6 * move))) / 2e-6
    assert np.sum(chart.pull_back(B, chart.matrices(B), G) * move) == pytest.approx(rise, rel=1e-6)


def test_tilting_gives_orthonormal_supersets_and_leaves_them_alone():
    fixed = orthonormalize(np.tri(5, 2))
    tilted = tilted_to_contain(frames(4, 5, 3), fixed)
    assert np.allclose(tilted.mT @ tilted, np.eye(3))
    assert np.allclose(tilted @ tilted.mT @ fixed, fixed)
    assert np.allclose(tilted_to_contain(tilted, fixed), tilted)


def test_whitening_survives_a_constant_and_a_repeated_feature():
    covariance = np.array([[4.0, 4, 0], [4, 4, 0], [0, 0, 0]])
    M = whitener(covariance)
    assert np.linalg.eigvalsh(M.T @ covariance @ M) == pytest.approx([0, 0, 1], abs=1e-12)
    assert np.linalg.matrix_rank(M) == 3


def test_moment_starts_point_at_each_narrow_class():
    covariances = np.array([np.diag([1, 0.01, 1]), np.diag([1, 1.9, 0.5])])
    axes = np.abs(moment_starts(np.array([0.5, 0.5]), covariances, 1))[:, :, 0].argmax(axis=1)
    assert axes.tolist() == [2, 1, 1, 1, 2]
