"""Run pytest in a fork of this process, with some modules' source replaced.

This process has loaded the libraries but none of the project, so each fork starts afresh.
"""

import gc
import importlib
import json
import os
import resource
import signal
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.machinery import PathFinder, SourceFileLoader

import pytest

_LIBRARIES = (
    "hypothesis.extra.numpy",
    "hypothesis.strategies",
    "_hypothesis_pytestplugin",
    "pdb",
    "scipy.integrate",
    "scipy.stats",
    "sklearn.base",
    "sklearn.discriminant_analysis",
    "sympy",
)
_OPTIONS = (
    "theorems -c pyproject.toml --dlfe-shrink=0 --assert=plain --capture=no --tb=no "
    "-p _hypothesis_pytestplugin -p no:cacheprovider -p no:faulthandler -p no:logging"
)
_MEMORY = 4 * 2**30

# The survey's modules add each function's place here as it is called.
reached: set[str] = set()


@dataclass(frozen=True)
class Step:
    """One test, its CPU time, and whether it "passed", "failed" or was "stopped" by the box."""

    test: str
    outcome: str
    seconds: float
    reached: Sequence[str] = ()


def warm_up() -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for name in _LIBRARIES:
        importlib.import_module(name)
    gc.freeze()


def run_tests(tests: Sequence[str], sources: Mapping[str, str], box: float = 0) -> list[Step]:
    """Run tests or whole files in order, until one fails or `box` CPU-seconds are used up."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            _be_the_child(tests, sources, box, writer)
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        events = [json.loads(line) for line in pipe if line.endswith("\n")]
    _, status, usage = os.wait4(child, 0)
    steps = [Step(*event) for event in events if event[1] != "started"]
    test, outcome, started, _ = events[-1]
    if outcome == "started":
        stopped = os.waitstatus_to_exitcode(status) == -signal.SIGPROF
        seconds = usage.ru_utime + usage.ru_stime - started
        steps.append(Step(test, "stopped" if stopped else "failed", seconds))
    return steps


def _be_the_child(tests: Sequence[str], sources: Mapping[str, str], box: float, pipe: int) -> None:
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    signal.setitimer(signal.ITIMER_PROF, box)
    sys.meta_path.insert(0, _Replacements(sources))
    plan = _Plan(tests, pipe)
    # A project that cannot be imported fails its first test.
    plan.tell(tests[0], "started", time.process_time())
    pytest.main(_OPTIONS.split(), plugins=[plan])


class _Replacements:
    """An import hook. It reads and writes no bytecode, which could outlive the mutant."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = {os.path.abspath(path): source for path, source in sources.items()}

    def find_spec(self, name, path, target=None):
        spec = PathFinder.find_spec(name, path) if name.startswith("dlfe.") else None
        if spec and spec.origin in self.sources:
            spec.loader = SourceFileLoader(name, spec.origin)
            spec.loader.get_code = lambda _: compile(self.sources[spec.origin], spec.origin, "exec")
        return spec


class _Plan:
    """A pytest plugin that collects each file only when its turn comes."""

    def __init__(self, tests: Sequence[str], pipe: int) -> None:
        self.tests, self.pipe, self.failed = tests, pipe, False

    def tell(self, test: str, outcome: str, seconds: float) -> None:
        os.write(self.pipe, f"{json.dumps([test, outcome, seconds, sorted(reached)])}\n".encode())
        reached.clear()

    def pytest_collection(self) -> bool:
        return True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.failed |= report.failed

    def pytest_runtestloop(self, session: pytest.Session) -> None:
        for item in self._items(session):
            started = time.process_time()
            self.tell(item.nodeid, "started", started)
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
            outcome = "failed" if self.failed else "passed"
            self.tell(item.nodeid, outcome, time.process_time() - started)
            if self.failed:
                break
        os._exit(0)

    def _items(self, session: pytest.Session) -> Iterator[pytest.Item]:
        collected = cache(lambda file: list(session.perform_collect([file])))
        for test in self.tests:
            self.tell(test, "started", time.process_time())
            file = test.partition("::")[0]
            yield from (item for item in collected(file) if test in (file, item.nodeid))
