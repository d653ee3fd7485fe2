"""The steps of MMI's search. Each takes and gives an (r, m) matrix in a sample's coordinates."""

import numpy as np
from scipy.linalg import subspace_angles

from dlfe.arrays import Array, orthonormalize
from dlfe.criteria.classical import log_ratio_and_gradient
from dlfe.estimators.information import DOUBT, InformationBound
from dlfe.estimators.mixtures import COMPARING_ROUNDS, clustered_shares, fitted_shares
from dlfe.estimators.sample import Sample
from dlfe.estimators.starts import moment_contrasts
from dlfe.solvers.ascent import Objective, ascend, one_at_a_time

RANDOM_STARTS = 3
SPARE_DIRECTIONS = 3
# Climbs are short. Longer ones raise the bound on the training rows, and little else.
EXPLORING_ROUNDS = 15
REFINING_ROUNDS = 12
# At this many rows for each direction, LDA's criterion weighs as much as the bound.
LEANING_ROWS = 4
# Up to this many rows, the search leaves this share of each posterior to the priors. Beyond, less.
DOUBTING_ROWS, MOST_DOUBT = 1000, 0.3
SPARE_SHAPES = 2
# A shape is no news if it is closer than this angle, in radians, to the directions kept.
LEAST_ANGLE = 0.3


def explore(sample: Sample, few: Sample, m: int, rng: np.random.Generator) -> Array:
    """The best of several climbs, with the classes clustered in a few more than m directions.

    A mixture fitted to the scores alone holds them near where they are. These clusters do not.
    """
    contrasts = moment_contrasts(sample)
    view = contrasts[0, :, : m + SPARE_DIRECTIONS]
    # Through the projector, so that the signs of the view's columns play no part.
    mixed = view @ (view.T @ rng.standard_normal((RANDOM_STARTS, len(view), m)))
    starts = np.concatenate([contrasts[:, :, :m], mixed])
    objective = _objective(few, clustered_shares(few, sample.standard_basis(view)), m)
    return ascend(objective, starts, tol=1e-4, max_rounds=EXPLORING_ROUNDS)[0].matrix


def with_shapes(sample: Sample, A: Array, shapes: Array) -> Array:
    """A, with its weakest directions given up for any `shapes` that tell more, or else A itself."""
    if not shapes.size:
        return A
    m = A.shape[1]
    basis, best, taken = sample.standard_basis(A), height(sample, A), 0
    for shape in shapes.T[: m + SPARE_SHAPES]:
        if taken == m:
            break
        trial = np.column_stack([shape, basis[:, :-1]])
        if m > 1 and subspace_angles(trial[:, :1], trial[:, 1:])[0] < LEAST_ANGLE:
            continue
        value = height(sample, trial)
        if value > best:
            A = basis = trial
            best, taken = value, taken + 1
    return A


def refine(sample: Sample, A: Array) -> Array:
    """Fit the mixture to the scores, and climb with it until the gain is far below the noise."""
    objective, tol = _objective(sample, fitted_shares(sample, A), A.shape[1]), 0.01 / sample.size
    summits = ascend(objective, A[None], tol=tol, first_step=0.05, max_rounds=REFINING_ROUNDS)
    return summits[0].matrix


def height(sample: Sample, A: Array) -> float:
    """The objective at A, to compare starts by."""
    objective = _objective(sample, fitted_shares(sample, A, COMPARING_ROUNDS), A.shape[1])
    return float(objective(orthonormalize(A[None]))[0][0])


def _objective(sample: Sample, shares: Array, m: int) -> Objective:
    """The bound, plus a share of LDA's criterion that fades as the rows grow.

    On few rows the bound finds a perfect fit in chance directions. The means are more certain,
    and doubt keeps a handful of stray rows from steering.
    """
    doubt = max(MOST_DOUBT * min(DOUBTING_ROWS / sample.size, 1), DOUBT)
    bound = one_at_a_time(InformationBound(sample, shares, m, doubt).value_and_gradient)
    weight = (LEANING_ROWS * sample.load) ** 2 / 2  # half of LDA's criterion is in nats
    pooled = sample.within + sample.between, np.ones(1), sample.within[None]

    def objective(frames: Array) -> tuple[Array, Array]:
        values, gradients = bound(frames)
        ratios, slopes = log_ratio_and_gradient(*pooled, frames)
        return values + weight * ratios, gradients + weight * slopes

    return objective
