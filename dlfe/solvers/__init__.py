"""Maximisation over projections."""

from dlfe.solvers.maximization import maximize
from dlfe.solvers.search import Maximum

__all__ = ["Maximum", "maximize"]
