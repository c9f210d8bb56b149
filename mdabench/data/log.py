"""What the readers decided, merged and left out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from mdabench.core.arrays import Side

NOUNS: dict[Side, str] = {"mirna": "miRNA", "disease": "disease"}


@dataclass
class Log:
    notes: list[str] = field(default_factory=list)
    """Brief, and shown beside every result."""
    details: dict[str, list[str]] = field(default_factory=dict)
    """Heading -> items, for `mdabench data`."""

    def detail(self, heading: str, *items: str) -> None:
        if items:
            self.details.setdefault(heading, []).extend(items)

    def leave_out(self, reason: str, places: list[str]) -> None:
        if places:
            self.notes.append(f"Left out {counted(len(places), 'row')} {reason}.")
            self.detail(f"Rows left out {reason}", *places)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(names: Iterable[str], most: int = 3) -> str:
    """The first few names, shortened and escaped for a message."""
    first = list(islice(names, most + 1))
    shown = [repr(name if len(name) <= 60 else name[:57] + "...") for name in first[:most]]
    return ", ".join(shown + ["..."] * (len(first) > most))
