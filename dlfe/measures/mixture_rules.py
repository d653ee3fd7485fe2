"""The measures of Gaussian classes and their mixtures."""

from collections.abc import Iterator
from math import e, log, pi

import numpy as np

from dlfe.arrays import Array
from dlfe.estimate import Estimate
from dlfe.measures.decisions import error_along_lines
from dlfe.measures.expectations import Draws, inflation
from dlfe.measures.gaussian_law import GaussianLaw, LineLaw
from dlfe.measures.grid import lay_grid
from dlfe.measures.integrands import density_entropy, lost_mass, posterior_entropy
from dlfe.measures.law_rules import LawRules, integral, parts_of
from dlfe.measures.nested import SCHEMES, Scheme, island_scheme
from dlfe.measures.sampling import REPLICATES, sobol_normals
from dlfe.measures.tolerance import KINKED, SMOOTH, check_size
from dlfe.measures.two_gaussians import GaussianPair
from dlfe.problems import MixtureProblem

# A grid needs more points the more the parts differ in shape. Past these counts, by dimension,
# the other rules are quicker.
_GRID_POINTS = {1: 4e3, 2: 1.5e5, 3: 3e6, 4: 1e6}
# From these tolerances up, for few parts and for many, the Bayes error of mixtures in three
# dimensions is quicker by sampling.
_SAMPLED, _FEW = (3e-4, 1e-4), 12
_NO_MASS = 1e-300


class MixtureRules(LawRules):
    problem: MixtureProblem

    def __init__(self, problem: MixtureProblem) -> None:
        super().__init__(problem)
        self.parts = len(problem.components.weights)
        # Two Gaussians have a rule of their own, but on a line the direct ones are quicker.
        self._is_pair = self.parts == 2 and self.n > 1

    def law_of(self, given: int | None) -> GaussianLaw:
        return GaussianLaw(*parts_of(given, *self.problem.components))

    def equivocation(self, tol: float | None) -> Estimate:
        if self._is_pair:
            return GaussianPair(self.problem.components).equivocation(SMOOTH.aim(tol, 1))
        check_size(self.parts, self.n)
        aim = SMOOTH.aim(tol, self.n)
        law = LineLaw(*self.problem.components) if self.n == 1 else self.law_of(None)
        found = self._on_grid(law, aim, True)
        return found or integral(self.law, posterior_entropy, aim, SCHEMES.get(self.n))

    def entropy(self, tol: float | None, given: int | None = None) -> Estimate:
        law = self.law_of(given)
        if len(law.weights) == 1:
            value = self.n / 2 * log(2 * pi * e) + np.log(law.factors[0].diagonal()).sum()
            working = Estimate(value, law.rounding)
        else:
            check_size(len(law.weights), self.n)
            aim, scheme = SMOOTH.aim(tol, self.n), SCHEMES.get(self.n)
            working = self._on_grid(law, aim, False) or integral(
                law, density_entropy, aim, scheme, _quadratic_form
            )
        return working + np.linalg.slogdet(law.basis).logabsdet

    def _on_grid(self, law: GaussianLaw | LineLaw, tol: float, posterior: bool) -> Estimate | None:
        if (grid := lay_grid(law, tol, posterior, _GRID_POINTS.get(self.n, 0))) is None:
            return None
        value = grid.entropy(posterior)
        return Estimate(value, 0.75 * tol + law.rounding * max(1, abs(value)))

    def bayes_error(self, tol: float | None) -> Estimate:
        if self._is_pair:
            return GaussianPair(self.problem.components).bayes_error(KINKED.aim(tol, 1))
        check_size(self.parts, self.n)
        gaussian = self.parts == self.problem.n_classes
        if gaussian and self.n == 1:
            law = LineLaw(*self.problem.components)
            value = float(error_along_lines(law.parts(), np.array([_NO_MASS]))[0])
            # A tail of size e changes by about -2 log(e) times the relative rounding of its edge.
            # The law's rounding is a mean over the classes, and the tail may be the rarest one's.
            rarest = min(self.problem.priors.tolist())
            sensitivity = min(1, -8 * value * log(max(value, _NO_MASS) / 2) / rarest)
            return Estimate(value, law.rounding * sensitivity + 4 * _NO_MASS)
        aim = KINKED.aim(tol, self.n)
        scheme: Scheme | None = None
        if self.n < 3 or (self.n == 3 and (gaussian or aim < _SAMPLED[self.parts > _FEW])):
            scheme = island_scheme(self.n, aim)._replace(along_lines=error_along_lines)
        return integral(self.law, lost_mass, aim, scheme)

    def draws(self, start: int, stop: int) -> Iterator[Draws]:
        normals = sobol_normals(self.n, start, stop, REPLICATES)
        squares = (normals * normals).sum(axis=0)
        scales, ratios = inflation(lambda scale: -scale * scale * squares / 2, self.n)
        for weight, mean, covariance, _ in zip(*self.problem.components, strict=True):
            yield Draws(
                weight, mean + scales * (np.linalg.cholesky(covariance) @ normals).T, ratios
            )


def _quadratic_form(normals: Array) -> Array:
    """Most of the spread of -log p over a part's draws. Its mean is 0."""
    return (normals * normals - 1).sum(axis=0) / 2
