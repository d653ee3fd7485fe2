"""Switches the runner on for this folder. No entry point does, so other test runs never see it."""

import pytest


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    # Only a project's top conftest.py may set `pytest_plugins`.
    pluginmanager.import_plugin("theorems.plugin")
