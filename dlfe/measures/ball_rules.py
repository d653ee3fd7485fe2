"""The measures of balls and their shadows."""

from collections.abc import Iterator

import numpy as np

from dlfe.estimate import Estimate
from dlfe.measures.ball_law import BallLaw, in_unit_ball
from dlfe.measures.expectations import Draws
from dlfe.measures.integrands import density_entropy, lost_mass, posterior_entropy
from dlfe.measures.law_rules import LawRules, integral, parts_of
from dlfe.measures.nested import SCHEMES, island_scheme
from dlfe.measures.protocols import Integrand, PartsLaw
from dlfe.measures.sampling import REPLICATES, sobol_normals
from dlfe.measures.tolerance import KINKED, SMOOTH, Ladder, check_size
from dlfe.problems import BallProblem

# Densities of a ball at a point.
_MOST_WORK = 3e9


class BallRules(LawRules):
    problem: BallProblem

    def law_of(self, given: int | None) -> BallLaw:
        balls = self.problem
        parts = parts_of(given, balls.weights, balls.centres, balls.radii, balls.labels)
        check_size(len(parts[0]), self.n)
        return BallLaw(*parts, balls.factor, balls.ball_dimension)

    def equivocation(self, tol: float | None) -> Estimate:
        return self._integral(self.law, posterior_entropy, tol, SMOOTH)

    def entropy(self, tol: float | None, given: int | None = None) -> Estimate:
        law = self.law_of(given)
        working = self._integral(law, density_entropy, tol, SMOOTH)
        return working + np.linalg.slogdet(law.basis).logabsdet

    def bayes_error(self, tol: float | None) -> Estimate:
        return self._integral(self.law, lost_mass, tol, KINKED)

    def _integral(
        self, law: PartsLaw, integrand: Integrand, tol: float | None, ladder: Ladder
    ) -> Estimate:
        if self.n not in SCHEMES or self._is_crowded(law):
            return integral(law, integrand, ladder.aim(tol, 4), None)
        aim = ladder.aim(tol, self.n)
        # Whole balls have flat densities, and so no islands.
        islands = integrand is lost_mass and self.problem.ball_dimension > self.n
        return integral(
            law, integrand, aim, island_scheme(self.n, aim) if islands else SCHEMES[self.n]
        )

    def _is_crowded(self, law: PartsLaw) -> bool:
        """Whether panels between all the places where balls meet would take too long."""
        count, scheme = len(law.weights), SCHEMES[self.n]
        if self.n == 1 or count < 4:
            return False
        cuts = len(law.sections().panels(np.ones(1), scheme.width)[0].line)
        middle = cuts ** (2 / 3) if self.n == 3 else 1
        return cuts * middle * 2 * count**2 * scheme.order**self.n > _MOST_WORK

    def draws(self, start: int, stop: int) -> Iterator[Draws]:
        balls = self.problem
        normals = sobol_normals(balls.ball_dimension + 2, start, stop, REPLICATES)
        offsets = (balls.factor @ in_unit_ball(normals, self.n)).T
        for weight, centre, radius in zip(balls.weights, balls.centres, balls.radii, strict=True):
            yield Draws(weight, (centre + radius * offsets)[None], np.ones((1, len(offsets))))
