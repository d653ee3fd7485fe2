"""What the five estimators share: scikit-learn's conventions, and the projection itself."""

from abc import ABC, abstractmethod
from numbers import Integral, Real
from typing import Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from dlfe.arrays import Array, ArrayLike, LabelsLike
from dlfe.estimators.labels import plain_labels, sorted_classes
from dlfe.ye import Dataset
from dlfe.ye.dataset import blocks, feature_precision

Amount: TypeAlias = float | Literal["auto"]

_FLOATS = (np.float64, np.float32)


class Projection(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator, ABC):
    """A supervised linear map, `(X - mean_) @ components_.T`."""

    n_components: int | None

    @abstractmethod
    def _directions(self, data: Dataset) -> Array:
        """The (n_features, n_components) matrix to project with."""

    def _checked(self, X: ArrayLike, y: LabelsLike) -> tuple[Dataset, NDArray]:
        """The data, and their sorted classes."""
        if y is None:
            raise ValueError("the fit requires y to be passed, but the target y is None")
        try:
            # Dataset finds NaN and infinity in its own sums, which saves a pass over X.
            points, labels = validate_data(
                self,
                X,
                plain_labels(y),
                dtype=_FLOATS,
                ensure_all_finite=False,
                ensure_min_samples=2,
            )
        except np.exceptions.DTypePromotionError:
            raise ValueError(
                "X has a column of dates or times; drop it or make it a number"
            ) from None
        classes = sorted_classes(labels)
        return Dataset(points, labels, feature_precision(X)), classes

    def fit(self, X: ArrayLike, y: LabelsLike) -> Self:
        """Learn the projection from the rows of X and their classes y."""
        check_n_components(self.n_components)
        data, classes = self._checked(X, y)
        self.components_ = self._directions(data).T
        self.classes_, self.mean_ = classes, data.centroid
        self.n_components_ = self._n_features_out = len(self.components_)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """The scores of the rows of X, in float64."""
        check_is_fitted(self, "components_")
        Z = validate_data(self, X, dtype=_FLOATS, reset=False)
        return np.vstack([(Z[rows] - self.mean_) @ self.components_.T for rows in blocks(*Z.shape)])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def check_n_components(value: int | None) -> None:
    if value is not None and (
        isinstance(value, bool) or not isinstance(value, Integral) or value < 1
    ):
        raise ValueError(f"n_components is {value!r}; pass a whole number of at least 1, or None")


def check_amount(value: Amount, name: str, largest: float) -> None:
    number = isinstance(value, Real) and np.isfinite(value) and 0 <= value <= largest
    if not number and value != "auto":
        raise ValueError(f"{name} is {value!r}; pass a number from 0 to {largest:g}, or 'auto'")
