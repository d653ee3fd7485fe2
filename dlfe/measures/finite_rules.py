"""The measures of a finite problem, which are sums."""

import numpy as np
from scipy.special import entr

from dlfe.arrays import EPS, Array
from dlfe.estimate import Estimate
from dlfe.measures.integrands import lost_mass
from dlfe.measures.protocols import Rules, UserFunction, check_values
from dlfe.problems import FiniteProblem


class FiniteRules(Rules):
    def __init__(self, problem: FiniteProblem) -> None:
        self.points = problem.points
        self.joint = (problem.counts / problem.denominator).astype(float).T

    def check_density(self) -> None:
        raise ValueError(
            "problem is a FiniteProblem, for which this measure is not defined; "
            "give a problem with a density, such as a GaussianProblem or a MixtureProblem"
        )

    def equivocation(self, tol: float | None) -> Estimate:
        masses = self.joint.sum(axis=0)
        return finite_sum(masses * entr(self.joint / masses))

    def entropy(self, tol: float | None, given: int | None = None) -> Estimate:
        masses = self.joint.sum(axis=0) if given is None else self.joint[given]
        return finite_sum(entr(masses / masses.sum()))

    def bayes_error(self, tol: float | None) -> Estimate:
        return finite_sum(lost_mass(self.joint))

    def expectation(self, f: UserFunction, tol: float | None) -> Estimate:
        return finite_sum(self.joint.sum(axis=0) * check_values(f, self.points.astype(float)))


def finite_sum(terms: Array) -> Estimate:
    """A sum of terms that each took a few roundings."""
    return Estimate(terms.sum(), EPS * (8 + np.log2(terms.size)) * (1 + np.abs(terms).sum()))
