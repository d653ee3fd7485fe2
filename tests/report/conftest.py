import pytest

from theorems.runner.outcome import run_check
from theorems.runner.records import build_report, describe, describe_paper


@pytest.fixture(scope="session")
def report_of():
    """Run some claims, and give the object that verdicts.json would hold."""

    def run(*claims):
        checks = [(claim, check) for claim in claims for check in claim.checks]
        records = [
            {
                "position": [position],
                "paper": describe_paper(claim.paper),
                "claim": describe(claim),
                "check": run_check(check, name=claim.id, seed=0, shrink_steps=0).record(),
            }
            for position, (claim, check) in enumerate(checks)
        ]
        return build_report(records, profile="default", seed=1234567, passed=True)

    return run
