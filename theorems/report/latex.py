"""The verdicts as tables for a paper's appendix. They need no LaTeX package."""

from pylatexenc.latexencode import UnicodeToLatexEncoder

from theorems.runner.records import ClaimRecord, Report
from theorems.runner.table import HEADER, cells, ending, grouped

_ROWS_A_TABLE = 15  # A tabular cannot break across pages, so long ones come in pieces.
_COLUMNS = "".join(rf"p{{{share}\linewidth}}" for share in (0.29, 0.16, 0.15, 0.2)) + "r"
_ENCODER = UnicodeToLatexEncoder(
    replacement_latex_protection="braces-all",
    unknown_char_policy="unihex",
    unknown_char_warning=False,
)


def latex_table(report: Report) -> str:
    parts = [
        "% Verdicts from dlfe. Use as \\input{verdicts}.",
        r"\begingroup\footnotesize\setlength{\tabcolsep}{3pt}",
    ]
    for heading, claims in grouped(report["claims"]).items():
        parts.append(rf"\par\medskip\noindent\textbf{{{_text(heading)}}}\par\nobreak\smallskip")
        for start in range(0, len(claims), _ROWS_A_TABLE):
            parts += _tabular(claims[start : start + _ROWS_A_TABLE], headed=start == 0)
    run = f"dlfe {report['versions']['dlfe']}, profile {report['profile']}, seed {report['seed']}."
    parts += [rf"\par\medskip\noindent {_text(f'{run} {ending(report)}')}\par", r"\endgroup"]
    return "\n".join(parts) + "\n"


def _tabular(claims: list[ClaimRecord], *, headed: bool) -> list[str]:
    head = [r"\hline", _row(HEADER), r"\hline"] * headed
    rows = [_row(cells(claim)) for claim in claims]
    return [
        rf"\noindent\begin{{tabular}}{{@{{}}{_COLUMNS}@{{}}}}",
        *head,
        *rows,
        r"\end{tabular}\par",
    ]


def _row(texts: tuple[str, ...]) -> str:
    *words, count = map(_text, texts[:5])
    ragged = "".join(rf"\raggedright {word} & " for word in words)
    return rf"{ragged}\makebox[4.5em][r]{{{count}}} \tabularnewline"


def _text(text: str) -> str:
    # The bar is a dash in LaTeX's default font.
    return _ENCODER.unicode_to_latex(" ".join(text.split())).replace("|", r"\textbar{}")
