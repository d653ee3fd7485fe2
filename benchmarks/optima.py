"""How often, and how quickly, `maximize` finds the best projection by `bayes` and by `mmi`.

Run with `python -m benchmarks.optima [SEED]`. The searches were tuned on seed 0.
"""

import sys
from functools import partial

import numpy as np
from scipy.optimize import minimize

import dlfe
from benchmarks.measures import print_table
from benchmarks.timing import timed

# A shortfall below this counts as none.
SAME = 1e-6
SCANNED = 2000


def gaussian_classes(rng, n, classes, thinnest, gap):
    """Deviations from `thinnest` to 1 along random axes, and means about `gap` apart."""
    axes = np.linalg.qr(rng.normal(size=(classes, n, n))).Q
    factors = axes * thinnest ** rng.random((classes, 1, n))
    priors, means = rng.dirichlet(np.full(classes, 3.0)), gap * rng.normal(size=(classes, n))
    return dlfe.GaussianProblem(priors, means, factors @ factors.mT)


def any_classes(rng, n, classes):
    return gaussian_classes(rng, n, classes, rng.choice([1, 0.3, 0.1]), rng.choice([0.2, 0.6, 1.5]))


def scanned_optimum(problem, m):
    """The best of evenly spread lines or planes, whose three best hills are then climbed.

    The scan takes the quick values. The climb, by Nelder and Mead, takes the criterion's own.
    """
    turns = (np.arange(SCANNED) + 0.5) / SCANNED
    if problem.dimension == 2:
        poles = np.c_[np.cos(np.pi * turns), np.sin(np.pi * turns)]
    else:
        angles, radii = np.pi * (1 + 5**0.5) * np.arange(SCANNED), np.sqrt(1 - turns**2)
        poles = np.c_[radii * np.cos(angles), radii * np.sin(angles), turns]

    def matrices(poles):
        return np.linalg.qr(poles[..., None], "complete").Q[..., m - 1 : 2 * m - 1]

    def error(pole, across, step):
        return -dlfe.bayes(problem, matrices(pole + across @ step))

    values, errors = dlfe.bayes.value_and_gradient(problem, matrices(poles))[0], []
    for _ in range(3):
        pole, size = poles[values.argmax()], problem.dimension - 1
        values[abs(poles @ pole) > 0.99] = -np.inf
        across = np.linalg.qr(pole[:, None], "complete").Q[:, 1:]
        simplex = 0.02 * np.eye(size + 1, size, -1)
        options = {"initial_simplex": simplex, "xatol": 1e-3, "fatol": SAME / 10}
        climb = partial(error, pole, across)
        errors.append(minimize(climb, simplex[0], method="Nelder-Mead", options=options).fun)
    return -min(errors)


def row(name, criterion, cases, best):
    shortfalls, seconds = [], []
    for problem, m in cases:
        found, time = timed(partial(dlfe.maximize, criterion, problem, m), 1)
        shortfalls.append(best(problem, m) - found.value)
        seconds.append(time)
    reached = sum(shortfall < SAME for shortfall in shortfalls)
    return (
        f"| `{criterion.name}` | {name} | {reached} of {len(cases)} | {max(shortfalls):.0e} "
        f"| {1e3 * np.median(seconds):.0f} | {1e3 * max(seconds):.0f} |"
    )


def best_of_many(criterion, problem, m):
    """The better of 150 random starts, and of 32 guided ones under another seed."""
    search = partial(dlfe.maximize, criterion, problem, m, rng=1)
    return max(search(starts=150, blind=True).value, search(starts=32).value)


def rows(seed):
    rng = np.random.default_rng(seed)
    for n, m, count in (2, 1, 100), (3, 1, 100), (3, 2, 100):
        cases = [(any_classes(rng, n, rng.integers(2, 7)), m) for _ in range(count)]
        yield f"n = {n}, m = {m}, against a scan", dlfe.bayes, cases, scanned_optimum
    for m, count in (1, 100), (2, 20):
        cases = [(any_classes(rng, 5, 5), m) for _ in range(count)]
        yield f"n = 5, K = 5, m = {m}", dlfe.bayes, cases, partial(best_of_many, dlfe.bayes)
    for m, count in (1, 100), (2, 6):
        sizes = [(rng.choice([3, 6, 10]), rng.integers(2, 9)) for _ in range(count)]
        cases = [
            (gaussian_classes(rng, *size, 0.01, rng.choice([0.1, 0.3, 1])), m) for size in sizes
        ]
        yield f"Thin classes, m = {m}", dlfe.mmi, cases, partial(best_of_many, dlfe.mmi)


def main(seed=2):
    columns = ["Criterion", "Problems", "Reached", "Worst shortfall", "Median (ms)", "Slowest (ms)"]
    print_table(columns, row, rows(seed))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
