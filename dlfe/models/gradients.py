"""The span of the gradients of log(p_k / p_0) in a Gaussian mixture, from its parameters.

The gradient is along p_0 ∇p_k − p_k ∇p_0: a sum, over a component i of class k and a component j
of class 0, of the product N_i N_j times an affine function of x. The product is a Gaussian, and
distinct Gaussians are linearly independent over the polynomials. So terms cancel only among pairs
with the same product, and what is left of each such group spans the gradients. Nothing is sampled,
so no component is too distant or too rare to count.
"""

import numpy as np

from dlfe.arrays import Array, Labels
from dlfe.models.whitening import Whitened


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
    """(n, many) columns that span the gradients, in units of the least difference that counts."""
    labels = whitened.problem.components.labels
    i, j = np.nonzero(np.outer(labels > 0, labels == 0))
    pairs = Pairs(whitened, i, j)
    keys = np.column_stack([labels[i], pairs.products.reshape(len(i), -1)])
    groups = _groups(keys, tol + pairs.rounding.max())

    log_totals = np.full(len(i), -np.inf)
    np.logaddexp.at(log_totals, groups, pairs.log_masses)
    shares = np.exp(pairs.log_masses - log_totals[groups])
    slopes = np.zeros_like(pairs.slopes)
    np.add.at(slopes, groups, shares[:, None, None] * pairs.slopes)

    # The masses' rounding grows with distance, and shows as far as a group's slopes disagree.
    disagreement = np.linalg.norm(pairs.slopes - slopes[groups], axis=(1, 2))
    errors = shares * pairs.rounding * (1 + pairs.distance * disagreement)
    return np.hstack(list(slopes / (tol + np.bincount(groups, errors, len(i)))[:, None, None]))


def _groups(rows: Array, gap: float) -> Labels:
    """Number the rows, so that only a gap in some column tells two apart."""
    order = rows.argsort(axis=0)
    ordered = np.take_along_axis(rows, order, axis=0)
    runs = np.cumsum(np.diff(ordered, axis=0, prepend=ordered[:1]) > gap, axis=0)
    numbers: dict[bytes, int] = {}
    cells = np.take_along_axis(runs, order.argsort(axis=0), axis=0)
    return np.array([numbers.setdefault(cell.tobytes(), len(numbers)) for cell in cells])
