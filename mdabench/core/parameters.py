"""Options as dataclass fields: one declaration gives the default, the range and the help."""

import dataclasses
import math
import operator
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from mdabench.core.errors import InputError

T = TypeVar("T")

_LIMITS = {"above": operator.gt, "at_least": operator.ge, "below": operator.lt, "at_most": operator.le}


def parameter(
    default: T,
    help: str = "",
    *,
    above: float | None = None,
    at_least: float | None = None,
    below: float | None = None,
    at_most: float | None = None,
    choices: Sequence[object] | None = None,
) -> T:
    """A dataclass field whose value is checked before any work starts."""
    limits = dict(zip(_LIMITS, (above, at_least, below, at_most), strict=True))
    given = {word: limit for word, limit in limits.items() if limit is not None}
    metadata = {"help": help, "limits": given, "choices": choices}
    return dataclasses.field(default=default, metadata=metadata)


def default_of(field: dataclasses.Field[Any]) -> Any:
    """A field's default, or `dataclasses.MISSING`."""
    return field.default if field.default_factory is dataclasses.MISSING else field.default_factory()


def allowed_values(field: dataclasses.Field[Any]) -> str:
    """A field's range in words, or an empty string."""
    if choices := field.metadata.get("choices"):
        return "one of " + ", ".join(map(str, choices))
    limits = field.metadata.get("limits", {})
    return " and ".join(f"{word.replace('_', ' ')} {limit:g}" for word, limit in limits.items())


@dataclasses.dataclass
class Option:
    """Something chosen by name on the command line. Its fields are its parameters."""

    name: ClassVar[str] = ""
    """The class name in snake case, unless the class sets it."""
    citation: ClassVar[str] = ""

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", cls.__name__).lower()

    def __post_init__(self) -> None:
        self.check_ranges()

    def check_ranges(self) -> None:
        for field in dataclasses.fields(self):
            value = getattr(self, field.name, None)
            if value is not None and not _is_allowed(value, field):
                allowed = allowed_values(field) or "a finite number"
                raise InputError(f"{self.name}.{field.name} must be {allowed}, not {value!r}.")

    @classmethod
    def summary(cls) -> str:
        """The first line of the docstring."""
        doc = (cls.__doc__ or "").strip()
        # With no docstring, @dataclass writes the signature into one.
        return "" if doc.startswith(f"{cls.__name__}(") else doc.partition("\n")[0]

    def input_files(self) -> Sequence[Path]:
        """Files other than the plugin's source that decide its output. A change to one reruns."""
        return ()

    def parameters(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self) if field.init}


def _is_allowed(value: Any, field: dataclasses.Field[Any]) -> bool:
    if isinstance(value, float) and not math.isfinite(value):
        return False
    if (choices := field.metadata.get("choices")) and value not in choices:
        return False
    return all(_LIMITS[word](value, limit) for word, limit in field.metadata.get("limits", {}).items())
