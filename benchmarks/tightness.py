"""How near small problems come to the three bounds of docs/theory.md, "Away from the models".

Run with `python -m benchmarks.tightness [SEED]`.

Each problem lies in the plane, and the projection keeps its first axis. Every ratio is lowered by
the error estimates of its sides, so that the search cannot gain from them. A search shows only
that the supremum is no smaller than what it found.
"""

import sys
import time
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

import dlfe

FIRST_AXIS = np.eye(2, 1)
# Of each parameter. It keeps priors and variances within factors that the measures handle well.
LIMIT = 8
DRAWS, STARTS, STEPS = 200, 5, 60


def two_points(K, x):
    """Any K classes on two points that the projection merges."""
    return dlfe.FiniteProblem([[0, 0], [0, 1]], softmax([0, *x]).reshape(2, K))


def gaussians(K, x):
    """An affine map that keeps the first axis makes the first class N(0, I)."""
    rows = np.vstack([np.zeros(6), np.reshape(x, (K - 1, 6))])
    factors = np.array([[[np.exp(a / 2), 0], [b, np.exp(c / 2)]] for a, b, c in rows[:, 3:]])
    return dlfe.GaussianProblem(softmax(rows[:, 0]), rows[:, 1:3], factors @ factors.mT)


def stacked(K, x):
    """Equally likely, and alike on the first axis, as the tightest cases of `gaussians` are."""
    rows = np.zeros((K - 1, 6))
    rows[:, [2, 5]] = np.reshape(x, (K - 1, 2))
    return gaussians(K, rows)


def change(measure, problem):
    return measure(problem.project(FIRST_AXIS)) - measure(problem)


def added_error(problem):
    return change(dlfe.bayes_error, problem)


def lost_information(problem):
    return -change(dlfe.mutual_information, problem)


def least(estimate):
    return estimate.value - estimate.error


def most(estimate):
    return estimate.value + estimate.error


def error_against_information(problem):
    return least(added_error(problem)) / np.sqrt(most(lost_information(problem)) / 2)


def information_against_hda(problem):
    loss = dlfe.hda.estimate(problem, np.eye(2)) - dlfe.hda.estimate(problem, FIRST_AXIS)
    return least(lost_information(problem)) / most(loss / 2)


def error_against_hda(problem):
    return least(added_error(problem)) / most(dlfe.error_loss_bound(problem, FIRST_AXIS))


# Each family has a name, a problem for each vector of parameters, and that vector's length.
POINTS = [(f"{K} classes on two points", partial(two_points, K), 2 * K - 1) for K in (2, 3)]
GAUSSIANS = [(f"{K} Gaussian classes", partial(gaussians, K), 6 * (K - 1)) for K in (2, 3)]
GAUSSIANS += [("4 stacked Gaussian classes", partial(stacked, 4), 6)]
BOUNDS = [
    ("ΔP ≤ √(ΔI/2)", error_against_information, POINTS + GAUSSIANS),
    ("ΔI ≤ ΔH/2", information_against_hda, GAUSSIANS),
    ("ΔP ≤ ½√ΔH", error_against_hda, GAUSSIANS),
]


def tightest(ratio, family, size, rng):
    """Climbs from the best of some random problems, whose classes differ by little or by much."""

    def cost(x):
        return -ratio(family(x))

    scales = np.geomspace(0.1, 2, DRAWS)[:, None]
    starts = sorted(scales * rng.uniform(-1, 1, (DRAWS, size)), key=cost)[:STARTS]
    climb = partial(minimize, cost, method="SLSQP", bounds=size * [(-LIMIT, LIMIT)])
    ends = (climb(x, options={"maxiter": STEPS, "eps": 1e-6}) for x in starts)
    return family(min(ends, key=lambda end: end.fun).x)


def shown(problem):
    names = ("priors", "means", "covariances")
    if isinstance(problem, dlfe.FiniteProblem):
        names = ("probabilities",)
    rounded = (getattr(problem, name).astype(float).round(4) + 0.0 for name in names)
    return ", ".join(f"{name} {array.tolist()}" for name, array in zip(names, rounded, strict=True))


def main(seed=0):
    for bound, ratio, families in BOUNDS:
        for name, family, size in families:
            problem = tightest(ratio, family, size, np.random.default_rng(seed))
            print(f"{bound}, {name}: {ratio(problem):.4f} of the bound\n  {shown(problem)}")
    print(f"{time.process_time():.0f} s of processor time")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
