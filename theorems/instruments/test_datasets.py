"""`dlfe.ye` on data that take several blocks, and at the thresholds of its tolerances."""

import numpy as np

from dlfe import ye
from dlfe.arrays import EPS
from dlfe.ye.whitening import orthonormalised, rank_tolerance
from theorems.instruments import claim
from theorems.runner import Equal, Holds

scatter = claim(
    "data-sets",
    statement="Scatter matrices and ULDA are the same however the data are cut into blocks or "
    "their classes are named. Ye's criterion and equivalence keep to their stated tolerances.",
)

# Three classes, which first appear in an order that is neither sorted nor its own inverse.
POINTS = np.array([[1, 0, 2], [4, 1, 0], [0, 3, 3], [2, 2, 1], [5, 0, 0], [1, 4, 6], [1, 4, 2]])
LABELS = np.array([7, 9, 5, 5, 9, 7, 7])
DATA = ye.Dataset(POINTS, LABELS)


@scatter.example(2**14)
def repeated_points_multiply_the_scatter(copies):
    data = ye.Dataset(POINTS.repeat(copies, axis=0).astype(np.float32), LABELS.repeat(copies))
    yield Equal(data.labels[::copies], [0, 1, 2, 2, 1, 0, 0], "classes, as they first appear")
    residuals = POINTS - [POINTS[np.equal(LABELS, label)].mean(axis=0) for label in LABELS]
    within, total = residuals.T @ residuals, len(POINTS) * np.cov(POINTS.T, bias=True)
    for name, known in [("within", within), ("total", total), ("between", total - within)]:
        yield Equal(getattr(data, name) / copies, known, name, error=copies * EPS * total.max())


@scatter.example(2**14)
def repeated_features_share_the_weights(copies):
    data = ye.Dataset(POINTS.repeat(copies, axis=1), LABELS)
    error = copies * EPS * np.linalg.cond(DATA.total)
    yield Equal(abs(ye.ulda(data) * copies), abs(ye.ulda(DATA)).repeat(copies, axis=0), error=error)


@scatter.example(np.array([1.0, 1.0, 1.0]))
@scatter.example(np.array([1e-6, -1e6, 1.0]))
def the_heaviest_feature_has_a_positive_weight(units):
    data = ye.Dataset(POINTS * units, LABELS)
    weights = ye.ulda(data) * data.points.std(axis=0)[:, None]
    return Equal(weights.max(axis=0), abs(weights).max(axis=0))


@scatter.example(0)
def rounding_adds_no_discriminant_beyond_the_classes(tol):
    return Equal(ye.ulda(DATA, tol=tol).shape[1], DATA.n_classes - 1)


@scatter.example(1e-12)
def a_small_row_stays_accurate_in_its_own_units(small):
    """The columns are orthogonal but for a product of two small numbers, so they only rescale."""
    G = np.array([[small, 2 * small], [3, 4], [4, -3]])
    return Equal(orthonormalised(G) / G, 1 / 5, error=16 * EPS)


@scatter.example(2.0**-10, 2.0**-30)
@scatter.example(2.0**-10, 2.0**30)
def features_cancel_at_the_tolerance(gap, unit):
    """The features u + gap·v and u − gap·v, where v alone tells the class."""
    u, v = np.array([[1, -1, 1, -1], [1, 1, -1, -1]])
    data = ye.Dataset(unit * np.column_stack([u + gap * v, u - gap * v]), v)
    default = 4 * (np.sqrt(4) + 2) * EPS
    yield Equal(rank_tolerance(data), default)
    twins = ye.Dataset(np.column_stack([u, u]), v)
    yield Holds(ye.criterion(twins, [1, -1], 0) == 0, "exact cancellation needs no tolerance")
    for factor in (0.9, 1.1):
        cancels, tol = factor > 1, factor * gap
        found = ye.criterion(data, [[3, 0], [-3, 0]], tol)
        yield Equal(found, float(not cancels), error=default / gap, scale=1)
        yield Holds(ye.are_equivalent(data, [3, 0], [0, 3], tol) is cancels, "given tol")
        other = [1 + 2 * np.sqrt(default) / factor, 0]
        yield Holds(ye.are_equivalent(data, [1, 0], other) is cancels, "default tol")
