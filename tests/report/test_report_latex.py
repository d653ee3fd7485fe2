"""The table for an appendix has every claim, and users' text cannot act in it."""

import re

from theorems.report.latex import latex_table
from theorems.runner import Claim, Holds

HOSTILE = r"[a] \input{x} 50% & $x_1^2$ #1 ~ <ℓ> § 中" + "\n\n}"


def table_of(report_of, *texts):
    claims = [Claim(text, text, text, paper=texts[0]) for text in texts]
    for claim in claims:
        claim.example()(lambda: Holds(True, ""))
    return latex_table(report_of(*claims))


def test_text_is_escaped(report_of):
    table = table_of(report_of, HOSTILE)
    (row,) = (line for line in table.splitlines() if "holds" in line)
    assert table.isascii()
    assert r"\input{x}" not in table
    assert len(re.findall(r"(?<!\\)&", row)) == 4
    assert not re.search(r"(?<!\\)[%$#_^~]", row)
    assert len(re.findall(r"(?<!\\)\{", table)) == len(re.findall(r"(?<!\\)\}", table))


def test_a_long_table_comes_in_pieces_with_every_row(report_of):
    table = table_of(report_of, *(f"claim-{i}" for i in range(40)))
    assert table.count(r"\begin{tabular}") == table.count(r"\end{tabular}") > 1
    assert table.count(" holds ") == 40
