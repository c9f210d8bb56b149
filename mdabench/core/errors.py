"""The errors that mdabench shows as one line, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A file, name or parameter is wrong. Commands exit with status 2."""


class MissingInformation(InputError):
    """The dataset lacks what a similarity is computed from."""


class PluginError(RuntimeError):
    """A plugin broke its contract. Its run fails and commands exit with status 1."""


def unknown_name(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a mistyped name, listing the right ones."""
    known = sorted(choices)
    close = get_close_matches(name.lower(), known, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    return InputError(f"Unknown {kind} '{name}'.{hint} Choose from: {', '.join(known) or '(none)'}.")
