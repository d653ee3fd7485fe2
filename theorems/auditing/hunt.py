"""The hunt for a counterexample to one law: visit the corners, then shrink what fails."""

from collections.abc import Callable
from dataclasses import replace

from hypothesis.strategies import tuples

from dlfe import Criterion, Estimate, Problem, ToleranceError
from dlfe.arrays import Array
from strategies import Instance
from theorems.auditing.catalogue import BayesLaw, Law, Trial
from theorems.auditing.corners import allotted, split
from theorems.auditing.subject import raised
from theorems.laws.structure import OUTSIDE_DOMAIN
from theorems.runner.relations import Holds, Relation, Undecided
from theorems.runner.trials import explore

_SHRINK_STEPS = 300
# Shrinking stops after this much work, counted in calls of the criterion rather than in seconds so
# that an audit is repeatable.
_SHRINK_WORK = 25_000
# Shrinking would make a gross violation look like rounding. It may go down to this size, or to a
# quarter of what was first found.
_READABLE = 1e-3
_EXCUSED = Undecided("two classes coincide")


def _refutes(outcome: Trial | Exception) -> bool:
    return isinstance(outcome, Trial) and outcome.relation.judge().verdict == "refuted"


class Hunt:
    """After `run`, `failure` is the smallest instance that breaks the law or the criterion."""

    def __init__(
        self,
        law: Law,
        criterion: Criterion,
        budget: int,
        seed: int,
        tick: Callable[[int, int], None],
    ) -> None:
        self.law, self.tick = law, tick
        self._work = 0

        def counted(problem: Problem, A: Array) -> float | Estimate:
            self._work += 1
            return criterion.function(problem, A)

        counted.__name__ = criterion.name
        self.criterion = replace(criterion, function=counted)
        self.budget, self.seed = budget, seed
        # Sets, since two corners can draw the same instance.
        self.conclusive: set[Instance] = set()
        self.inconclusive: set[Instance] = set()
        self.doubt = str(OUTSIDE_DOMAIN)
        self.failure: tuple[Instance, Trial | Exception] | None = None
        # A problem that breaks a Bayes law, but has classes that coincide.
        self.coinciding: Problem | None = None
        self._smaller: list[Instance] = []

    def run(self) -> None:
        visits = [
            (instances, wanted)
            for bounds, share in allotted(self.budget)
            for strata in [self.law.strata(bounds)]
            for instances, wanted in zip(strata, split(share, len(strata)), strict=True)
        ]
        for index, (instances, wanted) in enumerate(visits):
            if wanted and self.failure is None:
                trials = explore(
                    self._attempt,
                    tuples(instances),
                    wanted=wanted,
                    seed=self.seed * len(visits) + index,
                    shrink_steps=_SHRINK_STEPS,
                )
                if trials.failure and isinstance(trials.failure.cause, BaseException):
                    raise trials.failure.cause
        # Shrinking only screens its instances, so go back until one stands up to a full check.
        for back in range(len(self._smaller).bit_length()):
            instance = self._smaller[-(2**back)]
            outcome = self._outcome(self.law.confirm, instance)
            if self._is_like_failure(outcome):
                self.failure = instance, outcome
                return

    def _attempt(self, instance: Instance) -> Relation:
        """Tells `explore` whether to shrink. An undecided instance uses up its share too."""
        if self.failure is not None:
            return Holds(not self._still_fails(instance), "the law")
        outcome = self._outcome(self.law.screen, instance)
        if isinstance(outcome, Trial):
            if outcome.relation is OUTSIDE_DOMAIN:
                return OUTSIDE_DOMAIN
            if _refutes(outcome):
                if self._is_excused(instance) and self.coinciding:
                    return _EXCUSED
                outcome = self._outcome(self.law.confirm, instance)
        if _refutes(outcome) and self._is_excused(instance):
            self.coinciding = instance.problem
            return _EXCUSED
        self._record(instance, outcome)
        self.tick(len(self.conclusive) + len(self.inconclusive), self.budget)
        return Holds(self.failure is None, "the law")

    def _is_excused(self, instance: Instance) -> bool:
        return isinstance(self.law, BayesLaw) and instance.has_coinciding_classes

    def _still_fails(self, instance: Instance) -> bool:
        if self._work > _SHRINK_WORK or self._is_excused(instance):
            return False
        self._work += 3 * 10**instance.m  # About what its Bayes errors cost.
        fails = self._is_like_failure(self._outcome(self.law.rescreen, instance))
        self._smaller += [instance] * fails
        return fails

    def _record(self, instance: Instance, outcome: Trial | Exception) -> None:
        if isinstance(outcome, Exception) or _refutes(outcome):
            self.failure, self._work = (instance, outcome), 0
        elif outcome.relation.judge().verdict == "holds":
            self.conclusive.add(instance)
        else:
            self.inconclusive.add(instance)
            self.doubt = str(outcome.relation)

    def _outcome(
        self, check: Callable[[Criterion, Instance, int], Trial], instance: Instance
    ) -> Trial | Exception:
        try:
            return check(self.criterion, instance, self.seed)
        except ToleranceError as refusal:
            # Our own integral was refused. One of the criterion's arrives as a CriterionError.
            return Trial(Undecided(str(refusal)), {})
        except Exception as error:
            return error
        except SystemExit as error:
            return RuntimeError(f"one of the criterion's declarations {raised(error)}")

    def _is_like_failure(self, outcome: Trial | Exception) -> bool:
        """Whether this fails as the first instance did, and still visibly."""
        assert self.failure is not None
        first = self.failure[1]
        if isinstance(first, Exception) or isinstance(outcome, Exception):
            return type(outcome) is type(first)
        now, before = outcome.relation.judge(), first.relation.judge()
        if now.verdict != "refuted" or now.margin is None:
            return now.verdict == "refuted"
        return now.margin.excess >= min(_READABLE, before.margin.excess / 4 if before.margin else 0)
