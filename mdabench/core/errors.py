"""The errors that mdabench shows as one line, and the boundary that decides whose fault one is."""

import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

HARNESS = Path(__file__).parents[1]


class InputError(ValueError):
    """A file, name or parameter is wrong. Commands exit with status 2."""


class MissingInformation(InputError):
    """The dataset lacks an attribute, or what a similarity is computed from."""


class PluginError(RuntimeError):
    """A plugin broke its contract. Its run fails and commands exit with status 1."""


def unknown_name(kind: str, name: str, choices: Iterable[str], summary: str = "") -> InputError:
    """The error for a mistyped name. It lists the right ones, or gives a `summary` of a long list."""
    known = sorted(choices)
    close = get_close_matches(name.lower(), known, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    listed = summary or ", ".join(known) or "(none)"
    return InputError(f"Unknown {kind} '{name}'.{hint} Choose from: {listed}.")


@contextmanager
def plugin_code(prefix: str = "") -> Iterator[None]:
    """Encloses a call into a plugin. Only what is raised in such a call counts as the plugin's fault."""
    try:
        yield
    except (InputError, PluginError):
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(prefix + _describe(error)) from error


def _describe(error: BaseException) -> str:
    """One line, with the place in the plugin that the exception came from."""
    message = " ".join(str(error).split())
    if (isinstance(error, ValueError) and "read-only" in message) or "'mappingproxy' object" in message:
        message = f"it wrote to its input, which is read-only; copy it first ({message})"
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not Path(frame.filename).is_relative_to(HARNESS)]
    own = [frame for frame in outside if frame.filename == outside[0].filename]
    place = f" [in {own[-1].name}(), line {own[-1].lineno}]" if own else ""
    if own and frames[-1] not in outside:
        place += f" It was raised inside mdabench, in {frames[-1].name}(): the fault may be in either."
    return f"{type(error).__name__}: {message}{place}"
