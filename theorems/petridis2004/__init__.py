"""S. Petridis and S. J. Perantonis, "On the relation between discriminant analysis and mutual
information for supervised linear feature extraction", Pattern Recognition 37 (2004), 857-874.
"""

from functools import partial

from theorems.runner import Claim

claim = partial(Claim, paper="Petridis and Perantonis (2004)")
