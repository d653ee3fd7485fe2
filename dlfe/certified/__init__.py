"""Ball arithmetic on exact problems: each result is a `flint.arb` that contains the true value.

A comparison of balls is true only if it holds for every point of both, so `not a < b` shows
nothing. A `tolerance` decides how narrow a ball is, and never whether it contains the value.
"""

from dlfe.certified.angles import Peak, angles_unless, hda_peak, lda_peak
from dlfe.certified.balls import enclose
from dlfe.certified.entropies import class_entropy, entropy, mutual_information, negentropy
from dlfe.certified.errors import bayes_error, bayes_error_in_a_plane
from dlfe.certified.line import Line, along, feature

__all__ = [
    "Line",
    "Peak",
    "along",
    "angles_unless",
    "bayes_error",
    "bayes_error_in_a_plane",
    "class_entropy",
    "enclose",
    "entropy",
    "feature",
    "hda_peak",
    "lda_peak",
    "mutual_information",
    "negentropy",
]
