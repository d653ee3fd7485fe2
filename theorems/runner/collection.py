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
from theorems.runner.trials import Trials, name_of

Node = pytest.Item | pytest.Collector
_HERE = Path(__file__).parent


class Collection:
    """The plugin's part that finds claims. `seed` is None if the run could not report on them."""

    def __init__(self, seed: int | None) -> None:
        self.seed = seed
        self.claims: dict[str, Claim] = {}
        self.drawn: set[tuple[str, int]] = set()

    @pytest.hookimpl(wrapper=True)
    def pytest_pycollect_makeitem(
        self, collector: pytest.Collector, obj: object
    ) -> Generator[None, Node | list[Node] | None, list[Node]]:
        usual = yield
        nodes = usual if isinstance(usual, list) else [usual] if usual else []
        # A file's claims are those that it makes, named or not, and those that it imports from a
        # file that pytest would never collect.
        path = collector.path.resolve()
        claims = [claim for claim in Claim.made if claim.home == path]
        if isinstance(obj, Claim):
            nodes = []
            claims += [obj] * (not obj.home.match("test_*.py"))
        return [*nodes, *(item for claim in claims for item in self._new_items(claim, collector))]

    def _new_items(self, claim: Claim, collector: pytest.Collector) -> Iterator["CheckItem"]:
        if self.claims.get(claim.id) is claim:
            return
        if self.seed is None:
            raise collector.CollectError(
                "the runner was loaded too late for -n; run `dlfe verify -n 2` instead"
            )
        if claim.id in self.claims:
            raise collector.CollectError(f"two claims have the id {claim.id}; rename one")
        if all(check.method == "printed proof" for check in claim.checks):
            raise collector.CollectError(f"{claim.id} has no check, so it can have no verdict")
        self.claims[claim.id] = claim
        names: list[str] = []
        for index, check in enumerate(claim.checks):
            names.append(f"{name_of(check.property)}-{check.method.replace(' ', '-')}")
            # Not a hyphen, or `-k example-2` would select the second example of every claim.
            suffix = f"#{names.count(names[-1])}" if names[-1] in names[:-1] else ""
            name = f"{claim.id}[{names[-1]}{suffix}]"
            # With the id as text, pytest reads its brackets now as it will again for --lf.
            item = CheckItem.from_parent(collector, name=name, nodeid=f"{collector.nodeid}::{name}")
            item.run, item.claim, item.check = self, claim, check
            item.position = [len(self.claims), index]
            item.add_marker("claim")
            yield item

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if report.failed and (clash := clash_in(collector.path.parent)):
            report.longrepr = f"{report.longrepr}\n{clash}"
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
        if self.config.getoption("dlfe_report"):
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
        if fault := self._fault_in_uses():
            return Outcome(self.check, Trials(self.check.property), "inconclusive", fault)
        steps = self.config.getoption("dlfe_shrink")
        return run_check(
            self.check,
            name=self.name,
            seed=self.run.seed or 0,
            shrink_steps=by_profile(300, deep=1000) if steps is None else steps,
        )

    def _fault_in_uses(self) -> str:
        for id in self.claim.uses:
            if not any(claim.id == id for claim in self._known_claims()):
                return f"{self.claim.id} uses {id!r}, which is the id of no claim"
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
