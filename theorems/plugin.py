"""The pytest plugin: `pytest_plugins = ["theorems.plugin"]` in a conftest.py switches it on.

PYTEST_DONT_REWRITE
"""

import secrets
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from theorems.runner.collection import Collection
from theorems.runner.profile import by_profile, register_deep_profile
from theorems.runner.records import Report, SentCheck, build_report
from theorems.runner.table import table_lines

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter
    from xdist.workermanage import WorkerController

register_deep_profile()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("dlfe")
    group.addoption(
        "--dlfe-report",
        metavar="DIR",
        type=Path,
        help="write verdicts.json, index.html and verdicts.tex to DIR",
    )
    group.addoption(
        "--dlfe-shrink",
        metavar="STEPS",
        type=int,
        help="steps spent on shrinking each counterexample (default 300, or 1000 in a deep run)",
    )


@pytest.hookimpl(trylast=True)  # After Hypothesis has loaded its profile.
def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "claim: a check of a dlfe claim")
    worker = getattr(config, "workerinput", None)
    seed = _seed(config) if worker is None else worker.get("dlfe_seed")
    config.pluginmanager.register(Collection(seed), "dlfe-collection")
    if worker is None:
        config.pluginmanager.register(Verdicts(config, seed), "dlfe-verdicts")
    # Checks are few and long, so pytest-xdist balances them best one at a time.
    if getattr(config.option, "maxschedchunk", 0) is None:
        config.option.maxschedchunk = 1


def _seed(config: pytest.Config) -> int:
    given = config.getoption("hypothesis_seed", None)
    if given is None:
        return by_profile(0, deep=secrets.randbits(32))
    if not given.isdecimal():
        raise pytest.UsageError(f"--hypothesis-seed must be a whole number, not {given!r}")
    return int(given)


class Verdicts:
    """Gathers the records of the checks, wherever they ran, and ends the run with their table."""

    def __init__(self, config: pytest.Config, seed: int) -> None:
        self.seed = seed
        self.records: list[SentCheck] = []
        self.report: Report | None = None
        self.ending = ""
        given = config.getoption("dlfe_report", None)
        self.directory = given and check_directory(config.invocation_params.dir / given)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: "WorkerController") -> None:
        node.workerinput["dlfe_seed"] = self.seed

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            self.records += [sent for name, sent in report.user_properties if name == "dlfe"]  # type: ignore[misc]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not self.records:
            options = session.config.option
            if (self.directory or options.markexpr == "claim") and not options.collectonly:
                self.ending = "No claim was checked."
                if self.directory and (self.directory / "verdicts.json").exists():
                    self.ending += f" The report in {self.directory} is that of an earlier run."
                session.exitstatus = session.exitstatus or pytest.ExitCode.NO_TESTS_COLLECTED
            return
        self.report = build_report(
            self.records,
            profile=by_profile("default", deep="deep"),
            seed=self.seed,
            passed=session.exitstatus == pytest.ExitCode.OK,
        )
        if self.directory:
            # Imported here, so that a run with no report does not pay for it.
            from theorems.report import write_report

            try:
                write_report(self.report, self.directory)
                self.ending = f"Report: {self.directory / 'index.html'}"
            except OSError as error:
                self.ending = f"The report could not be written: {error}"
                session.exitstatus = pytest.ExitCode.INTERNAL_ERROR

    def pytest_terminal_summary(self, terminalreporter: "TerminalReporter") -> None:
        if self.report:
            terminalreporter.section("verdicts")
            for line in table_lines(self.report):
                terminalreporter.line(line)
        if self.ending:
            terminalreporter.line(self.ending)


def check_directory(directory: Path) -> Path:
    """Refuse before the run, rather than lose its results after it."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=directory).close()
    except OSError as error:
        raise pytest.UsageError(
            f"--dlfe-report must name a folder that can be written to, and {directory} is none "
            f"({error.strerror})"
        ) from None
    return directory
