"""`dlfe.ye` forms no matrix larger than it needs."""

import tracemalloc

import numpy as np
import pytest

from dlfe import ye


@pytest.mark.parametrize(("n", "d", "classes"), [(1500, 2, 1500), (6, 1500, 3)])
def test_no_square_matrix_has_the_longest_side(n, d, classes):
    data = ye.Dataset(np.random.default_rng(0).standard_normal((n, d)), np.arange(n) % classes)
    tracemalloc.start()
    ye.Families(ye.whiten(data))
    ye.criterion(data, ye.olda(data))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < max(n, d) ** 2
