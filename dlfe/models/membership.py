"""Definitions 1 to 3 of Petridis and Perantonis (2004). Means and covariances may coincide.

A difference below `tol`, in whitened coordinates, counts as none. So does one that the rounding
of the problem's own numbers can explain.
"""

from typing import TypeGuard

import numpy as np

from dlfe.arrays import Array, Labels
from dlfe.models.gradients import Pairs, gradient_span
from dlfe.models.whitening import TOL, Whitened, check_pairs, check_question
from dlfe.problems import MixtureProblem, Problem
from dlfe.problems.gaussian import is_mixture


@np.errstate(under="ignore")
def source_subspace(problem: Problem, *, tol: float = TOL) -> Array:
    """An (n, d) basis of the span of the gradients of log(p_k / p_j), with 0 <= d <= n.

    A projection keeps the posterior if and only if its span contains this one. The columns are
    orthonormal in whitened coordinates, so they follow the features' units.
    """
    check_question(problem, tol)
    if not is_mixture(problem):
        raise ValueError(
            f"problem is a {type(problem).__name__}, but the smallest source is found only for "
            "Gaussians and their mixtures; test a given projection with is_sufficient(problem, A)"
        )
    check_pairs(problem)
    whitened = Whitened(problem)
    axes, sizes, _ = np.linalg.svd(gradient_span(whitened, tol), full_matrices=False)
    return whitened.basis @ axes[:, sizes > 1]


def is_zil(problem: Problem, *, tol: float = TOL) -> bool:
    """Definition 3: fewer than n linear features keep the posterior."""
    return source_subspace(problem, tol=tol).shape[1] < problem.dimension


def is_hog(problem: Problem, *, tol: float = TOL) -> bool:
    """Definition 1: the classes are Gaussian, with one covariance."""
    if not _is_gaussian(problem, tol):
        return False
    differences = _differences(problem, np.zeros(problem.n_classes, dtype=int), tol)
    return bool(differences[..., 1:].max() <= 1)


def is_kah(problem: Problem, *, tol: float = TOL) -> bool:
    """Definition 2 with a free complement: Gaussian classes share an independent noise direction.

    That is a v with the same vᵀμ_k and the same Σ_k v in every class. The v for which this holds
    are the complement, and the source is what is uncorrelated with them.
    """
    return _is_gaussian(problem, tol) and _shares_direction(problem, tol, euclidean=False)


def is_kah_as_printed(problem: Problem, *, tol: float = TOL) -> bool:
    """Definition 2 with the Euclidean complement: v must also be an eigenvector of the Σ_k.

    Rotations and a common scale leave the answer as it is. Other changes of basis may not.
    """
    return _is_gaussian(problem, tol) and _shares_direction(problem, tol, euclidean=True)


def _shares_direction(problem: MixtureProblem, tol: float, *, euclidean: bool) -> bool:
    whitened = Whitened(problem)
    _, means, covariances, _ = whitened.problem.components
    least = tol + whitened.covariance_errors.max() + whitened.mean_error
    # Here the average mean is 0 and the average covariance is I.
    conditions = np.vstack([means, *(covariances - np.eye(problem.dimension))])
    conditions = np.linalg.qr(conditions).R
    if not euclidean:
        return bool(np.linalg.norm(conditions, -2) <= least)
    # An eigenvector has no part along the axes of any other eigenvalue.
    _, spreads, axes = np.linalg.svd(whitened.basis)
    gaps = (spreads - spreads[:, None]) / (spreads + spreads[:, None])
    return any(
        np.linalg.norm(np.vstack([conditions, gap[:, None] * axes]), -2) <= least for gap in gaps
    )


def _is_gaussian(problem: Problem, tol: float) -> TypeGuard[MixtureProblem]:
    """Finite Gaussian mixtures are identifiable, so each class's components must coincide."""
    check_question(problem, tol)
    if not is_mixture(problem):
        return False
    firsts = np.unique(problem.components.labels, return_index=True)[1]
    return bool(_differences(problem, firsts, tol).max() <= 1)


def _differences(problem: MixtureProblem, references: Labels, tol: float) -> Array:
    """How far each component is from the component that its class refers to."""
    whitened = Whitened(problem)
    labels = whitened.problem.components.labels
    return abs(Pairs(whitened, np.arange(len(labels)), references[labels]).differences(tol))
