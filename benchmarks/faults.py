"""Put one fault at a time into `dlfe`, and see that a run fails. It needs `fork`, so Linux.

The claims must catch every fault in a function that a paper's statement rests on. The other
functions appear in no paper, and `tests` must catch theirs.
"""

import inspect
import multiprocessing
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import FunctionType

import pytest

import dlfe
from dlfe import measures, ye
from dlfe.criteria import literature
from dlfe.problems.gaussian import is_mixture

ROOT = Path(__file__).parents[1]


def _scaled(factor: float) -> Callable[..., object]:
    def fault(function: Callable[..., object], *arguments: object, **options: object) -> object:
        result = function(*arguments, **options)
        if isinstance(result, tuple | list):
            return type(result)([*result[:-1], factor * result[-1]])
        return factor * result

    return fault


def _equal_priors(function: Callable[..., object], problem, *arguments, **options) -> object:
    if is_mixture(problem):
        weights, means, covariances, labels = problem.components
        weights = weights / problem.priors[labels] / problem.n_classes
        problem = dlfe.MixtureProblem(weights, means, covariances, labels)
    return function(problem, *arguments, **options)


BIASES = {"times 1.001": _scaled(1.001), "times 0.999": _scaled(0.999)}
OF_A_PROBLEM = BIASES | {"equal priors": _equal_priors}
ANSWERS = {"always true": lambda *_, **__: True, "always false": lambda *_, **__: False}

# A function, its faults, and the claims that are to catch them, as `-k` takes them.
IN_THE_PAPERS = [
    (dlfe.lda, OF_A_PROBLEM, "lda-eigenvectors"),
    (dlfe.hda, OF_A_PROBLEM, "proposition-3-mmi"),
    (dlfe.mmi, OF_A_PROBLEM, "proposition-5 and mmi_optima"),
    (dlfe.kumar_andreou, OF_A_PROBLEM, "equation-10"),
    (dlfe.non_gaussianity, OF_A_PROBLEM, "unsupervised-recovery"),
    (dlfe.bayes_error, OF_A_PROBLEM, "equation-16 or example-4"),
    (dlfe.class_entropy, OF_A_PROBLEM, "equation-14"),
    (dlfe.equivocation, OF_A_PROBLEM, "equation-14"),
    (dlfe.entropy, OF_A_PROBLEM, "equation-14"),
    (dlfe.conditional_entropy, OF_A_PROBLEM, "equation-14"),
    (dlfe.mutual_information, OF_A_PROBLEM, "proposition-3-mmi"),
    (dlfe.negentropy, OF_A_PROBLEM, "proposition-3-mmi"),
    (dlfe.conditional_negentropy, OF_A_PROBLEM, "proposition-3-mmi"),
    (dlfe.gaussian_entropy, OF_A_PROBLEM, "negentropy-properties or equation-20 or equation-25"),
    (dlfe.conditional_gaussian_entropy, OF_A_PROBLEM, "equation-25"),
    (dlfe.class_negentropies, BIASES, "equation-25"),
    (dlfe.is_hog, ANSWERS, "hierarchy-strict or equation-36"),
    (dlfe.is_kah, ANSWERS, "hierarchy-strict"),
    (dlfe.is_zil, ANSWERS, "hierarchy-strict"),
    (dlfe.is_kah_as_printed, ANSWERS, "figure-1-kah or proposition-4-hog-kah"),
    (dlfe.is_sufficient, ANSWERS, "figure-3-zil"),
    (ye.criterion, BIASES, "ye-families-optimal"),
    (ye.are_equivalent, ANSWERS, "ye-equivalence-relation or ye-loog-equivalence"),
    (ye.Families.reduced_criterion, BIASES, "loog-completeness"),
    (ye.Dataset.between_factor.fget, BIASES, "ye-scatter-sum"),
]
# The same, with the folder of `tests` that is to catch them.
ELSEWHERE = [
    (literature.pca, OF_A_PROBLEM, "criteria"),
    (literature.trace_ratio, OF_A_PROBLEM, "criteria"),
    (literature.saon, OF_A_PROBLEM, "criteria"),
    (literature.bhattacharyya, OF_A_PROBLEM, "criteria"),
    (literature.quadratic_information, OF_A_PROBLEM, "criteria"),
    (dlfe.hda.value_and_gradient, OF_A_PROBLEM, "criteria"),
    (dlfe.expectation, OF_A_PROBLEM, "measures/test_expectations.py"),
    (measures.information_and_gradient, OF_A_PROBLEM, "measures/test_measure_gradients.py"),
    (measures.negentropy_and_gradient, OF_A_PROBLEM, "measures/test_measure_gradients.py"),
]


def _plant(target: Callable[..., object], fault: Callable[..., object]) -> None:
    """Swap the function's code, so that every name for it has the fault."""
    function = inspect.unwrap(getattr(target, "function", target))
    sound = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
    sound.__kwdefaults__ = function.__kwdefaults__
    function.__globals__["_faulty"] = lambda *a, **k: fault(sound, *a, **k)
    function.__code__ = (lambda *a, **k: _faulty(*a, **k)).__code__  # noqa: F821


def _run(
    target: Callable[..., object], fault: Callable[..., object] | None, tests: list[str]
) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if fault:
        _plant(target, fault)
    sys.exit(pytest.main([*tests, "-x", "-p", "no:cacheprovider"]))


def _status(*arguments: object) -> int | None:
    process = multiprocessing.get_context("fork").Process(target=_run, args=arguments)
    process.start()
    process.join()
    return process.exitcode


def main() -> None:
    claims = [str(ROOT / "theorems"), "--dlfe-shrink=0", "-k"]
    suites = {
        "theorems": [(f, faults, [*claims, ids]) for f, faults, ids in IN_THE_PAPERS],
        "tests": [(f, faults, [str(ROOT / "tests" / path)]) for f, faults, path in ELSEWHERE],
    }
    missed = 0
    for suite, rows in suites.items():
        for tests in {tuple(tests) for _, _, tests in rows}:
            if _status(None, None, list(tests)) != pytest.ExitCode.OK:
                sys.exit(f"{tests[-1]} fails with no fault; mend that first")
        caught = []
        for target, faults, tests in rows:
            for name, fault in faults.items():
                caught.append(_status(target, fault, tests) == pytest.ExitCode.TESTS_FAILED)
                if not caught[-1]:
                    print(f"Missed: {target.__name__}, {name}", flush=True)
        print(f"`{suite}` catches {sum(caught)} of {len(caught)} faults.", flush=True)
        missed += caught.count(False)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
