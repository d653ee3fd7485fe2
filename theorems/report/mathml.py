"""Text with `$TeX$` in it, as HTML with MathML, which browsers typeset with no script."""

import html
import re
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

# Attributes of layout alone. Others, such as `href` and `style`, would let text act on the page.
_ATTRIBUTES = re.compile(
    "accent(under)?|column(align|spacing)|displaystyle|fence|form|linethickness|[lr]space"
    "|math(variant|size)|m(ax|in)size|movablelimits|scriptlevel|stretchy|width"
)
_FORMULA = re.compile(r"(?<!\\)(\$\$?)((?:\\.|[^$\\])+)\1([.,;:]?)", re.DOTALL)
_RELATIONS = set("=<>≤≥≠⊂⊆⊊⊃⊇⟺⇔⇒⟹")
_UNBROKEN = 12  # A formula of up to this many parts stays on one line.


def typeset(text: str) -> Markup:
    """All else is escaped. A formula that cannot be read is shown as it was written."""
    first, *rest = _FORMULA.split(text)
    return _words(first) + Markup().join(
        formula(tex, stop) + _words(words)
        for tex, stop, words in zip(rest[1::4], rest[2::4], rest[3::4], strict=True)
    )


def _words(text: str) -> Markup:
    return escape(text.replace(r"\$", "$"))


def formula(tex: str, stop: str = "") -> Markup:
    """The punctuation that follows goes inside, so that it never starts a line."""
    try:
        braces = re.sub(r"\\.", "", tex)
        if braces.count("{") != braces.count("}"):
            raise ValueError("the converter would drop a part")
        (row,) = convert_to_element(tex)
    except Exception:  # Its errors have no common class.
        return Markup('<code class="tex">{}</code>{}').format(tex, stop)
    for element in row.iter():
        _clean(element)
    for before, sign in (pair for element in row.iter() for pair in pairwise(element)):
        if sign.text == "−" and before.text in {*_RELATIONS, *"([,"}:
            sign.set("form", "prefix")
    # Browsers never break a <math> element, so end one wherever a line may break.
    lines = [""]
    for part in row:
        lines[-1] += tostring(part, encoding="unicode", method="html")
        if len(row) > _UNBROKEN and part.text in _RELATIONS:
            lines[-1] += "<mrow></mrow>"
            lines.append("")
    lines[-1] += stop and f"<mtext>{stop}</mtext>"
    return Markup("<wbr>".join(f"<math>{line}</math>" for line in lines if line))


def _clean(element: Element) -> None:
    # The converter writes symbols as character references, and leaves other text unescaped.
    element.text = re.sub(r"&#x[0-9A-F]+;", lambda m: html.unescape(m[0]), element.text or "")
    element.attrib = {k: v for k, v in element.items() if _ATTRIBUTES.fullmatch(k)}
    if len(element.text) > 1 and element.text.isalpha() and element.tag in ("mi", "mo"):
        # Names such as log need a thin space, which browsers give only to operators.
        element.tag, element.attrib = "mo", {"lspace": "0.17em", "rspace": "0.17em"}
    elif element.text == "|":
        element.attrib = {"lspace": "0", "rspace": "0", "stretchy": "false"}
    elif element.tag == "mfrac" and element.find(".//mi") is not None:
        element.set("displaystyle", "true")
