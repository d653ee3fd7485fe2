"""Class labels as users hold them, turned into an array that sorts."""

from numbers import Number

import numpy as np
from numpy.typing import NDArray

from dlfe.arrays import LabelsLike


def plain_labels(y: LabelsLike) -> NDArray:
    """The labels, with numbers and strings out of their `object` boxes. None may be missing."""
    # NumPy would turn a NaN in a list of strings into the class "nan".
    labels = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    boxed = labels.dtype == object
    missing = (
        np.reshape([*map(_is_missing, labels.flat)], labels.shape) if boxed else labels != labels
    )
    if missing.any():
        raise ValueError(
            f"y has no label in row {np.argwhere(np.atleast_1d(missing))[0, 0]} (NaN, None or "
            "NA); drop the rows that have none"
        )
    if boxed and all(isinstance(label, Number | np.bool_) for label in labels.flat):
        return np.array(labels.tolist())
    return np.asarray(y)


def _is_missing(label: object) -> bool:
    try:
        return label is None or bool(label != label)
    except TypeError:  # pandas' NA is neither true nor false
        return True


def sorted_classes(labels: NDArray) -> NDArray:
    try:
        classes = np.unique(labels)
    except TypeError:
        raise ValueError(
            "y mixes labels of different types; make them all strings or all integers"
        ) from None
    if classes.dtype.kind == "f" and np.any(classes % 1):
        raise ValueError("Unknown label type: y must hold classes; pass integers or strings")
    if len(classes) < 2:
        raise ValueError("y has only one class; pass rows from at least two classes")
    return classes
