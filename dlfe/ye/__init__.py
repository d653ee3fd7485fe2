"""Discriminant analysis of a finite, possibly undersampled data set, after Ye (2008).

Here n is the number of points, d their dimension, k the number of classes, ℓ the number of
features, r = rank S_t and q = rank S_b.
"""

from dlfe.ye.dataset import Dataset
from dlfe.ye.families import Families
from dlfe.ye.fisher import are_equivalent, criterion
from dlfe.ye.solutions import discriminants, olda, ulda
from dlfe.ye.whitening import CovarianceWhitening, GramWhitening, Whitening, whiten

__all__ = [
    "CovarianceWhitening",
    "Dataset",
    "Families",
    "GramWhitening",
    "Whitening",
    "are_equivalent",
    "criterion",
    "discriminants",
    "olda",
    "ulda",
    "whiten",
]
