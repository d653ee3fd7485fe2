"""Faults that a person might make and mutmut does not. `pytest theorems` must kill every one."""

import ast
from collections.abc import Iterator

from benchmarks.mutation.mutants import Mutant, source_of
from benchmarks.mutation.survey import functions_of

# What is done to a function's result.
BIASES = ("1.001 * result", "0.999 * result")
FIRST_BIASED = ("(1.001 * result[0], *result[1:])", "(*result[:-1], 1.001 * result[-1])")
FIXED_ANSWERS = ("True", "False")

WRONG_RESULTS = {
    BIASES: {
        "criteria/classical": "lda hda mmi",
        "criteria/kumar_andreou": "kumar_andreou",
        "criteria/literature": "pca trace_ratio saon bhattacharyya quadratic_information",
        "criteria/unsupervised": "non_gaussianity",
        "measures/quantities": "class_entropy equivocation mutual_information entropy "
        "conditional_entropy gaussian_entropy conditional_gaussian_entropy negentropy "
        "conditional_negentropy bayes_error expectation",
        "ye/families": "Families.reduced_criterion",
        "ye/fisher": "criterion",
    },
    FIRST_BIASED: {
        "criteria/classical": "log_ratio_and_gradient",
        "measures/quantities": "class_negentropies",
        "measures/gradients": "information_and_gradient negentropy_and_gradient",
    },
    FIXED_ANSWERS: {
        "models/membership": "is_hog is_kah is_kah_as_printed is_zil",
        "models/sufficiency": "is_sufficient",
        "ye/fisher": "are_equivalent",
    },
}

# A function, and the priors or weights in it that are replaced by equal ones.
DROPPED_PRIORS = [
    ("criteria/classical", "_per_class", "problem.priors"),
    ("criteria/kumar_andreou", "kumar_andreou", "problem.priors"),
    ("criteria/literature", "_separations", "problem.priors"),
    ("criteria/literature", "bhattacharyya", "problem.priors"),
    ("criteria/literature", "quadratic_information", "problem.priors"),
    ("measures/quantities", "_class_entropy", "problem.priors"),
    ("measures/quantities", "_averaged", "problem.priors"),
    ("measures/gaussian_law", "GaussianLaw.parts", "self.weights"),
    ("measures/gradients", "information_and_gradient", "problem.priors"),
    ("measures/ball_rules", "BallRules.law_of", "balls.weights"),
    ("measures/line", "_floats", "parts.weights"),
    ("measures/law_rules", "integral", "law.weights"),
    ("measures/two_gaussians", "_transform_integral", "law.weights"),
    ("ye/dataset", "Dataset.between_factor", "self.sizes"),
]


def seeded_faults() -> Iterator[Mutant]:
    for results, modules in WRONG_RESULTS.items():
        for module, names in modules.items():
            for name in names.split():
                yield from (_wrong_result(f"dlfe/{module}.py", name, result) for result in results)
    for module, name, priors in DROPPED_PRIORS:
        path = f"dlfe/{module}.py"
        start = source_of(path).index(priors, *_located(path, name)[1:])
        yield Mutant(path, name, start, start + len(priors), f"(0 * {priors} + {priors}.mean())")


def _wrong_result(path: str, name: str, result: str) -> Mutant:
    function, start, _ = _located(path, name)
    wrapper = f"lambda f: lambda *a, **k: (lambda result: {result})(f(*a, **k))"
    return Mutant(path, name, start, start, f"{' ' * function.col_offset}@({wrapper})\n")


def _located(path: str, name: str) -> tuple[ast.FunctionDef, int, int]:
    """The function, and the characters at which its lines start and end."""
    source = source_of(path)
    function, lines = functions_of(ast.parse(source))[name], source.splitlines(keepends=True)
    start, stop = (len("".join(lines[:end])) for end in (function.lineno - 1, function.end_lineno))
    return function, start, stop
