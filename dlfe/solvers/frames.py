"""Orthonormal frames, in stacks of shape (..., n, m)."""

import numpy as np

from dlfe.arrays import Array, complement, orthonormalize


def random_frames(count: int, n: int, m: int, rng: np.random.Generator) -> Array:
    """Uniformly distributed orthonormal (n, m) matrices."""
    return orthonormalize(rng.standard_normal((count, n, m)))


def tangent_part(frames: Array, directions: Array, spans: bool) -> Array:
    """The part of each direction that moves the span or, unless `spans`, turns the basis."""
    inside = frames.mT @ directions
    return directions - frames @ (inside if spans else (inside + inside.mT) / 2)


def tangent_bases(frames: Array, spans: bool) -> Array:
    """An orthonormal basis of the tangent space at each frame, of shape (S, p, n, m)."""
    count, n, m = frames.shape
    outward = complement(frames).mT[:, :, None, :, None] * np.eye(m)[:, None, :]
    outward = outward.reshape(count, (n - m) * m, n, m)
    if spans or m == 1:
        return outward
    rows, columns = np.triu_indices(m, 1)
    turns = np.zeros((len(rows), m, m))
    turns[np.arange(len(rows)), rows, columns] = np.sqrt(0.5)
    return np.concatenate([outward, frames[:, None] @ (turns - turns.mT)], axis=1)
