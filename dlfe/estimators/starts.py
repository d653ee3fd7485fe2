"""Directions in which the classes' moments differ, from which the searches set out."""

import numpy as np
import scipy.linalg

from dlfe.arrays import EPS, Array, complement, orthonormalize
from dlfe.criteria.classical import lda_solution
from dlfe.estimators.sample import Sample

POWER_ROUNDS = 8


def moment_contrasts(sample: Sample) -> Array:
    """Two ordered bases (2, r, r), whose leading columns show where the classes differ.

    The first starts with LDA's directions. The second weighs means and covariances together.
    """
    r = sample.rows.shape[1]
    means = lda_solution(sample.problem(shrinkage=1), min(len(sample.priors) - 1, r))
    means_first = np.hstack([means, sample.standard_basis(complement(means))])
    return orthonormalize(np.array([means_first, sample.standard_basis(np.eye(r))]))


def shape_contrasts(sample: Sample) -> Array:
    """Directions by how much the classes differ in kurtosis, which covariances do not show.

    The eigenvectors of a fourth-moment matrix start power iterations on the fourth cumulants.
    """
    pairs = zip(sample.members, sample.means, strict=True)
    classes = [sample.rows[members] - mean for members, mean in pairs]
    moments = np.array([rows.T * np.sum(rows**2, axis=1) @ rows / len(rows) for rows in classes])
    excess = moments - sample.average(moments)
    vectors = np.linalg.eigh(sample.average(excess @ excess)).eigenvectors
    for _ in range(POWER_ROUNDS):
        cumulants = np.array([_cumulant_slopes(rows, vectors) for rows in classes])
        excess = cumulants - sample.average(cumulants)
        kurtoses = np.sum(excess * vectors, axis=1, keepdims=True)
        slopes = sample.average(kurtoses * excess) + EPS * vectors
        vectors = slopes / np.linalg.norm(slopes, axis=0)
    # Pivoting takes the strongest direction first, and passes over its repeats.
    return scipy.linalg.qr(slopes, pivoting=True)[0]


def _cumulant_slopes(rows: Array, vectors: Array) -> Array:
    """A quarter of the gradient of the fourth cumulant of the scores, at each vector."""
    scores = rows @ vectors
    squares = scores * scores
    return rows.T @ (scores * (squares - 3 * squares.mean(axis=0))) / len(rows)
