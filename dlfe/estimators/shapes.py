"""Directions in which the classes differ in shape, which their means and covariances do not show.

A shape is measured as in FastICA, by the mean of a bounded function of a class's standardised
scores s: exp(−s²/2) for modes and tails, and s·exp(−s²/2) for skew. What is sought is a difference
between the classes, since noise may be far from Gaussian in all of them alike.

Directions are rows here, and all the starts of a search step together.
"""

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import EPS, Array
from dlfe.estimators.sample import Sample

# With fewer rows than this for each direction, no class's shape stands out from chance.
LEAST_ROWS = 10
EVEN_STARTS, ODD_STARTS = 10, 16
DRAWN_STARTS = 6  # of each kind, those that lean towards a contrast of the moments
LIGHT_STARTS, HEAVY_STARTS = 28, 12
# The tangents of the longest steps, round by round. Shrinking steps cannot wander for ever.
STEPS = np.array([3, 3, 3, 3, 2, 2, 1, 1, 0.6, 0.4, 0.3, 0.2, 0.1])
LONG_STEPS = np.array([1] * 10 + [0.7, 0.5, 0.3])
# The variances of the even and the odd function of a Gaussian, beyond what two moments explain.
CHANCE_VARIANCES = 3**-0.5 - 9 / 16, 3**-1.5 - 1 / 8
# Two directions count as one if the squared cosine of their angle is above this.
SAME = 0.5


def shape_contrasts(sample: Sample, rng: np.random.Generator) -> Array:
    """(r, j) directions that stand out from chance, strongest first. There may be none."""
    r, priors = sample.rows.shape[1], sample.priors
    if sample.size < 2 * LEAST_ROWS * max(r, len(priors)):
        return np.empty((r, 0))
    whitener = _whitener(sample.within - sample.noise)
    classes = _evened([offsets @ whitener for offsets in sample.offsets()])
    large = [rows for rows in classes if len(rows) >= LEAST_ROWS * r]
    tails = [pair for rows in large for pair in zip(*_extremes(rows, rng), strict=True)]
    tails = sorted(tails, key=lambda pair: -pair[1])[:EVEN_STARTS]
    third, fourth = map(np.array, zip(*map(_moments, classes), strict=True))
    odd_starts = _starts(third, priors, ODD_STARTS, rng)
    even_starts = _starts(fourth, priors, EVEN_STARTS, rng)
    vectors = _unit(np.vstack([odd_starts, even_starts, *(vector for vector, _ in tails)]))
    odd = np.arange(len(vectors)) < len(odd_starts)

    for longest in STEPS:
        shapes, slopes, bends = map(
            np.array, zip(*(_shape(rows, vectors, odd) for rows in classes), strict=True)
        )
        excess = shapes - priors @ shapes
        slope = np.einsum("k,ks,ksr->sr", priors, excess, slopes)
        # Newton's step, but always uphill.
        bend = np.maximum(priors @ (excess * bends), np.linalg.norm(slope, axis=1) / longest)
        vectors = _unit(vectors + slope / np.maximum(bend, EPS**2)[:, None])

    # χ² statistics. Fitting r weights to chance alone reaches about 2.5r.
    strengths = sample.size * priors @ excess**2 / np.take(CHANCE_VARIANCES, odd)
    kept: list[int] = []
    for index in np.argsort(-strengths):
        new = np.sum((vectors[kept] @ vectors[index]) ** 2) < SAME
        if new and strengths[index] > 2.5 * r + len(priors):
            kept.append(index)
    return whitener @ vectors[kept].T


def _evened(classes: list[Array]) -> list[Array]:
    """The rows, with the noisier ones scaled down, so far as every class has such rows.

    A few rows that are far out in all directions would otherwise pass for a shape.
    """
    squares = [np.vecdot(rows, rows)[:, None] + EPS for rows in classes]
    levels = [each / each.mean() for each in squares]
    gaussian = 2 / classes[0].shape[1]
    share = 1 - gaussian / max(min(each.var() for each in levels), gaussian)
    scaled = [
        rows / np.sqrt(1 + share * np.maximum(level - 1, 0))
        for rows, level in zip(classes, levels, strict=True)
    ]
    return [rows - rows.mean(axis=0) for rows in scaled]


