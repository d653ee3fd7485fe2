"""TeX becomes well-formed MathML, and everything else stays text."""

from xml.etree import ElementTree

import pytest

from theorems.report.mathml import typeset
from theorems.runner.catalogue import all_claims

ARITY = {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3, "mover": 2}


def parsed(text):
    return ElementTree.fromstring(f"<p>{typeset(text)}</p>".replace("<wbr>", ""))


def test_only_a_long_formula_may_break_and_only_after_a_relation():
    assert len(parsed("$d < d' < n$")) == 1
    pieces = parsed("$f(a + b, c) = g(a - b) + h$")
    assert ["".join(math.itertext()) for math in pieces] == ["f(a+b,c)=", "g(a−b)+h"]


@pytest.mark.parametrize(
    "tex", [r"\left( <b>", "a^", r"\frac", r"\frac{1", r"\newcommand{\a}{\a\a}\a{"]
)
def test_a_formula_that_cannot_be_read_is_shown_as_written(tex):
    (code,) = parsed(f"so ${tex}$")
    assert (code.tag, code.text) == ("code", tex)


def test_punctuation_stays_with_its_formula():
    (math,) = parsed("so $a$, then")
    assert ("".join(math.itertext()), math.tail) == ("a,", " then")


def test_double_and_escaped_dollars():
    page = parsed(r"$$x^2$$ costs \$5, or \$6")
    assert ("".join(page.itertext()), len(page)) == ("x2 costs $5, or $6", 1)


def test_markup_stays_text():
    page = parsed(r"<script>1 & 2</script> $a<b \text{<img>&lt;}$ costs 5$")
    assert {element.tag for element in page.iter()} == {"p", "math", "mi", "mo", "mtext"}
    assert "".join(page.itertext()) == "<script>1 & 2</script> a<b<img>&lt; costs 5$"


@pytest.mark.parametrize(
    "tex", [r"\href{javascript:f()}{x}", r"\style{background:url(x)}{y}", r"\hspace{\"><img>}"]
)
def test_a_formula_cannot_act_on_the_page(tex):
    for element in parsed(f"${tex}$").iter():
        assert element.tag != "img"
        assert not {"href", "style"} & set(element.attrib)


def test_every_statement_of_the_suite_is_typeset():
    assert len(all_claims()) > 60
    for claim in all_claims():
        page = parsed(claim.statement)
        assert page.find("code") is None, claim.id
        assert not set("$\\_") & set("".join(page.itertext())), claim.id
        assert all(len(node) == ARITY.get(node.tag, len(node)) for node in page.iter()), claim.id
