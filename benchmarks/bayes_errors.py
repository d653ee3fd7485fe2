"""The Bayes error of two Gaussians against Davies's method, of many classes, and in print."""

import shutil
import subprocess
from functools import partial

import numpy as np
from scipy.linalg import eigh

import dlfe
from benchmarks.measures import print_table, random_classes
from benchmarks.timing import timed

PROBLEMS = 7
TOL = 1e-10
# For each class, the chance that a quadratic form passes a level; then the seconds for both.
DAVIES = """
library(CompQuadForm)
v <- scan(file("stdin"), quiet = TRUE)
v <- matrix(v, ncol = 2); n <- (nrow(v) - 1) / 2
forms <- lapply(1:2, function(k)
    list(q = v[1, k], lambda = v[1 + 1:n, k], delta = v[1 + n + 1:n, k]))
both <- function() for (f in forms) tails <<- c(tails[-1],
    davies(f$q, f$lambda, delta = f$delta, lim = 1e7, acc = 1e-10)$Qq)
tails <- c(0, 0); for (i in 1:20) both()
seconds <- min(replicate(3, sum(system.time(for (i in 1:300) both())[1:2]))) / 300
cat(sprintf("%.17g", c(tails, seconds)))
"""


def two_gaussians(n, rng):
    """Classes whose error stays near a tenth as n grows."""
    root, other = rng.normal(size=(2, n, 2 * n)) / np.sqrt(2 * n)
    first = root @ root.T + 0.3 * np.eye(n)
    second = first + 4 / np.sqrt(n) * (other @ other.T - 0.2 * first)
    return dlfe.GaussianProblem([0.4, 0.6], rng.normal(size=(2, n)) / np.sqrt(n), [first, second])


def quadratic_forms(problem):
    """For each class, the level, weights and noncentralities of the event that it loses."""
    variances, axes = eigh(problem.covariances[1], problem.covariances[0])
    shifts, odds = (problem.means[1] - problem.means[0]) @ axes, np.log(problem.priors)
    forms = []
    for v, d, lead in [(variances, shifts, -1), (1 / variances, shifts / np.sqrt(variances), 1)]:
        level = 2 * lead * (odds[1] - odds[0]) + np.log(v).sum() + (d * d / (v - 1)).sum()
        forms.append(np.concatenate([[level], 1 - 1 / v, (d / (v - 1)) ** 2]))
    return np.concatenate(forms)


def by_davies(problem):
    """The error and the seconds, or NaN without R and its CompQuadForm."""
    forms, seconds = timed(partial(quadratic_forms, problem))
    if not shutil.which("Rscript"):
        return np.nan, np.nan
    numbers = " ".join(map(repr, forms.tolist()))
    run = subprocess.run(["Rscript", "-e", DAVIES], input=numbers, capture_output=True, text=True)
    *tails, own = map(float, run.stdout.split() or ["nan"] * 3)
    return problem.priors @ tails, seconds + own


def pair_row(n):
    rng, rows = np.random.default_rng(n), []
    for _ in range(PROBLEMS):
        problem = two_gaussians(n, rng)
        found, ours = timed(partial(dlfe.bayes_error, problem, TOL))
        value, theirs = by_davies(problem)
        decomposition = timed(partial(eigh, *problem.covariances))[1]
        rows.append((1e3 * ours, theirs / ours, ours / decomposition, abs(found.value - value)))
    milliseconds, ratio, share, _ = np.median(rows, axis=0)
    if np.isnan(ratio):
        return f"| {n} | {milliseconds:.2f} | needs R and CompQuadForm | {share:.2f} | |"
    return f"| {n} | {milliseconds:.2f} | {ratio:.2f}x | {share:.2f} | {np.max(rows, 0)[3]:.0e} |"


def many_row(n, classes):
    rng = np.random.default_rng(classes)
    seconds = [
        [
            timed(partial(dlfe.bayes_error, dlfe.GaussianProblem(priors, gap * means, shapes)))[1]
            for gap in (1, classes ** (1 / n))
        ]
        for priors, means, shapes in (random_classes(rng, n, classes) for _ in range(3))
    ]
    return f"| {n} | {classes} | " + " | ".join(f"{s:.3f}" for s in np.max(seconds, axis=0)) + " |"


# K. Fukunaga, Introduction to Statistical Pattern Recognition, p. 46: the second class's mean and
# variances, and the printed error. The first class is N(0, I), and the priors are equal.
FUKUNAGA = [
    ("I-I", [2.56] + [0] * 7, [1] * 8, "10%"),
    ("I-4I", [0] * 8, [4] * 8, "about 9%"),
    (
        "I-Λ",
        [3.86, 3.10, 0.84, 0.84, 1.64, 1.08, 0.26, 0.01],
        [8.41, 12.06, 0.12, 0.22, 1.49, 1.77, 0.35, 2.73],
        "1.9%",
    ),
]


def published_row(name, mean, variances, printed):
    problem = dlfe.GaussianProblem([0.5, 0.5], [[0] * 8, mean], [np.eye(8), np.diag(variances)])
    return f"| {name} | {printed} | {dlfe.bayes_error(problem).value:.4%} |"


def main():
    columns = ["n", "dlfe (ms)", "Davies", "Time over `eigh`'s", "Largest difference"]
    print_table(columns, pair_row, [(20,), (100,), (500,)])
    sizes = [(2, 6), (2, 25), (2, 100), (3, 26)]
    print_table(["n", "K", "Overlapping (s)", "Spread out (s)"], many_row, sizes)
    print_table(["Problem", "Printed", "dlfe"], published_row, FUKUNAGA)


if __name__ == "__main__":
    main()
