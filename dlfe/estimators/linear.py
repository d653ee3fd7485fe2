"""The estimators with a closed form. All three are Ye's eigenvectors, scaled in different ways."""

import numpy as np

from dlfe import ye
from dlfe.arrays import Array, orthonormalize
from dlfe.estimators.base import Amount, Projection
from dlfe.estimators.ridge import LEAST_VARIANCE, regularised
from dlfe.ye.solutions import check_width


class LDA(Projection):
    """Linear discriminant analysis: the maximiser of `dlfe.lda` for the sample's moments.

    Best for Gaussian classes that share a covariance. The scores have the identity as their pooled
    within-class covariance, ridge included.

    Parameters
    ----------
    n_components : int or None
        At most the rank of the between-class scatter, which is the default.
    ridge : float or "auto"
        Added to the covariance, as a share of the mean eigenvalue of the total one. "auto" fades
        as the rows come to outnumber the features. 0 gives the textbook LDA.

    Attributes
    ----------
    components_ : array of shape (n_components_, n_features_in_)
    mean_ : array of shape (n_features_in_,)
    ridge_ : float
    """

    def __init__(self, n_components: int | None = None, *, ridge: Amount = "auto") -> None:
        self.n_components = n_components
        self.ridge = ridge

    def _directions(self, data: ye.Dataset) -> Array:
        whitening = regularised(data, self.ridge)
        self.ridge_ = whitening.ridge
        between, G = _leading(whitening, self.n_components)
        return G * np.sqrt(data.n_points / np.maximum(1 - between, LEAST_VARIANCE))


class ULDA(Projection):
    """Uncorrelated LDA: the member of Ye's family with GᵀS_tG = I, where G is `components_.T`.

    S_t is a sum over the rows, so the training scores are orthonormal columns.

    Parameters
    ----------
    n_components : int or None
        At most the rank of the between-class scatter, which is the default.
    """

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def _directions(self, data: ye.Dataset) -> Array:
        _, G = _leading(ye.whiten(data), self.n_components)
        return G


class OLDA(ULDA):
    """Orthogonal LDA: the member of Ye's family with GᵀG = I, where G is `components_.T`.

    It spans ULDA's subspace. The scores keep the units of the data.

    Parameters
    ----------
    n_components : int or None
        At most the rank of the between-class scatter, which is the default.
    """

    def _directions(self, data: ye.Dataset) -> Array:
        return orthonormalize(super()._directions(data))


def _leading(whitening: ye.Whitening, n_components: int | None) -> tuple[Array, Array]:
    values, G = ye.discriminants(whitening)
    width = check_width(n_components, len(values), "n_components")
    return values[:width], G[:, :width]
