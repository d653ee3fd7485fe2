"""The pytest side of the runner: options, one test item a check, and the closing summary."""

import json
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from theorems.runner.claim import Check, Claim
from theorems.runner.outcome import run_check
from theorems.runner.profile import by_profile
from theorems.runner.table import table_lines
from theorems.runner.verdicts import Record, build_report, describe

SEED = pytest.StashKey[int]()


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("dlfe")
    group.addoption(
        "--dlfe-report", metavar="DIR", type=Path, help="write verdicts.json and index.html to DIR"
    )
    group.addoption(
        "--dlfe-shrink",
        metavar="STEPS",
        type=int,
        help="steps spent on shrinking each counterexample (default 300, or 1000 in a deep run)",
    )


class CheckItem(pytest.Item):
    """Passes if the check's verdict is the claim's recorded one."""

    def __init__(self, *, claim: Claim, check: Check, **node: Any) -> None:
        super().__init__(**node)
        self.claim, self.check, self.position = claim, check, 0

    def runtest(self) -> None:
        steps = self.config.getoption("dlfe_shrink")
        outcome = run_check(
            self.check,
            name=self.name,
            seed=self.config.stash[SEED],
            shrink_steps=by_profile(300, deep=1000) if steps is None else steps,
        )
        record = {
            "position": self.position,
            "claim": describe(self.claim),
            "check": outcome.record(),
        }
        # Reports carry these from the workers of pytest-xdist, wherever those run.
        self.user_properties.append(("dlfe", record))
        if outcome.verdict != self.claim.recorded:
            message = (
                f"{self.claim.id} is recorded as '{self.claim.recorded}', but this check says "
                f"'{outcome.verdict}' (seed {self.config.stash[SEED]}).\n{outcome.message}"
            )
            failure = outcome.trials.failure
            if failure and isinstance(failure.cause, Exception):
                failure.cause.add_note(message)
                raise failure.cause
            pytest.fail(message, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def items_of(claim: Claim, collector: pytest.Collector) -> Iterator[CheckItem]:
    if not claim.checks:
        raise collector.CollectError(f"{claim.id} has no check, so it can have no verdict")
    names: list[str] = []
    for check in claim.checks:
        name = f"{check.property.__name__}-{check.method.replace(' ', '-')}"
        names.append(name)
        # Not a hyphen, or `-k example-2` would select the second example of every claim.
        suffix = f"#{names.count(name)}" if names.count(name) > 1 else ""
        yield CheckItem.from_parent(
            collector, name=f"{claim.id}[{name}{suffix}]", claim=claim, check=check
        )


class Verification:
    """One run's plugin. Under pytest-xdist, the controller's copy receives every record."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.records: list[Record] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        # Hypothesis has loaded its profile by now, and no worker has been started yet.
        self.config.stash[SEED] = self._seed()

    def _seed(self) -> int:
        if hasattr(self.config, "workerinput"):
            return int(self.config.workerinput["dlfe_seed"])
        given = self.config.getoption("hypothesis_seed")
        if given is None:
            return by_profile(0, deep=secrets.randbits(32))
        if not given.isdecimal():
            raise pytest.UsageError(f"--hypothesis-seed must be a whole number, not {given!r}")
        return int(given)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["dlfe_seed"] = self.config.stash[SEED]

    def pytest_pycollect_makeitem(
        self, collector: pytest.Collector, obj: object
    ) -> list[CheckItem] | None:
        return list(items_of(obj, collector)) if isinstance(obj, Claim) else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for position, item in enumerate(items):
            if isinstance(item, CheckItem):
                item.position = position

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        properties: dict[str, Any] = dict(report.user_properties)
        if report.when == "call" and "dlfe" in properties:
            self.records.append(properties["dlfe"])

    def pytest_terminal_summary(self, terminalreporter: Any, exitstatus: int) -> None:
        if not self.records or hasattr(self.config, "workerinput"):
            return
        profile = by_profile("default", deep="deep")
        seed, passed = self.config.stash[SEED], exitstatus == pytest.ExitCode.OK
        report = build_report(self.records, profile=profile, seed=seed, passed=passed)
        terminalreporter.section("verdicts")
        for line in table_lines(report):
            terminalreporter.line(line)
        if directory := self.config.getoption("dlfe_report"):
            _write_report(report, directory)
            terminalreporter.line(f"Report: {directory / 'index.html'}")


def _write_report(report: Record, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "verdicts.json").write_text(json.dumps(report, indent=1) + "\n", encoding="utf-8")
    # Imported here, so that a run with no report does not pay for it.
    from theorems.report import write_page

    write_page(report, directory)
