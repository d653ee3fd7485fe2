"""The law that every maximiser of a criterion is Bayes optimal.

An optimiser's miss is no counterexample. The law is refuted only by a matrix whose Bayes error is
worse beyond the error estimates, and which scores as high as the best that a separate search finds
among the subspaces that keep the error.
"""

from dataclasses import dataclass, replace
from math import isclose, isinf

import numpy as np
from scipy.linalg import qr

from dlfe import Criterion, Estimate, Maximum, Problem
from dlfe.arrays import Array, ArrayLike, Seed, orthonormalize
from dlfe.criteria.declaration import Function
from dlfe.solvers.landscape import Landscape
from dlfe.solvers.search import Scale, default_starts
from theorems.laws.findings import Entrant, Findings, Inquiry, Loser
from theorems.laws.findings import error_tolerance as error_tolerance
from theorems.laws.structure import OUTSIDE_DOMAIN
from theorems.runner.relations import AtMost, Relation, Undecided

# A tie counts only if the class differences that the loser discards are this many times the
# criterion's resolution.
TIE_FACTOR = 100
# However coarse the resolution, a tie needs scores that agree to this share of their size.
_TIE_SHARE = 1e-11
# Starts of the searches that must confirm a refutation.
THOROUGH_STARTS = 24


@dataclass(frozen=True, kw_only=True)
class Contest(AtMost[Estimate]):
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
    generator = np.random.default_rng(rng)
    landscape, basis = Landscape(declared, problem, m, generator), np.empty((problem.dimension, 0))
    if source is not None and (given := problem.check_projection(source, "source")).shape[1] <= m:
        basis = orthonormalize(given)
    inquiry = Inquiry(landscape, basis, generator, trust_source)
    findings = inquiry.find(starts or default_starts(landscape), blind)
    if thorough and isinstance(judge(findings), Loser | Undecided):
        findings = inquiry.find(max(THOROUGH_STARTS, 2 * (starts or 0)), blind, findings)
    outcome = judge(findings)
    return _contest(inquiry, findings, outcome) if isinstance(outcome, Loser) else outcome


def judge(findings: Findings) -> Loser | Relation:
    """The loser that refutes the law, or else what the findings do show."""
    search, _, kept, losers, keeper = findings
    if keeper is not None:
        for loser in losers:
            if _wins(loser, keeper, search.scale):
                return loser
        if any(lead >= -blur for lead, blur in (_lead(each.entrant, keeper) for each in losers)):
            return Undecided("a tie, with class differences too near the criterion's resolution")
    return Undecided("the search missed the maximum") if kept is None else kept


def _lead(entrant: Entrant, keeper: Entrant) -> tuple[float, float]:
    """By how much the entrant outscores the keeper, and the resolution of that difference."""
    own, other = entrant.score, keeper.score
    return 0.0 if own.value == other.value else own.value - other.value, own.error + other.error


def _wins(loser: Loser, keeper: Entrant, scale: Scale) -> bool:
    """Whether it outscores the keeper, or ties while discarding what the criterion could see.

    Criteria are second order in the class differences, and so are the two gauges of what is
    discarded: the square of the gap in Bayes error, and the loss in (27), which sees a rare class.
    """
    lead, resolution = _lead(loser.entrant, keeper)
    gap = loser.errors.left.value - loser.errors.right.value
    discarded = max(gap**2, keeper.gauge - loser.entrant.gauge) * max(1.0, scale.range)
    size = 0.0 if isinf(keeper.score.value) else max(abs(keeper.score.value), scale.range)
    ties = lead >= -min(resolution, _TIE_SHARE * size + 2 * scale.jitter)
    return lead > resolution or (ties and discarded >= TIE_FACTOR * resolution)


def _contest(inquiry: Inquiry, findings: Findings, loser: Loser) -> Contest:
    """The refutation, in the matrices that are easiest to read."""
    assert findings.keeper is not None
    summit, landscape = loser.entrant.summit, inquiry.landscape
    axes = inquiry.entrant(replace(summit, matrix=_nearest_axes(summit.matrix)))
    lead, resolution = _lead(axes, loser.entrant)
    if lead >= -resolution:
        plain = Loser(axes, inquiry.errors(axes.summit.matrix))
        loses_as_much = plain.errors.left.value >= loser.errors.left.value
        if loses_as_much and _wins(plain, findings.keeper, findings.search.scale):
            loser = plain
    return Contest(
        **vars(loser.errors),
        preferred=_readable(landscape, loser.entrant),
        keeper=_readable(landscape, findings.keeper),
    )


def _nearest_axes(A: Array) -> Array:
    return np.eye(len(A))[:, np.sort(qr(A.T, pivoting=True)[2][: A.shape[1]])]


def _readable(landscape: Landscape, entrant: Entrant) -> Maximum:
    """The same span in the basis nearest to the axes, unless that changes the score."""
    A, value, reason = entrant.summit.matrix, entrant.score.value, entrant.summit.reason
    matrix = orthonormalize(A @ A.T @ _nearest_axes(A))
    again = landscape.criterion(landscape.problem, matrix)
    if isclose(again, value, rel_tol=1e-12):
        return Maximum(matrix, again, reason)
    return Maximum(A, value, reason)
