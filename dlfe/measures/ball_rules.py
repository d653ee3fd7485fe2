"""The measures of balls and their shadows."""

from collections.abc import Iterator

import numpy as np

from dlfe.estimate import Estimate
from dlfe.measures.ball_law import BallLaw, in_unit_ball
from dlfe.measures.expectations import Draws
from dlfe.measures.integrands import density_entropy, lost_mass, posterior_entropy
from dlfe.measures.law_rules import LawRules, integral, parts_of
from dlfe.measures.nested import SCHEMES, island_scheme
from dlfe.measures.sampling import REPLICATES, sobol_normals
from dlfe.measures.tolerance import KINKED, SMOOTH, check_size
from dlfe.problems import BallProblem


class BallRules(LawRules):
    problem: BallProblem

    def law_of(self, given: int | None) -> BallLaw:
        balls = self.problem
        parts = parts_of(given, balls.weights, balls.centres, balls.radii, balls.labels)
        check_size(len(parts[0]), self.n)
        return BallLaw(*parts, balls.factor, balls.ball_dimension)

    def equivocation(self, tol: float | None) -> Estimate:
        return integral(self.law, posterior_entropy, SMOOTH.aim(tol, self.n), SCHEMES.get(self.n))

    def entropy(self, tol: float | None, given: int | None = None) -> Estimate:
        law = self.law_of(given)
        working = integral(law, density_entropy, SMOOTH.aim(tol, self.n), SCHEMES.get(self.n))
        return working + np.linalg.slogdet(law.basis).logabsdet

    def bayes_error(self, tol: float | None) -> Estimate:
        aim, scheme = KINKED.aim(tol, self.n), SCHEMES.get(self.n)
        # Whole balls have flat densities, and so no islands.
        if scheme and self.problem.ball_dimension > self.n:
            scheme = island_scheme(self.n, aim)
        return integral(self.law, lost_mass, aim, scheme)

    def draws(self, start: int, stop: int) -> Iterator[Draws]:
        balls = self.problem
        normals = sobol_normals(balls.ball_dimension + 2, start, stop, REPLICATES)
        offsets = (balls.factor @ in_unit_ball(normals, self.n)).T
        for weight, centre, radius in zip(balls.weights, balls.centres, balls.radii, strict=True):
            yield Draws(weight, (centre + radius * offsets)[None], np.ones((1, len(offsets))))
