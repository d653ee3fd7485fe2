"""The TeX commands that stand for one symbol or name."""

import unicodedata


def _table(text: str) -> dict[str, str]:
    words = text.split()
    return {f"\\{name}": symbol for name, symbol in zip(words[::2], words[1::2], strict=True)}


_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega"
)

LETTERS = {
    f"\\{spelling}": unicodedata.lookup(f"GREEK {case} LETTER {name.replace('lambda', 'lamda')}")
    for name in _GREEK.split()
    for spelling, case in ((name, "SMALL"), (name.title(), "CAPITAL"))
} | _table(
    "varphi φ varepsilon ε ell ℓ infty ∞ top ⊤ partial ∂ nabla ∇ emptyset ∅ dots … ldots … "
    "cdots ⋯ prime ′ forall ∀ exists ∃ star ⋆ ast ∗ dagger † % % # # & & _ _"
)
RELATIONS = {"=": "=", "<": "<", ">": ">", ":": ":"} | _table(
    "le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ in ∈ notin ∉ subset ⊂ subseteq ⊆ subsetneq ⊊ supset ⊃ "
    "supseteq ⊇ iff ⟺ Leftrightarrow ⇔ Rightarrow ⇒ implies ⟹ to → mapsto ↦ sim ∼ approx ≈ "
    "equiv ≡ propto ∝ perp ⊥ mid ∣ ll ≪ gg ≫ preceq ⪯ succeq ⪰ succ ≻ lt < gt >"
)
BINARIES = {"+": "+", "-": "−", "−": "−"} | _table(
    "cdot ⋅ times × pm ± mp ∓ cup ∪ cap ∩ oplus ⊕ otimes ⊗ circ ∘ setminus ∖"
)
OPENERS = {"(": "(", "[": "["} | _table("{ { langle ⟨ lvert | lVert ‖")
CLOSERS = {")": ")", "]": "]"} | _table("} } rangle ⟩ rvert | rVert ‖")
# These take no space on either side.
TIGHT = {"|": "|", "/": "/", "'": "′", "*": "∗", "!": "!"} | _table("| ‖ vert | Vert ‖")
LARGE = _table("sum ∑ prod ∏ int ∫")
FUNCTIONS = {
    f"\\{name}"
    for name in ("log", "ln", "exp", "max", "min", "arg", "dim", "det", "ker", "sup", "inf")
} | {"\\sin", "\\cos", "\\tan", "\\lim", "\\Pr"}
ACCENTS = _table("bar ‾ overline ‾ hat ˆ widehat ˆ tilde ˜ widetilde ˜")
SPACES = {"\\,": 0.17, "\\:": 0.22, "\\;": 0.28, "\\ ": 0.33, "~": 0.33, "\\!": 0}
SPACES |= {"\\quad": 1, "\\qquad": 2}
ALPHABETS = {"\\mathcal": "SCRIPT", "\\mathbb": "DOUBLE-STRUCK", "\\mathbf": "BOLD"}
SIZES = {f"\\{size}{side}" for size in ("big", "Big") for side in ("", "l", "r")}
SIZES |= {"\\left", "\\right", "\\textstyle", "\\displaystyle"}


def styled(letter: str, alphabet: str) -> str:
    """A letter of one of Unicode's mathematical alphabets, some of which have older names."""
    name = f"{alphabet} {unicodedata.name(letter).removeprefix('LATIN ').replace('LETTER ', '')}"
    try:
        return unicodedata.lookup(f"MATHEMATICAL {name}")
    except KeyError:
        return unicodedata.lookup(name)
