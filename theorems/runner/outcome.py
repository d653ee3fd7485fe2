"""Run one check, and say what it showed."""

import zlib
from dataclasses import dataclass

from theorems.runner.claim import Check
from theorems.runner.proof_records import DerivationRecord
from theorems.runner.records import CheckRecord, margin_record
from theorems.runner.relations import Relation, Relations, Undecided, Verdict
from theorems.runner.sides import snapshot
from theorems.runner.trials import Trials, explore, name_of


@dataclass(frozen=True)
class Outcome:
    check: Check
    trials: Trials
    verdict: Verdict
    message: str
    proof: DerivationRecord | None = None

    def record(self) -> CheckRecord:
        check, trials = self.check, self.trials
        record: CheckRecord = {
            "name": name_of(check.property),
            "method": check.method,
            "evidence": check.evidence,
            "verdict": self.verdict,
            "instances": trials.conclusive,
            "inconclusive": trials.inconclusive,
            "sizes": _sizes(check),
            "spread": _spread(trials) if check.method == "for all" else {},
            "worst_margin": margin_record(trials.worst),
            "detail": self.message,
        }
        if self.proof:
            record["derivation"] = self.proof
        return record


def run_check(check: Check, *, name: str, seed: int, shrink_steps: int) -> Outcome:
    """The seed is mixed with the name, so that a check's instances depend on no other check."""

    def where_it_counts(*arguments: object) -> Relations:
        if check.unless and check.unless(arguments[0]):
            return Undecided(name_of(check.unless).replace("_", " "))
        return check.property(*arguments)

    proof = check.derivation.record() if check.derivation else None
    if proof and (fault := _fault_in_proof(proof, check.fails_at)):
        return Outcome(check, Trials(check.property), "inconclusive", fault, proof)
    if check.strategy is None:
        trials = Trials(check.property)
        any(trials.run(tuple(map(snapshot, case))) for case in check.cases)
    else:
        trials = explore(
            where_it_counts,
            check.strategy,
            wanted=check.wanted,
            seed=(seed << 32) + zlib.crc32(name.encode()),
            shrink_steps=shrink_steps,
        )
    verdict, message = _conclusion(check, trials)
    if proof and not _numbers_agree(trials, check.fails_at):
        verdict, message = "inconclusive", f"the instances disagree with the checker. {message}"
    return Outcome(check, trials, verdict, message, proof)


def _fault_in_proof(proof: DerivationRecord, fails_at: str) -> str:
    if not fails_at:
        return proof["fault"]
    if proof["rejected_at"] == fails_at:
        return ""
    return f"it was to be rejected at ({fails_at}), but: {proof['fault'] or 'it is accepted'}"


def _numbers_agree(trials: Trials, fails_at: str) -> bool:
    """Whether the first line to fail on an instance is the rejected one, or there is neither."""
    if not (trials.failure and fails_at):
        return not (trials.failure or fails_at)
    return f" ({fails_at}): " in getattr(trials.failure.cause, "note", "")


def _conclusion(check: Check, trials: Trials) -> tuple[Verdict, str]:
    if trials.used_floats and check.evidence not in ("numeric", "derived"):
        return "inconclusive", f"the evidence is called {check.evidence}, but compares floats"
    if trials.used_balls and check.evidence in ("exact", "symbolic"):
        return "inconclusive", f"the evidence is called {check.evidence}, but compares balls"
    if trials.failure:
        violated = isinstance(trials.failure.cause, Relation)
        return (
            "refuted" if violated else "inconclusive",
            f"{name_of(check.property)}: {trials.failure}",
        )
    wanted = check.wanted or len(check.cases)
    if trials.conclusive < wanted:
        return "inconclusive", (
            f"only {trials.conclusive} of {wanted} instances were distinct and conclusive. "
            f"Last doubt: {trials.last_doubt or 'none'}"
        )
    return "holds", ""


def _sizes(check: Check) -> list[list[int | tuple[int, ...]]]:
    """The sizes at which an identity is proved. An argument that is no size is left out."""
    cases = check.cases if check.method in ("identity", "step") else ()
    sizes = ([size for size in case if isinstance(size, int | tuple)] for case in cases)
    return [case for case in sizes if case]


def _spread(trials: Trials) -> dict[str, dict[str, int]]:
    def order(facet: tuple[str, str]) -> tuple[str, str]:
        return facet[0].lower(), facet[1].partition(" ")[0].zfill(9)

    spread: dict[str, dict[str, int]] = {}
    for name, value in sorted(trials.spread, key=order):
        spread.setdefault(name, {})[value] = trials.spread[name, value]
    return spread
