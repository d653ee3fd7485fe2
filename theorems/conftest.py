"""Switches the runner on for this folder. No entry point does, so other test runs never see it."""

import pytest

from theorems.runner.plugin import Verification, add_options
from theorems.runner.profile import register_deep_profile

register_deep_profile()


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Verification(config), "dlfe-verification")
    # Checks are few and long, so pytest-xdist balances them best one at a time.
    if getattr(config.option, "maxschedchunk", 0) is None:
        config.option.maxschedchunk = 1
