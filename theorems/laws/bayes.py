"""The law that every maximiser of a criterion is Bayes optimal.

An optimiser's miss is no counterexample. The law is refuted only by a matrix whose Bayes error is
worse beyond the error estimates, and which scores as high as the best that a separate search finds
among the subspaces that keep the error.
"""

from dataclasses import dataclass
from functools import cached_property
from math import isinf

import numpy as np

from dlfe import Criterion, Estimate, Maximum, Problem, bayes_error, maximize
from dlfe.arrays import Array, ArrayLike, Seed
from dlfe.criteria.declaration import Function
from dlfe.solvers.charts import tilted_to_contain
from dlfe.solvers.frames import orthonormalize
from dlfe.solvers.maximization import closed_form
from dlfe.solvers.search import Search
from theorems.laws.structure import OUTSIDE_DOMAIN, estimate
from theorems.runner.relations import AtMost, Holds, Relation, Undecided

# A criterion is second order in the class differences, and the Bayes error is first order. So a
# tie counts only if the squared gap in error is this many times the criterion's resolution.
TIE_FACTOR = 100
# However coarse the resolution, a tie needs scores that agree to this share of their size.
_TIE_SHARE = 1e-9
# Starts of the searches that must confirm a refutation.
_THOROUGH_STARTS = 24
# Summits that are examined when many score alike.
_EXAMINED = 3


def error_tolerance(m: int) -> float:
    """The tolerance of the Bayes errors of m features. A smaller gap counts as none."""
    return 1e-7 if m <= 2 else 1e-5 if m == 3 else 1e-3


@dataclass(frozen=True, kw_only=True)
class Contest(AtMost):
    """The Bayes error of the `preferred` matrix (left) against the best one (right).

    `keeper` is the highest-scoring matrix found that has the best error.
    """

    preferred: Maximum
    keeper: Maximum

    def __str__(self) -> str:
        return (
            f"{super().__str__()}, at A = {self.preferred.matrix.tolist()}, which scores "
            f"{self.preferred.value:.12g} against {self.keeper.value:.12g} "
            f"at {self.keeper.matrix.tolist()}"
        )


def bayes_optimality(
    criterion: Function,
    problem: Problem,
    source: ArrayLike,
    m: int,
    *,
    starts: int | None = None,
    rng: Seed = 0,
    blind: bool = True,
    trust_source: bool = False,
    thorough: bool = True,
) -> Relation:
    """Every orthonormal (n, m) maximiser has the least Bayes error that m features allow.

    With m ≥ d that is the error of the (n, d) `source`. If m < d, or `source` is None, it is found
    by a search. `starts` and `blind` are those of `maximize`; a declared closed form is examined
    as well. With `trust_source`, a maximiser that contains the source passes with no integration,
    which assumes Lemma 2. Without `thorough`, a refutation is only a suspicion, since the wider
    searches that must confirm it are left out.
    """
    declared = Criterion.of(criterion)
    if not declared.domain(problem, m):
        return OUTSIDE_DOMAIN
    hearing = _Hearing(declared, problem, source, m, np.random.default_rng(rng), trust_source)
    relation = hearing.decide(starts, blind)
    if thorough and relation.judge().verdict != "holds" and hearing.suspicious:
        return hearing.decide(max(_THOROUGH_STARTS, 2 * (starts or 0)), blind)
    return relation


