"""Any text, spelled so that pdfLaTeX sets it with no package."""

import unicodedata

_SIGNS = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # After a row's end, these would be read as its options.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "\N{EN DASH}": "--",
    "\N{EM DASH}": "---",
    "\N{HYPHEN}": "-",
    "\N{MINUS SIGN}": "$-$",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "\N{LEFT SINGLE QUOTATION MARK}": "`",
    "\N{RIGHT DOUBLE QUOTATION MARK}": "''",
    "\N{LEFT DOUBLE QUOTATION MARK}": "``",
    "\N{PRIME}": "$'$",
    "\N{DEGREE SIGN}": r"$^\circ$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    **{
        sign: f"$\\{name}$"
        for sign, name in zip(
            "≥≤≠≈±·→∞", ["geq", "leq", "neq", "approx", "pm", "cdot", "to", "infty"], strict=True
        )
    },
    **{
        letter: f"\\{name}{{}}"
        for letter, name in zip("ßøØæÆœŒłŁ", ["ss", "o", "O", "ae", "AE", "oe", "OE", "l", "L"], strict=True)
    },
}
_SMALL_GREEK = (
    r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho "
    r"\varsigma \sigma \tau \upsilon \phi \chi \psi \omega"
)
_CAPITAL_GREEK = (
    r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma \Sigma T \Upsilon \Phi X \Psi \Omega"
)
_GREEK = {
    chr(first + place): rf"$\mathrm{{{name}}}$" if name.isalpha() else f"${name}$"
    for first, names in ((0x3B1, _SMALL_GREEK), (0x391, _CAPITAL_GREEK))
    for place, name in enumerate(names.split())
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def latex_text(text: str) -> str:
    return "".join(map(_spelled, unicodedata.normalize("NFC", text)))


def _spelled(character: str) -> str:
    if spelling := _SIGNS.get(character) or _GREEK.get(character):
        return spelling
    if character.isascii():
        return character if character.isprintable() else " "
    parts = unicodedata.normalize("NFKD", character)  # é is e and an accent; Ⅱ is II
    if len(parts) == 2 and parts[0].isascii() and parts[0].isalpha() and parts[1] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    if all(part.isascii() or part in _SIGNS or part in _GREEK for part in parts):
        return "".join(map(_spelled, parts))
    # XeLaTeX and LuaLaTeX define \Umathcode and can set any letter. pdfLaTeX shows its number.
    code = f"{{[}}U+{ord(character):04X}{{]}}"
    return rf"{{\ifdefined\Umathcode {character}\else{code}\fi}}" if character.isprintable() else code
