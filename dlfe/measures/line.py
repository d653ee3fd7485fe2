"""The two commonest measures in one dimension, where setting up costs more than the arithmetic.

These are the methods of `grid.py` and `decisions.py` for a single line. A few plain floats are ten
times quicker than NumPy's smallest arrays, so they use those where they can.
"""

from itertools import combinations, pairwise
from math import copysign, erfc, log, pi, sqrt

import numpy as np

from dlfe.arrays import EPS
from dlfe.estimate import Estimate
from dlfe.measures.decisions import REACH
from dlfe.measures.grid import steps_per_deviation
from dlfe.measures.nested import CUTOFF
from dlfe.measures.protocols import ROUNDINGS, floored_exp, membership
from dlfe.problems import Components

_MOST_POINTS = 4000


def _floats(parts: Components) -> list[tuple[float, float, float]]:
    """Each part's weight, mean and standard deviation, with the narrowest part at 0."""
    spreads = [sqrt(variance) for variance in parts.covariances.ravel().tolist()]
    means = parts.means.ravel().tolist()
    origin = means[spreads.index(min(spreads))]
    return list(zip(parts.weights.tolist(), [m - origin for m in means], spreads, strict=True))


def equivocation_on_a_line(parts: Components, tol: float) -> Estimate | None:
    """H(Ω|X) of a Gaussian mixture, or None if the grid would be too large."""
    bumps = _floats(parts)
    reach = sqrt(2 * log(len(bumps) / (CUTOFF * min(tol, 1))))
    # Only where two parts have mass can the class be in doubt.
    low = sorted([mean - reach * spread for _, mean, spread in bumps])[1]
    high = sorted([mean + reach * spread for _, mean, spread in bumps])[-2]
    narrowest, furthest = min([spread for *_, spread in bumps]), max(high, -low)
    step = narrowest / steps_per_deviation(tol / 2)
    if furthest > _MOST_POINTS / 2 * step:
        return None
    rows = [
        ((low - mean) / spread, step / spread, log(weight * step / (sqrt(2 * pi) * spread)))
        for weight, mean, spread in bumps
    ]
    first, stride, log_peaks = np.array(rows).T[:, :, None]
    standard = first + stride * np.arange((high - low) / step + 1)
    joint = membership(parts.labels) @ floored_exp(log_peaks - 0.5 * standard * standard)
    value = np.vdot(joint, np.log(np.add.reduce(joint) / joint))
    return Estimate(value, 0.75 * tol + EPS * (ROUNDINGS + furthest / narrowest))


def error_on_a_line(parts: Components) -> Estimate:
    """The Bayes error of Gaussian classes, in closed form."""
    bumps = [(log(w / spread), w, mean, spread) for w, mean, spread in _floats(parts)]
    low = min([mean - REACH * spread for *_, mean, spread in bumps])
    high = max([mean + REACH * spread for *_, mean, spread in bumps])
    roots = []
    for (peak, _, mean, spread), (other_peak, _, other, other_spread) in combinations(bumps, 2):
        ratio, shift = spread / other_spread, (mean - other) / other_spread
        lead, bend = 2 * (peak - other_peak), ratio * ratio - 1
        pivot = -(ratio * shift + copysign(sqrt(max(shift * shift - bend * lead, 0)), shift))
        fractions = (pivot, bend), (shift * shift + lead, pivot)
        roots += [mean + spread * above / below for above, below in fractions if below]
    error = 1.0
    for left, right in pairwise([low, *sorted([x for x in roots if low < x < high]), high]):
        x = (left + right) / 2
        scores = [peak - ((x - mean) / spread) ** 2 / 2 for peak, _, mean, spread in bumps]
        _, weight, mean, spread = bumps[scores.index(max(scores))]
        scale = sqrt(2) * spread
        error -= weight * (erfc((left - mean) / scale) - erfc((right - mean) / scale)) / 2
    offsets = sum([weight * abs(mean) / spread for _, weight, mean, spread in bumps])
    return Estimate(error, EPS * (ROUNDINGS + len(roots) + offsets))
