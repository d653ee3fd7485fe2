"""How dials become a recipe whose source is minimal by construction."""

from fractions import Fraction
from functools import cache
from math import ceil
from typing import NamedTuple

import numpy as np

from strategies.bounds import LEAST_CONDITION, Scales
from strategies.dials import Dials, Integers
from strategies.matrices import condition_number, sheared
from strategies.recipes import Noise, Recipe, Source, joint_covariances

BANDWIDTH = 4  # Of the covariances' triangular factors; it bounds their condition at any size.
DEPENDENT_AXES = 3


class Kind(NamedTuple):
    """What sets the classes apart, and what they share."""

    equal_covariances: bool
    gaussian_source: bool = True
    noise: str = "gaussian"
    # Let the weights of dependent noise vary with s, which bends the source's classes too.
    tilted: bool = False
    short_means: bool = False
    # The last source axis has one mean and one variance in all classes.
    shape_only: bool = False


def plant(dials: Dials, n: int, K: int, d: int, kind: Kind, scales: Scales) -> Recipe | None:
    """The recipe, or None if its blocks must be thinned to meet the bound on conditioning."""
    ratio = int(dials.pick(scales.variance_ratio))
    build = _shaped_source if kind.shape_only else _source
    source = build(dials, K, d, kind, dials.pick(scales.separation), ratio)
    noise = _noise(dials, n - d, kind, source)
    latent = joint_covariances(source, noise).astype(float)
    # Leave room for oblique mixing. A variance ratio may raise the bound by its own size.
    if condition_number(latent) > ratio * max(scales.max_condition / 4, LEAST_CONDITION):
        return None
    if scales.distinct:
        _set_apart(source)
        latent = joint_covariances(source, noise).astype(float)
    mixing = sheared(
        dials,
        np.eye(n, dtype=int),
        scales.max_condition,
        lambda mixing: condition_number(mixing.T @ latent @ mixing) / ratio,
    )
    mixing[:, -1] *= int(dials.pick(scales.units))
    weights = _weights(dials, K, dials.pick(scales.imbalance))
    return Recipe(weights, source, noise, mixing, dials.block(n, limit=2))


def _set_apart(source: Source) -> None:
    """Move each class that repeats another within the means' span, or else widen it."""
    spanned = np.flatnonzero(source.centres.any(axis=0))
    while repeats := source.repeats():
        if spanned.size:
            source.centres[repeats, spanned[0]] += 1
        else:
            source.covariances[np.isin(source.labels, repeats), 0, 0] += 1


def _weights(dials: Dials, K: int, imbalance: Fraction) -> tuple[Fraction, ...]:
    between = (float(imbalance) ** (dials.filler(K - 2, count=256) / 255) + 0.5).astype(int)
    weights = [Fraction(1), imbalance, *(min(Fraction(w), imbalance) for w in between.tolist())]
    return tuple(weights[k] for k in dials.order(K))


@cache
def _band(size: int) -> Integers:
    return np.tri(size, dtype=int) - np.tri(size, k=-BANDWIDTH, dtype=int)


def _covariances(dials: Dials, count: int, size: int) -> Integers:
    """I + D + F Fᵀ, with D diagonal and F triangular."""
    entries = dials.block(count, size, size, limit=1)
    factors = entries * _band(size)
    covariances = factors @ factors.swapaxes(1, 2)
    axes = np.arange(size)
    covariances[:, axes, axes] += 1 + abs(dials.block(count, size, limit=3))
    return covariances


def _nudge(block: Integers) -> Integers:
    """The least multiple of I that keeps `block` clear of singular matrices, when added."""
    nudge = np.zeros_like(block)
    while block.size and np.linalg.svd(block + nudge, compute_uv=False)[-1] < 0.45:
        nudge += np.eye(len(block), dtype=int)
    return nudge


def _source(dials: Dials, K: int, d: int, kind: Kind, separation: Fraction, ratio: int) -> Source:
    """The means span the first q axes, and classes 0 and 1 differ in covariance on the rest."""
    most = min(d - kind.short_means, K - 1)
    # Means of lower rank are a corner, open only where the covariances differ.
    q = dials.pick((most,) * 4 * most + tuple(range(most - 1, -1, -1)) or (0,))
    if kind.equal_covariances:
        q = most
    centres = np.zeros((K, d), dtype=int)
    centres[1:, :q] = dials.block(K - 1, q, limit=3)
    centres[1 : q + 1, :q] += _nudge(centres[1 : q + 1, :q])

    covariances = _covariances(dials, 2 * K, d)
    if kind.equal_covariances:
        covariances[:K] = ratio * covariances[0]
    else:
        covariances[1] *= ratio
        rest = slice(min(q, d - 1), d)
        covariances[1, rest, rest] += _nudge((covariances[1] - covariances[0])[rest, rest])

    parts = _split(dials, K, d, kind)
    order = dials.order(K)
    rows = np.argsort(order[parts[0] % K], kind="stable")
    sources, shares, offsets = (column[rows] for column in parts)
    return Source(
        centres[np.argsort(order)],
        separation,
        order[sources % K],
        shares,
        offsets,
        covariances[sources],
    )


