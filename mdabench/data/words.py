"""Counts, names and the two sides, as a reader sees them."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice


def counted(number: int, noun: str) -> str:
    """The number with its noun, as in "1 pair" or "5,430 pairs"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(names: Iterable[str], most: int = 3) -> str:
    """The first few names, shortened and escaped for a message."""
    first = list(islice(names, most + 1))
    shown = [repr(name if len(name) <= 60 else name[:57] + "...") for name in first[:most]]
    return ", ".join(shown + ["..."] * (len(first) > most))


def reworded(text: str, sides: Sequence[str]) -> str:
    """Our own text about miRNAs and diseases, in the words that a dataset has for its two sides."""
    words = dict(zip(("miRNA", "disease"), sides, strict=True))
    return re.sub(r"\b(miRNA|disease)(?=s?\b)", lambda found: words[found[0]], text)


def printable(text: str) -> str:
    """With each control character escaped: text from a user's file must not steer the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
