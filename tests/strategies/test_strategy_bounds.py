"""Keyword bounds are kept and reached, and bad ones are refused by name."""

import subprocess
import sys

import numpy as np
import pytest

import strategies
from strategies import hog_instances, kah_instances, lattice_instances, zil_instances

MODELS = [hog_instances, kah_instances, zil_instances]


def condition(problem):
    return np.linalg.cond(problem.components.covariances).max()


@pytest.mark.parametrize("model", [*MODELS, lattice_instances])
def test_sizes_are_kept_and_reached(draws, model):
    instances = draws(model(n=(4, 5), K=4, d=(2, 3), m=(None, 3)), 60)
    sizes = {(n, 4, d, m) for n in (4, 5) for d, m in [(2, 2), (2, 3), (3, 3)]}
    assert {(i.problem.dimension, i.K, i.d, i.m) for i in instances} == sizes


def test_surplus_and_where_relate_the_sizes(draws):
    assert all(1 <= i.m < i.d for i in draws(kah_instances(surplus=(None, -1)), 40))
    assert all(i.m == i.d + 1 for i in draws(zil_instances(surplus=1), 40))
    covering = draws(hog_instances(where=lambda sizes: sizes.m >= sizes.K - 1))
    assert all(i.m >= i.K - 1 for i in covering)
    assert {i.K for i in covering} == {2, 3, 4, 5}


@pytest.mark.parametrize("bound", [20, 1e3, 1e6])
@pytest.mark.parametrize("model", MODELS)
def test_conditioning_is_bounded_and_reaches_its_bound(draws, model, bound):
    conditions = np.array([condition(i.problem) for i in draws(model(max_condition=bound))])
    assert conditions.max() <= bound * (1 + 1e-9)
    assert np.mean(conditions > bound / 10) > 0.2


def test_fifty_dimensions_are_mixed_and_within_the_bound(draws):
    instances = draws(zil_instances(n=50), 20)
    assert all(condition(i.problem) <= 1e3 * (1 + 1e-9) for i in instances)
    assert np.mean([(i.source.T @ i.noise).any() for i in instances]) > 0.7
    assert max(i.d for i in instances) > 25


def test_separation_scales_the_distance_between_means(draws):
    def distance(instance):
        problem = instance.problem
        return np.trace(np.linalg.solve(problem.within, problem.between)) ** 0.5

    assert all(1e-8 < distance(i) < 1e-5 for i in draws(hog_instances(separation=1e-6), 40))
    distances = [distance(i) for i in draws(hog_instances(separation=(1e-4, 100)))]
    assert min(distances) < 1e-3
    assert max(distances) > 10


def test_imbalance_is_the_ratio_of_the_extreme_priors(draws):
    def ratios(bound):
        priors = [i.problem.priors for i in draws(zil_instances(imbalance=bound), 60)]
        return np.array([p.max() / p.min() for p in priors])

    assert ratios(1) == pytest.approx(1)
    assert ratios(2.5) == pytest.approx(2.5)
    spread = ratios((100, 1e9))
    assert 99.9 < spread.min() < 1e3
    assert 1e8 < spread.max() < 1.001e9


def test_variances_and_units_can_be_very_unequal(draws):
    for instance in draws(kah_instances(strict=True, d=1, variance_ratio=1000), 30):
        variances = instance.problem.project(instance.source).covariances
        assert variances.max() > 100 * variances.min()
    for instance in draws(hog_instances(units=1000), 30):
        variances = instance.problem.within.diagonal()
        assert variances.max() > 1000 * variances.min()


@pytest.mark.parametrize(
    ("make", "arguments", "message"),
    [
        (hog_instances, {"n": 1}, "n=1 must have 2 <= low"),
        (hog_instances, {"n": (2, 500)}, r"n=\(2, 500\) .* <= 64"),
        (hog_instances, {"n": 2.5}, "n=2.5 must be a whole number"),
        (hog_instances, {"K": (4, 3)}, r"K=\(4, 3\)"),
        (hog_instances, {"K": (2, 3, 4)}, "K=.* pair"),
        (hog_instances, {"d": 0}, "d=0"),
        (hog_instances, {"d": 3, "K": 2}, "equal covariances need d < K"),
        (kah_instances, {"n": 3, "m": 3}, "no sizes meet n=3"),
        (kah_instances, {"where": lambda sizes: False}, "and where"),
        (kah_instances, {"where": 3}, "where must be a function"),
        (kah_instances, {"max_condition": 2}, "max_condition=2"),
        (kah_instances, {"separation": 0}, "separation=0"),
        (kah_instances, {"separation": float("nan")}, "separation=nan"),
        (kah_instances, {"imbalance": "high"}, "imbalance='high' must be a number"),
        (kah_instances, {"units": 1.5}, "units=1.5 must be whole"),
        (zil_instances, {"noise": "pink"}, "noise='pink'"),
        (zil_instances, {"noise": ()}, r"noise=\(\)"),
        (zil_instances, {"gaussian_source": "yes"}, "gaussian_source='yes'"),
        (zil_instances, {"strict": True, "noise": "gaussian", "gaussian_source": True}, "strict"),
        (lattice_instances, {"n": 11}, "n=11"),
        (strategies.gaussian_problems, {"n": 0}, "n=0"),
        (strategies.mixture_problems, {"K": 1}, "K=1"),
        (strategies.projections, {"n": 3, "m": 4}, "m=4"),
        (strategies.projections, {"n": (2, 3)}, "must be one number"),
        (strategies.affine_maps, {"n": 2, "max_condition": 1e8}, "max_condition"),
        (strategies.relabellings, {"K": 1}, "K=1"),
    ],
)
def test_bad_bounds_are_refused_by_name(make, arguments, message):
    with pytest.raises(ValueError, match=message):
        make(**arguments)


@pytest.mark.parametrize("make", [hog_instances, lattice_instances, strategies.gaussian_problems])
def test_an_unknown_bound_is_named(make):
    with pytest.raises(TypeError, match="max_n"):
        make(max_n=3)


def test_the_import_loads_neither_sympy_nor_pytest():
    code = (
        "import sys, scipy.special; by_scipy = {*sys.modules}; import strategies\n"
        "sys.exit(bool({'sympy', 'pytest'} & {*sys.modules} - by_scipy))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
