"""Time and memory of the estimators on five Gaussian classes."""

import tracemalloc
from functools import partial

import numpy as np
from scipy.linalg import subspace_angles
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from benchmarks.estimator_data import table
from benchmarks.timing import timed
from dlfe.estimators import HDA, LDA, MMI, OLDA, ULDA

CLASSES = 5


def gaussian_classes(rows, features, classes=CLASSES):
    rng = np.random.default_rng(0)
    y = np.arange(rows) % classes
    means = 2 * rng.standard_normal((classes, features)) / np.sqrt(features)
    return rng.standard_normal((rows, features)) + means[y], y


def seconds(estimator, X, y, repeats=5):
    return timed(partial(estimator.fit, X, y), repeats)[1]


def megabytes(estimator, X, y):
    tracemalloc.start()
    estimator.fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def against(name, estimators, solvers, X, y):
    theirs, solver = min((seconds(LinearDiscriminantAnalysis(s), X, y), s) for s in solvers)
    for estimator in estimators:
        ours, peak = seconds(estimator(), X, y), megabytes(estimator(), X, y)
        peer = f"{theirs / ours:.1f} times as fast as `{solver}`"
        yield estimator.__name__, name, f"{ours:.3f}", f"{peak:.0f}", peer


def searches():
    cases = [(MMI, rows, CLASSES) for rows in (12_500, 50_000, 200_000)]
    for estimator, rows, classes in [*cases, (HDA, 10_000, 2000)]:
        X, y = gaussian_classes(rows, 20, classes)
        time, peak = seconds(estimator(2), X, y, 1), megabytes(estimator(2), X, y)
        name = f"{rows:,} × 20" + (f", {classes:,} classes" if classes != CLASSES else "")
        yield f"{estimator.__name__}(2)", name, f"{time:.2f}", f"{peak:.0f}", ""


def main():
    X, y = gaussian_classes(200_000, 100)
    solvers = "svd", "eigen", "lsqr"
    rows = [
        *against("200,000 × 100", [LDA], solvers, X, y),
        *against("The same, around 1,000", [LDA], solvers, X + 1000, y),
        *against("The same, with a column twice", [LDA], ["svd", "lsqr"], np.c_[X, X[:, 0]], y),
        *against("200 × 20,000", [LDA, ULDA, OLDA], ["svd"], *gaussian_classes(200, 20_000)),
        *searches(),
    ]
    table("Fitting", ["Estimator", "Data", "Seconds", "Peak MB", "scikit-learn's LDA"], rows)
    scalings = LinearDiscriminantAnalysis("eigen").fit(X, y).scalings_[:, : CLASSES - 1]
    angle = subspace_angles(LDA().fit(X, y).components_.T, scalings).max()
    print(f"On the tall data, LDA's subspace is {angle:.0e} radians from scikit-learn's.\n")
