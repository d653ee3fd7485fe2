"""Loog's and Ye's families of solutions (Ye 2008, §2)."""

from functools import cached_property

import numpy as np

from dlfe.arrays import Array, ArrayLike, complement
from dlfe.ye.fisher import check_transformation
from dlfe.ye.whitening import Whitening


class Families:
    """The decomposition S_t = U₁Σ_rU₁ᵀ, and the solutions of (1) that are written in it.

    Build it as `Families(whiten(data))`. Only Loog's family needs U₂, and with it d × d numbers.
    """

    def __init__(self, whitening: Whitening) -> None:
        self.rank, self._data = whitening.rank, whitening.data
        # T = U₁Σ_r^(−1/2)Q with Q orthogonal, so its singular vectors are U₁, in reverse order.
        basis, roots, _ = np.linalg.svd(whitening.lift(np.eye(self.rank)), full_matrices=False)
        self.range_basis: Array = basis[:, ::-1]  # U₁
        self.eigenvalues: Array = roots[::-1] ** -2  # the diagonal of Σ_r, largest first
        self._between_factor = whitening.data.between_factor @ self.range_basis

    @cached_property
    def null_basis(self) -> Array:
        """U₂, an orthonormal basis of the null space of S_t."""
        self._data.check_square()
        return complement(self.range_basis)

    @property
    def basis(self) -> Array:
        """U = [U₁, U₂]."""
        return np.hstack([self.range_basis, self.null_basis])

    def reduced_criterion(self, X: ArrayLike) -> float:
        """F₀(X) = trace((XᵀΣ_rX)⁻¹ XᵀU₁ᵀS_bU₁X), for an (r, ℓ) matrix of full column rank."""
        roots = np.sqrt(self.eigenvalues)
        X = check_full_rank(check_transformation(X, self.rank, "X"), "X")
        span = np.linalg.qr(roots[:, None] * X).Q
        return float(np.sum((self._between_factor / roots @ span) ** 2))

    def reduced_solution(self, n_features: int) -> Array:
        """A maximiser Λ of F₀, of shape (r, ℓ), with ΛᵀΣ_rΛ = I."""
        check_feature_count(n_features, self.rank)
        roots = np.sqrt(self.eigenvalues)
        rotation = np.linalg.svd(self._between_factor / roots).Vh
        return rotation[:n_features].T / roots[:, None]

    def ye(self, Lambda: ArrayLike, Z: ArrayLike) -> Array:
        """U₁ΛZ, the member of Ye's family."""
        return self.range_basis @ self._top(Lambda, Z)

    def loog(self, Lambda: ArrayLike, Z: ArrayLike, Y: ArrayLike) -> Array:
        """U [ΛZ; Y], the member of Loog's family as Ye corrects it. Y is (d − r, ℓ)."""
        return self.basis @ self._stacked(Lambda, Z, Y)

    def loog_as_printed(self, Lambda: ArrayLike, Z: ArrayLike, Y: ArrayLike) -> Array:
        """Uᵀ[ΛZ; Y], as Loog (2007) prints it. In general this is no solution."""
        return self.basis.T @ self._stacked(Lambda, Z, Y)

    def _top(self, Lambda: ArrayLike, Z: ArrayLike) -> Array:
        Lambda = check_transformation(Lambda, self.rank, "Lambda")
        width = Lambda.shape[1]
        return Lambda @ check_full_rank(check_transformation(Z, width, "Z", width), "Z")

    def _stacked(self, Lambda: ArrayLike, Z: ArrayLike, Y: ArrayLike) -> Array:
        top = self._top(Lambda, Z)
        return np.vstack(
            [top, check_transformation(Y, self.null_basis.shape[1], "Y", top.shape[1])]
        )


def check_feature_count(n_features: int, rank: int) -> None:
    if not (isinstance(n_features, int | np.integer) and 1 <= n_features <= rank):
        raise ValueError(
            f"n_features is {n_features}, but S_t has rank {rank}; both families need a whole "
            f"number from 1 to {rank}"
        )


def check_full_rank(matrix: Array, name: str) -> Array:
    lengths = np.linalg.norm(matrix, axis=0)
    if not lengths.all() or np.linalg.matrix_rank(matrix / lengths) < len(lengths):
        raise ValueError(f"{name} has dependent columns; pass a matrix of full column rank")
    return matrix
