"""Classification problems: joint laws of a class and an observation."""

from dlfe.problems.balls import BallProblem
from dlfe.problems.base import Components, Problem
from dlfe.problems.finite import FiniteProblem
from dlfe.problems.gaussian import GaussianProblem, MixtureProblem

__all__ = [
    "BallProblem",
    "Components",
    "FiniteProblem",
    "GaussianProblem",
    "MixtureProblem",
    "Problem",
]
