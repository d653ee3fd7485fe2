"""The laws that a criterion may obey. The papers' claims and the audit both run these."""

from theorems.laws.bayes import Contest, bayes_optimality
from theorems.laws.structure import (
    affine_equivariance,
    basis_invariance,
    label_invariance,
    monotonicity,
)

__all__ = [
    "Contest",
    "affine_equivariance",
    "basis_invariance",
    "bayes_optimality",
    "label_invariance",
    "monotonicity",
]
