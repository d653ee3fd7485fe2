"""The hunt for a counterexample to one law: visit the corners, then shrink what fails."""

from collections.abc import Callable

from hypothesis.strategies import tuples

from dlfe import Criterion
from strategies import Instance
from theorems.auditing.catalogue import Law, Trial
from theorems.auditing.corners import CORNERS, allotted
from theorems.laws.structure import OUTSIDE_DOMAIN
from theorems.runner.relations import Holds, Relation
from theorems.runner.trials import explore

_SHRINK_STEPS = 300
# Shrinking would make a gross violation look like rounding. It may go down to this size, or to a
# quarter of what was first found.
_READABLE = 1e-3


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
        self.law, self.criterion, self.tick = law, criterion, tick
        self.budget, self.seed = budget, seed
        # Sets, since two corners can draw the same instance.
        self.conclusive: set[Instance] = set()
        self.inconclusive: set[Instance] = set()
        self.doubt = str(OUTSIDE_DOMAIN)
        self.failure: tuple[Instance, Trial | Exception] | None = None
        self._smaller: list[Instance] = []

    def run(self) -> None:
        for index, (bounds, share) in enumerate(allotted(self.budget)):
            if share and self.failure is None:
                explore(
                    self._attempt,
                    tuples(self.law.instances(bounds)),
                    wanted=share,
                    seed=self.seed * len(CORNERS) + index,
                    shrink_steps=_SHRINK_STEPS,
                )
        # Shrinking only screens its instances, so the last that stands up to a full check wins.
        for instance in reversed(self._smaller):
            outcome = self._outcome(self.law.confirm, instance)
            if self._is_like_failure(outcome):
                self.failure = instance, outcome
                return

    def _attempt(self, instance: Instance) -> Relation:
        """Tells `explore` whether to shrink. An undecided instance uses up its share too."""
        outcome = self._outcome(self.law.screen, instance)
        if self.failure is not None:
            fails = self._is_like_failure(outcome)
            self._smaller += [instance] * fails
            return Holds(not fails, "the law")
        if isinstance(outcome, Trial):
            if outcome.relation is OUTSIDE_DOMAIN:
                return OUTSIDE_DOMAIN
            if outcome.relation.judge().verdict == "refuted":
                outcome = self._outcome(self.law.confirm, instance)
        self._record(instance, outcome)
        self.tick(len(self.conclusive) + len(self.inconclusive), self.budget)
        return Holds(self.failure is None, "the law")

    def _record(self, instance: Instance, outcome: Trial | Exception) -> None:
        if isinstance(outcome, Exception) or outcome.relation.judge().verdict == "refuted":
            self.failure = instance, outcome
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
        except Exception as error:
            return error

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
