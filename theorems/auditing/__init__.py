"""The audit of a new criterion: one function in, a report card with counterexamples out."""

from theorems.auditing.auditor import audit
from theorems.auditing.card import Card, Finding
from theorems.auditing.catalogue import LAWS
from theorems.auditing.counterexamples import Counterexample

__all__ = ["LAWS", "Card", "Counterexample", "Finding", "audit"]
