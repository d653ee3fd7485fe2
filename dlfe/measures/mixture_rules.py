"""The measures of Gaussian classes and their mixtures."""

from collections.abc import Iterator
from math import e, log, pi

import numpy as np

from dlfe.arrays import Array
from dlfe.estimate import Estimate
from dlfe.measures.decisions import error_between_roots, error_by_subdivision
from dlfe.measures.expectations import Draws, inflation
from dlfe.measures.gaussian_law import GaussianLaw
from dlfe.measures.grid import lay_grid
from dlfe.measures.integrands import density_entropy, lost_mass, posterior_entropy
from dlfe.measures.law_rules import LawRules, integral, parts_of
from dlfe.measures.line import equivocation_on_a_line, error_on_a_line
from dlfe.measures.nested import SCHEMES, Scheme, island_scheme
from dlfe.measures.sampling import REPLICATES, sobol_normals
from dlfe.measures.tolerance import KINKED, SMOOTH
from dlfe.measures.two_gaussians import two_gaussian_equivocation, two_gaussian_error
from dlfe.problems import MixtureProblem

# A grid needs more points the more the parts differ in shape. Past these counts, by dimension,
# the other rules are quicker.
_GRID_POINTS = {1: 4e3, 2: 1.5e5, 3: 3e6, 4: 1e6}
# From this tolerance up, the Bayes error of mixtures in three dimensions is quicker by sampling.
_SAMPLED = 3e-4


class MixtureRules(LawRules):
    problem: MixtureProblem

    def law_of(self, given: int | None) -> GaussianLaw:
        return GaussianLaw(*parts_of(given, *self.problem.components))

    @property
    def _is_pair(self) -> bool:
        """Two Gaussians have a rule of their own, but on a line the direct ones are quicker."""
        return len(self.problem.components.weights) == 2 and self.n > 1

    def equivocation(self, tol: float | None) -> Estimate:
        if self._is_pair:
            return two_gaussian_equivocation(self.law_of(None), SMOOTH.aim(tol, 1))
        aim = SMOOTH.aim(tol, self.n)
        quick = equivocation_on_a_line(self.problem.components, aim) if self.n == 1 else None
        return quick or _entropy(self.law_of(None), aim, of_posterior=True)

    def entropy(self, tol: float | None, given: int | None = None) -> Estimate:
        law = self.law_of(given)
        if len(law.weights) == 1:
            value = self.n / 2 * log(2 * pi * e) + np.log(law.factors[0].diagonal()).sum()
            working = Estimate(value, law.rounding)
        else:
            working = _entropy(law, SMOOTH.aim(tol, self.n), of_posterior=False)
        return working + np.linalg.slogdet(law.basis).logabsdet

    def bayes_error(self, tol: float | None) -> Estimate:
        if self._is_pair:
            return two_gaussian_error(self.law_of(None), KINKED.aim(tol, 1))
        gaussian = len(self.problem.components.weights) == self.problem.n_classes
        if gaussian and self.n == 1:
            return error_on_a_line(self.problem.components)
        aim = KINKED.aim(tol, self.n)
        scheme: Scheme | None = None
        if self.n < 3 or (self.n == 3 and (gaussian or aim < _SAMPLED)):
            along_lines = error_between_roots if gaussian else error_by_subdivision
            scheme = island_scheme(self.n, aim)._replace(along_lines=along_lines)
        return integral(self.law, lost_mass, aim, scheme)

    def draws(self, start: int, stop: int) -> Iterator[Draws]:
        normals = sobol_normals(self.n, start, stop, REPLICATES)
        squares = (normals * normals).sum(axis=0)
        scales, ratios = inflation(lambda scale: -scale * scale * squares / 2, self.n)
        for weight, mean, covariance, _ in zip(*self.problem.components, strict=True):
            yield Draws(
                weight, mean + scales * (np.linalg.cholesky(covariance) @ normals).T, ratios
            )


def _entropy(law: GaussianLaw, tol: float, *, of_posterior: bool) -> Estimate:
    """H(Ω|X), or H(X) in the law's working coordinates."""
    integrand, n = posterior_entropy if of_posterior else density_entropy, len(law.basis)
    grid = lay_grid(law, tol, of_posterior, _GRID_POINTS.get(n, 0))
    if grid is None:
        control = None if of_posterior else _quadratic_form
        return integral(law, integrand, tol, SCHEMES.get(n), control)
    value = grid.volume * sum(integrand(grid.sections.joint(*at)).sum() for at in grid.batches())
    return Estimate(value, 0.75 * tol + law.rounding * max(1, abs(value)))


def _quadratic_form(normals: Array) -> Array:
    """Most of the spread of -log p over a part's draws. Its mean is 0."""
    return (normals * normals - 1).sum(axis=0) / 2
