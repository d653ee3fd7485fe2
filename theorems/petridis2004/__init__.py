"""The claims of Petridis and Perantonis (2004), in one file for each section."""

from functools import partial

from theorems.petridis2004.figures import FIGURES
from theorems.runner import Claim, Paper

PAPER = Paper(
    "Petridis and Perantonis (2004)",
    "S. Petridis and S. J. Perantonis, “On the relation between discriminant analysis and mutual "
    "information for supervised linear feature extraction”, Pattern Recognition 37 (2004), "
    "857–874.",
    note="We read a transcription, so a slip may be the transcription’s, and the wording here is "
    "ours. We have not seen the printed figures: ours are reconstructed from the text and "
    "captions, with equal priors where the paper gives none.",
    figures=FIGURES,
)

claim = partial(Claim, paper=PAPER)
