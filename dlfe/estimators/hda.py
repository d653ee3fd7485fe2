"""Heteroscedastic discriminant analysis, regularised by cross-validation."""

from functools import partial

import numpy as np
from scipy.spatial import KDTree

from dlfe.arrays import Array
from dlfe.criteria import hda
from dlfe.criteria.classical import log_ratio_and_gradient
from dlfe.estimators.base import Amount, check_amount
from dlfe.estimators.sample import Sample
from dlfe.estimators.searched import RandomState, SearchedProjection
from dlfe.estimators.starts import moment_contrasts
from dlfe.problems import GaussianProblem
from dlfe.solvers import maximize
from dlfe.solvers.ascent import ascend

# Never 1, which is LDA and would ignore the covariances. Ties go to the first.
SHRINKAGES = (0.9, 0.7, 0.4, 0.1)
FOLDS = 3
NEIGHBOURS = 10
VALIDATION_ROWS = 6000
STARTS = 8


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
        takes the amount under which held-out rows have the most neighbours of their own class.
    ridge : float or "auto"
        Added to every covariance, as a share of the mean eigenvalue of the total one. "auto" is
        cross-validated, and fades as the rows come to outnumber the features.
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

    def _search(self, sample: Sample, m: int, rng: np.random.Generator) -> Array:
        check_amount(self.shrinkage, "shrinkage", 1)
        if self.shrinkage == "auto":
            self.shrinkage_ = _cross_validated_shrinkage(sample, m, rng)
        else:
            self.shrinkage_ = self.shrinkage
        problem = sample.problem(self.shrinkage_)
        # Beyond the span of the means, shrinkage leaves (27) nearly flat. Climb on until rounding
        # has no say in where the search ends.
        return _climb(
            problem, maximize(hda, problem, m, rng, starts=STARTS).matrix[None], 1e-22, 3000
        )


def _climb(problem: GaussianProblem, starts: Array, tol: float, rounds: int) -> Array:
    objective = partial(log_ratio_and_gradient, problem.total, problem.priors, problem.covariances)
    return ascend(objective, starts, tol=tol, max_rounds=rounds)[0].matrix


def _cross_validated_shrinkage(sample: Sample, m: int, rng: np.random.Generator) -> float:
    sample = sample.thinned(VALIDATION_ROWS, rng)
    folds = sample.shuffled_places(rng) % FOLDS
    # A class of one row is never held out.
    folds[np.bincount(sample.labels)[sample.labels] == 1] = FOLDS
    votes = np.zeros(len(SHRINKAGES))
    for fold in np.unique(folds[folds < FOLDS]):
        held_out = folds == fold
        training = sample.select(~held_out)
        starts = moment_contrasts(training)[:, :, :m]
        ranks = range(1, min(NEIGHBOURS, len(training.labels)) + 1)
        for index, shrinkage in enumerate(SHRINKAGES):
            A = training.standard_basis(_climb(training.problem(shrinkage), starts, 1e-7, 40))
            _, neighbours = KDTree(training.rows @ A).query(sample.rows[held_out] @ A, ranks)
            votes[index] += np.sum(training.labels[neighbours] == sample.labels[held_out, None])
    return SHRINKAGES[int(np.argmax(votes))]
