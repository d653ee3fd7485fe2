"""Matrices have full rank and bounded condition, and are varied."""

from itertools import permutations

import numpy as np
import pytest

import strategies


@pytest.mark.parametrize("n", [1, 2, 5, 50])
@pytest.mark.parametrize("bound", [20, 1e4])
def test_nonsingular_matrices_are_integer_and_within_the_bound(draws, n, bound):
    matrices = np.array(draws(strategies.nonsingular_matrices(n, max_condition=bound), 30))
    assert matrices.shape[1:] == (n, n)
    assert matrices.dtype.kind == "i"
    conditions = np.linalg.cond(matrices)
    assert conditions.max() <= bound * (1 + 1e-6)
    assert n == 1 or conditions.max() > bound / 30
    determinants = np.linalg.det(matrices)
    assert determinants.min() < -1.5
    assert determinants.max() > 1.5


def test_projections_have_full_rank_and_the_widths_asked_for(draws):
    def widths(*sizes):
        matrices = draws(strategies.projections(*sizes), 40)
        assert all(len(A) == sizes[0] and np.linalg.cond(A) < 100.001 for A in matrices)
        return {A.shape[1] for A in matrices}

    assert widths(4) == {1, 2, 3}
    assert widths(4, (3, 4)) == {3, 4}
    assert widths(4, 2) == {2}
    assert widths(1) == {1}


def test_orthonormal_projections_and_orthogonal_matrices(draws):
    for A in draws(strategies.projections(5, orthonormal=True), 30):
        assert np.allclose(A.T @ A, np.eye(A.shape[1]))
    matrices = np.array(draws(strategies.orthogonal_matrices(3)))
    assert np.allclose(matrices.mT @ matrices, np.eye(3))
    assert set(np.linalg.det(matrices).round()) == {-1, 1}
    assert np.mean(np.count_nonzero(matrices.round(9), axis=(1, 2)) > 5) > 0.8


def test_affine_maps_shift_and_mix(draws):
    maps = draws(strategies.affine_maps(3))
    assert all(np.linalg.cond(M) < 100.001 and b.shape == (3,) for M, b in maps)
    assert np.mean([b.any() and np.count_nonzero(M) > 3 for M, b in maps]) > 0.85


def test_relabellings_are_all_the_orders_but_the_identity(draws):
    assert set(draws(strategies.relabellings(3))) == set(permutations(range(3))) - {(0, 1, 2)}
