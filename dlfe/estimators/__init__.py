"""LDA, HDA, MMI, ULDA and OLDA as scikit-learn transformers, and `recommend` to choose one.

They need the `sklearn` extra.
"""

from dlfe.estimators.advice import Advice
from dlfe.estimators.hda import HDA
from dlfe.estimators.linear import LDA, OLDA, ULDA
from dlfe.estimators.mmi import MMI
from dlfe.estimators.recommendation import recommend

__all__ = ["HDA", "LDA", "MMI", "OLDA", "ULDA", "Advice", "recommend"]
