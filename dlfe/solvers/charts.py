"""Coordinates for a search: how its orthonormal variables stand for matrices A."""

import numpy as np

from dlfe.arrays import Array, complement, orthonormalize


class Chart:
    """The matrices [F, MB], for a fixed (n, d) block F and orthonormal (n − d, m − d) variables B.

    `axes` is a nonsingular matrix whose columns count as orthonormal, such as a whitener. M is
    their combination that completes F. With `orthonormal`, each matrix is then orthonormalized.
    """

    def __init__(self, axes: Array, fixed: Array, orthonormal: bool) -> None:
        self.orthonormal = orthonormal
        self.fixed, self.axes, self.inverse = fixed, axes, np.linalg.inv(axes)
        if fixed.size:
            inside = self.inverse @ fixed
            free = complement(inside)
            self.fixed = axes @ orthonormalize(inside)
            self.axes, self.inverse = axes @ free, free.T @ self.inverse

    def _spanning(self, variables: Array) -> Array:
        free = self.axes @ variables
        if not self.fixed.size:
            return free
        fixed = np.broadcast_to(self.fixed, (*free.shape[:-1], self.fixed.shape[1]))
        return np.concatenate([fixed, free], axis=-1)

    def matrices(self, variables: Array) -> Array:
        spanning = self._spanning(variables)
        return orthonormalize(spanning) if self.orthonormal else spanning

    def variables(self, matrices: Array) -> Array:
        """The variables of these matrices, or of nearby ones if they do not contain F."""
        inside = self.inverse @ matrices
        if not self.fixed.size:
            return orthonormalize(inside)
        return np.linalg.svd(inside).U[..., : matrices.shape[-1] - self.fixed.shape[1]]

    def pull_back(self, variables: Array, matrices: Array, gradients: Array) -> Array:
        """The chain rule: gradients in the variables, from those in the matrices."""
        if self.orthonormal:
            inside = matrices.mT @ gradients
            gradients = gradients + matrices @ (np.tril(inside - inside.mT) - inside)
            gradients = gradients @ np.linalg.inv(matrices.mT @ self._spanning(variables)).mT
        return self.axes.T @ gradients[..., self.fixed.shape[1] :]


def tilted_to_contain(frames: Array, fixed: Array) -> Array:
    """Each orthonormal frame, tilted until its span contains that of the orthonormal `fixed`.

    A frame that already contains it is unchanged, so every basis of every superset is reached.
    """
    left, _, right = np.linalg.svd(fixed.T @ frames)
    d = fixed.shape[1]
    return fixed @ left @ right[..., :d, :] + frames @ right[..., d:, :].mT @ right[..., d:, :]
