"""Maximisation over projections."""

from dlfe.solvers.differences import gradient_error
from dlfe.solvers.maximization import maximize
from dlfe.solvers.search import Maximum

__all__ = ["Maximum", "gradient_error", "maximize"]
