"""Criteria: functions (problem, A) -> float, where larger is better."""

from dlfe.criteria.classical import hda, lda, mmi
from dlfe.criteria.declaration import Criterion, criterion

__all__ = ["Criterion", "criterion", "hda", "lda", "mmi"]
