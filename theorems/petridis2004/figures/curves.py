"""The three criteria against the angle of projection, for a problem in the plane."""

from typing import NamedTuple

import numpy as np

import dlfe
from dlfe.arrays import Array
from dlfe.examples import angle_of, direction

# Angles over π. Half a turn is enough, since a direction and its opposite span the same line.
TURNS = np.linspace(0, 1, 161)
CRITERIA = {"MMI": dlfe.mmi, "HDA": dlfe.hda, "LDA": dlfe.lda}


class Curves(NamedTuple):
    """Each criterion on `TURNS`, rescaled to [0, 1]; its maximiser; and the least error's angle."""

    heights: dict[str, Array]
    peaks: dict[str, float]
    best: float


def curves_of(problem: dlfe.Problem) -> Curves:
    axes = [direction(np.pi * turn) for turn in TURNS]
    heights, peaks = {}, {}
    for name, criterion in CRITERIA.items():
        values = np.array([criterion(problem, A) for A in axes])
        heights[name] = (values - values.min()) / np.ptp(values)
        peaks[name] = angle_of(dlfe.maximize(criterion, problem, 1, rng=0).matrix) / np.pi
    errors = [dlfe.bayes_error(problem.project(A)).value for A in axes]
    return Curves(heights, peaks, float(TURNS[np.argmin(errors)]))
