import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def run():
    """`python -m` in a folder, with more environment variables. Gives the status and output."""

    def start(folder, *arguments, **variables):
        result = subprocess.run(
            [sys.executable, "-m", *arguments],
            cwd=folder,
            env=os.environ | {"PYTHONIOENCODING": "utf-8", "PYTEST_ADDOPTS": ""} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding=variables.get("PYTHONIOENCODING", "utf-8"),
        )
        return result.returncode, result.stdout

    return start
