"""Quick fits of LDA, HDA and MMI at one size after another, each starting from those before."""

from collections.abc import Iterable, Iterator

import numpy as np

from dlfe.arrays import Array, complement
from dlfe.estimators.climbs import height, refine, with_shapes
from dlfe.estimators.hda import cautious, climb
from dlfe.estimators.sample import Sample
from dlfe.estimators.shapes import shape_contrasts
from dlfe.estimators.starts import moment_contrasts

# The middle of those that HDA chooses from.
SHRINKAGE = 0.5
MOST_SHAPES = 4


def path(
    sample: Sample, sizes: Iterable[int], rng: np.random.Generator
) -> Iterator[dict[str, Array]]:
    """For each of the rising sizes, an (r, m) matrix by criterion. LDA's holds to K − 1."""
    contrasts, shapes = moment_contrasts(sample), shape_contrasts(sample, rng)[:, :MOST_SHAPES]
    shrinkage = cautious(SHRINKAGE, sample)
    found: dict[str, Array] = {}
    for m in sizes:
        starts = contrasts[:, :, :m]
        before, found = found, {"lda": starts[0]}
        A = found["hda"] = climb(sample, shrinkage, starts, 1e-6, 40)
        if m < len(A):
            if before and shapes.size:
                A = max(A, _widened(sample, before["mmi"], m), key=lambda A: height(sample, A))
            A = refine(sample, with_shapes(sample, A, shapes))
        found["mmi"] = A
        yield found


def _widened(sample: Sample, A: Array, m: int) -> Array:
    return np.hstack([A, sample.standard_basis(complement(A))])[:, :m]
