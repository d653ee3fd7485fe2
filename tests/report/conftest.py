from importlib import import_module
from pathlib import Path

import pytest

import theorems
from theorems.runner.claim import Claim
from theorems.runner.outcome import run_check
from theorems.runner.verdicts import build_report, describe


@pytest.fixture(scope="session")
def suite_claims():
    """Every claim of the suite, collected but not run."""
    root = Path(theorems.__file__).parent
    names = [
        path.relative_to(root.parent).with_suffix("").parts for path in root.rglob("test_*.py")
    ]
    modules = [import_module(".".join(name)) for name in sorted(names)]
    return [c for module in modules for c in vars(module).values() if isinstance(c, Claim)]


@pytest.fixture(scope="session")
def report_of():
    """Run some claims, and give the object that verdicts.json would hold."""

    def run(*claims):
        checks = [(claim, check) for claim in claims for check in claim.checks]
        records = [
            {
                "position": position,
                "claim": describe(claim),
                "check": run_check(check, name=claim.id, seed=0, shrink_steps=0).record(),
            }
            for position, (claim, check) in enumerate(checks)
        ]
        return build_report(records, profile="default", seed=1234567, passed=True)

    return run