def _shaped_source(
    dials: Dials, K: int, d: int, kind: Kind, separation: Fraction, ratio: int
) -> Source:
    """Gaussian classes on d - 1 axes, and an independent last axis of mean 0 and one variance.

    On that axis class 0 is Gaussian, and class 1 is not. If it is the only axis, the later classes
    take shapes too, so that they differ.
    """
    base = Source(np.zeros((K, 0), int), separation, *_whole(K, 0), np.zeros((K, 0, 0), int))
    if d > 1:
        base = _source(dials, K, d - 1, kind._replace(gaussian_source=True), separation, ratio)
    # At 1, to which it shrinks, the shapes are nearly Gaussian.
    a = (1, *(2, 3) * 8)[abs(dials.block(1, limit=16)[0])]
    # Two parts, each a share, an offset and a variance.
    shapes = [
        [(1, a, 1), (1, -a, 1)],  # two modes
        [(1, a * a, 1), (a * a, -1, 1)],  # skewed
        [(1, 0, 1), (1, 0, 2 * a * a + 1)],  # peaked, with long tails
        [(1, -a * a, 1), (a * a, 1, 1)],
    ]
    first = dials.pick(range(len(shapes)))
    parts = [
        (k, *part)
        for k in range(K)
        for part in (
            shapes[(first + k - 1) % len(shapes)]
            if k == 1 or (k > 1 and d == 1)
            else [(1, 0, a * a + 1)]
        )
    ]
    labels, shares, offsets, variances = np.array(parts).T
    covariances = np.pad(base.covariances[labels], [(0, 0), (0, 1), (0, 1)])
    covariances[:, -1, -1] = variances
    centres = np.pad(base.centres, [(0, 0), (0, 1)])
    last = np.pad(offsets[:, None], [(0, 0), (d - 1, 0)])
    return Source(centres, separation, labels, shares, last, covariances)


def _whole(K: int, d: int) -> tuple[Integers, Integers, Integers]:
    """The labels, shares and offsets of classes that are one part each."""
    return np.arange(K), np.ones(K, dtype=int), np.zeros((K, d), dtype=int)


def _split(dials: Dials, K: int, d: int, kind: Kind) -> tuple[Integers, Integers, Integers]:
    """Split class 1, and maybe later ones, about their means: part K + k is class k's second.

    Class 0 stays Gaussian. Each density ratio to it is then a sum of distinct exponentials of
    quadratics, which is constant along a direction only if every term is. So no axis is lost.
    """
    if kind.gaussian_source:
        return _whole(K, d)
    steps = dials.block(K - 1, d, limit=2)
    steps[~steps.any(axis=1), 0] = 2
    skews, extras = dials.block(2, K - 1, limit=1)
    split = np.flatnonzero((extras > 0) | (np.arange(K - 1) == 0))
    shares = np.ones(K + len(split), dtype=int)
    shares[split + 1] += abs(skews[split])
    offsets = np.zeros((len(shares), d), dtype=int)
    offsets[split + 1] = steps[split]
    offsets[K:] = -shares[split + 1, None] * steps[split]
    return np.concatenate([np.arange(K), K + split + 1]), shares, offsets


def _noise(dials: Dials, size: int, kind: Kind, source: Source) -> Noise:
    d = source.centres.shape[1]
    parts = 1 if kind.noise == "gaussian" else 2
    covariances = _covariances(dials, parts, size)
    shares, means = np.ones(parts, dtype=int), np.zeros((parts, size), dtype=int)
    regressions = np.zeros((parts, size, d), dtype=int)
    tilt = Fraction(0)
    if parts == 2:
        shares[0] = dials.pick((1, 2, 3))
        means[1] = dials.block(size, limit=4)
    if kind.noise == "mixture" and abs(means).max() < 3:
        means[1, 0] = 4
    if kind.noise == "dependent":
        rows, columns = min(size, DEPENDENT_AXES), min(d, DEPENDENT_AXES)
        slopes = dials.block(2, rows, columns, limit=1)
        if (slopes[0] == slopes[1]).all():
            slopes[1, 0, 0] = 1 - abs(slopes[1, 0, 0])
        regressions[:, :rows, :columns] = slopes
    if kind.tilted:
        # Gentle enough that no component's weight all but vanishes.
        extent = max(
            float(source.separation) * abs(source.centres[:, 0]).max(),
            abs(source.offsets[:, 0]).max(),
            source.covariances[:, 0, 0].max() ** 0.5,
        )
        tilt = Fraction(dials.pick((0, 1, -1)), ceil(extent))
    return Noise(shares, means, regressions, covariances, tilt)