class _Hearing:
    """The searches on one instance. What an earlier round found still counts in a later one."""

    def __init__(
        self,
        criterion: Criterion,
        problem: Problem,
        source: ArrayLike,
        m: int,
        rng: np.random.Generator,
        trust_source: bool,
    ) -> None:
        self.criterion, self.problem, self.m, self.rng = criterion, problem, m, rng
        self.tol = error_tolerance(m)
        nothing = np.empty((problem.dimension, 0))
        source = nothing if source is None else problem.check_projection(source, "source")
        self.source = orthonormalize(source) if source.shape[1] <= m else nothing
        self.trust_source = trust_source and self.source.size > 0
        self.search = Search(criterion, problem, m, nothing, rng)
        self.summits = [closed_form(criterion, problem, m)] if criterion.solution else []
        self.keepers: list[Maximum] = []
        self.suspicious = False

    def decide(self, starts: int | None, blind: bool) -> Relation:
        starts = starts or self.search.default_starts
        self.summits += self.search.explore(starts, blind)
        self.summits.sort(key=lambda summit: -summit.value)
        kept: Relation = Holds(True, "every maximiser found contains the source")
        losers = []
        for summit in self.search.contenders(self.summits)[:_EXAMINED]:
            if self.trust_source and self._contains_source(summit):
                self.keepers.append(summit)
                continue
            summit = self.search.polish(summit)
            error = self._error(summit.matrix)
            relation = AtMost(error, self._least[1], "Bayes error", error=self.tol)
            if relation.judge().verdict == "refuted":
                losers.append((summit, error))
            else:
                self.keepers.append(summit)
                kept = relation
        if not losers:
            return kept
        self.suspicious = True
        return self._contest(losers, starts, kept)

    def _contest(
        self, losers: list[tuple[Maximum, Estimate]], starts: int, kept: Relation
    ) -> Relation:
        """Do the summits that lose score as high as the best matrix that keeps the error?"""
        best_summit = max((keeper.value for keeper in self.keepers), default=None)
        keeper = max(
            [*self.keepers, *self._separate_search(losers[0][0], starts)], key=lambda k: k.value
        )
        self.keepers.append(keeper)
        to_beat = estimate(self.criterion, self.problem, keeper.matrix)
        beaten = True
        for summit, error in losers:
            score = estimate(self.criterion, self.problem, summit.matrix)
            lead = 0.0 if score.value == to_beat.value else score.value - to_beat.value
            resolution = score.error + to_beat.error
            size = 0.0 if isinf(to_beat.value) else max(abs(to_beat.value), self.search.range)
            gap = error.value - self._least[1].value
            clear_tie = lead >= -min(resolution, _TIE_SHARE * size) and (
                gap**2 * max(1.0, self.search.range) >= TIE_FACTOR * resolution
            )
            if lead > resolution or clear_tie:
                return Contest(
                    error,
                    self._least[1],
                    "Bayes error",
                    error=self.tol,
                    preferred=Maximum(summit.matrix, score.value, summit.reason),
                    keeper=Maximum(keeper.matrix, to_beat.value, keeper.reason),
                )
            beaten &= lead < -resolution
        if not beaten:
            return Undecided("a tie, with class differences too near the criterion's resolution")
        if best_summit is None:
            return Undecided("the search missed the maximum")
        return kept

    def _separate_search(self, loser: Maximum, starts: int) -> list[Maximum]:
        """High-scoring matrices with the least error: supersets of the source, if it fits."""
        fixed = self._least[0]
        nearest = tilted_to_contain(loser.matrix, fixed)
        return [
            maximize(
                self.criterion, self.problem, self.m, self.rng, starts=starts, containing=fixed
            ),
            Maximum(nearest, self.criterion(self.problem, nearest), "nearest superset"),
        ]

    def _contains_source(self, summit: Maximum) -> bool:
        """Whether the summit is a superset of the source, to the accuracy of the search."""
        inverse = self.search.charts[0].inverse
        span, source = (
            orthonormalize(inverse @ summit.matrix),
            orthonormalize(inverse @ self.source),
        )
        if np.linalg.norm(source - span @ (span.T @ source)) > 0.01:
            return False
        nearest = tilted_to_contain(summit.matrix, self.source)
        return self.criterion(self.problem, nearest) >= summit.value - self.search.noise

    def _error(self, A: Array) -> Estimate:
        return bayes_error(self.problem.project(A), tol=self.tol)

    @cached_property
    def _least(self) -> tuple[Array, Estimate]:
        """A subspace with the least Bayes error, and that error."""
        best = self.source
        if not best.size:
            accuracy = Criterion(lambda _, A: -self._error(A), invariant=True)
            best = maximize(accuracy, self.problem, self.m, self.rng, starts=4).matrix
        return best, self._error(best)
