"""Options as dataclass fields: one declaration gives the default, the range and the help."""

import dataclasses
import inspect
import json
import math
import operator
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np

from mdabench.core.arrays import digest
from mdabench.core.attribute import Origin
from mdabench.core.errors import InputError
from mdabench.core.pickling import dumps

T = TypeVar("T")

_MOST_SETTINGS = 16
"""A list of more values is data."""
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
    flag: str = "",
) -> T:
    """A dataclass field whose value is checked before any work starts.

    Args:
        default: The value where the user gives none.
        help: A few words for `mdabench list`.
        above, at_least, below, at_most: The ends of the allowed range.
        choices: The allowed values.
        flag: For an installed plugin, a flag that sets it too: "release" gives `--release FILE`.
            Paths need one, because Hydra splits a value at its commas.
    """
    limits = dict(zip(_LIMITS, (above, at_least, below, at_most), strict=True))
    given = {word: limit for word, limit in limits.items() if limit is not None}
    metadata = {"help": help, "limits": given, "choices": choices, "flag": flag}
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
    """The paper to cite. The report lists it."""
    origin: ClassVar[Origin] = "unverified"
    """Of the data that it brings itself: the files that it reads, and arrays given to it as parameters."""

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
        """The first paragraph of the docstring, on one line."""
        doc = (cls.__doc__ or "").strip()
        # With no docstring, @dataclass writes the signature into one.
        return "" if doc.startswith(f"{cls.__name__}(") else " ".join(re.split(r"\n\s*\n", doc)[0].split())

    def input_files(self) -> Sequence[Path]:
        """Files that decide its output, and that Python does not open itself. A change to one reruns."""
        return ()

    @property
    def declares_all_inputs(self) -> bool:
        """Whether `input_files()` is complete. A run that starts a program is reused only if it is."""
        return False

    def own_inputs(self) -> list[str]:
        """The names of the data that it brings itself, past the dataset's attributes."""
        objects = [key for key, value in self.parameters().items() if _is_data(value)]
        return [*(Path(file).name for file in self.input_files()), *(f"{self.name}.{key}" for key in objects)]

    def parameters(self) -> dict[str, Any]:
        """Name -> value, for each of its parameters."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self) if field.init}

    def stored_parameters(self) -> dict[str, Any]:
        """The parameters as JSON holds them. An object, such as an array, stands as its checksum."""
        return {name: _stored(value) for name, value in self.parameters().items()}

    def changed_parameters(self) -> dict[str, Any]:
        """Those of `stored_parameters` that are not at their defaults."""
        defaults = self.stored_defaults()
        return {k: v for k, v in self.stored_parameters().items() if k not in defaults or v != defaults[k]}

    @classmethod
    def stored_defaults(cls) -> dict[str, Any]:
        defaults = {field.name: default_of(field) for field in dataclasses.fields(cls) if field.init}
        return {name: _stored(value) for name, value in defaults.items() if value is not dataclasses.MISSING}


def is_plain(value: object) -> bool:
    """Whether a value could have been written in YAML."""
    if isinstance(value, dict):
        return all(isinstance(key, str) and is_plain(item) for key, item in value.items())
    if isinstance(value, list | tuple):
        return all(map(is_plain, value))
    return value is None or type(value) in (bool, int, float, str) or isinstance(value, Path)


def _is_data(value: object) -> bool:
    """Whether a parameter could hold what was learnt from the pairs. Code that carries no values cannot."""
    if is_plain(value):
        return _size(value) > _MOST_SETTINGS
    if inspect.isfunction(value):
        carried = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        return bool(value.__closure__) or any(map(_is_data, carried))
    if inspect.isbuiltin(value):
        return not inspect.ismodule(value.__self__)  # an array's method carries the array
    return not isinstance(value, type | np.generic | np.ufunc)


def _size(plain: object) -> int:
    if isinstance(plain, dict):
        return _size(list(plain.values()))
    return sum(map(_size, plain)) if isinstance(plain, list | tuple) else 1


def _stored(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if is_plain(value):
        return json.loads(json.dumps(value, default=str))
    return f"{getattr(value, '__name__', type(value).__name__)}:{digest(dumps(value))}"


def _is_allowed(value: Any, field: dataclasses.Field[Any]) -> bool:
    if isinstance(value, float) and not math.isfinite(value):
        return False
    if (choices := field.metadata.get("choices")) and value not in choices:
        return False
    return all(_LIMITS[word](value, limit) for word, limit in field.metadata.get("limits", {}).items())
