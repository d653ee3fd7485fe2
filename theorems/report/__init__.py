"""A run's verdicts as one self-contained page."""

from theorems.report.page import write_page

__all__ = ["write_page"]
