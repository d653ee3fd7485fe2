"""Ye (2008) in SymPy, as the paper writes it. Entries may be rational numbers or symbols."""

from collections.abc import Hashable, Sequence
from functools import cached_property

import sympy as sp

from dlfe.arrays import ArrayLike


class ExactDataset:
    """n labelled points, given as rows. `A` holds them as columns, as the paper does."""

    def __init__(self, points: ArrayLike, labels: Sequence[Hashable]) -> None:
        self.A = rational(points).T
        self.classes = [
            self.A[:, [i for i, label in enumerate(labels) if label == name]]
            for name in dict.fromkeys(labels)
        ]
        self.centroid = _centroid(self.A)

    @cached_property
    def centred(self) -> sp.Matrix:
        """A − ceᵀ."""
        return _less(self.A, self.centroid)

    @cached_property
    def within(self) -> sp.Matrix:
        """S_w = Σ (A_i − c_i eᵀ)(A_i − c_i eᵀ)ᵀ."""
        return _square(sp.Matrix.hstack(*(_less(A, _centroid(A)) for A in self.classes)))

    @cached_property
    def between(self) -> sp.Matrix:
        """S_b = Σ n_i (c_i − c)(c_i − c)ᵀ."""
        offsets = sp.Matrix.hstack(*(_centroid(A) - self.centroid for A in self.classes))
        return offsets * sp.diag(*(A.cols for A in self.classes)) * offsets.T

    @cached_property
    def total(self) -> sp.Matrix:
        """S_t = Σ (A_i − ceᵀ)(A_i − ceᵀ)ᵀ."""
        return _square(self.centred)

    def criterion(self, G: sp.Matrix) -> sp.Expr:
        """(1): trace((GᵀS_tG)⁺ GᵀS_bG)."""
        return (pseudo_inverse(G.T * self.total * G) * G.T * self.between * G).trace()

    def upper_bound(self) -> sp.Expr:
        """trace(S_t⁺S_b), which (1) never exceeds, and reaches once ℓ ≥ rank S_b."""
        return self.criterion(sp.eye(self.A.rows))

    def are_equivalent(self, G1: sp.Matrix, G2: sp.Matrix) -> bool:
        """Definition 1.1: (G₁ − G₂)ᵀ(a_i − v) = 0 for all i. If any v will do, so will a₁."""
        return ((G1 - G2).T * _less(self.A, self.A[:, 0])).is_zero_matrix


def loog_member(U: sp.Matrix, Lambda: sp.Matrix, Z: sp.Matrix, Y: sp.Matrix) -> sp.Matrix:
    """U [ΛZ; Y]. Pass Uᵀ for the family as Loog (2007) prints it."""
    return U * (Lambda * Z).col_join(Y)


def ye_member(U: sp.Matrix, Lambda: sp.Matrix, Z: sp.Matrix) -> sp.Matrix:
    """U [ΛZ; 0]."""
    return loog_member(U, Lambda, Z, sp.zeros(U.cols - Lambda.rows, Z.cols))


def rational(entries: ArrayLike) -> sp.Matrix:
    """A matrix in which each float has become the fraction that it equals."""
    return sp.Matrix(entries).applyfunc(lambda x: sp.Rational(x) if x.is_Float else x)


def rank(matrix: sp.Matrix) -> int:
    return matrix.to_DM().rank()


def pseudo_inverse(symmetric: sp.Matrix) -> sp.Matrix:
    """M⁺ = C (CᵀMC)⁻¹ Cᵀ, where the columns of C are a basis of the range of a symmetric M."""
    M = symmetric.to_DM().to_field()
    _, pivots = M.rref()
    C = M.extract(range(symmetric.rows), pivots)
    return (C * (C.transpose() * M * C).inv() * C.transpose()).to_Matrix()


def _centroid(A: sp.Matrix) -> sp.Matrix:
    return A * sp.ones(A.cols, 1) / A.cols


def _less(A: sp.Matrix, point: sp.Matrix) -> sp.Matrix:
    return A - point * sp.ones(1, A.cols)


def _square(M: sp.Matrix) -> sp.Matrix:
    return M * M.T
