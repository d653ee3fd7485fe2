"""Text with `$TeX$` in it, as HTML with MathML, which browsers typeset with no script."""

import re
from html import escape
from typing import Literal, NamedTuple

from theorems.report import symbols

TOKEN = re.compile(
    r"\\(?:text|mathrm|operatorname\*?)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\S"
)
Role = Literal["value", "relation", "binary", "opener", "closer", "comma", "function"]
# After these, a sign is unary and a function's name needs no space.
EXPECTING = ("relation", "binary", "opener", "comma", "function")
UNBROKEN = 9  # A formula of up to this many atoms stays on one line.


class Atom(NamedTuple):
    role: Role
    markup: str


def typeset(text: str) -> str:
    """All else is escaped. A formula that cannot be read is shown as it was written."""
    first, *rest = re.split(r"\$([^$]+)\$([.,;:]?)", text)
    return escape(first) + "".join(
        _formula(tex, stop) + escape(words)
        for tex, stop, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    )


def _formula(tex: str, stop: str) -> str:
    """The punctuation that follows goes inside, so that it never starts a line."""
    try:
        atoms = _row(TOKEN.findall(tex + " }")[::-1], whole=True)
    except (ValueError, KeyError, IndexError):
        return f'<code class="tex">{escape(tex)}</code>{stop}'
    # Browsers never break a <math> element, so end one wherever a line may break.
    lines, depth = [""], 0
    for role, markup in atoms:
        lines[-1] += markup
        depth += (role == "opener") - (role == "closer")
        if len(atoms) > UNBROKEN and depth == 0 and role in ("relation", "binary", "comma"):
            lines.append("")
    lines[-1] += stop and f"<mtext>{stop}</mtext>"
    return "<wbr>".join(f"<math>{line}</math>" for line in lines if line)


def _row(tokens: list[str], *, whole: bool = False) -> list[Atom]:
    """The atoms up to a closing brace. `tokens` is a stack, with the next one on top."""
    atoms: list[Atom] = []
    while tokens[-1] != "}":
        if tokens[-1] in symbols.SIZES:
            tokens.pop()
            continue
        expecting = not atoms or atoms[-1].role in EXPECTING
        role, markup = _atom(tokens, expecting)
        markup = _scripted(markup, tokens)
        if role == "function":
            markup = _space(0 if expecting else 0.17) + markup
            markup += _space(0 if tokens[-1] in symbols.OPENERS else 0.17)
        atoms.append(Atom(role, markup))
    tokens.pop()
    if whole and tokens:
        raise ValueError("a brace closes nothing")
    return atoms


def _scripted(base: str, tokens: list[str]) -> str:
    scripts = {}
    while tokens[-1] in ("_", "^"):
        mark = tokens.pop()
        scripts[mark] = re.sub(r'space="[\d.]+em"', 'space="0em"', _argument(tokens))
    if not scripts:
        return base
    tag = "m" + "sub" * ("_" in scripts) + "sup" * ("^" in scripts)
    return f"<{tag}>{base}{scripts.get('_', '')}{scripts.get('^', '')}</{tag}>"


def _argument(tokens: list[str]) -> str:
    if tokens[-1][0].isdigit() and len(tokens[-1]) > 1:  # As in \tfrac12.
        number = tokens.pop()
        tokens += [number[1:], number[0]]
    return _atom(tokens, expecting=True).markup


def _atom(tokens: list[str], expecting: bool) -> Atom:
    token = tokens.pop()
    if token == "{":
        return Atom("value", f"<mrow>{''.join(atom.markup for atom in _row(tokens))}</mrow>")
    if token in ("\\frac", "\\tfrac", "\\dfrac"):
        parts = _argument(tokens) + _argument(tokens)
        # Letters in a fraction are hard to read at text size, but ½ is not.
        size = ' displaystyle="true"' if token != "\\tfrac" and "<mi" in parts else ""
        return Atom("value", f"<mfrac{size}>{parts}</mfrac>")
    if token == "\\sqrt":
        return Atom("value", f"<msqrt>{_argument(tokens)}</msqrt>")
    if token in symbols.ACCENTS:
        accent = _operator(symbols.ACCENTS[token])
        return Atom("value", f'<mover accent="true">{_argument(tokens)}{accent}</mover>')
    if token in symbols.ALPHABETS:
        letters = re.sub("<[^>]*>", "", _argument(tokens))
        styled = "".join(symbols.styled(letter, symbols.ALPHABETS[token]) for letter in letters)
        return Atom("value", _upright(styled))
    if named := re.fullmatch(r"\\(\w+)\*?\s*\{(.*)\}", token):
        words = escape(named[2].replace("\\,", " ")).replace(" ", "&nbsp;")
        return Atom(
            "function" if named[1] == "operatorname" else "value", f"<mtext>{words}</mtext>"
        )
    return _symbol(token, expecting)


def _symbol(token: str, expecting: bool) -> Atom:
    if token in symbols.RELATIONS or token in symbols.RELATIONS.values():
        gap = 0 if expecting else 0.28
        return Atom("relation", _operator(symbols.RELATIONS.get(token, token), gap, gap))
    if token in symbols.BINARIES:
        sign = symbols.BINARIES[token]
        if expecting:
            return Atom("value", _operator(sign))
        return Atom("binary", _operator(sign, 0.22, 0.22))
    if token in symbols.OPENERS:
        return Atom("opener", _operator(symbols.OPENERS[token]))
    if token in symbols.CLOSERS:
        return Atom("closer", _operator(symbols.CLOSERS[token]))
    if token in symbols.TIGHT:
        return Atom("value", _operator(symbols.TIGHT[token]))
    if token in (",", ";"):
        return Atom("comma", _operator(token, 0, 0.17))
    if token in symbols.LARGE:
        return Atom("function", _operator(symbols.LARGE[token]))
    if token in symbols.FUNCTIONS:
        return Atom("function", f"<mtext>{token[1:]}</mtext>")
    if token in symbols.SPACES:
        return Atom("value", _space(symbols.SPACES[token]) or "<mrow></mrow>")
    if token[0].isdigit():
        return Atom("value", f"<mn>{token}</mn>")
    letter = symbols.LETTERS.get(token, token)
    if len(letter) > 1 or token in "^_}&\\":
        raise ValueError(f"{token} is not understood")
    italic = letter.isalpha() and (letter.isascii() or letter.islower())
    return Atom("value", f"<mi>{letter}</mi>" if italic else _upright(letter))


def _upright(letters: str) -> str:
    return f'<mi mathvariant="normal">{escape(letters)}</mi>'


def _operator(symbol: str, left: float = 0, right: float = 0) -> str:
    return f'<mo stretchy="false" lspace="{left}em" rspace="{right}em">{escape(symbol)}</mo>'


def _space(width: float) -> str:
    return f'<mspace width="{width}em"></mspace>' if width else ""
