"""`audit`: put a criterion to each law, and word what was found."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from numbers import Integral

import numpy as np

from dlfe import Criterion
from dlfe.criteria.declaration import Function
from strategies import Instance
from theorems.auditing.card import Card, Finding
from theorems.auditing.catalogue import LAWS, StructuralLaw, Trial, check_laws
from theorems.auditing.counterexamples import Counterexample
from theorems.auditing.hunt import Hunt
from theorems.auditing.subject import (
    CriterionError,
    check_gradient,
    check_repeatable,
    guarded,
    reference,
)
from theorems.laws import Contest
from theorems.laws.bayes import error_tolerance
from theorems.runner.relations import Comparison

DEFAULT_BUDGET = 100
# A law holds only if at least this share of its budget was conclusive.
_ENOUGH = 0.1

_CONTEST = (
    "A scores {:.9g} with a Bayes error of {.value:.7f}; "
    "keeper, the top scorer among those that lose nothing, scores {:.9g} with {.value:.7f}"
)
_COINCIDING = "it fails if two classes coincide, which the models exclude, as in {!r}"
_CONTEST_CODE = """\
scores = [float({f}(problem, B)) for B in (A, keeper)]
lost, kept = [dlfe.bayes_error(problem.project(B), tol={tol}) for B in (A, keeper)]
print("scores:", *scores, " Bayes errors:", lost, kept)
assert scores[0] >= scores[1] or np.isclose(*scores)
assert lost.value - lost.error > kept.value + kept.error"""

Progress = Callable[[str, int, int], None]


def audit(
    criterion: Function,
    *,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
    laws: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> Card:
    """The report card of `criterion(problem, A) -> float`: a mapping from law ids to findings.

    Each of the `laws` (all by default) is tried on `budget` instances, and the same `seed` gives
    the same card. `progress(law, done, budget)` is called after each instance.
    """
    return Auditor(criterion, budget, seed, progress).card(laws)


class Auditor:
    """Works out each finding when it is first asked for. `origin` overrides `reference`."""

    def __init__(
        self,
        criterion: Function,
        budget: int,
        seed: int,
        progress: Progress | None = None,
        origin: tuple[str, str] | None = None,
    ) -> None:
        check_effort(budget, seed)
        self.declared = Criterion.of(criterion)
        self.budget, self.seed, self.progress = int(budget), int(seed), progress
        self.opening, self.name = origin or reference(criterion)
        self._findings: dict[str, Finding] = {}

    def card(self, laws: Iterable[str] | None) -> Card:
        findings = {id: self.finding(id) for id in check_laws(laws)}
        return Card(self.declared.name, findings, self.budget, self.seed)

    def card_so_far(self) -> Card:
        return self.card(list(self._findings))

    def finding(self, id: str) -> Finding:
        if id not in self._findings:
            # The logarithm of 0 is a valid value, and NaN is reported by other means.
            with np.errstate(all="ignore"):
                self._findings[id] = self._find(id)
        return self._findings[id]

    def _find(self, id: str) -> Finding:
        law, criterion = LAWS[id], guarded(self.declared)
        inherited = self.finding(law.narrower) if law.narrower else Finding(id, "holds", "")
        if inherited.counterexample:
            # An instance of the narrower model is one of this model too.
            return replace(
                inherited, law=id, inherited_from=inherited.inherited_from or law.narrower
            )
        hunt = Hunt(law, criterion, self.budget, self.seed, partial(self.progress or _silent, id))
        hunt.run()
        conclusive = inherited.instances + len(hunt.conclusive)
        undecided = inherited.undecided + len(hunt.inconclusive)
        finding = partial(Finding, id, instances=conclusive, undecided=undecided)
        if note := _COINCIDING.format(hunt.coinciding) if hunt.coinciding else inherited.note:
            finding = partial(finding, note=note)
        if hunt.failure is None:
            if conclusive >= _ENOUGH * self.budget:
                return finding("holds", f"no violation in {conclusive} instances")
            return finding("inconclusive", f"{conclusive} conclusive instances: {hunt.doubt}")
        instance, outcome = hunt.failure
        if isinstance(outcome, Trial):
            try:
                example = self._violation(id, instance, outcome)
                check_repeatable(criterion, example.problem, example.matrix)
                if example.keeper is not None:
                    check_gradient(criterion, example.problem, example.matrix)
                return finding("refuted", example.summary, counterexample=example)
            except CriterionError as error:
                outcome = error
        example = self._breakdown(instance, outcome)
        return finding("inconclusive", example.summary, counterexample=example, cause=outcome)

    def _violation(self, id: str, instance: Instance, trial: Trial) -> Counterexample:
        law, f = LAWS[id], self.name
        example = partial(
            Counterexample, problem=instance.problem, criterion=self.declared, opening=self.opening
        )
        if isinstance(law, StructuralLaw):
            assert isinstance(trial.relation, Comparison)
            values = float(trial.relation.left), float(trial.relation.right)
            left, right = (f"{f}({code})" for code in law.sides)
            gap, shown = values[0] - values[1], _told_apart(*values)
            return example(
                matrix=trial.probe["A"],
                transform={name: array for name, array in trial.probe.items() if name != "A"},
                values=values,
                summary=f"{left} = {shown[0]}, but {right} = {shown[1]}",
                demonstration=f"left, right = {left}, {right}\nprint(left, right)\n"
                f"assert float({'left' if gap > 0 else 'right'}) - "
                f"float({'right' if gap > 0 else 'left'}) > {min(abs(gap) / 2, 1):.2g}",
            )
        contest = trial.relation
        assert isinstance(contest, Contest)
        preferred, keeper = contest.preferred, contest.keeper
        return example(
            matrix=preferred.matrix,
            keeper=keeper.matrix,
            source=instance.source,
            values=(preferred.value, keeper.value),
            errors=(contest.left, contest.right),
            summary=_CONTEST.format(preferred.value, contest.left, keeper.value, contest.right),
            demonstration=_CONTEST_CODE.format(
                f=f, tol=error_tolerance(instance.problem, instance.m)
            ),
        )

    def _breakdown(self, instance: Instance, error: Exception) -> Counterexample:
        """The instance on which the criterion, or something that it declares, gave no answer."""
        example = partial(Counterexample, criterion=self.declared, opening=self.opening)
        call = f"print({self.name}(problem, A))"
        if isinstance(error, CriterionError):
            summary = f"{self.name} {error}"
            return example(
                problem=error.problem, matrix=error.matrix, summary=summary, demonstration=call
            )
        return example(
            problem=instance.problem,
            matrix=instance.source,
            summary=f"with m = {instance.m}, the check raised {type(error).__name__}: {error}",
            demonstration=f"{call}\nprint(dlfe.maximize({self.name}, problem, {instance.m}))",
        )


def _told_apart(left: float, right: float) -> tuple[str, str]:
    """With nine digits, or with two more than it takes to see that they differ."""
    digits = next((d for d in range(7, 16) if f"{left:.{d}g}" != f"{right:.{d}g}"), 15) + 2
    return f"{left:.{digits}g}", f"{right:.{digits}g}"


def _silent(law: str, done: int, budget: int) -> None:
    pass


def check_effort(budget: int, seed: int) -> None:
    if not isinstance(budget, Integral) or budget < 1:
        raise ValueError(f"budget is {budget!r}, but must be a whole number of instances, >= 1")
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"seed is {seed!r}, but must be a whole number, >= 0")
