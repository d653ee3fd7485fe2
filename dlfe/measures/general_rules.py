"""The measures of any problem, from its public densities, moments and draws alone.

Up to three dimensions they are integrated by panels, together with the density itself. That must
come to 1, which shows whether the nodes have missed any mass. Beyond three they are sampled.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial

import numpy as np
from scipy.special import chdtri

from dlfe.arrays import Array
from dlfe.estimate import Estimate
from dlfe.measures.envelopes import error_under_polynomials
from dlfe.measures.expectations import ContinuousRules, Draws, inflation
from dlfe.measures.gaussian_law import GaussianLaw
from dlfe.measures.general_sections import GeneralSections
from dlfe.measures.integrands import density_entropy, lost_mass, posterior_entropy
from dlfe.measures.nested import Scheme, island_scheme, nested_integral
from dlfe.measures.protocols import FLOOR, Integrand, floored_exp
from dlfe.measures.sampling import REPLICATES, sampled_mean
from dlfe.measures.tolerance import GENERAL, Budget, ToleranceError, check_size
from dlfe.problems import Problem

_SCHEMES = {1: Scheme(32, 2), 2: Scheme(20, 4), 3: Scheme(14, 4)}
# By Chebyshev's inequality, under 1e-20 of a class lies beyond this many standard deviations.
_REACH = 1e10
# A user's function may grow, so its panels go further.
_FURTHEST = 1e24
# How much a mass that the nodes missed may add to an entropy, as a multiple of that mass.
_MISSED = 8
# Densities of a class at a point: how many panels get for each axis, and the default sample.
_MOST_WORK, _DEFAULT_WORK = 2e7, 2**22
# The log density of a draw that has been rounded onto a pole.
_POLE = 1e300
_PILOT, _MOST_DIMENSIONS = 4096, 100


class GeneralRules(ContinuousRules):
    limits, rate, cuts_tails = GENERAL, 0.5, False

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        check_size(problem.n_classes, self.n, _MOST_DIMENSIONS)

    def equivocation(self, tol: float | None) -> Estimate:
        return self._integral(posterior_entropy, tol, _SCHEMES.get(self.n))

    def entropy(self, tol: float | None, given: int | None = None) -> Estimate:
        rules = self if given is None else _OneClass(self.problem, given)
        working = rules._integral(density_entropy, tol, _SCHEMES.get(self.n))
        return working + rules._log_volume

    def bayes_error(self, tol: float | None) -> Estimate:
        scheme = None
        if self.n in _SCHEMES:
            scheme = island_scheme(self.n, GENERAL.aim(tol, self.n))
            scheme = scheme._replace(width=4 * scheme.width, along_lines=error_under_polynomials)
        return self._integral(lost_mass, tol, scheme)

    def quadrature(self, integrand: Integrand, tol: float, scheme: Scheme) -> Estimate:
        return self._by_panels(integrand, tol, scheme, _FURTHEST)

    def draws(self, start: int, stop: int) -> Iterator[Draws]:
        for k, weight, x in self._strata(start, stop):
            mean, offsets = self.problem.means[k], x - self.problem.means[k]
            scales, ratios = inflation(partial(self._log_density, k, mean, offsets), self.n)
            yield Draws(weight, mean + scales * offsets, ratios)

    def _log_density(self, k: int, mean: Array, offsets: Array, scale: float) -> Array:
        with np.errstate(all="ignore"):
            logs = self.problem.checked_log_density(k, mean + scale * offsets)
        return np.nan_to_num(logs, nan=-1e300, neginf=-1e300, posinf=1e300)

    @cached_property
    def _priors(self) -> dict[int, float]:
        return dict(enumerate(self.problem.priors.tolist()))

    def _strata(self, start: int, stop: int) -> Iterator[tuple[int, float, Array]]:
        rng = np.random.default_rng(start)
        for k, prior in self._priors.items():
            yield k, prior, self.problem.checked_draw(k, REPLICATES * (stop - start), rng)

    @cached_property
    def _law(self) -> GaussianLaw:
        """Gaussians as wide as the bulk of each class. Heavy tails make its covariance wider."""
        problem, classes, spreads = self.problem, list(self._priors), []
        for k, _, x in self._strata(0, 1):
            offsets, covariance = (x - problem.means[k]).T, problem.covariances[k]
            squares = (offsets * np.linalg.solve(covariance, offsets)).sum(axis=0)
            spreads.append(covariance * np.clip(np.median(squares) / chdtri(self.n, 0.5), 1e-6, 1))
        priors = np.array(list(self._priors.values()))
        return GaussianLaw(
            priors, problem.means[classes], np.array(spreads), np.arange(len(priors))
        )

    @property
    def frame(self) -> tuple[Array, Array]:
        return self._law.origin, self._law.basis

    @cached_property
    def _log_volume(self) -> float:
        return float(np.linalg.slogdet(self._law.basis).logabsdet)

    def _log_joint(self, x: Array) -> Array:
        """(N, n) -> (K, N): log p(class, x), in working coordinates."""
        logs = np.empty((len(self._priors), len(x)))
        with np.errstate(all="ignore"):
            for row, (k, prior) in zip(logs, self._priors.items(), strict=True):
                np.add(
                    self.problem.checked_log_density(k, x), np.log(prior) + self._log_volume, row
                )
        return logs

    def _integral(self, integrand: Integrand, tol: float | None, scheme: Scheme | None) -> Estimate:
        """With no `tol`, densities that are too rough for the default get a coarser answer."""
        aim = GENERAL.aim(tol, self.n)
        for attempt in GENERAL.attempts(tol, self.n) if scheme else ():
            assert scheme
            try:
                return self._by_panels(integrand, attempt, scheme, _REACH)
            except ToleranceError:
                if tol and tol < GENERAL.finest[-1]:
                    raise
        return self._by_sampling(integrand, tol, aim)

    def _by_panels(
        self, integrand: Integrand, tol: float, scheme: Scheme, reach: float
    ) -> Estimate:
        law, budget = self._law, Budget(self.n * _MOST_WORK)
        # What lies beyond this squared distance stands for what lies beyond the reach.
        far = reach**1.5 * (1 + abs(law.means).max())
        # The densities see points in the problem's own coordinates, which are rounded there.
        rounding = law.rounding + law.rounding_of_points()
        tol, worth = max(tol, 8 * rounding), 1 if integrand is lost_mass else _MISSED

        def densities(u: Array) -> Array:
            budget.spend(u.shape[1] * len(self._priors))
            logs = self._log_joint((law.basis @ u + law.origin[:, None]).T)
            # A pole itself has no mass. NaN is what a formula gives there, or very far out.
            logs[~(logs < -FLOOR)] = FLOOR
            return floored_exp(logs)

        def with_checks(joint: Array, coordinates: Iterable[Array]) -> Array:
            values, squares = integrand(joint, coordinates), sum(u * u for u in coordinates)
            remote = abs(values) * (squares / (squares + far)) ** 2
            return np.array([worth * joint.sum(axis=0), values, remote])

        bumps = law.sections()
        sections = GeneralSections(
            densities, reach, bumps, np.ones((bumps.size, 1)), np.empty((0, 1))
        )
        for finer in (1, 4, 16, 64)[: 5 - self.n]:
            closer = scheme._replace(pieces=finer * scheme.pieces)
            if scheme.along_lines:
                closer = closer._replace(along_lines=partial(scheme.along_lines, pieces=finer))
            (mass, value, *remote), error = nested_integral(
                sections, with_checks, 0.6 * tol, closer
            )
            missed = abs(mass - worth)
            if sum(remote) > 0.1 * tol:
                raise ToleranceError("tol cannot be met: too much of the integral lies far out")
            if missed <= 0.3 * tol + worth * rounding:
                error += missed + sum(remote) + rounding * max(1, abs(value))
                return Estimate(value, error)
        if abs(mass / worth - 1) < 1e-3:
            raise ToleranceError(
                "tol cannot be met: a density has a peak or corner that is too narrow"
            )
        raise ValueError(
            f"the densities of {type(self.problem).__name__} integrate to {mass / worth:.6g}, "
            "not 1; check that log_density is normalised and agrees with the means and "
            "covariances, and that it has no peak a thousand times narrower than those suggest"
        )

    def _by_sampling(self, integrand: Integrand, tol: float | None, aim: float) -> Estimate:
        self._check_draws()

        def strata(start: int, stop: int) -> Iterator[tuple[float, Array]]:
            for _, weight, x in self._strata(start, stop):
                joint, top = self._scaled_joint(x)
                if integrand is density_entropy and top.max() == _POLE:
                    raise ToleranceError("a density has a pole too sharp for an entropy in float64")
                values = integrand(joint, ()) / joint.sum(axis=0)
                yield weight, values - top if integrand is density_entropy else values

        enough = None if tol else _DEFAULT_WORK / len(self._priors) ** 2
        found = sampled_mean(strata, aim, self.rate, enough)
        return found + Estimate(0, self._law.rounding + self._law.rounding_of_points())

    def _scaled_joint(self, x: Array) -> tuple[Array, Array]:
        """The joint densities over the largest, whose logarithm comes second."""
        logs = np.minimum(self._log_joint(x), _POLE)
        top = logs.max(axis=0)
        if not np.isfinite(top).all():
            raise ValueError(
                f"{type(self.problem).__name__}.log_density is NaN or -inf at the drawn point "
                f"{x[np.isfinite(top).argmin()].tolist()}; it must agree with draw"
            )
        return floored_exp(logs - top), top

    def _check_draws(self) -> None:
        """The posterior's mean is the prior. By Hoeffding, it errs by 0.06 once in 1e12 times."""
        means = np.zeros(len(self._priors))
        for _, weight, x in self._strata(0, _PILOT // REPLICATES):
            joint = self._scaled_joint(x)[0]
            means += weight * (joint / joint.sum(axis=0)).mean(axis=1)
        if abs(means - list(self._priors.values())).max() > 0.06:
            raise ValueError(
                f"the draws of {type(self.problem).__name__} disagree with its densities; check "
                "that log_density is normalised, and that draw follows it"
            )


class _OneClass(GeneralRules):
    def __init__(self, problem: Problem, k: int) -> None:
        super().__init__(problem)
        self._priors = {k: 1.0}
