"""Measure a criterion's own numerical noise at one point, whatever it declares."""

from math import inf

import numpy as np

from dlfe import Criterion, Problem
from dlfe.arrays import Array

# Relative steps that change the rounding even of float32, and whose cubes are below float64's.
_STEP, _STEPS = 1e-6, 12
# A third difference is about 4.5 times the noise, so this is some 70 standard deviations.
_FAR_BEYOND = 10


def noise(criterion: Criterion, problem: Problem, A: Array) -> float:
    """A bound on what rounding does to the value. It is infinite where the value is rounding.

    The features' units and the entries of A change in tiny steps. Third differences then leave out
    the criterion's true change. The steps go one way, so that a kink at A is not taken for noise.
    """
    if criterion(problem, A) != criterion(problem, A):
        return 0.0  # It is random, which the audit reports by name.
    rng = np.random.default_rng(0)
    units, entries = rng.uniform(-1, 1, len(A)), rng.uniform(-1, 1, A.shape)
    try:
        values = np.array(
            [
                criterion(problem.transform(np.diag(1 + t * units)), A * (1 + t * entries))
                for t in _STEP * np.arange(_STEPS)
            ]
        )
    except Exception:
        return inf
    if not np.isfinite(values).all():
        return 0.0 if (values == values[0]).all() else inf
    return _FAR_BEYOND * float(np.abs(np.diff(values, 3)).max())
