"""The searches behind the law of Bayes optimality. They gather matrices, and judge nothing."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dlfe import Criterion, Estimate, GaussianProblem, Maximum, Problem, bayes_error, hda, maximize
from dlfe.arrays import Array, orthonormalize
from dlfe.solvers.charts import tilted_to_contain
from dlfe.solvers.landscape import Landscape
from dlfe.solvers.maximization import closed_form
from dlfe.solvers.search import Search, explore, polish
from theorems.laws.noise import noise
from theorems.laws.structure import estimate
from theorems.runner.relations import AtMost, Holds, Relation

# Summits that are examined when many score alike.
_EXAMINED = 3
# A summit this far from the source, in whitened coordinates, is on another hill.
_NEAR_SOURCE = 0.01


def error_tolerance(problem: Problem, m: int) -> float:
    """The tolerance of the Bayes errors of m features: as fine as a search can afford."""
    tolerances = (1e-7, 1e-7, 1e-4) if isinstance(problem, GaussianProblem) else (1e-7, 1e-5)
    return tolerances[m - 1] if m <= len(tolerances) else 1e-3


class Entrant(NamedTuple):
    """A summit, the criterion's own `score` there, and (27) there as a gauge of what it keeps."""

    summit: Maximum
    score: Estimate
    gauge: float


class Loser(NamedTuple):
    """An entrant whose Bayes error (left) is beyond the least one (right)."""

    entrant: Entrant
    errors: AtMost[Estimate]


class Findings(NamedTuple):
    search: Search
    keepers: tuple[Maximum, ...] = ()  # matrices with the least Bayes error
    kept: Relation | None = None  # what shows that a highest summit is one of those
    losers: tuple[Loser, ...] = ()  # the worst first
    keeper: Entrant | None = None  # the best of the keepers, if there are losers to meet


@dataclass(frozen=True)
class Inquiry:
    """One instance. `source` has orthonormal columns: none, if it is unknown or does not fit."""

    landscape: Landscape
    source: Array
    rng: np.random.Generator
    trust_source: bool

    def find(self, starts: int, blind: bool, earlier: Findings | None = None) -> Findings:
        """What an `earlier` round found still counts."""
        land = self.landscape
        if earlier is None:
            solved = land.criterion.solution is not None
            known = (closed_form(land.criterion, land.problem, land.m),) if solved else ()
            earlier = Findings(Search(known))
        search = explore(land, self.rng, starts, blind).including(earlier.search.summits)
        keepers, losers = list(earlier.keepers), []
        kept: Relation | None = None
        for rank, summit in enumerate(search.contenders[:_EXAMINED]):
            # The best is integrated. Those that tie with it only have to be supersets too.
            if (self.trust_source or rank) and self._contains_source(summit, search.scale.noise):
                keepers.append(summit)
                kept = Holds(True, "the maximiser contains the source") if kept is None else kept
                continue
            summit = polish(land, search.scale, summit)
            errors = self.errors(summit.matrix)
            if errors.judge().verdict == "refuted":
                losers.append(Loser(self.entrant(summit), errors))
            else:
                keepers.append(summit)
                kept = errors
        if not losers:
            return Findings(search, tuple(keepers), kept)
        keepers += self._separate_search(losers[0].entrant.summit, starts)
        keeper = self.entrant(max(keepers, key=lambda each: each.value))
        losers.sort(key=lambda loser: -loser.errors.left.value)
        return Findings(search, tuple(keepers), kept, tuple(losers), keeper)

    def entrant(self, summit: Maximum) -> Entrant:
        criterion, problem, A = self.landscape.criterion, self.landscape.problem, summit.matrix
        score = estimate(criterion, problem, A)
        score = Estimate(score.value, score.error + noise(criterion, problem, A))
        return Entrant(summit, score, hda(problem, A))

    def errors(self, A: Array) -> AtMost[Estimate]:
        return AtMost(self._error(A), self._least[1], "Bayes error", error=self._tol)

    def _separate_search(self, loser: Maximum, starts: int) -> list[Maximum]:
        """High-scoring matrices with the least error: supersets of the source, if it fits."""
        criterion, problem, m = self.landscape.criterion, self.landscape.problem, self.landscape.m
        fixed = self._least[0]
        nearest = tilted_to_contain(loser.matrix, fixed)
        return [
            maximize(criterion, problem, m, self.rng, starts=starts, containing=fixed),
            Maximum(nearest, criterion(problem, nearest), "nearest superset"),
        ]

    def _contains_source(self, summit: Maximum, blur: float) -> bool:
        """Whether the summit is a superset of the source, to the accuracy of the search."""
        if not self.source.size:
            return False
        inverse = self.landscape.charts[0].inverse
        span, source = (orthonormalize(inverse @ each) for each in (summit.matrix, self.source))
        if np.linalg.norm(source - span @ (span.T @ source)) > _NEAR_SOURCE:
            return False
        nearest = tilted_to_contain(summit.matrix, self.source)
        return self.landscape.score(nearest).value >= summit.value - blur

    @property
    def _tol(self) -> float:
        return error_tolerance(self.landscape.problem, self.landscape.m)

    def _error(self, A: Array) -> Estimate:
        return bayes_error(self.landscape.problem.project(A), tol=self._tol)

    @cached_property
    def _least(self) -> tuple[Array, Estimate]:
        """A subspace with the least Bayes error, and that error."""
        best, problem, m = self.source, self.landscape.problem, self.landscape.m
        if not best.size:
            accuracy = Criterion(lambda _, A: -self._error(A), invariant=True)
            best = maximize(accuracy, problem, m, self.rng, starts=4).matrix
        return best, self._error(best)
