"""`maximize` finds the optima that the suite certifies for the four examples."""

import numpy as np
import pytest

from dlfe import bayes, examples, hda, lda, maximize, mmi
from theorems.petridis2004 import test_6_examples as certified


@pytest.mark.parametrize("number", [1, 2, 3, 4])
@pytest.mark.parametrize("column", range(4))
def test_a_search_finds_the_certified_optimum(number, column):
    best = maximize((lda, hda, mmi, bayes)[column], getattr(examples, f"example_{number}")(), 1)
    angle = (certified.ANGLES_3 if number == 3 else certified.AT_THE_SOURCE)[column]
    # On the discs, information and error are cubically flat beside π/4.
    accuracy = 1e-3 if number == 3 and column >= 2 else 1e-5
    value = getattr(certified, f"VALUES_{number}")[column]
    assert examples.angle_of(best.matrix) / np.pi == pytest.approx(float(angle), abs=accuracy)
    assert float(best.value) == pytest.approx(float(value), abs=1e-8)
