"""The mathematics of discriminant linear feature extraction.

Problems, models, criteria, measures and solvers are here. `dlfe.exact` (SymPy) and
`dlfe.estimators` (scikit-learn) are imported on request.
"""

from dlfe import examples as examples
from dlfe import printed as printed
from dlfe import ye as ye
from dlfe.bounds import *
from dlfe.criteria import *
from dlfe.estimate import Estimate as Estimate
from dlfe.measures import *
from dlfe.models import *
from dlfe.problems import *
from dlfe.solvers import *

__version__ = "0.1.0"
