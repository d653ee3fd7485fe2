"""The runner: it owns tolerances, counts, margins and messages, so that claims need not."""

from theorems.runner.claim import Claim
from theorems.runner.paper import Figure, Paper
from theorems.runner.profile import OPTIMISED, by_profile
from theorems.runner.relations import AtMost, Equal, Holds, Less, Relation, Undecided

__all__ = [
    "OPTIMISED",
    "AtMost",
    "Claim",
    "Equal",
    "Figure",
    "Holds",
    "Less",
    "Paper",
    "Relation",
    "Undecided",
    "by_profile",
]
