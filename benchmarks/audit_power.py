"""How often the default audit finds a known failure, and how often it raises a false alarm.

Run with `python -m benchmarks.audit_power [SEEDS]`. It takes 15 CPU-minutes.
"""

import sys
from functools import partial

from benchmarks.known_criteria import NEAR_MISSES, SOUND
from benchmarks.timing import timed
from theorems import audit


def timed_audits(criterion, seeds, laws=None):
    runs = [timed(partial(audit, criterion, seed=seed, laws=laws), 1) for seed in seeds]
    return [card for card, _ in runs], sorted(seconds for _, seconds in runs)


def power(seeds):
    """Each law has its own instances, so trying one alone gives the finding of a whole audit."""
    print("| Near miss | Law | Found | Slowest |\n|---|---|---|---|")
    total = 0
    for criterion, law in NEAR_MISSES.items():
        cards, seconds = timed_audits(criterion, seeds, [law])
        found = sum(card[law].verdict == "refuted" for card in cards)
        total += found
        print(
            f"| {criterion.__name__} | {law} | {found}/{len(seeds)} | {seconds[-1]:.1f} s |",
            flush=True,
        )
    print(f"\nFound {total} of {len(NEAR_MISSES) * len(seeds)} failures.\n")


def false_alarms(seeds):
    """Whole audits. An alarm is any verdict but "holds" on a law that theory says is obeyed."""
    print("| Sound criterion | False alarms | Median | Slowest |\n|---|---|---|---|")
    for criterion, laws in SOUND.items():
        cards, seconds = timed_audits(criterion, seeds)
        alarms = [(card.seed, card[law]) for card in cards for law in laws]
        alarms = [alarm for alarm in alarms if alarm[1].verdict != "holds"]
        print(
            f"| {criterion.__name__} | {len(alarms)}/{len(laws) * len(seeds)} "
            f"| {seconds[len(seconds) // 2]:.1f} s | {seconds[-1]:.1f} s |",
            flush=True,
        )
        for seed, finding in alarms:
            print(f"seed {seed}: {finding}", file=sys.stderr)


def main(seeds=20):
    power(range(seeds))
    false_alarms(range(seeds))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
