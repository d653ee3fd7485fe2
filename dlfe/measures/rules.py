"""The one place where a problem's kind chooses how it is integrated."""

from functools import singledispatch

from dlfe.measures.ball_rules import BallRules
from dlfe.measures.finite_rules import FiniteRules
from dlfe.measures.general_rules import GeneralRules
from dlfe.measures.mixture_rules import MixtureRules
from dlfe.measures.protocols import Rules
from dlfe.problems import BallProblem, FiniteProblem, MixtureProblem, Problem


@singledispatch
def rules_for(problem: Problem) -> Rules:
    return GeneralRules(problem)


rules_for.register(MixtureProblem, MixtureRules)
rules_for.register(BallProblem, BallRules)
rules_for.register(FiniteProblem, FiniteRules)
