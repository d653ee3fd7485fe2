"""Run one check, and say what it showed."""

import zlib
from dataclasses import asdict, dataclass
from typing import Any

from theorems.runner.claim import Check
from theorems.runner.relations import Verdict
from theorems.runner.trials import Trials, explore


@dataclass(frozen=True)
class Outcome:
    check: Check
    trials: Trials
    verdict: Verdict
    message: str

    def record(self) -> dict[str, Any]:
        """In built-in types alone, which is all that pytest-xdist can carry."""
        check, trials = self.check, self.trials
        return {
            "name": check.property.__name__,
            "method": check.method,
            "evidence": check.evidence,
            "verdict": self.verdict,
            "instances": trials.conclusive,
            "inconclusive": trials.inconclusive,
            "sizes": _sizes(check),
            "worst_margin": trials.worst and asdict(trials.worst),
            "detail": self.message,
        }


def run_check(check: Check, *, name: str, seed: int, shrink_steps: int) -> Outcome:
    """The seed is mixed with the name, so that a check's instances depend on no other check."""
    if check.strategy is None:
        trials = Trials(check.property)
        any(trials.run(case) for case in check.cases)
    else:
        trials = explore(
            check.property,
            check.strategy,
            wanted=check.wanted,
            seed=(seed << 32) + zlib.crc32(name.encode()),
            shrink_steps=shrink_steps,
        )
    return Outcome(check, trials, *_conclusion(check, trials))


def _conclusion(check: Check, trials: Trials) -> tuple[Verdict, str]:
    if trials.used_floats and check.evidence != "numeric":
        return "inconclusive", f"the evidence is called {check.evidence}, but compares floats"
    if trials.failure:
        raised = isinstance(trials.failure.cause, Exception)
        return "inconclusive" if raised else "refuted", str(trials.failure)
    wanted = check.wanted or len(check.cases)
    if trials.conclusive < wanted:
        return "inconclusive", (
            f"only {trials.conclusive} of {wanted} instances were distinct and conclusive. "
            f"Last doubt: {trials.last_doubt or 'none'}"
        )
    return "holds", ""


def _sizes(check: Check) -> list[list[Any]]:
    """The sizes at which an identity is proved. An argument that is no size is left out."""
    cases = check.cases if check.method == "identity" else ()
    sizes = ([size for size in case if isinstance(size, int | tuple)] for case in cases)
    return [case for case in sizes if case]
