"""Turn each check of each claim in a test file into one pytest item."""

import traceback
from collections.abc import Generator, Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

from theorems.clashes import clash_in
from theorems.runner.catalogue import all_claims
from theorems.runner.claim import Check, Claim
from theorems.runner.outcome import Outcome, run_check
from theorems.runner.profile import by_profile
from theorems.runner.records import FigureRecord, SentCheck, describe, describe_paper
from theorems.runner.slips import dropped_relation, hidden_namesake
from theorems.runner.trials import Trials, name_of

Node = pytest.Item | pytest.Collector
_HERE = Path(__file__).parent


class Collection:
    """The plugin's part that finds claims. `seed` is None if the run could not report on them."""

    def __init__(self, seed: int | None) -> None:
        self.seed = seed
        self.claims: dict[str, Claim] = {}
        self.searched: set[Path] = set()
        self.collected: set[int] = set()
        self.drawn: set[tuple[str, int]] = set()

    @pytest.hookimpl(wrapper=True)
    def pytest_pycollect_makeitem(
        self, collector: pytest.Collector, obj: object
    ) -> Generator[None, Node | list[Node] | None, list[Node]]:
        usual = yield
        nodes = usual if isinstance(usual, list) else [usual] if usual else []
        if isinstance(obj, Claim):
            nodes = []
        if collector.path in self.searched:
            return nodes
        self.searched.add(collector.path)
        return [*nodes, *(item for claim in Claim.made for item in self._items(claim, collector))]

    def _items(self, claim: Claim, collector: pytest.Collector) -> Iterator["CheckItem"]:
        """The checks that the file attaches, or imports from one that pytest never collects."""
        path, names = collector.path.resolve(), []
        if claim.home == path and {at.method for at in claim.checks} <= {"printed proof", "step"}:
            raise collector.CollectError(f"{claim.id} has no check of its whole statement")
        if hidden := hidden_namesake(claim.home, path.parent):
            raise collector.CollectError(f"{claim.home} is imported for {hidden}; rename one")
        for index, check in enumerate(claim.checks):
            names.append(f"{name_of(check.property)}-{check.method.replace(' ', '-')}")
            imported = check.home.suffix == ".py" and not check.home.match("test_*.py")
            if id(check) in self.collected or not (check.home == path or imported):
                continue
            self._admit(claim, collector)
            self.collected.add(id(check))
            # Not a hyphen, or `-k example-2` would select the second example of every claim.
            suffix = f"#{names.count(names[-1])}" if names[-1] in names[:-1] else ""
            name = f"{claim.id}[{names[-1]}{suffix}]"
            # With the id as text, pytest reads its brackets now as it will again for --lf.
            item = CheckItem.from_parent(collector, name=name, nodeid=f"{collector.nodeid}::{name}")
            item.run, item.claim, item.check = self, claim, check
            item.position = [list(self.claims).index(claim.id), index]
            item.add_marker("claim")
            yield item

    def _admit(self, claim: Claim, collector: pytest.Collector) -> None:
        if self.seed is None:
            raise collector.CollectError(
                "the runner was loaded too late for -n; run `dlfe verify -n 2` instead"
            )
        if self.claims.setdefault(claim.id, claim) is not claim:
            raise collector.CollectError(f"two claims have the id {claim.id}; rename one")

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if report.failed and (clash := clash_in(collector.path.parent)):
            report.longrepr = f"{report.longrepr}\n{clash}"
        if report.skipped and collector.path.is_file() and _has_claims(collector):
            report.outcome = "failed"
            report.longrepr = f"it was skipped, so its claims have no verdict: {report.longrepr}"
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, CheckItem) and report.skipped:
            report.outcome = "failed"
            vars(report).pop("wasxfail", None)
            report.longrepr = f"{item.name} was skipped or excused, so its claim has no verdict"
        return report


