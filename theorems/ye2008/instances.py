"""The public strategies at this run's sizes, and the matrices that claims build from them."""

from typing import Any

import sympy as sp

from dlfe.arrays import Array
from dlfe.exact.ye import ExactDataset
from dlfe.ye import Families, whiten
from strategies.datasets import (
    Member,
    datasets,
    datasets_with_matrices,
    family_members,
    rank_deficient_datasets,
)
from theorems.runner import by_profile

# A stretch of 1e3 alone gives S_t a condition number of 1e6.
SIZES: dict[str, Any] = by_profile({}, deep={"max_size": 12, "max_stretch": 1000})

ANY_DATA = datasets(**SIZES)
SINGULAR_DATA = rank_deficient_datasets(**SIZES)
ANY_MEMBERS = family_members(**SIZES)
SINGULAR_MEMBERS = family_members(singular=True, **SIZES)
DATA_WITH_MATRIX = datasets_with_matrices(1, **SIZES)


def in_both_families(member: Member) -> tuple[Array, Array]:
    """Loog's matrix and Ye's."""
    families = Families(whiten(member.data))
    Lambda = families.reduced_solution(len(member.Z))
    return families.loog(Lambda, member.Z, member.Y), families.ye(Lambda, member.Z)


def null_part(data: ExactDataset, entries: Array) -> sp.Matrix:
    """A rational (d, ℓ) matrix inside the null space of S_t, from the first rows of `entries`."""
    basis = data.centred.T.to_DM().to_field().nullspace(divide_last=True).to_Matrix().T
    return basis * sp.Matrix(entries)[: basis.cols, :]
