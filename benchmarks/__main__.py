"""Print the library's speed ratios, with the accuracy reached."""

import subprocess
import sys

# Each in a new process, since a child's peak memory starts from its parent's.
for section in ("measures", "bayes_errors", "optima", "maximize", "memory", "interfaces"):
    subprocess.run([sys.executable, "-m", f"benchmarks.{section}"], check=True)
