"""A closed form that rises and falls with the information: the guide of `mmi` and `bayes`."""

import numpy as np

from dlfe.arrays import Array, inverted
from dlfe.criteria.declaration import criterion
from dlfe.problems import Components, Problem
from dlfe.problems.gaussian import is_mixture

# Its cost grows as the square of the number of components times the number of features.
_MOST_ENTRIES = 100
_BATCH = 2**17


def _parts(problem: Problem) -> Components:
    if is_mixture(problem):
        return problem.components
    classes = np.arange(problem.n_classes)
    return Components(problem.priors, problem.means, problem.covariances, classes)


def _value_and_gradient(problem: Problem, A: Array) -> tuple[Array, Array]:
    parts, stack = _parts(problem), A.reshape(-1, *A.shape[-2:])
    step = _BATCH // (len(parts.weights) * A.shape[-1]) ** 2 + 1
    centred = parts._replace(means=parts.means - problem.mean)
    results = [_of_a_batch(centred, stack[at : at + step]) for at in range(0, len(stack), step)]
    values, gradients = map(np.concatenate, zip(*results, strict=True))
    return values.reshape(A.shape[:-2]), gradients.reshape(A.shape)


def _of_a_batch(parts: Components, stack: Array) -> tuple[Array, Array]:
    """Small matrices have their own axes first, then the two parts', then the stack's."""
    weights, means, covariances, labels = parts
    crossed, own = covariances[:, None] @ stack, np.arange(len(weights))
    spreads, centres = (stack.mT @ crossed).transpose(2, 3, 0, 1), (means @ stack).T
    logs, inverses = inverted(spreads[:, :, :, None] + spreads[:, :, None])
    gaps = centres[:, :, None] - centres[:, None]
    slopes = (inverses * gaps).sum(axis=1)
    distances = (gaps * slopes).sum(axis=0) + 2 * logs - logs[own, own] - logs[own, own][:, None]
    overlaps = weights[:, None] * np.exp(-distances / 4)
    alike = overlaps * (labels[:, None] == labels)[..., None]
    near, kin = overlaps.sum(axis=1), alike.sum(axis=1)
    priors = np.bincount(labels, weights)[labels, None]
    # The derivative in each pair's distance, and then that in each part's mean and covariance.
    pulls = weights[:, None, None] * (overlaps / near[:, None] - alike / kin[:, None])
    pulls = pulls + pulls.swapaxes(0, 1)
    bends = inverses - inverses[:, :, own, own][:, :, :, None] - slopes[:, None] * slopes / 2
    gradients = means.T @ (pulls * slopes).sum(axis=2).T / 2
    gradients += (crossed @ (pulls * bends).sum(axis=3).transpose(2, 3, 0, 1)).sum(axis=0)
    return weights @ np.log(kin / near / priors), gradients


def _is_affordable(problem: Problem, m: int) -> bool:
    spread_out = np.linalg.slogdet(problem.covariances).sign.min() > 0
    return bool(spread_out) and len(_parts(problem).weights) * m <= _MOST_ENTRIES


@criterion(
    value_and_gradient=_value_and_gradient, stacked=True, domain=_is_affordable, invariant=True
)
def overlap_information(problem: Problem, A: Array) -> float:
    """−Σᵢ pᵢ log Σⱼ pⱼ exp(−Bᵢⱼ) over Bhattacharyya distances, less the same within each class."""
    return float(_value_and_gradient(problem, A)[0])
