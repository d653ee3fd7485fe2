"""The peak memory and the time of public calls, at ten times the usual size and at their limits.

Each runs in a process of its own, under a cap of 1 GB on its address space.
"""

import resource
import subprocess
import sys
from functools import partial

import numpy as np

import dlfe
from benchmarks.measures import print_table
from benchmarks.timing import timed

CAP = 2**30
SECONDS = 45


def gaussians(parts, n, classes=None, gap=1.0):
    rng = np.random.default_rng(0)
    roots = rng.normal(size=(parts, n, 3)) / np.sqrt(3)
    moments = np.full(parts, 1 / parts), gap * rng.normal(size=(parts, n)) / np.sqrt(n)
    covariances = roots @ roots.mT + np.eye(n) / 2
    if classes is None:
        return dlfe.GaussianProblem(*moments, covariances)
    return dlfe.MixtureProblem(*moments, covariances, np.arange(parts) % classes)


def students(classes, n):
    return dlfe.StudentProblem(*gaussians(classes, n).components[:3], 5)


def balls(parts, n):
    weights, means, _, labels = gaussians(parts, n, 2, gap=3).components
    return dlfe.BallProblem(weights, means, 1, labels)


def beside_noise(parts, n):
    weights, means, covariances, labels = gaussians(parts, n, 2).components
    means, covariances = means.copy(), covariances.copy()
    means[:, -1] = covariances[:, -1] = covariances[:, :, -1] = 0
    covariances[:, -1, -1] = 1
    return dlfe.MixtureProblem(weights, means, covariances, labels)


def tail(problem):
    return dlfe.expectation(problem, lambda x: x[:, 0] > 1)


def wave(problem):
    return dlfe.expectation(problem, lambda x: np.cos(x[:, 0]))


def sufficient(problem):
    return dlfe.is_sufficient(problem, np.eye(problem.dimension)[:, :-1])


def best(criterion, m):
    return partial(dlfe.maximize, criterion, m=m)


ERROR, INFORMATION = dlfe.bayes_error, dlfe.mutual_information
CASES = {
    "`bayes_error`, 2,000 Gaussians on a line": (ERROR, gaussians, 2000, 1, None, 300),
    "`bayes_error`, 1,000 mixture classes on a line": (ERROR, gaussians, 2000, 1, 1000, 300),
    "`bayes_error`, 100 components in the plane": (ERROR, gaussians, 100, 2, 30, 5),
    "`bayes_error`, 30 components in 3 dimensions": (ERROR, gaussians, 30, 3, 10, 3),
    "`bayes_error`, 100 Gaussians in 32 dimensions": (ERROR, gaussians, 100, 32),
    "`bayes_error`, 2 Gaussians in 1,500 dimensions": (ERROR, gaussians, 2, 1500),
    "`bayes_error`, 100 Student classes in the plane": (ERROR, students, 100, 2),
    "`bayes_error`, 100 balls in the plane": (ERROR, balls, 100, 2),
    "`bayes_error`, 30 balls in 3 dimensions": (ERROR, balls, 30, 3),
    "`mutual_information`, 2,000 Gaussians on a line": (INFORMATION, gaussians, 2000, 1, None, 300),
    "`mutual_information`, 100 Gaussians in 3 dimensions": (
        INFORMATION,
        gaussians,
        100,
        3,
        None,
        5,
    ),
    "`mutual_information`, 30 Student classes in 50 dimensions": (INFORMATION, students, 30, 50),
    "`entropy`, 100 Gaussians in 32 dimensions": (dlfe.entropy, gaussians, 100, 32),
    "`expectation`, a jump, 2,000 Gaussians on a line": (tail, gaussians, 2000, 1, None, 300),
    "`expectation`, smooth, 100 Gaussians in 3 dimensions": (wave, gaussians, 100, 3),
    "`expectation`, a jump, 100 Gaussians in 32 dimensions": (tail, gaussians, 100, 32),
    "`source_subspace`, 400 components in 50 dimensions": (
        dlfe.source_subspace,
        beside_noise,
        400,
        50,
    ),
    "`source_subspace`, 1,000 components in 6 dimensions": (
        dlfe.source_subspace,
        beside_noise,
        1000,
        6,
    ),
    "`is_sufficient`, 400 components in 50 dimensions": (sufficient, beside_noise, 400, 50),
    "`is_kah`, 3 Gaussians in 1,000 dimensions": (dlfe.is_kah, gaussians, 3, 1000),
    "`maximize(lda)`, 10 Gaussians in 1,000 dimensions": (best(dlfe.lda, 5), gaussians, 10, 1000),
    "`maximize(hda)`, 13 Gaussians, 500 dimensions to 5": (best(dlfe.hda, 5), gaussians, 13, 500),
    "`maximize(mmi)`, 30 Gaussians, 50 dimensions to 2": (best(dlfe.mmi, 2), gaussians, 30, 50),
    "`maximize(mmi)`, 3 Gaussians, 500 dimensions to 5": (best(dlfe.mmi, 5), gaussians, 3, 500),
    "`maximize(bayes)`, 30 Gaussians, 50 dimensions to 2": (best(dlfe.bayes, 2), gaussians, 30, 50),
}


def run(name):
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    call, build, *size = CASES[name]
    problem = build(*size)
    seconds = timed(lambda: call(problem), 1)[1]
    print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} | {seconds:.1f}")


def row(name):
    command = [sys.executable, "-m", "benchmarks.memory", name]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        return f"| {name} | | over {SECONDS} |"
    return f"| {name} | {done.stdout.strip() or done.stderr.splitlines()[-1]} |"


def main():
    print_table(["Call", "Peak (MB)", "Seconds"], row, [(name,) for name in CASES])


if __name__ == "__main__":
    run(sys.argv[1]) if sys.argv[1:] else main()
