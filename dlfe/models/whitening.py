"""The coordinates in which the models decide what counts as zero."""

from numbers import Real

import numpy as np

from dlfe.arrays import EPS, MOST_ENTRIES, check_limit
from dlfe.problems import MixtureProblem, Problem
from dlfe.problems.base import check_problem

# In standard deviations. It leaves room for the rounding of whatever computed the problem.
TOL = 1e-9


class Whitened:
    """A mixture in centred coordinates y = basis.T @ x, where its components' mean covariance is I.

    The mean is unweighted, so a rare class counts in full. It leaves out the spread of the means,
    so distant components do not flatten the rest.
    """

    def __init__(self, problem: MixtureProblem) -> None:
        _, means, covariances, _ = problem.components
        check_limit(covariances.size, MOST_ENTRIES // 3, "covariance entries in all")
        self.factor = np.linalg.cholesky(covariances.mean(axis=0))
        self.basis = np.linalg.inv(self.factor).T
        self.problem = problem.transform(self.basis, -problem.mean @ self.basis)
        # What the whitened entries would be if nothing cancelled, times the rounding of a sum.
        rounding = 4 * problem.dimension * EPS
        spreads = np.sqrt(covariances.diagonal(axis1=1, axis2=2)) @ abs(self.basis)
        self.covariance_errors = rounding * spreads.max(axis=1) ** 2
        self.mean_error = rounding * (abs(means) @ abs(self.basis)).max()


def check_question(problem: Problem, tol: float) -> None:
    check_problem(problem)
    if not (isinstance(tol, Real) and 0 < tol < 1):
        raise ValueError(f"tol must be a number between 0 and 1, but is {tol!r}")


def check_pairs(problem: MixtureProblem) -> None:
    """The source and sufficiency look at pairs of components."""
    count, n = problem.components.means.shape
    check_limit(count, min(1000, 25_000 // n), f"components in {n} dimension(s)")
