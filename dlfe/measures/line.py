"""The grid of `grid.py` in one dimension, where setting it up costs more than summing over it.

A few plain floats are ten times quicker than NumPy's smallest arrays, so the set-up uses those.
"""

from math import log, pi, sqrt

import numpy as np

from dlfe.arrays import EPS
from dlfe.estimate import Estimate
from dlfe.measures.grid import steps_per_deviation
from dlfe.measures.laws import FLOOR, ROUNDINGS
from dlfe.measures.nested import CUTOFF
from dlfe.problems import Components

_MOST_POINTS = 4000


def equivocation_on_a_line(parts: Components, tol: float) -> Estimate | None:
    """H(Ω|X) of a Gaussian mixture, or None if the grid would be too large."""
    weights, labels = parts.weights.tolist(), parts.labels.tolist()
    spreads = [sqrt(variance) for variance in parts.covariances.ravel().tolist()]
    means = parts.means.ravel().tolist()
    means = [mean - means[0] for mean in means]
    reach = sqrt(2 * log(len(weights) / (CUTOFF * min(tol, 1))))
    # Only where two parts have mass can the class be in doubt.
    low = sorted(mean - reach * spread for mean, spread in zip(means, spreads, strict=True))[1]
    high = sorted(mean + reach * spread for mean, spread in zip(means, spreads, strict=True))[-2]
    step = min(spreads) / steps_per_deviation(tol / 2)
    if max(high, -low) > _MOST_POINTS / 2 * step:
        return None
    members = np.zeros((max(labels) + 1, len(labels)))
    for j, label in enumerate(labels):
        members[label, j] = weights[j] * step / (sqrt(2 * pi) * spreads[j])
    centres, scales = np.array([means, spreads])[:, :, None]
    standard = (low + step * np.arange((high - low) / step + 1) - centres) / scales
    joint = members @ np.exp(np.maximum(-0.5 * standard * standard, FLOOR))
    value = np.vdot(joint, np.log(np.add.reduce(joint) / joint))
    return Estimate(value, 0.75 * tol + EPS * (ROUNDINGS + max(high, -low) / min(spreads)))
