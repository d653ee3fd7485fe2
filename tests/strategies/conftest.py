import pytest
from hypothesis import HealthCheck, find, given, settings

REPEATABLE = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


@pytest.fixture(scope="session")
def draws():
    """The examples that a test of that size would see, as a list."""

    def collect(strategy, count=100):
        seen = []

        @settings(REPEATABLE, max_examples=count)
        @given(strategy)
        def record(value):
            seen.append(value)

        record()
        return seen

    return collect


@pytest.fixture(scope="session")
def shrunk():
    return lambda strategy, fails: find(
        strategy, fails, settings=settings(REPEATABLE, max_examples=500)
    )
