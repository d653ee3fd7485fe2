"""Directions in which the classes' moments differ, from which the searches set out."""

import numpy as np

from dlfe.arrays import Array, complement, orthonormalize
from dlfe.criteria.classical import lda_eigensystem
from dlfe.estimators.sample import Sample


def moment_contrasts(sample: Sample) -> Array:
    """Two ordered bases (2, r, r), whose leading columns show where the classes differ.

    The first starts with LDA's directions. The second weighs means and covariances together.
    """
    r = sample.rows.shape[1]
    axes = lda_eigensystem(sample.within, sample.between)[1]
    means = axes[:, : len(sample.priors) - 1]
    means_first = np.hstack([means, sample.standard_basis(complement(means))])
    return orthonormalize(np.array([means_first, sample.standard_basis(np.eye(r))]))
