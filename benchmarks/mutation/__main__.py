"""Mutate dlfe in a temporary copy of the checkout, and print the shares of mutants killed."""

import os

# The linear algebra libraries read these once, as NumPy loads. Forks need a single thread.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import argparse
import compileall
import contextlib
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.mutation.faults import seeded_faults
from benchmarks.mutation.judge import Judge
from benchmarks.mutation.mutants import PACKAGES, Mutant, mutants_of, mutated_files
from benchmarks.mutation.process import warm_up
from benchmarks.mutation.scores import EQUIVALENT, Result, table
from benchmarks.mutation.survey import survey

CHECKOUT = Path(__file__).parents[2]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.mutation", description=__doc__)
    add = parser.add_argument
    add("--sample", metavar="N", type=int, help="try N random mutants (default all; 0 for none)")
    add("--seed", metavar="S", type=int, default=0, help="the sample's seed (default 0)")
    add("--only", metavar="PATH", type=Path, default="dlfe", help="a package or a file of dlfe")
    add("--box", metavar="SECONDS", type=float, default=6, help="CPU for each suite (default 6)")
    add("--survey", metavar="FILE", type=Path, help="keep the survey of the tests for later runs")
    options = parser.parse_args()
    if (options.sample or 0) < 0 or not options.box > 0:
        parser.error("--sample must be at least 0, and --box above 0")
    with contextlib.chdir(CHECKOUT):
        options.files = [
            path for path in mutated_files() if Path(path).is_relative_to(options.only)
        ]
    if not options.files:
        parser.error(f"--only {options.only} names no file; choose within {', '.join(PACKAGES)}")
    options.survey = options.survey.resolve() if options.survey else Path("survey.json")
    return options


@contextlib.contextmanager
def in_a_copy() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as copy, contextlib.chdir(copy):
        for folder in ("dlfe", "strategies", "theorems", "tests"):
            shutil.copytree(CHECKOUT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(CHECKOUT / "pyproject.toml", copy)
        Path("setup.cfg").write_text("[mutmut]\nsource_paths = dlfe\n", encoding="utf-8")
        compileall.compile_dir(copy, quiet=1)
        sys.path.insert(0, os.getcwd())
        yield


def tried(judge: Judge, mutant: Mutant, suites: list[str]) -> Result:
    kills = (judge.kill(mutant, suite) for suite in suites)
    result = Result(mutant, next(filter(None, kills), None))
    print(result, file=sys.stderr, flush=True)
    return result


def main() -> None:
    options = parse_options()
    with in_a_copy():
        mutants = [mutant for path in options.files for mutant in mutants_of(path)]
        faults = [fault for fault in seeded_faults() if fault.path in options.files]
        size = len(mutants) if options.sample is None else min(options.sample, len(mutants))
        chosen = random.Random(options.seed).sample(mutants, size)
        warm_up()
        judge = Judge(survey(options.survey), options.box)

        missed = [fault for fault in faults if not tried(judge, fault, ["theorems"]).kill]
        results = [
            tried(judge, mutant, ["tests", "theorems"][:: 1 if mutant.is_validation else -1])
            for mutant in chosen
        ]

        print(f"`theorems` kills {len(faults) - len(missed)} of {len(faults)} seeded faults.")
        hangs = sum(result.kill.hung for result in results if result.kill)
        print(f"Tried {size} of {len(mutants)} mutants; {hangs} of the kills are hangs.\n")
        print(*table(results, sampled=size < len(mutants)), sep="\n")
        for name in sorted(EQUIVALENT - {mutant.name for mutant in mutants}):
            if name.partition("::")[0] in options.files:
                print(f"Listed as equivalent, but no longer a mutant: {name}")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
