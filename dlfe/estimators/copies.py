"""Rows that are copies of one another, as in a bootstrap resample. A copy is no new evidence."""

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import Labels
from dlfe.ye.dataset import spaced

# Equal rows are put down to chance if the distinct ones fill this share of the combinations of
# values that the features take.
CHANCE = 0.01
SCREENED_FEATURES = 8


def originals(points: NDArray[np.floating]) -> Labels:
    """For each row, the number of the first row of which it is a copy, or else its own."""
    own = np.arange(len(points))
    if np.array_equal(_first_equal(points[:, spaced(points.shape[1], SCREENED_FEATURES)]), own):
        return own
    first = _first_equal(points)
    distinct = np.sort(points[first == own], axis=0)
    values = 1 + np.count_nonzero(np.diff(distinct, axis=0), axis=0)
    return own if np.log(CHANCE) + np.log(values).sum() < np.log(len(distinct)) else first


def _first_equal(points: NDArray[np.floating]) -> Labels:
    rows = np.ascontiguousarray(points).view(f"V{points.itemsize * points.shape[1]}").ravel()
    _, first, groups = np.unique(rows, return_index=True, return_inverse=True)
    return first[groups]
