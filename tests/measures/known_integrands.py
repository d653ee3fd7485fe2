"""Random functions whose expectations under a Gaussian mixture have closed forms.

Each takes a generator and round parts' means (J, n) and deviations (J, 1), and returns the function
with its expectation under each part.
"""

import numpy as np
from scipy.special import chndtr, ndtr

from dlfe import MixtureProblem


def direction(rng, means):
    w = rng.normal(size=means.shape[1])
    return w / np.linalg.norm(w)


def box(rng, means, spreads, smallest=0.1):
    n = means.shape[1]
    half = np.exp(rng.uniform(np.log(smallest), np.log(2), n)) * max(1, n / 3)
    centre = means[0] + rng.normal(size=n)
    low, high = centre - half, np.where(rng.random(n) < 0.2, np.inf, centre + half)
    masses = (ndtr((high - means) / spreads) - ndtr((low - means) / spreads)).prod(axis=1)
    return lambda x: ((low < x) & (x < high)).all(axis=1), masses


def ball(rng, means, spreads):
    n = means.shape[1]
    centre, square = means[0] + rng.normal(size=n), n * rng.uniform(0.1, 1.5) ** 2
    masses = chndtr(square / spreads[:, 0] ** 2, n, (((centre - means) / spreads) ** 2).sum(axis=1))
    return lambda x: ((x - centre) ** 2).sum(axis=1) < square, masses


def slab(rng, means, spreads):
    w, low, width = direction(rng, means), rng.normal(), 10 ** rng.uniform(-2.5, 0)
    masses = np.diff(ndtr(([low, low + width] - (means @ w)[:, None]) / spreads))[:, 0]
    return lambda x: (abs(x @ w - low - width / 2) < width / 2) / width, masses / width


def costly_tail(rng, means, spreads):
    w, cost = direction(rng, means), 10 ** rng.uniform(2, 7)
    edge = (means @ w + rng.uniform(2.5, 6) * spreads[:, 0]).max()
    return lambda x: cost * (x @ w > edge), cost * ndtr((means @ w - edge) / spreads[:, 0])


def costly_corner(rng, means, spreads):
    cost, edges = 10 ** rng.uniform(2, 6), (means + rng.uniform(1.5, 3.5) * spreads).max(axis=0)[:2]
    masses = ndtr((means[:, :2] - edges) / spreads).prod(axis=1)
    return lambda x: cost * (x[:, :2] > edges).all(axis=1), cost * masses


def hinge(rng, means, spreads):
    w, edge = direction(rng, means), 2 * rng.normal()
    z = (means @ w - edge) / spreads[:, 0]
    excess = spreads[:, 0] * (z * ndtr(z) + np.exp(-z * z / 2) / np.sqrt(2 * np.pi))
    return lambda x: np.maximum(x @ w - edge, 0), excess


def fourth_power(rng, means, spreads):
    w = direction(rng, means)
    squares, variances = (means @ w) ** 2, spreads[:, 0] ** 2
    return lambda x: ((x @ w) ** 2) ** 2, squares**2 + 6 * squares * variances + 3 * variances**2


def exponential(rng, means, spreads):
    w = direction(rng, means) * rng.uniform(0.2, 1.5)
    return lambda x: np.exp(x @ w), np.exp(means @ w + w @ w * spreads[:, 0] ** 2 / 2)


def wave(rng, means, spreads):
    w = direction(rng, means) * rng.uniform(0.5, 8)
    return lambda x: np.cos(x @ w), np.cos(means @ w) * np.exp(-w @ w * spreads[:, 0] ** 2 / 2)


def kernel(rng, means, spreads):
    n = means.shape[1]
    centre, width = means[0] + rng.normal(size=n), 10 ** rng.uniform(-1.5, 0) * max(1, n / 2)
    sums = spreads**2 + width**2
    masses = (width / np.sqrt(sums) * np.exp(-((means - centre) ** 2) / sums / 2)).prod(axis=1)
    return lambda x: np.exp(-((x - centre) ** 2).sum(axis=1) / width**2 / 2), masses


def box_on_a_wave(rng, means, spreads):
    (f, first), (g, second) = box(rng, means, spreads, 0.03), wave(rng, means, spreads)
    return lambda x: f(x) + g(x), first + second


KINDS = [box, ball, slab, costly_tail, costly_corner, hinge, fourth_power, exponential, wave]
KINDS += [kernel, box_on_a_wave]


def random_case(kind, n, rng):
    """A problem in sheared coordinates, a function on it, and its expectation."""
    count = rng.integers(2, 4)
    weights, means = rng.dirichlet(np.full(count, 2)), 0.7 * rng.normal(size=(count, n))
    spreads = rng.uniform(0.6, 1.5, (count, 1))
    f, per_part = kind(rng, means, spreads)
    problem = MixtureProblem(weights, means, spreads[..., None] ** 2 * np.eye(n), [0, 1, 0][:count])
    M = np.eye(n) + rng.integers(2) * np.tril(rng.normal(size=(n, n)), -1) / 2
    unmixing = np.linalg.inv(M)
    return problem.transform(M), lambda x: f(x @ unmixing), weights @ per_part
