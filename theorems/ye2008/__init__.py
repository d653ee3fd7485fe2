"""The claims of Ye (2008), in one file for each section.

Here n is the number of points, d their dimension, ℓ the number of features, r = rank S_t and
q = rank S_b.
"""

from functools import partial

from theorems.runner import Claim, Paper

PAPER = Paper(
    "Ye (2008), on Loog (2007)",
    "J. Ye, “Comments on the complete characterization of a family of solutions to a generalized "
    "Fisher criterion” (2008).",
    note="We read a transcription.",
)
LOOG = Paper(
    "Loog (2007)",
    "M. Loog, “A complete characterization of a family of solutions to a generalized Fisher "
    "criterion”, Journal of Machine Learning Research 8 (2007), 2121–2123.",
    note="We read the journal’s PDF, and state his claims in Ye’s notation.",
)

claim = partial(Claim, paper=PAPER)
