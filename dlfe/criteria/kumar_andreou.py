"""Kumar and Andreou's likelihood form (10) of HDA, for any choice of the complement."""

import numpy as np

from dlfe.arrays import Array, ArrayLike, check_columns
from dlfe.arrays import complement as orthogonal_complement
from dlfe.criteria.declaration import check_arguments
from dlfe.problems import Problem


def best_complement(problem: Problem, A: ArrayLike) -> Array:
    """The complement C that maximises (10). Its features are uncorrelated with A's: AᵀΣC = 0."""
    factor = np.linalg.cholesky(problem.total)
    return np.linalg.solve(factor.T, orthogonal_complement(factor.T @ check_arguments(problem, A)))


def kumar_andreou(problem: Problem, A: ArrayLike, complement: ArrayLike | None = None) -> float:
    """(10): 2 log|[A C]| − log|CᵀΣC| − Σₖ pₖ log|AᵀΣₖA|, by default with the best complement C."""
    A = check_arguments(problem, A)
    C = (
        best_complement(problem, A)
        if complement is None
        else check_complement(problem, A, complement)
    )
    log_det = np.linalg.slogdet
    return float(
        2 * log_det(np.hstack([A, C])).logabsdet
        - log_det(C.T @ problem.total @ C).logabsdet
        - problem.priors @ log_det(A.T @ problem.covariances @ A).logabsdet
    )


def check_complement(problem: Problem, A: Array, complement: ArrayLike) -> Array:
    n, m = A.shape
    C = (
        check_columns(complement, n, "complement")
        if np.asarray(complement).size
        else np.empty((n, 0))
    )
    if C.shape[1] != n - m:
        raise ValueError(f"complement has {C.shape[1]} column(s), but A leaves n - m = {n - m}")
    problem.check_projection(np.hstack([A, C]), "[A, complement]")
    return C
