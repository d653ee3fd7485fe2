"""The data sets have the ranks that they promise, and vary as the claims need."""

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings

from dlfe.problems.finite import exact_rank
from strategies import datasets, family_members, rank_deficient_datasets, undersampled_datasets
from theorems.ye2008.reference import Reference

seeded = settings(derandomize=True, database=None, deadline=None)


@seeded
@given(undersampled_datasets())
def test_undersampled_data_have_more_features_than_points(data):
    assert 7 >= data.dimension > data.n_points >= data.n_classes >= 2


@seeded
@given(rank_deficient_datasets(max_size=12))
def test_rank_deficient_data_have_a_singular_total_scatter(data):
    assert 1 <= Reference(data).r < data.dimension


@seeded
@given(family_members())
def test_members_have_the_shapes_of_the_family(member):
    data, Z, Y = member
    r = Reference(data).r
    assert exact_rank(Z) == len(Z) <= r
    assert Y.shape == (data.dimension - r, len(Z))


@pytest.mark.parametrize(
    "wanted",
    [
        lambda data, facts: 1 <= facts.q < min(facts.r, data.n_classes - 1),
        lambda data, facts: facts.q == 4,
        lambda data, facts: facts.r == data.dimension > 2,
        lambda data, facts: facts.r < min(data.dimension, data.n_points - 1),
        lambda data, facts: np.ptp(np.log10(facts.total_eigenvalues)) > 6,
    ],
)
def test_hard_cases_occur(wanted):
    options = settings(seeded, max_examples=1000, phases=[Phase.generate])
    find(datasets(max_stretch=1000), lambda data: wanted(data, Reference(data)), settings=options)


@pytest.mark.parametrize("bound", [{"max_size": 2}, {"max_stretch": 0}, {"max_stretch": 1e5}])
def test_bad_bounds_are_named(bound):
    with pytest.raises(ValueError, match=next(iter(bound))):
        datasets(**bound)
