"""A verdict is only as good as the code behind it, so each run checks that code too."""

from functools import partial

from theorems.runner import Claim

claim = partial(Claim, place="dlfe", paper="dlfe's own instruments, against independent references")
