"""Heteroscedastic discriminant analysis, regularised by cross-validation."""

from functools import partial

import numpy as np
from scipy.spatial import KDTree

from dlfe.arrays import Array
from dlfe.criteria.classical import log_ratio_and_gradient
from dlfe.estimators.base import Amount, check_amount
from dlfe.estimators.sample import Sample
from dlfe.estimators.searched import Coordinates, RandomState, SearchedProjection
from dlfe.estimators.splits import held_out_rows
from dlfe.estimators.starts import moment_contrasts
from dlfe.solvers.ascent import ascend

# Never 1, which is LDA and would ignore the covariances. Ties go to the first.
SHRINKAGES = (0.9, 0.7, 0.4, 0.1)
# A class's own covariance is half trusted at this many rows for each direction.
TRUSTED_ROWS = 2
FOLDS = 3
NEIGHBOURS = 10
VALIDATION_ROWS = 6000
CLASS_STARTS = RANDOM_STARTS = 4


class HDA(SearchedProjection):
    """Heteroscedastic discriminant analysis: a maximiser of `dlfe.hda` for the sample's moments.

    Best for Gaussian classes, whose covariances may differ. The scores have the identity as their
    pooled within-class covariance, ridge included. `HDA(shrinkage=0, ridge=0)` is the plain
    maximum-likelihood criterion, which chases directions in which one class is nearly constant.

    Parameters
    ----------
    n_components : int or None
        At most the rank of the centred X. The default is the number of classes less one, or that
        rank if it is smaller.
    shrinkage : float or "auto"
        How far each class's covariance moves towards the pooled one, from 0 to 1 (LDA). "auto"
        takes the amount under which held-out rows have the most neighbours of their own class,
        and raises it if the classes have few rows.
    ridge : float or "auto"
        Added to every covariance, as a share of the mean eigenvalue of the total one. "auto" fades
        as the rows come to outnumber the features.
    random_state : int, RandomState or None
        Decides the folds and the random starts. The default makes fits repeatable.

    Attributes
    ----------
    components_ : array of shape (n_components_, n_features_in_)
    mean_ : array of shape (n_features_in_,)
    shrinkage_, ridge_ : float
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        shrinkage: Amount = "auto",
        ridge: Amount = "auto",
        random_state: RandomState = 0,
    ) -> None:
        self.n_components = n_components
        self.shrinkage = shrinkage
        self.ridge = ridge
        self.random_state = random_state

    def _search(self, coordinates: Coordinates, m: int, rng: np.random.Generator) -> Array:
        check_amount(self.shrinkage, "shrinkage", 1)
        sample = coordinates.sample
        if self.shrinkage == "auto":
            self.shrinkage_ = _cross_validated_shrinkage(sample, m, rng)
        else:
            self.shrinkage_ = self.shrinkage
        best = climb(sample, self.shrinkage_, _starts(sample, m, rng), 1e-10, 300)
        # Beyond the span of the means, shrinkage leaves (27) nearly flat. Climb on until rounding
        # has no say in where the search ends.
        return climb(sample, self.shrinkage_, best[None], 1e-22, 3000)


def climb(sample: Sample, shrinkage: float, starts: Array, tol: float, rounds: int) -> Array:
    """The best summit of (27), with each covariance moved towards the pooled one."""
    if starts.shape[1] == starts.shape[2]:
        return starts[0]
    covariances = (1 - shrinkage) * sample.covariances + shrinkage * sample.within
    total = sample.within + sample.between
    objective = partial(log_ratio_and_gradient, total, sample.priors, covariances)
    return ascend(objective, starts, tol=tol, max_rounds=rounds)[0].matrix


def cautious(shrinkage: float, sample: Sample) -> float:
    """The shrinkage, raised towards 1 as the classes run short of rows."""
    return 1 - (1 - shrinkage) / (1 + (TRUSTED_ROWS * len(sample.priors) * sample.load) ** 2)


def _starts(sample: Sample, m: int, rng: np.random.Generator) -> Array:
    """The contrasts, the directions in which the largest classes are narrowest, and chance."""
    largest = np.argsort(-sample.priors, kind="stable")[:CLASS_STARTS]
    narrow = np.linalg.eigh(sample.covariances[largest]).eigenvectors
    chance = rng.standard_normal((RANDOM_STARTS, len(sample.within), m))
    return np.concatenate([moment_contrasts(sample)[:, :, :m], narrow[:, :, :m], chance])


def _cross_validated_shrinkage(sample: Sample, m: int, rng: np.random.Generator) -> float:
    shrinkages = [cautious(shrinkage, sample) for shrinkage in SHRINKAGES]
    sample = sample.thinned(VALIDATION_ROWS, rng)
    votes = np.zeros(len(shrinkages))
    for held_out in held_out_rows(sample.labels, sample.originals, FOLDS, rng):
        training = sample.select(~held_out)
        starts = moment_contrasts(training)[:, :, :m]
        ranks = range(1, min(NEIGHBOURS, len(training.labels)) + 1)
        for index, shrinkage in enumerate(shrinkages):
            A = training.standard_basis(climb(training, shrinkage, starts, 1e-7, 40))
            _, neighbours = KDTree(training.rows @ A).query(sample.rows[held_out] @ A, ranks)
            votes[index] += np.sum(training.labels[neighbours] == sample.labels[held_out, None])
    return shrinkages[int(np.argmax(votes))]
