"""Maximum mutual information, through a lower bound that is linear in the rows."""

import numpy as np

from dlfe.arrays import Array
from dlfe.estimators.base import Amount
from dlfe.estimators.information import InformationBound
from dlfe.estimators.mixtures import clustered_shares, fitted_shares
from dlfe.estimators.sample import Sample
from dlfe.estimators.searched import RandomState, SearchedProjection
from dlfe.estimators.starts import moment_contrasts, shape_contrasts
from dlfe.solvers.ascent import Summit, ascend, one_at_a_time

# Choosing among local maxima takes few rows. Only the last climbs use all of them.
EXPLORING_ROWS = 2500
RANDOM_STARTS = 3
SPARE_DIRECTIONS = 3
# Climbs are short. Longer ones raise the bound on the training rows, and little else.
EXPLORING_ROUNDS = 15
REFINING_ROUNDS = 12
REFINEMENTS = 2


class MMI(SearchedProjection):
    """Maximum mutual information between the scores and the class, for classes of any shape.

    It maximises a lower bound on `dlfe.mmi`, in which a small mixture models each class in the
    projected space. Time and memory are linear in the rows. The scores have the identity as their
    pooled within-class covariance, ridge included.

    Parameters
    ----------
    n_components : int or None
        At most the rank of the centred X. The default is the number of classes less one, or that
        rank if it is smaller.
    ridge : float or "auto"
        Added to every covariance, as a share of the mean eigenvalue of the total one. "auto" is
        cross-validated, and fades as the rows come to outnumber the features.
    random_state : int, RandomState or None
        Decides the random starts, and the rows that compare them. The default makes fits
        repeatable.

    Attributes
    ----------
    components_ : array of shape (n_components_, n_features_in_)
    mean_ : array of shape (n_features_in_,)
    information_ : float
        The bound on the training rows, in nats. It is optimistic on a small sample.
    ridge_ : float
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        ridge: Amount = "auto",
        random_state: RandomState = 0,
    ) -> None:
        self.n_components = n_components
        self.ridge = ridge
        self.random_state = random_state

    def _search(self, sample: Sample, m: int, rng: np.random.Generator) -> Array:
        best = Summit(np.eye(m), -np.inf, "")
        if m < sample.rows.shape[1]:
            few = sample.thinned(EXPLORING_ROWS, rng)
            candidates = _explore(sample, few, m, rng), shape_contrasts(few)[:, :m]
            best = max((_refine(few, A) for A in candidates), key=lambda summit: summit.value)
        for _ in range(REFINEMENTS):
            best = _refine(sample, best.matrix)
        self.information_ = best.value
        return best.matrix


def _explore(sample: Sample, few: Sample, m: int, rng: np.random.Generator) -> Array:
    """The best of several climbs, with the classes clustered in a few more than m directions.

    A mixture fitted to the scores alone holds them near where they are. These clusters do not.
    """
    contrasts = moment_contrasts(sample)
    view = contrasts[0, :, : m + SPARE_DIRECTIONS]
    # Through the projector, so that the signs of the view's columns play no part.
    mixed = view @ (view.T @ rng.standard_normal((RANDOM_STARTS, len(view), m)))
    starts = np.concatenate([contrasts[:, :, :m], mixed])
    bound = InformationBound(few, clustered_shares(few, sample.standard_basis(view)), m)
    objective = one_at_a_time(bound.value_and_gradient)
    return ascend(objective, starts, tol=1e-4, max_rounds=EXPLORING_ROUNDS)[0].matrix


def _refine(sample: Sample, A: Array) -> Summit:
    """Fit the mixture to the scores, and climb with it until the gain is far below the noise."""
    bound = InformationBound(sample, fitted_shares(sample, A), A.shape[1])
    objective, tol = one_at_a_time(bound.value_and_gradient), 0.01 / len(sample.rows)
    return ascend(objective, A[None], tol=tol, first_step=0.05, max_rounds=REFINING_ROUNDS)[0]
