"""Criteria: functions (problem, A) -> float, where larger is better."""

from dlfe.criteria.classical import bayes, hda, lda, mmi
from dlfe.criteria.declaration import Criterion, criterion
from dlfe.criteria.kumar_andreou import best_complement, kumar_andreou
from dlfe.criteria.unsupervised import non_gaussianity

__all__ = [
    "Criterion",
    "bayes",
    "best_complement",
    "criterion",
    "hda",
    "kumar_andreou",
    "lda",
    "mmi",
    "non_gaussianity",
]
