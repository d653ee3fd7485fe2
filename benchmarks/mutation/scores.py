"""The shares of mutants killed, with and without those that are listed as equivalent."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from scipy.stats import binomtest

from benchmarks.mutation.judge import Kill
from benchmarks.mutation.mutants import PACKAGES, Mutant

_LIST = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8"))
EQUIVALENT = {name for group in _LIST["equivalent"] for name in group["mutants"]}


@dataclass(frozen=True)
class Result:
    mutant: Mutant
    kill: Kill | None

    @property
    def is_equivalent(self) -> bool:
        """A listed mutant that is killed counts as any other."""
        return not self.kill and self.mutant.name in EQUIVALENT

    def killed_by(self, suites: tuple[str, ...]) -> bool:
        return self.kill is not None and self.kill.test.startswith(suites)

    def __str__(self) -> str:
        if self.kill:
            fate = f"{'hangs' if self.kill.hung else 'fails'} {self.kill.test}"
        else:
            fate = "equivalent" if self.is_equivalent else "survives"
        return f"{self.mutant.name}  {fate}"


def table(results: Sequence[Result], *, sampled: bool) -> Iterator[str]:
    yield (
        "| Package | `theorems`, outside validation | less equivalents (target 90%) "
        "| With `tests`, of all | less equivalents (target 98%) |"
    )
    yield "|---|---|---|---|---|"
    for package in (*PACKAGES, "all"):
        own = [result for result in results if package in (result.mutant.package, "all")]
        outside = [result for result in own if not result.mutant.is_validation]
        cells = [
            _share([result.killed_by(suites) for result in counted], sampled and package == "all")
            for group, suites in [(outside, ("theorems",)), (own, ("theorems", "tests"))]
            for counted in (group, [result for result in group if not result.is_equivalent])
        ]
        if own:
            yield f"| {package} | {' | '.join(cells)} |"


def _share(killed: Sequence[bool], interval: bool) -> str:
    if not killed:
        return "none"
    text = f"{sum(killed)}/{len(killed)} = {sum(killed) / len(killed):.1%}"
    if not interval:
        return text
    low, high = binomtest(sum(killed), len(killed)).proportion_ci(method="wilson")
    return f"{text} ({100 * low:.1f}–{100 * high:.1f})"
