"""What the readers decided, merged and left out."""

from dataclasses import dataclass, field

from mdabench.data import counted


@dataclass
class Log:
    notes: list[str] = field(default_factory=list)
    """Brief, and shown beside every result."""
    details: dict[str, list[str]] = field(default_factory=dict)
    """Heading -> items, for `mdabench data`."""
    unavailable: dict[str, str] = field(default_factory=dict)
    """Attribute -> why the files do not give it, for the error of whatever needs it."""

    def do_without(self, attribute: str, reason: str) -> None:
        self.notes.append(reason)
        self.unavailable[attribute] = reason

    def detail(self, heading: str, *items: str) -> None:
        if items:
            self.details.setdefault(heading, []).extend(items)

    def leave_out(self, reason: str, places: list[str]) -> None:
        if places:
            self.notes.append(f"Left out {counted(len(places), 'row')} {reason}.")
            self.detail(f"Rows left out {reason}", *places)
