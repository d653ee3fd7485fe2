"""The law that every maximiser of a criterion is Bayes optimal.

An optimiser's miss is no counterexample. The law is refuted only by a matrix whose Bayes error is
worse beyond the error estimates, and which scores as high as the best that a separate search finds
among the subspaces that keep the error.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import isclose, isinf

import numpy as np
from scipy.linalg import qr

from dlfe import Criterion, Estimate, GaussianProblem, Maximum, Problem, bayes_error, hda, maximize
from dlfe.arrays import Array, ArrayLike, Seed
from dlfe.criteria.declaration import Function
from dlfe.solvers.charts import tilted_to_contain
from dlfe.solvers.frames import orthonormalize
from dlfe.solvers.maximization import closed_form
from dlfe.solvers.search import Search
from theorems.laws.structure import OUTSIDE_DOMAIN, estimate
from theorems.runner.relations import AtMost, Holds, Relation, Undecided

# A tie counts only if the class differences that the loser discards are this many times the
# criterion's resolution.
TIE_FACTOR = 100
# However coarse the resolution, a tie needs scores that agree to this share of their size.
_TIE_SHARE = 1e-11
# Starts of the searches that must confirm a refutation.
THOROUGH_STARTS = 24
# Summits that are examined when many score alike.
_EXAMINED = 3


def error_tolerance(problem: Problem, m: int) -> float:
    """The tolerance of the Bayes errors of m features: as fine as a search can afford."""
    tolerances = (1e-7, 1e-7, 1e-4) if isinstance(problem, GaussianProblem) else (1e-7, 1e-5)
    return tolerances[m - 1] if m <= len(tolerances) else 1e-3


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
    if thorough and isinstance(relation, Contest | Undecided):
        return hearing.decide(max(THOROUGH_STARTS, 2 * (starts or 0)), blind)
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
        self.tol = error_tolerance(problem, m)
        nothing = np.empty((problem.dimension, 0))
        source = nothing if source is None else problem.check_projection(source, "source")
        self.source = orthonormalize(source) if source.shape[1] <= m else nothing
        self.trust_source = trust_source
        self.search = Search(criterion, problem, m, nothing, rng)
        self.summits = [closed_form(criterion, problem, m)] if criterion.solution else []
        self.keepers: list[Maximum] = []

    def decide(self, starts: int | None, blind: bool) -> Relation:
        starts = starts or self.search.default_starts
        self.summits += self.search.explore(starts, blind)
        self.summits.sort(key=lambda summit: -summit.value)
        kept: Relation = Undecided("the search missed the maximum")
        losers = []
        for rank, summit in enumerate(self.search.contenders(self.summits)[:_EXAMINED]):
            # The best is integrated. Those that tie with it only have to be supersets too.
            if (self.trust_source or rank) and self.source.size and self._contains_source(summit):
                self.keepers.append(summit)
                if isinstance(kept, Undecided):
                    kept = Holds(True, "the maximiser contains the source")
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
        return self._contest(losers, starts, kept)

    def _contest(
        self, losers: list[tuple[Maximum, Estimate]], starts: int, kept: Relation
    ) -> Relation:
        """Do the summits that lose score as high as the best matrix that keeps the error?"""
        keeper = max(
            [*self.keepers, *self._separate_search(losers[0][0], starts)], key=lambda k: k.value
        )
        self.keepers.append(keeper)
        to_beat = estimate(self.criterion, self.problem, keeper.matrix)
        beaten = True
        losers.sort(key=lambda loser: -loser[1].value)
        for summit, error in self._axis_aligned(*losers[0]) + losers:
            score = estimate(self.criterion, self.problem, summit.matrix)
            lead = 0.0 if score.value == to_beat.value else score.value - to_beat.value
            resolution = score.error + to_beat.error
            if lead > resolution or (
                lead >= -min(resolution, self._closeness(to_beat.value))
                and self._discarded(summit, error, keeper) >= TIE_FACTOR * resolution
            ):
                return Contest(
                    error,
                    self._least[1],
                    "Bayes error",
                    error=self.tol,
                    preferred=self._readable(summit, score.value),
                    keeper=self._readable(keeper, to_beat.value),
                )
            beaten &= lead < -resolution
        if not beaten:
            return Undecided("a tie, with class differences too near the criterion's resolution")
        return kept

    def _closeness(self, value: float) -> float:
        """How far apart two scores can be and still be equal, for all that a search can tell."""
        size = 0.0 if isinf(value) else max(abs(value), self.search.range)
        return _TIE_SHARE * size + 2 * self.search.jitter

    def _discarded(self, loser: Maximum, error: Estimate, keeper: Maximum) -> float:
        """The class differences that the loser discards, in the criterion's units.

        Criteria are second order in these differences, and so are the two gauges: the square of
        the gap in Bayes error, and the loss in (27), which also sees a rare class.
        """
        gap = error.value - self._least[1].value
        loss = hda(self.problem, keeper.matrix) - hda(self.problem, loser.matrix)
        return max(gap**2, loss) * max(1.0, self.search.range)

    def _nearest_axes(self, A: Array) -> Array:
        return np.eye(len(A))[:, np.sort(qr(A.T, pivoting=True)[2][: self.m])]

    def _axis_aligned(self, loser: Maximum, error: Estimate) -> list[tuple[Maximum, Estimate]]:
        """The nearest coordinate axes, if they score as high and lose as much: easier to read."""
        axes = self._nearest_axes(loser.matrix)
        value = self.search.score(axes).value
        if value < loser.value - self._closeness(loser.value):
            return []
        own = self._error(axes)
        return [(Maximum(axes, value, loser.reason), own)] if own.value >= error.value else []

    def _readable(self, summit: Maximum, value: float) -> Maximum:
        """The same span in the basis nearest to the axes, unless that changes the score."""
        A = summit.matrix
        matrix = orthonormalize(A @ A.T @ self._nearest_axes(A))
        again = self.criterion(self.problem, matrix)
        if isclose(again, value, rel_tol=1e-12):
            return Maximum(matrix, again, summit.reason)
        return replace(summit, value=value)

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
        return self.search.score(nearest).value >= summit.value - self.search.noise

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
