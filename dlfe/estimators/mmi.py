"""Maximum mutual information, through a lower bound that is linear in the rows."""

import numpy as np

from dlfe.arrays import Array
from dlfe.estimators.base import Amount
from dlfe.estimators.climbs import explore, height, refine, with_shapes
from dlfe.estimators.held_out import folds, information_terms, standard_error
from dlfe.estimators.information import InformationBound
from dlfe.estimators.mixtures import fitted_shares
from dlfe.estimators.sample import Sample
from dlfe.estimators.searched import Coordinates, RandomState, SearchedProjection
from dlfe.estimators.shapes import shape_contrasts
from dlfe.estimators.starts import moment_contrasts
from dlfe.ye import Dataset

# Choosing among local maxima takes few rows. Only the last climbs use all of them.
EXPLORING_ROWS = 2500
EXPLORING_ROWS_A_DIRECTION = 100
SHAPE_ROWS_A_DIRECTION = 500
REFINEMENTS = 2
# If fitting can add more than this many nats and a tenth of the bound, rows are held out.
NEGLIGIBLE, HELD_OUT_PARTS = 0.02, 4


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
        Added to every covariance, as a share of the mean eigenvalue of the total one. "auto" fades
        as the rows come to outnumber the features.
    random_state : int, RandomState or None
        Decides the random starts, and the rows that compare them. The default makes fits
        repeatable.

    Attributes
    ----------
    components_ : array of shape (n_components_, n_features_in_)
    mean_ : array of shape (n_features_in_,)
    information_ : float
        A cautious estimate of the information that the scores hold about the class, in nats.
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

    def _search(self, coordinates: Coordinates, m: int, rng: np.random.Generator) -> Array:
        sample = coordinates.sample
        A = _best(sample, m, rng) if m < sample.rows.shape[1] else np.eye(m)
        self.information_ = self._information(coordinates, A, rng)
        return A

    def _information(self, coordinates: Coordinates, A: Array, rng: np.random.Generator) -> float:
        """The bound less what fitting can add to it, unless held-out rows vouch for more."""
        sample, (r, m) = coordinates.sample, A.shape
        shares = fitted_shares(sample, A)
        value, _ = InformationBound(sample, shares, m).value_and_gradient(A)
        components = len(shares) * len(sample.priors)
        # Akaike's allowance is one nat for each parameter. A search among maxima earns more.
        allowance = (2 * m * (r - m) + components * (m + 1) * (m + 2) / 2) / sample.size
        estimate = value - allowance
        if allowance > max(value / 10, NEGLIGIBLE):
            estimate = max(estimate, min(self._vouched(coordinates.whitening.data, m, rng), value))
        return float(max(estimate, 0))

    def _vouched(self, data: Dataset, m: int, rng: np.random.Generator) -> float:
        """The information of a quick fit on rows held out of it, less what chance could add."""
        fold = next(folds(data, HELD_OUT_PARTS, self.ridge, rng), None)
        if fold is None:
            return 0.0
        sample = fold.sample
        start, shapes = moment_contrasts(sample)[1, :, :m], shape_contrasts(sample, rng)
        ratios = fold.log_ratios(refine(sample, with_shapes(sample, start, shapes)))
        terms, rows = information_terms([ratios]), len(np.unique(fold.originals))
        # Taking the best of j posteriors can add log j nats in all.
        return terms.mean() - standard_error(terms, fold.originals) - np.log(len(ratios)) / rows


def _best(sample: Sample, m: int, rng: np.random.Generator) -> Array:
    r = sample.rows.shape[1]
    few = sample.thinned(max(EXPLORING_ROWS, EXPLORING_ROWS_A_DIRECTION * r), rng)
    many = sample.thinned(max(EXPLORING_ROWS, SHAPE_ROWS_A_DIRECTION * r), rng)
    shapes, explored = shape_contrasts(many, rng), explore(sample, few, m, rng)
    A = start = with_shapes(many, explored, shapes)
    for _ in range(REFINEMENTS):
        A = refine(sample, A)
    if start is explored:
        return A
    # One statistic places a faint shape better than a mixture, whose climb then only fits chance.
    gain = height(sample, A) - height(sample, start)
    return A if gain > m * (r - m) / sample.size else start