def _shape(rows: Array, vectors: Array, odd: NDArray[np.bool_]) -> tuple[Array, Array, Array]:
    """The mean of each direction's function, its gradient, and how fast that falls."""
    scores = vectors @ rows.T
    spreads = np.sqrt(np.vecdot(scores, scores)[:, None] / len(rows) + EPS)
    scores /= spreads
    squares = scores * scores
    values = np.exp(-0.5 * squares)
    slopes = -scores * values
    values[odd], slopes[odd] = -slopes[odd], (1 - squares[odd]) * values[odd]
    shapes = values.mean(axis=1)
    second = np.vecdot(squares, values) / len(rows) - np.where(odd, 3, 1) * shapes
    along = np.vecdot(scores, slopes) / len(rows)
    slopes -= along[:, None] * scores
    return shapes, slopes @ rows / (len(rows) * spreads), along - second


def _extremes(rows: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """The directions of one class's lightest and heaviest tails, and how far from chance they are.

    Several modes show as light tails. Tails pull so weakly from afar that this search needs more
    starts, long steps, and none of the other classes' noise.
    """
    whitener = _whitener(rows.T @ rows / len(rows))
    rows, r = rows @ whitener, len(whitener)
    axes, span = np.linalg.eigh(_moments(rows)[1]).eigenvectors, max(r // 5, 2)
    light, heavy = (
        rng.standard_normal((min(count, r), r)) @ part @ part.T
        for count, part in ((LIGHT_STARTS, axes[:, :span]), (HEAVY_STARTS, axes[:, -span:]))
    )
    vectors, signs = _unit(np.vstack([light, heavy])), np.repeat([1, -1], [len(light), len(heavy)])
    for step in LONG_STEPS:
        pulls = np.tanh(vectors @ rows.T)
        slopes = pulls @ rows
        along = np.vecdot(slopes, vectors)
        vectors = _unit(vectors + step * signs[:, None] * _unit(slopes - along[:, None] * vectors))
    # E s·tanh(s) − E tanh′(s) is 0 for a Gaussian.
    strengths = signs * (along + np.vecdot(pulls, pulls) - len(rows)) / np.sqrt(len(rows))
    best = [strengths[: len(light)].argmax(), len(light) + strengths[len(light) :].argmax()]
    return vectors[best] @ whitener, strengths[best]


def _moments(rows: Array) -> tuple[Array, Array]:
    """E w·x (r, 1) and E w·xxᵀ (r, r), where w grows with |x|², but no far row can decide."""
    lengths = np.vecdot(rows, rows)
    weights = np.tanh((lengths - lengths.mean()) / (2 * lengths.std() + EPS))
    weighted = rows.T * (weights - weights.mean()) / len(rows)
    return weighted.sum(axis=1, keepdims=True), weighted @ rows


def _starts(moments: Array, priors: Array, count: int, rng: np.random.Generator) -> Array:
    """Random directions, the first drawn more or less towards where the classes' moments differ."""
    excess = moments - np.tensordot(priors, moments, 1)
    contrast = np.tensordot(priors, excess @ excess.mT, 1)
    starts = rng.standard_normal((min(count, 2 * len(contrast)), len(contrast)))
    for end in range(1, min(len(starts), DRAWN_STARTS + 1)):
        starts[:end] = _unit(starts[:end] @ contrast + EPS**2 * starts[:end])
    return starts


def _whitener(covariance: Array) -> Array:
    """The symmetric one, which a direction in which nothing varies cannot blow up."""
    values, axes = np.linalg.eigh(covariance)
    return axes / np.sqrt(np.maximum(values, 1e-4 * values[-1] + EPS)) @ axes.T


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), EPS**4)
