"""J. Ye, "Comments on the complete characterization of a family of solutions to a generalized
Fisher criterion" (2008), which answers M. Loog, Journal of Machine Learning Research 8 (2007),
2121-2123.

Here n is the number of points, d their dimension, ℓ the number of features, r = rank S_t and
q = rank S_b.
"""

from functools import partial

from theorems.runner import Claim

claim = partial(Claim, paper="Ye (2008), on Loog (2007)")
