"""Classification problems: joint laws of a class and an observation."""

from dlfe.problems.balls import BallProblem
from dlfe.problems.base import Problem
from dlfe.problems.finite import FiniteProblem
from dlfe.problems.gaussian import GaussianProblem, MixtureProblem
from dlfe.problems.parts import Components
from dlfe.problems.student import StudentProblem

__all__ = [
    "BallProblem",
    "Components",
    "FiniteProblem",
    "GaussianProblem",
    "MixtureProblem",
    "Problem",
    "StudentProblem",
]
