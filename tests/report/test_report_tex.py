"""TeX becomes well-formed MathML, and everything else stays text."""

from xml.etree import ElementTree

import pytest

from theorems.report.tex import typeset

ARITY = {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3, "mover": 2}


def parsed(text):
    return ElementTree.fromstring(
        f"<p>{typeset(text)}</p>".replace("<wbr>", "").replace("&nbsp;", " ")
    )


def outline(element):
    if element.tag == "mspace":
        return ""
    inside = " ".join(filter(None, map(outline, element))) or element.text
    return f"{element.tag}({inside})" if len(element) and element.tag != "math" else inside


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"A^\top \Sigma_k A", "msup(A ⊤) msub(Σ k) A"),
        (r"\sum_{i=1}^m \log \lambda_i", "msubsup(∑ mrow(i = 1) m) log msub(λ i)"),
        (r"x^2_k", "msubsup(x k 2)"),
        (r"\tfrac12 - 0.54\pi", "mfrac(1 2) − 0.54 π"),
        (r"\frac{a}{\sqrt{2}}", "mfrac(mrow(a) mrow(msqrt(mrow(2))))"),
        (r"\mathcal{N} \mathcal{H} \mathbb{R}^n \mathbf x", "𝒩 ℋ msup(ℝ n) 𝐱"),
        (r"\bar\Sigma \le \tilde{A}", "mover(Σ ‾) ≤ mover(mrow(A) ˜)"),
        (r"\operatorname{span} A \text{ if } d' < n", "span A  if  d ′ < n"),
        (r"\left( \{a\} \right)", "( { a } )"),
    ],
)
def test_structure(tex, expected):
    assert " ".join(map(outline, parsed(f"${tex}$"))) == expected


def test_a_sign_is_spaced_only_between_two_terms():
    signs = [mo for mo in parsed("$-a - (-b)$").iter("mo") if mo.text == "−"]
    assert [mo.get("lspace") != "0em" for mo in signs] == [False, True, False]


def test_only_a_long_formula_may_break_and_not_inside_brackets():
    assert len(parsed("$d < d' < n$")) == 1
    pieces = parsed("$f(a + b, c) = g(a - b) + h$")
    assert ["".join(math.itertext()) for math in pieces] == ["f(a+b,c)=", "g(a−b)+", "h"]


@pytest.mark.parametrize("tex", [r"\unknown <b>", "{a", "a}", "a^", r"\frac{a}", r"\mathbb{<}"])
def test_a_formula_that_cannot_be_read_is_shown_as_written(tex):
    (code,) = parsed(f"so ${tex}$")
    assert (code.tag, code.text) == ("code", tex)


def test_punctuation_stays_with_its_formula():
    (math,) = parsed("so $a$, then")
    assert ("".join(math.itertext()), math.tail) == ("a,", " then")


def test_markup_stays_text():
    page = parsed(r"<script>1 & 2</script> $a<b \text{<img>}$ costs 5$")
    assert {element.tag for element in page.iter()} == {"p", "math", "mi", "mo", "mtext"}
    assert "".join(page.itertext()) == "<script>1 & 2</script> a<b<img> costs 5$"


def test_every_statement_of_the_suite_is_typeset(suite_claims):
    assert len(suite_claims) > 60
    for claim in suite_claims:
        page = parsed(claim.statement)
        assert page.find("code") is None, claim.id
        assert not set("$\\^_") & set("".join(page.itertext())), claim.id
        assert all(len(node) == ARITY.get(node.tag, len(node)) for node in page.iter()), claim.id
