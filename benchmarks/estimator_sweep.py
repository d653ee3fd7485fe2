"""LDA, HDA and MMI on few rows, against scikit-learn's LDA with Ledoit and Wolf's shrinkage."""

import warnings

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from benchmarks.estimator_data import error, load, table
from dlfe.estimators import HDA, LDA, MMI

SETS = (
    *("australian", "bands", "crx", "housevotes", "ionosphere", "magic"),
    *("marketing", "mushroom", "penbased", "pima", "ring", "spambase"),
)
ROWS_A_FEATURE = (0.5, 0.75, 1, 1.25, 1.5, 2, 3, 5)
ESTIMATORS = (LDA, HDA, MMI)
DRAWS = 20
TEST_ROWS = 500


def draw(X, y, rows, resampled, rng):
    """Training rows with at least two of each class, and others to test on."""
    order = rng.permutation(len(X))
    first = np.concatenate([order[y[order] == label][:2] for label in np.unique(y)])
    order = np.concatenate([first, order[~np.isin(order, first)]])
    train, test = order[:rows], order[rows : rows + TEST_ROWS]
    if resampled:
        classes = [train[y[train] == label] for label in np.unique(y)]
        train = np.concatenate([rng.choice(members, len(members)) for members in classes])
    return (X[train], y[train]), (X[test], y[test])


def cell(X, y, rows, resampled):
    """The mean errors of the peer and of our estimators, on the draws that the peer can fit."""
    rng, errors = np.random.default_rng([rows, resampled]), []
    neighbours = min(5, rows // (y.max() + 1))
    for _ in range(DRAWS):
        train, test = draw(X, y, rows, resampled, rng)
        try:
            with warnings.catch_warnings(action="ignore"):
                peer = LinearDiscriminantAnalysis(solver="eigen", shrinkage="auto").fit(*train)
        except np.linalg.LinAlgError:
            continue
        fits = peer, *(estimator().fit(*train) for estimator in ESTIMATORS)
        errors.append([error(fitted, train, test, neighbours) for fitted in fits])
    return np.mean(errors, axis=0) if len(errors) >= DRAWS / 2 else None


def measure(name):
    """A row for each cell in which every class has two rows, and a quarter are left to test on."""
    X, y = load(name)
    sizes = [round(ratio * X.shape[1]) for ratio in ROWS_A_FEATURE]
    sizes = [rows for rows in sizes if 2 * (y.max() + 1) <= rows <= 0.75 * len(X)]
    cells = [cell(X, y, rows, resampled) for rows in sizes for resampled in (False, True)]
    return np.array([each for each in cells if each is not None])


def summary(name, cells):
    excess = cells[:, 1:] - cells[:, :1]
    pairs = zip(excess.mean(axis=0), excess.max(axis=0), strict=True)
    ours = [f"{mean:+.1f} / {worst:+.1f}" for mean, worst in pairs]
    return [name, str(len(cells)), f"{cells[:, 0].mean():.1f}", *ours]


def main():
    results = {name: measure(name) for name in SETS}
    results["**All**"] = np.vstack(list(results.values()))
    table(
        "Error in %, and points above it: the mean / the worst cell",
        ["Data", "Cells", "scikit-learn", *(estimator.__name__ for estimator in ESTIMATORS)],
        [summary(*pair) for pair in results.items()],
    )
