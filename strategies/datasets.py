"""Labelled data sets of small integers, whose rank is built in.

Each starts from r + 1 points in general position in r dimensions. More points of the same space
follow, then features that are integer combinations of the first r, then units and an offset.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from hypothesis.strategies import SearchStrategy

from dlfe.ye import Dataset
from strategies.bounds import Size, check_range
from strategies.dials import Dials, Integers, built
from strategies.matrices import check_dimension, nonsingular

# Says whether n points of d features and of rank r are wanted.
Shapes = Callable[[int, int, int], bool]


class Member(NamedTuple):
    """A data set, with the free parts of a member of Loog's family. Ye's member has the same Z."""

    data: Dataset
    Z: Integers
    Y: Integers


def datasets(*, max_size: int = 7, max_stretch: int = 10) -> SearchStrategy[Dataset]:
    """Data sets of 2 to 5 classes, with at most `max_size` points and as many features.

    The features' units differ by a factor of up to `max_stretch`, which multiplies the condition
    number of S_t on its range by up to its square. Some data sets have classes with equal means.
    """
    return _datasets(lambda n, d, r: True, max_size, max_stretch)


def undersampled_datasets(*, max_size: int = 7, max_stretch: int = 10) -> SearchStrategy[Dataset]:
    """`datasets` with more features than points."""
    return _datasets(lambda n, d, r: d > n, max_size, max_stretch)


def rank_deficient_datasets(*, max_size: int = 7, max_stretch: int = 10) -> SearchStrategy[Dataset]:
    """`datasets` whose S_t is singular, for want of points or through collinear features."""
    return _datasets(lambda n, d, r: r < d, max_size, max_stretch)


def family_members(
    *, singular: bool = False, features: Size = (1, None), max_size: int = 7, max_stretch: int = 10
) -> SearchStrategy[Member]:
    """A data set, a nonsingular (ℓ, ℓ) Z with ℓ ≤ r, and a (d − r, ℓ) Y.

    `singular` means r < d, and `features` bounds ℓ.
    """
    build_dataset, widths = _builder_for_features(features, singular, max_size, max_stretch)

    def build(dials: Dials) -> Member:
        data, r = build_dataset(dials)
        width = dials.pick(range(widths[0], min(widths[-1], r) + 1))
        Y = dials.block(data.dimension - r, width, limit=3)
        return Member(data, nonsingular(dials, width, max_condition=100), Y)

    return built(build)


def datasets_with_matrices(
    count: int,
    *,
    singular: bool = False,
    features: Size = (1, 3),
    max_size: int = 7,
    max_stretch: int = 10,
) -> SearchStrategy[tuple[Dataset, Integers]]:
    """A data set, and a (count, d, ℓ) stack of matrices of any rank. `features` bounds ℓ."""
    build_dataset, widths = _builder_for_features(features, singular, max_size, max_stretch)
    count = check_dimension(count, "count", 1)

    def build(dials: Dials) -> tuple[Dataset, Integers]:
        data, _ = build_dataset(dials)
        width = dials.pick(range(widths[0], min(widths[-1], data.dimension) + 1))
        return data, dials.block(count, data.dimension, width, limit=3)

    return built(build)


def _datasets(wanted: Shapes, max_size: int, max_stretch: int) -> SearchStrategy[Dataset]:
    build = _builder(wanted, max_size, max_stretch)
    return built(lambda dials: build(dials)[0])


def _builder_for_features(
    features: Size, singular: bool, max_size: int, max_stretch: int
) -> tuple[Callable[[Dials], tuple[Dataset, int]], range]:
    """Data sets whose rank allows the least ℓ, and the ℓ within the bound."""
    widths = check_range(features, "features", 1)
    if widths[0] >= check_dimension(max_size, "max_size", 3):
        raise ValueError(f"features={features!r} needs more points; raise max_size")

    def wanted(n: int, d: int, r: int) -> bool:
        return r >= widths[0] and (r < d or not singular)

    return _builder(wanted, max_size, max_stretch), widths


def _builder(
    wanted: Shapes, max_size: int, max_stretch: int
) -> Callable[[Dials], tuple[Dataset, int]]:
    """A function from dials to a data set and its rank."""
    sizes = range(1, check_dimension(max_size, "max_size", 3) + 1)
    top = check_stretch(max_stretch)
    ranks = {
        (n, d): [r for r in range(1, min(n - 1, d) + 1) if wanted(n, d, r)]
        for n in sizes
        for d in sizes
    }
    shapes = sorted((shape for shape in ranks if ranks[shape]), key=sum)

    def build(dials: Dials) -> tuple[Dataset, int]:
        n, d = dials.pick(shapes)
        # The largest rank is the usual one in practice, so it comes up half of the time.
        r = dials.pick(ranks[n, d] + ranks[n, d][-1:] * (len(ranks[n, d]) - 1))
        labels = _labels(dials, n)
        latent = _latent_points(dials, labels, r)
        points = np.hstack([latent, latent @ dials.block(r, d - r, limit=1)])[:, dials.order(d)]
        stretch = dials.pick((1, round(top**0.5), top))
        units = stretch ** dials.filler(d, count=2)
        return Dataset(points * units + dials.block(d, limit=3), labels), r

    return build


def check_stretch(stretch: float) -> int:
    if not 1 <= stretch <= 1e4:
        raise ValueError(
            f"max_stretch={stretch!r} must be from 1 to 1e4; beyond, floats lose the rank of S_t"
        )
    return int(stretch)


def _labels(dials: Dials, n: int) -> Integers:
    n_classes = dials.pick(range(2, min(n, 5) + 1))
    labels = np.concatenate([range(n_classes), dials.filler(n - n_classes, count=n_classes)])
    return labels[dials.order(n)]


def _latent_points(dials: Dials, labels: Integers, r: int) -> Integers:
    """One point for each label, which together span r dimensions."""
    points = np.vstack([np.zeros(r, int), dials.block(len(labels) - 1, r, limit=2)])
    # A nonzero diagonal fixes the rank, and small entries below it bound the condition number.
    triangle = points[1 : r + 1]
    triangle[:] = np.sign(np.tril(triangle, -1)) + np.diag(1 + np.abs(np.diag(triangle)))

    # A spare point that is a class by itself may move to the mean of another, which lowers q.
    coincide = dials.pick((False, True))
    if coincide and len(labels) > r + 1 and np.sum(labels == labels[-1]) == 1:
        first_class = points[labels == labels[0]]
        points *= len(first_class)
        points[-1] = first_class.sum(axis=0)
    return points
