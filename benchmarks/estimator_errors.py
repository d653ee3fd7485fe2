"""Nearest-neighbour errors of the estimators and their peers, on plenty of real rows."""

from functools import partial

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from benchmarks.estimator_data import error, load, split, standardised, table
from benchmarks.timing import timed
from dlfe.estimators import HDA, LDA, MMI, OLDA, ULDA

SETS = (
    *("iris", "bupa", "ionosphere", "wisconsin", "pima", "australian", "penbased"),
    *("bands", "marketing", "phoneme", "ring", "spambase"),
)
SIZES = (1, 2, 3)
NCA_ROWS = 3000
SMALL = 1000

METHODS = {
    "LDA": lambda m, X, y: LDA(min(m, y.max())).fit(X, y),
    "Plain HDA": lambda m, X, y: HDA(m, shrinkage=0, ridge=0).fit(X, y),
    "HDA": lambda m, X, y: HDA(m).fit(X, y),
    "MMI": lambda m, X, y: MMI(m).fit(X, y),
    # The split has shuffled the rows, so the first ones are a random sample.
    "NCA": lambda m, X, y: NeighborhoodComponentsAnalysis(m, random_state=0).fit(
        X[:NCA_ROWS], y[:NCA_ROWS]
    ),
}


def measure(name):
    """The mean (error, time) of each method at each size, of shape (methods, sizes, 2)."""
    X, y = load(name)
    results = []
    for seed in range(10 if len(X) < SMALL else 2):
        train, test = standardised(*split(X, y, seed))
        for fit in METHODS.values():
            for m in SIZES:
                fitted, seconds = timed(partial(fit, m, *train), repeats=1)
                results.append((error(fitted, train, test), seconds))
    return np.reshape(results, (-1, len(METHODS), len(SIZES), 2)).mean(axis=0)


def main():
    results = np.array([measure(name) for name in SETS])
    errors, times = results[..., 0], results[..., 1].sum(axis=(0, 2))
    rows = [
        [name, *(" / ".join(f"{error:.1f}" for error in method) for method in of_set)]
        for name, of_set in zip(SETS, errors, strict=True)
    ]
    rows.append(["**Mean**", *(f"**{mean:.2f}**" for mean in errors.mean(axis=(0, 2)))])
    rows.append(["Total time, s", *(f"{time:.2f}" for time in times)])
    table("5-NN error in % with 1 / 2 / 3 features", ["Data", *METHODS], rows)


def khan(path):
    """1-NN errors on the raw float32 genes, over 20 splits."""
    with np.load(path) as file:
        splits = [split(file["X"], file["y"], seed) for seed in range(20)]
    estimators = LDA, HDA, MMI, ULDA, OLDA, LinearDiscriminantAnalysis
    errors = [
        np.mean([error(estimator().fit(*train), train, test, 1) for train, test in splits])
        for estimator in estimators
    ]
    names = [estimator.__name__ for estimator in estimators]
    table("1-NN error in % on Khan's data", names, [[f"{each:.1f}" for each in errors]])
