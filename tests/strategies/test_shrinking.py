"""A failure shrinks to an instance that a reader can check by hand."""

import numpy as np
import pytest

import dlfe
import strategies
from strategies import hog_instances, kah_instances, lattice_instances, zil_instances


def largest_entry(instance):
    _, means, covariances, _ = instance.problem.components
    return max(abs(array).max() for array in (means, covariances, instance.source))


@pytest.mark.parametrize("model", [hog_instances, kah_instances, zil_instances])
def test_the_simplest_instance_is_two_unit_gaussians(shrunk, model):
    instance = shrunk(model(), lambda instance: True)
    assert instance.problem.priors.tolist() == [0.5, 0.5]
    assert instance.problem.means.tolist() == [[0, 0], [1, 0]]
    assert instance.problem.within.tolist() == np.eye(2).tolist()
    assert instance.source.tolist() == [[1], [0]]


@pytest.mark.parametrize(
    ("strategy", "fails", "sizes"),
    [
        (hog_instances(), lambda i: i.d > 1, (3, 3, 2)),
        (hog_instances(), lambda i: not dlfe.is_kah_as_printed(i.problem), (2, 2, 1)),
        (kah_instances(), lambda i: i.m > i.d and i.problem.priors.min() < 0.2, (3, 2, 1)),
        (kah_instances(n=(2, 50), strict=True), lambda i: i.d > 1, (3, 2, 2)),
        (kah_instances(max_condition=1e6), lambda i: not dlfe.is_hog(i.problem), (2, 2, 1)),
        (zil_instances(), lambda i: not dlfe.is_kah(i.problem), (2, 2, 1)),
        (zil_instances(noise="dependent"), lambda i: (i.source.T @ i.noise).any(), (2, 2, 1)),
    ],
)
def test_a_failure_shrinks_to_small_sizes_and_numbers(shrunk, strategy, fails, sizes):
    instance = shrunk(strategy, fails)
    assert (instance.n, instance.K, instance.d) == sizes
    assert largest_entry(instance) <= 15
    assert dlfe.source_subspace(instance.problem).shape[1] == instance.d


def test_every_instance_met_while_shrinking_keeps_a_minimal_source(shrunk):
    def fails(instance):
        assert dlfe.source_subspace(instance.problem).shape[1] == instance.d >= 1
        return instance.d > 2 and len(instance.problem.components.weights) > 2 * instance.K

    assert shrunk(zil_instances(), fails).n == 4


def test_lattices_and_matrices_shrink(shrunk):
    instance = shrunk(lattice_instances(), lambda i: (i.source.T @ i.noise).any())
    assert len(instance.problem.points) == 4
    assert instance.problem.denominator < 30
    assert shrunk(strategies.nonsingular_matrices(3), lambda M: True).tolist() == np.eye(3).tolist()
    sheared = shrunk(strategies.nonsingular_matrices(3), lambda M: np.count_nonzero(M) > 3)
    assert np.count_nonzero(sheared) == 4
    assert abs(sheared).max() <= 2
