"""Labelled data sets of small integers, whose rank is built in.

Each starts from r + 1 points in general position in r dimensions. More points of the same space
follow, then features that are integer combinations of the first r, then units and an offset.
"""

from functools import cache

import numpy as np
from hypothesis import strategies as st

from dlfe.arrays import Labels
from dlfe.ye import Dataset

__all__ = ["datasets", "integer_matrices", "rank_deficient_datasets", "undersampled_datasets"]


@cache
def integer_matrices(rows: int, columns: int, *, bound: int = 3) -> st.SearchStrategy[Labels]:
    """Matrices of any rank, with entries from −bound to bound."""
    entries = st.tuples(*[st.integers(-bound, bound)] * (rows * columns))
    return entries.map(lambda flat: np.array(flat, dtype=np.intp).reshape(rows, columns))


def datasets(*, max_size: int = 7, max_stretch: int = 10) -> st.SearchStrategy[Dataset]:
    """Data sets of 2 to 5 classes, with at most `max_size` points and as many features.

    The features' units differ by a factor of up to `max_stretch`, which multiplies the condition
    number of S_t on its range by up to its square. Some data sets have classes with equal means.
    """
    return _with_shapes(_shapes(max_size), max_stretch)


def undersampled_datasets(
    *, max_size: int = 7, max_stretch: int = 10
) -> st.SearchStrategy[Dataset]:
    """`datasets` with more features than points."""
    return _with_shapes([(n, d, r) for n, d, r in _shapes(max_size) if d > n], max_stretch)


def rank_deficient_datasets(
    *, max_size: int = 7, max_stretch: int = 10
) -> st.SearchStrategy[Dataset]:
    """`datasets` with no more features than points, and a singular S_t all the same."""
    return _with_shapes([(n, d, r) for n, d, r in _shapes(max_size) if r < d <= n], max_stretch)


def _shapes(max_size: int) -> list[tuple[int, int, int]]:
    """Every (points, features, rank), smallest first."""
    check_bound(max_size, "max_size", 3)
    sizes = range(1, max_size + 1)
    shapes = [(n, d, r) for n in sizes for d in sizes for r in range(1, min(n - 1, d) + 1)]
    return sorted(shapes, key=sum)


def _with_shapes(
    shapes: list[tuple[int, int, int]], max_stretch: int
) -> st.SearchStrategy[Dataset]:
    check_bound(max_stretch, "max_stretch", 1)
    stretches = sorted({1, min(2, max_stretch), round(max_stretch**0.5), max_stretch})
    return _built(st.sampled_from(shapes), st.sampled_from(stretches))


@st.composite
def _built(
    draw: st.DrawFn,
    shapes: st.SearchStrategy[tuple[int, int, int]],
    stretches: st.SearchStrategy[int],
) -> Dataset:
    n, d, r = draw(shapes)
    n_classes = draw(st.integers(2, min(n, 5)))
    others = draw(st.tuples(*[st.integers(0, n_classes - 1)] * (n - n_classes)))
    labels = np.array(draw(st.permutations([*range(n_classes), *others])))

    latent = np.vstack([np.zeros(r, np.intp), draw(integer_matrices(n - 1, r, bound=2))])
    # A nonzero diagonal fixes the rank, and small entries below it bound the condition number.
    triangle = latent[1 : r + 1]
    triangle[:] = np.sign(np.tril(triangle, -1)) + np.diag(1 + np.abs(np.diag(triangle)))

    # A last point that is a class by itself may move to the mean of another, which lowers q.
    if n > r + 1 and np.sum(labels == labels[-1]) == 1 and draw(st.booleans()):
        first_class = labels == labels[0]
        total = latent[first_class].sum(axis=0)
        latent *= first_class.sum()
        latent[-1] = total

    features = np.hstack([latent, latent @ draw(integer_matrices(r, d - r, bound=1))])
    stretched, offset = draw(integer_matrices(2, d, bound=1))
    points = np.roll(features, draw(st.integers(0, d - 1)), axis=1)
    return Dataset(points * draw(stretches) ** np.abs(stretched) + offset, labels)


def check_bound(value: int, name: str, least: int) -> None:
    if not isinstance(value, int) or value < least:
        raise ValueError(f"{name} is {value!r}; pass a whole number of at least {least}")
