"""The keyword bounds that the strategies share, and the choices that they leave open."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import floor, log10
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeAlias, TypedDict

from strategies.dials import Dials

# A value, or an inclusive (low, high) pair. None leaves an end of a size open.
Size: TypeAlias = int | tuple[int | None, int | None]
Scale: TypeAlias = float | tuple[float, float]

MAX_SIZE = 64
LEAST_CONDITION, MOST_CONDITION = 20, 1e10


class Sizes(NamedTuple):
    """The dimension, the number of classes, the source's dimension and the number of features."""

    n: int
    K: int
    d: int
    m: int


class SizeBounds(TypedDict, total=False):
    n: Size
    K: Size
    d: Size
    m: Size
    surplus: Size
    where: Callable[[Sizes], bool] | None


class ScaleBounds(TypedDict, total=False):
    max_condition: float
    separation: Scale
    imbalance: Scale
    variance_ratio: Scale
    units: Scale
    distinct: bool


class InstanceBounds(SizeBounds, ScaleBounds, total=False):
    """All the bounds of an instance with a planted source."""


class Scales(NamedTuple):
    """The values open to each scale, simplest first."""

    max_condition: float
    separation: Sequence[Fraction]
    imbalance: Sequence[Fraction]
    variance_ratio: Sequence[Fraction]
    units: Sequence[Fraction]
    distinct: bool


# The open sizes: for each n its K, for each K its d, and for each d its m.
SizeTree: TypeAlias = tuple[tuple[int, Any], ...]


def pick_sizes(dials: Dials, tree: SizeTree) -> Sizes:
    n, branch = dials.pick(tree)
    K, branch = dials.pick(branch)
    d, leaves = dials.pick(branch)
    return Sizes(n, K, d, dials.pick(leaves))


def spanned_by_means(tree: SizeTree) -> SizeTree:
    """The sizes at which the means alone can span the source: those with d < K."""

    def pruned(branch: SizeTree) -> SizeTree:
        kept = ((K, tuple(twig for twig in twigs if twig[0] < K)) for K, twigs in branch)
        return tuple((K, twigs) for K, twigs in kept if twigs)

    return tuple((n, kept) for n, branch in tree if (kept := pruned(branch)))


def check_bounds(bounds: Mapping[str, Any]) -> tuple[SizeTree, Scales]:
    sizes = {name: bounds[name] for name in SizeBounds.__annotations__ if name in bounds}
    scales = {name: bound for name, bound in bounds.items() if name not in sizes}
    return check_sizes(**sizes), check_scales(**scales)


def check_sizes(
    *,
    n: Size = (2, 6),
    K: Size = (2, 5),
    d: Size = (1, None),
    m: Size = (1, None),
    surplus: Size = (0, None),
    where: Callable[[Sizes], bool] | None = None,
    max_n: int = MAX_SIZE,
) -> SizeTree:
    """All the sizes within the bounds."""
    if where is not None and not callable(where):
        raise ValueError(f"where must be a function of the sizes, but is {where!r}")
    tree = _size_tree(
        check_range(n, "n", 2, max_n),
        check_range(K, "K", 2),
        check_range(d, "d", 1),
        check_range(m, "m", 1),
        check_range(surplus, "surplus", -MAX_SIZE),
        where,
    )
    if not tree:
        raise ValueError(
            f"no sizes meet n={n}, K={K}, d={d}, m={m}, surplus={surplus}"
            f"{' and where' if where else ''}; widen a bound. Instances have d < n and m < n, "
            "and surplus bounds m - d"
        )
    return tree


@lru_cache(maxsize=256)
def _size_tree(
    ns: range,
    Ks: range,
    ds: range,
    ms: range,
    surplus: range,
    where: Callable[[Sizes], bool] | None,
) -> SizeTree:
    def features(n: int, K: int, d: int) -> Sequence[int]:
        if d >= n:
            return ()
        allowed = range(max(ms.start, d + surplus.start), min(ms.stop, d + surplus.stop, n))
        return tuple(m for m in allowed if where(Sizes(n, K, d, m))) if where else allowed

    def grow(chosen: tuple[int, ...], *levels: range) -> Any:
        if not levels:
            return features(*chosen)
        branches = ((size, grow((*chosen, size), *levels[1:])) for size in levels[0])
        return tuple((size, branch) for size, branch in branches if branch)

    return grow((), ns, Ks, ds)


def check_range(bound: Size, name: str, least: int, most: int = MAX_SIZE) -> range:
    low, high = check_pair(bound, name)
    low, high = least if low is None else low, most if high is None else high
    if not (isinstance(low, Integral) and isinstance(high, Integral)):
        raise ValueError(f"{name}={bound!r} must be a whole number, or a (low, high) pair of them")
    if not least <= int(low) <= int(high) <= most:
        raise ValueError(f"{name}={bound!r} must have {least} <= low <= high <= {most}")
    return range(int(low), int(high) + 1)


def check_pair(bound: Any, name: str) -> tuple[Any, Any]:
    if not isinstance(bound, tuple | list):
        return bound, bound
    if len(bound) != 2:
        raise ValueError(f"{name}={bound!r} must be one value or a (low, high) pair")
    return bound[0], bound[1]


def check_scales(
    *,
    max_condition: float = 1e3,
    separation: Scale = 1,
    imbalance: Scale = (1, 8),
    variance_ratio: Scale = 1,
    units: Scale = 1,
    distinct: bool = False,
    **unknown: object,
) -> Scales:
    if unknown:
        raise TypeError(f"{', '.join(unknown)}: no such bound for this strategy")
    return Scales(
        check_condition(max_condition),
        check_scale(separation, "separation", 1e-12, 1e6),
        check_scale(imbalance, "imbalance", 1, 1e12),
        check_scale(variance_ratio, "variance_ratio", 1, 1e4, whole=True),
        check_scale(units, "units", 1, 1e4, whole=True),
        bool(distinct),
    )


def check_condition(bound: object) -> float:
    if not (isinstance(bound, Real) and LEAST_CONDITION <= float(bound) <= MOST_CONDITION):
        raise ValueError(
            f"max_condition={bound!r} must be a number from {LEAST_CONDITION} to {MOST_CONDITION:g}"
        )
    return float(bound)


def check_scale(
    bound: Scale, name: str, least: float, most: float, *, whole: bool = False
) -> Sequence[Fraction]:
    low, high = check_pair(bound, name)
    if not (isinstance(low, Real) and isinstance(high, Real)):
        raise ValueError(f"{name}={bound!r} must be a number, or a (low, high) pair of them")
    if not least <= float(low) <= float(high) <= most:
        raise ValueError(f"{name}={bound!r} must have {least:g} <= low <= high <= {most:g}")
    if whole and (low % 1 or high % 1):
        raise ValueError(f"{name}={bound!r} must be whole, since the recipe is made of integers")
    return _round_numbers(float(low), float(high))


@lru_cache(maxsize=256)
def _round_numbers(low: float, high: float) -> tuple[Fraction, ...]:
    """The two ends, and the numbers of one digit between them; those nearest to 1 come first."""
    first, last = Fraction(str(low)), Fraction(str(high))
    decades = range(floor(log10(low)), floor(log10(high)) + 1)
    numbers = {digit * Fraction(10) ** power for power in decades for digit in range(1, 10)}
    inside = {number for number in numbers if first < number < last} | {first, last}
    return tuple(sorted(inside, key=lambda number: (max(number, 1 / number), number)))
