"""Decide whether a suite kills a mutant, within a box of CPU time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from benchmarks.mutation.mutants import Mutant
from benchmarks.mutation.process import Step, run_tests

# A test that the box stops has hung, if it ran this many times as long as it does unmutated.
HANG = 30
# Seconds that pytest spends about a test, collection included.
_OVERHEAD = 0.02
_INSTRUMENTS = "theorems/instruments/"


@dataclass(frozen=True)
class Kill:
    test: str
    hung: bool


class Judge:
    """It tries first the tests that are cheap, and that killed other mutants nearby."""

    def __init__(self, surveyed: Sequence[Step], box: float) -> None:
        self.surveyed, self.box = surveyed, box
        self.kills: Counter[tuple[str, str]] = Counter()

    def kill(self, mutant: Mutant, suite: str) -> Kill | None:
        tests = self._candidates(mutant, suite)
        if not tests:
            return None
        last = run_tests(tests, {mutant.path: mutant.source}, self.box)[-1]
        if last.outcome == "passed":
            return None
        hung = last.outcome == "stopped"
        surveyed = next(step for step in self.surveyed if step.test == last.test)
        if hung and last.seconds < HANG * (surveyed.seconds + _OVERHEAD):
            return None
        check_passes_unmutated(last.test)
        self.kills.update([(last.test, mutant.place), (last.test, mutant.path)])
        return Kill(last.test, hung)

    def _candidates(self, mutant: Mutant, suite: str) -> list[str]:
        def cost_of_a_kill(step: Step) -> float:
            odds = 1 + 4 * step.test.startswith(_INSTRUMENTS)
            odds += 20 * self.kills[step.test, mutant.place] + self.kills[step.test, mutant.path]
            return (step.seconds + _OVERHEAD) / odds

        steps = [step for step in self.surveyed if step.test.startswith(f"{suite}/")]
        steps.sort(key=cost_of_a_kill)
        tests = [step.test for step in steps if mutant.place in step.reached]
        if mutant.lingers:
            tests += [step.test for step in steps if step.test.startswith(_INSTRUMENTS)]
            tests += [step.test for step in steps if mutant.path in " ".join(step.reached)]
        return list(dict.fromkeys(tests))


@cache
def check_passes_unmutated(test: str) -> None:
    if run_tests([test], {})[-1].outcome != "passed":
        raise SystemExit(f"{test} fails alone with no mutant; mend that first")
