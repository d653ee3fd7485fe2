"""LDA, HDA, MMI, ULDA and OLDA as scikit-learn transformers. They need the `sklearn` extra."""

from dlfe.estimators.hda import HDA
from dlfe.estimators.linear import LDA, OLDA, ULDA
from dlfe.estimators.mmi import MMI

__all__ = ["HDA", "LDA", "MMI", "OLDA", "ULDA"]
