"""The span of the gradients of log(p_k / p_0) in a Gaussian mixture, from its parameters.

The gradient is along p_0 ∇p_k − p_k ∇p_0: a sum, over a component i of class k and a component j
of class 0, of the product N_i N_j times an affine function of x. The product is a Gaussian, and
distinct Gaussians are linearly independent over the polynomials. So terms cancel only among pairs
with the same product, and what is left of each such group spans the gradients. Nothing is sampled,
so no component is too distant or too rare to count.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from dlfe.arrays import Array, Labels
from dlfe.models.whitening import Whitened

# Numbers in one array of a batch, and in the key of one product.
_BATCH, _MOST_KEYS = 2**19, 42


class Pairs:
    """How components i differ from components j.

    With S = Σ_i + Σ_j, `slopes` is S⁻¹[μ_i − μ_j, Σ_j − Σ_i]: the gradient of log(N_i / N_j) at
    the product's mean, and its derivatives along the product's covariance.
    """

    def __init__(self, whitened: Whitened, i: Labels, j: Labels) -> None:
        weights, means, covariances, _ = whitened.problem.components
        inverse = np.linalg.inv(covariances[i] + covariances[j])
        offsets = (means[i] - means[j])[..., None]
        self.slopes = inverse @ np.concatenate([offsets, covariances[j] - covariances[i]], axis=2)
        gradients = self.slopes[..., :1]
        self.distance = np.linalg.norm(gradients, axis=(1, 2))
        errors = np.maximum(whitened.covariance_errors[i], whitened.covariance_errors[j])
        errors = errors * (1 + self.distance) + whitened.mean_error
        self.rounding = np.linalg.norm(inverse, axis=(1, 2)) * errors
        self.products = covariances[j] @ np.concatenate([gradients, inverse @ covariances[i]], 2)
        self.products[..., 0] += means[j]
        exponents = np.linalg.slogdet(inverse).logabsdet - (offsets * gradients).sum(axis=(1, 2))
        self.log_masses = np.log(weights[i]) + np.log(weights[j]) + exponents / 2

    def differences(self, tol: float) -> Array:
        """The slopes, in units of the least difference that counts."""
        return self.slopes / (tol + self.rounding)[:, None, None]


def gradient_span(whitened: Whitened, tol: float) -> Array:
    """(n, many) columns that span the gradients, in units of the least difference that counts.

    The pairs are too many to hold at once, so each batch of them is made when it is needed.
    """
    labels, n = whitened.problem.components.labels, whitened.problem.dimension
    i, j = np.nonzero(np.outer(labels > 0, labels == 0))
    step = _BATCH // n**2 + 1
    only = Pairs(whitened, i, j) if len(i) <= step else None

    def batches(rows: Labels) -> Iterator[tuple[Labels, Pairs]]:
        for at in np.split(rows, range(step, len(rows), step)):
            yield at, only or Pairs(whitened, i[at], j[at])

    facts = [(_keys(p.products), p.log_masses, p.rounding) for _, p in batches(np.arange(len(i)))]
    keys, log_masses, roundings = map(np.concatenate, zip(*facts, strict=True))
    groups = _groups([labels[i].astype(float), *keys.T], tol + roundings.max())
    log_totals = np.full(groups.max() + 1, -np.inf)
    np.logaddexp.at(log_totals, groups, log_masses)
    shares, span = np.exp(log_masses - log_totals[groups]), np.empty((0, n))

    for first in range(0, len(log_totals), step):
        rows = np.flatnonzero((first <= groups) & (groups < first + step))
        count = min(step, len(log_totals) - first)
        slopes, errors = np.zeros((count, n, n + 1)), np.zeros(count)
        held = list(batches(rows)) if len(rows) <= 2 * step else None
        for at, pairs in held or batches(rows):
            np.add.at(slopes, groups[at] - first, shares[at, None, None] * pairs.slopes)
        # The masses' rounding grows with distance, and shows as far as a group's slopes disagree.
        for at, pairs in held or batches(rows):
            own = groups[at] - first
            disagreement = np.linalg.norm(pairs.slopes - slopes[own], axis=(1, 2))
            np.add.at(
                errors, own, shares[at] * pairs.rounding * (1 + pairs.distance * disagreement)
            )
        columns = (slopes / (tol + errors)[:, None, None]).mT.reshape(-1, n)
        span = np.asarray(np.linalg.qr(np.vstack([span, columns]), mode="r"))
        if np.linalg.norm(span, -2) > 1:  # The source is everything already.
            break
    return span.T


def _keys(products: Array) -> Array:
    """A row for each product: its parameters or, if they are many, fixed blends of unit length."""
    rows = products.reshape(len(products), -1)
    return rows if rows.shape[1] <= _MOST_KEYS else rows @ _blends(rows.shape[1])


@lru_cache(maxsize=1)
def _blends(size: int) -> Array:
    count = min(_MOST_KEYS, max(2, _BATCH // size))
    return np.random.default_rng(0).choice([-1.0, 1.0], (size, count)) / np.sqrt(size)


def _groups(columns: list[Array], gap: float) -> Labels:
    """Number the rows, so that only a gap in some column tells two apart."""
    groups = np.zeros(len(columns[0]), dtype=np.intp)
    for column in columns:
        order, runs = column.argsort(), np.zeros_like(groups)
        runs[order[1:]] = np.cumsum(np.diff(column[order]) > gap)
        groups = np.unique(groups * len(groups) + runs, return_inverse=True)[1]
        if groups.max() + 1 == len(groups):
            break
    return groups
