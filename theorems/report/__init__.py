"""A run's verdicts as a page for readers, a table for LaTeX, and a file for programs."""

import json
from os import PathLike
from pathlib import Path

from theorems.report.latex import latex_table
from theorems.report.page import page
from theorems.runner.records import FORMAT_VERSION, Report

__all__ = ["write_page", "write_report"]


def write_page(report: Report, directory: str | PathLike[str]) -> None:
    """Write `index.html` for the object that `verdicts.json` holds."""
    check_format(report)
    Path(directory).mkdir(parents=True, exist_ok=True)
    Path(directory, "index.html").write_text(page(report), encoding="utf-8")


def write_report(report: Report, directory: str | PathLike[str]) -> None:
    """Write `index.html`, `verdicts.tex` and `verdicts.json`."""
    write_page(report, directory)
    Path(directory, "verdicts.tex").write_text(latex_table(report), encoding="utf-8")
    text = json.dumps(report, indent=1) + "\n"
    Path(directory, "verdicts.json").write_text(text, encoding="utf-8")


def check_format(report: Report) -> None:
    if report.get("format_version") != FORMAT_VERSION:
        raise ValueError(
            f"report has format_version {report.get('format_version')!r}, but this release "
            f"reads {FORMAT_VERSION}; pass a parsed verdicts.json, or upgrade dlfe"
        )
