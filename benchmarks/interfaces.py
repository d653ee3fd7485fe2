"""Time the public functions at a usual size and at ten times that, and then the imports."""

import subprocess
import sys

import numpy as np
from threadpoolctl import threadpool_limits

import dlfe
from benchmarks.timing import timed
from dlfe import estimators, ye

# (n, K, rows). Integrals are over a projection on two features.
SIZES = [(5, 3, 1_000), (50, 30, 10_000)]
COMMANDS = {
    "import numpy": ["-c", "import numpy"],
    "import dlfe": ["-c", "import dlfe"],
    "import strategies": ["-c", "import strategies"],
    "import dlfe.estimators": ["-c", "import dlfe.estimators"],
    "dlfe --help": ["-m", "theorems", "--help"],
    "dlfe audit dlfe:hda": ["-m", "theorems", "audit", "dlfe:hda", "--quiet"],
    "dlfe verify -k lemma-1": ["-m", "theorems", "verify", "-k", "lemma-1"],
}


def calls(n, K, rows):
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(K, n, 2 * n)) / np.sqrt(2 * n)
    parameters = np.full(K, 1 / K), rng.normal(size=(K, n)), factors @ factors.mT
    problem, A = dlfe.GaussianProblem(*parameters), rng.normal(size=(n, 2))
    hog = dlfe.GaussianProblem(*parameters[:2], parameters[2][0])
    plane, (X, y) = problem.project(A), problem.sample(rows, rng=0)
    data = ye.Dataset(X, y)

    def named(functions, *arguments):
        return {f.__name__: lambda f=f: f(*arguments) for f in functions}

    return {
        "GaussianProblem": lambda: dlfe.GaussianProblem(*parameters),
        **named([problem.project], A),
        **named([problem.sample], rows),
        **named([problem.posterior], X),
        **named([dlfe.is_hog, dlfe.is_kah, dlfe.is_zil, dlfe.source_subspace], problem),
        **named([dlfe.is_sufficient, dlfe.lda, dlfe.hda, dlfe.mmi, dlfe.kumar_andreou], problem, A),
        **named([dlfe.entropy, dlfe.negentropy, dlfe.bayes_error, dlfe.fano_bound], plane),
        "expectation": lambda: dlfe.expectation(plane, lambda x: np.cos(x[:, 0])),
        **named([dlfe.negentropy_bounds], problem),
        **named([dlfe.lda_error_bounds], hog, 2),
        **{
            f"maximize({c.name})": lambda c=c: dlfe.maximize(c, problem, 2)
            for c in (dlfe.lda, dlfe.hda, dlfe.mmi, dlfe.bayes)
        },
        "ye.criterion": lambda: ye.criterion(data, A),
        **{
            f"{name}(2).fit": lambda name=name: getattr(estimators, name)(2).fit(X, y)
            for name in ("LDA", "HDA", "MMI", "ULDA", "OLDA")
        },
    }


def command_seconds(arguments):
    command = [sys.executable, *arguments]
    return timed(lambda: subprocess.run(command, capture_output=True, check=False), 1)[1]


def main():
    usual, large = (calls(*size) for size in SIZES)
    print("| Call | Usual (ms) | Ten times (ms) |\n|---|---|---|")
    with threadpool_limits(1):
        for name in usual:
            times = " | ".join(f"{1000 * timed(each[name])[1]:,.2f}" for each in (usual, large))
            print(f"| `{name}` | {times} |", flush=True)
    print("\n| Command | Seconds |\n|---|---|")
    for name, arguments in COMMANDS.items():
        print(f"| `{name}` | {command_seconds(arguments):.2f} |", flush=True)


if __name__ == "__main__":
    main()
