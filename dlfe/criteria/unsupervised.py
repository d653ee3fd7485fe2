"""The criterion of §7.1, which never looks at the classes."""

from dlfe import measures
from dlfe.arrays import Array
from dlfe.criteria.declaration import criterion
from dlfe.estimate import Estimate
from dlfe.problems import Problem
from dlfe.problems.gaussian import is_mixture


@criterion(
    value_and_gradient=lambda problem, A: measures.negentropy_and_gradient(problem, A),
    gradient_domain=is_mixture,
    invariant=True,
)
def non_gaussianity(problem: Problem, A: Array) -> Estimate:
    """The negentropy J(AᵀX), which independent component analysis maximises."""
    return measures.negentropy(problem.project(A))
