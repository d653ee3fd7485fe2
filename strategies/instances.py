"""Strategies for Gaussian and mixture problems, with a planted source or with none."""

from collections.abc import Sequence
from typing import Unpack

from hypothesis.strategies import SearchStrategy

from dlfe.problems import MixtureProblem
from strategies.bounds import (
    InstanceBounds,
    ScaleBounds,
    Scales,
    Size,
    SizeTree,
    check_bounds,
    check_range,
    check_scales,
    pick_sizes,
    spanned_by_means,
)
from strategies.dials import Dials, built
from strategies.planting import Kind, plant
from strategies.recipes import Instance, unmixed

NOISES = ("gaussian", "mixture", "dependent")
# The wider models give their source classes one covariance once in this many times.
NARROWER = 8


def hog_instances(**bounds: Unpack[InstanceBounds]) -> SearchStrategy[Instance]:
    """Gaussian classes with one covariance. The source has the dimension of the means' span.

    Sizes are a value or a (low, high) pair: n=(2, 6), K=(2, 5), d, m, and surplus=(0, None) for
    m - d; `where` is a predicate on all four. Scales are max_condition=1e3, separation=1,
    imbalance=(1, 8), variance_ratio=1 and units=1. The page docs/strategies.md explains each.
    """
    tree, scales = check_bounds(bounds)
    if not spanned_by_means(tree):
        raise ValueError("equal covariances need d < K, since the means span the source; raise K")
    return _instances([Kind(True)], tree, scales)


def kah_instances(
    *, strict: bool = False, short_means: bool = False, **bounds: Unpack[InstanceBounds]
) -> SearchStrategy[Instance]:
    """Gaussian classes that differ on the source alone; never HOG if `strict`.

    With `short_means`, the class means span less than the source, so LDA cannot see all of it.
    The bounds are those of `hog_instances`.
    """
    kinds = [Kind(False, short_means=short_means)]
    return _instances(kinds, *check_bounds(bounds), unequal_only=strict or short_means)


def zil_instances(
    *,
    strict: bool = False,
    noise: str | Sequence[str] = NOISES,
    gaussian_source: bool | None = None,
    shape_only: bool | None = None,
    short_means: bool = False,
    **bounds: Unpack[InstanceBounds],
) -> SearchStrategy[Instance]:
    """Gaussian mixtures whose posterior depends on the source alone; never KAH if `strict`.

    `noise` names one or more of "gaussian" and "mixture", which are independent of the source, and
    "dependent". `gaussian_source` makes every class Gaussian on the source (True) or at least one
    not (False). With `shape_only`, one source axis shows in no mean and no covariance; by default
    a third of the instances have one. `short_means` and the bounds are those of `kah_instances`.
    """
    kinds = check_kinds(strict, noise, gaussian_source, shape_only)
    if short_means:  # A tilt would move each class's mean by its own covariance.
        kinds = [kind._replace(short_means=True, tilted=False) for kind in kinds]
    return _instances(kinds, *check_bounds(bounds), unequal_only=short_means)


def _instances(
    kinds: Sequence[Kind], tree: SizeTree, scales: Scales, *, unequal_only: bool = False
) -> SearchStrategy[Instance]:
    equal_tree = () if unequal_only else spanned_by_means(tree)

    def build(dials: Dials) -> Instance:
        kind = dials.pick(kinds)
        if not dials.usually(NARROWER) and equal_tree:
            kind = kind._replace(equal_covariances=True)
        n, K, d, m = pick_sizes(dials, equal_tree if kind.equal_covariances else tree)
        recipe = plant(dials, n, K, d, kind, scales)
        if recipe is None:
            return build(dials.thinned())
        return unmixed(recipe.problem(), recipe.mixing, d, m, recipe)

    return built(build)


def gaussian_problems(
    *,
    n: Size = (1, 6),
    K: Size = (2, 5),
    equal_covariances: bool = False,
    **bounds: Unpack[ScaleBounds],
) -> SearchStrategy[MixtureProblem]:
    """`GaussianProblem`s with no planted noise: unequal covariances leave no direction useless."""
    return _problems(n, K, Kind(equal_covariances), check_scales(**bounds))


def mixture_problems(
    *, n: Size = (1, 6), K: Size = (2, 5), **bounds: Unpack[ScaleBounds]
) -> SearchStrategy[MixtureProblem]:
    """Mixtures in which some class is not Gaussian, and no direction is useless."""
    return _problems(n, K, Kind(False, gaussian_source=False), check_scales(**bounds))


def _problems(n: Size, K: Size, kind: Kind, scales: Scales) -> SearchStrategy[MixtureProblem]:
    dimensions, counts = check_range(n, "n", 1), check_range(K, "K", 2)

    def build(dials: Dials) -> MixtureProblem:
        size = dials.pick(dimensions)
        recipe = plant(dials, size, dials.pick(counts), size, kind, scales)
        return build(dials.thinned()) if recipe is None else recipe.problem()

    return built(build)


def check_kinds(
    strict: bool, noise: str | Sequence[str], gaussian_source: bool | None, shape_only: bool | None
) -> list[Kind]:
    names = list(noise) if isinstance(noise, tuple | list | set) else [noise]
    if not names or any(name not in NOISES for name in names):
        raise ValueError(f"noise={noise!r} must name one or more of {NOISES}")
    for name, choice in (("gaussian_source", gaussian_source), ("shape_only", shape_only)):
        if choice not in (None, True, False):
            raise ValueError(f"{name}={choice!r} must be True, False or None")
    if gaussian_source and shape_only:
        raise ValueError("shape_only=True needs gaussian_source=False: Gaussians have one shape")
    # A tilt would let a shape show in the means.
    tilts = not gaussian_source
    kinds = [
        Kind(False, gaussian, name, tilts and name == "dependent" and not shaped, shape_only=shaped)
        for name in NOISES
        for gaussian, shaped in ((True, False), (False, False), (False, True))
        if name in names
        and gaussian_source in (None, gaussian)
        and shape_only in (None, shaped)
        and not (strict and gaussian and name == "gaussian")
    ]
    if not kinds:
        raise ValueError(
            "strict=True rules out a Gaussian source with Gaussian noise, which is KAH; "
            "allow another noise, or leave gaussian_source out"
        )
    return kinds