def _has_claims(collector: pytest.Collector) -> bool:
    """A file that stopped loading cannot be asked, so this goes by its text."""
    return b"theorems.runner" in collector.path.read_bytes() or (
        collector.config.getoption("markexpr") == "claim"
    )


class CheckItem(pytest.Item):
    """Passes if the check's verdict is the claim's recorded one."""

    run: Collection
    claim: Claim
    check: Check
    position: list[int]

    def runtest(self) -> None:
        outcome = self._outcome()
        sent: SentCheck = {
            "position": self.position,
            "paper": describe_paper(self.claim.paper),
            "claim": describe(self.claim),
            "check": outcome.record(),
        }
        # Reports carry these from the workers of pytest-xdist, wherever those run.
        self.user_properties.append(("dlfe", sent))
        if self.config.getoption("dlfe_report", None):
            sent["paper"]["figures"] = self._new_figures()
        if outcome.verdict != self.claim.recorded:
            message = (
                f"{self.claim.id} is recorded as '{self.claim.recorded}', but this check says "
                f"'{outcome.verdict}' (seed {self.run.seed}).\n{outcome.message}"
            )
            failure = outcome.trials.failure
            if failure and isinstance(failure.cause, BaseException):
                failure.cause.add_note(message)
                raise failure.cause
            pytest.fail(message, pytrace=False)

    def _outcome(self) -> Outcome:
        if fault := self._fault_in_claim():
            return Outcome(self.check, Trials(self.check.property), "inconclusive", fault)
        steps = self.config.getoption("dlfe_shrink", None)
        return run_check(
            self.check,
            name=self.name,
            seed=self.run.seed or 0,
            shrink_steps=by_profile(300, deep=1000) if steps is None else steps,
        )

    def _fault_in_claim(self) -> str:
        if self.claim.unapplied:
            return "one of its checks has no function; write `@claim.example()`, with @ and ()"
        if dropped := dropped_relation(self.check.property):
            return f"`{dropped}` is never judged; put `yield` or `return` before it"
        named = [(f"{self.claim.id} uses", id) for id in self.claim.uses]
        if self.config.getoption("dlfe_report", None):
            figures = self.claim.paper.figures
            named += [(f"the figure {f.title!r} names", id) for f in figures for id in f.claims]
        for role, id in named:
            if not any(claim.id == id for claim in self._known_claims()):
                return f"{role} {id!r}, which is the id of no claim"
        try:
            TopologicalSorter({id: c.uses for id, c in self.run.claims.items()}).prepare()
        except CycleError as cycle:
            if self.claim.id in cycle.args[1]:
                return f"uses goes in a circle: {' -> '.join(reversed(cycle.args[1]))}"
        return ""

    def _known_claims(self) -> Iterator[Claim]:
        """Lazily, since a run of one file has to load its neighbours, and then our own papers."""
        yield from Claim.made
        for path in sorted(self.path.parent.glob("test_*.py")):
            if pytest.Module.from_parent(self.session, path=path).obj:
                yield from Claim.made
        yield from all_claims()

    def _new_figures(self) -> list[FigureRecord]:
        from theorems.report.figures import render_figures

        paper = self.claim.paper
        wanted = {
            (paper.name, number)
            for number, figure in enumerate(paper.figures)
            if not figure.claims or self.claim.id in figure.claims
        }
        numbers = sorted(number for _, number in wanted - self.run.drawn)
        self.run.drawn |= wanted
        return render_figures(paper, numbers)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: None = None) -> str:  # type: ignore[override]
        """An exception from the property on, without the frames of pytest and the runner."""
        if isinstance(excinfo.value, pytest.fail.Exception):
            return str(excinfo.value)
        frames = traceback.TracebackException.from_exception(excinfo.value)
        ours = [i for i, frame in enumerate(frames.stack) if Path(frame.filename).parent == _HERE]
        del frames.stack[: max(ours, default=-1) + 1]
        return "".join(frames.format())

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
