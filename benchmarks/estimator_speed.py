"""Time and memory of the estimators on synthetic data, each as (estimator, target, result, met)."""

import tracemalloc
from functools import partial

import numpy as np
from scipy.linalg import subspace_angles
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from benchmarks.timing import timed
from dlfe.estimators import HDA, LDA, MMI, OLDA, ULDA

CLASSES = 5


def gaussian_classes(rows, features):
    rng = np.random.default_rng(0)
    y = rng.integers(CLASSES, size=rows)
    means = 2 * rng.standard_normal((CLASSES, features)) / np.sqrt(features)
    return rng.standard_normal((rows, features)) + means[y], y


def seconds(estimator, X, y, repeats=3):
    return timed(lambda: estimator().fit(X, y), repeats)[1]


def peak_bytes(estimator, X, y):
    tracemalloc.start()
    estimator().fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def their_lda(solver):
    return partial(LinearDiscriminantAnalysis, solver=solver)


def tall():
    X, y = gaussian_classes(200_000, 100)
    ours = seconds(LDA, X, y)
    theirs, solver = min((seconds(their_lda(s), X, y), s) for s in ("svd", "eigen", "lsqr"))
    name, ratio = "LDA, 200,000 × 100", theirs / ours
    measured = f"{ratio:.1f} times ({ours:.3f} s, against {theirs:.3f} s for `{solver}`)"
    yield name, "3 times as fast as scikit-learn's fastest solver", measured, ratio >= 3
    share = peak_bytes(LDA, X, y) / X.nbytes
    yield name, "Extra memory under a quarter of X", f"{share:.1%} of X", share < 0.25
    scalings = their_lda("eigen")().fit(X, y).scalings_[:, : CLASSES - 1]
    angle = subspace_angles(LDA().fit(X, y).components_.T, scalings).max()
    yield name, "The same subspace as theirs", f"{angle:.0e} radians apart", angle < 1e-8


def wide():
    X, y = gaussian_classes(200, 20_000)
    theirs = seconds(their_lda("svd"), X, y)
    for estimator in (LDA, ULDA, OLDA):
        ours = seconds(estimator, X, y)
        name, ratio = f"{estimator.__name__}, 200 × 20,000", theirs / ours
        measured = f"{ratio:.1f} times ({ours:.3f} s, against {theirs:.3f} s)"
        yield name, "10 times as fast as scikit-learn's `svd`", measured, ratio >= 10


def growth():
    """Four times the rows may cost five times as much; a quadratic method would cost 16 times."""
    samples = [gaussian_classes(rows, 20) for rows in (12_500, 50_000, 200_000)]
    estimator = partial(MMI, 2)
    costs = {
        "s": [seconds(estimator, X, y, repeats=2) for X, y in samples],
        "MB": [peak_bytes(estimator, X, y) / 1e6 for X, y in samples],
    }
    for (unit, cost), what in zip(costs.items(), ("Time", "Memory"), strict=True):
        measured = " / ".join(f"{each:.3g}" for each in cost) + f" {unit}"
        linear = np.all(np.divide(cost[1:], cost[:-1]) <= 5)
        yield (
            "MMI, 20 features",
            f"{what} linear in 12,500 / 50,000 / 200,000 rows",
            measured,
            linear,
        )


def equal_means():
    rng = np.random.default_rng(0)
    y = np.arange(10_000) % 2
    hidden = rng.standard_normal((len(y), 10))
    hidden[:, 0] *= 1 + y
    scores = HDA(1).fit_transform(hidden @ rng.standard_normal((10, 10)), y)
    angle = np.degrees(subspace_angles(scores, hidden[:, :1]).item())
    yield (
        "HDA, 10,000 × 10",
        "Finds the source when means are equal",
        f"{angle:.1f}° off",
        angle < 5,
    )


def targets():
    for part in (equal_means, growth, tall, wide):
        yield from part()
