"""One chosen option, and the plugin object that it stands for."""

import copy
import dataclasses
import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from mdabench.core.errors import InputError, plugin_code, unknown_name
from mdabench.core.parameters import default_of, is_plain

_SCALARS = (bool, int, float, str, Path)
# With `from __future__ import annotations`, a field's type is text.
_CHECKED: dict[Any, Any] = {
    written: kind
    for scalar in _SCALARS
    for kind, text in [(scalar, scalar.__name__), (scalar | None, f"{scalar.__name__} | None")]
    for written in (kind, text)
}


@dataclass(frozen=True)
class Choice:
    label: str
    plugin: Any
    """A class, or the object that Python gave. For a preset, None or a similarity object."""
    values: Mapping[str, Any] = field(default_factory=dict)
    """The parameters that YAML, overrides and flags set."""
    sweeps: Mapping[str, list[Any]] = field(default_factory=dict)
    """Parameter -> the values that an override gave it."""


def fields_of(plugin: Any) -> dict[str, dataclasses.Field[Any]]:
    return {own.name: own for own in dataclasses.fields(plugin) if own.init}


def plain_parameters(plugin: Any) -> dict[str, Any]:
    """The parameters of a class or object that text can refer to."""
    values = {
        name: default_of(own) if inspect.isclass(plugin) else getattr(plugin, name)
        for name, own in fields_of(plugin).items()
    }
    return {name: value for name, value in values.items() if is_plain(value) and "${" not in str(value)}


def build(plugin: Any, values: Mapping[str, Any]) -> Any:
    """An object of a class, or an object as it is, with these parameters set and all of them checked."""
    name, fields = plugin.name, fields_of(plugin)
    if unknown := sorted(values.keys() - fields.keys()):
        raise unknown_name(f"{name} parameter", unknown[0], fields)
    values = {key: _typed(name, fields[key], value) for key, value in values.items()}
    for key, own in fields.items():
        if inspect.isclass(plugin) and key not in values and default_of(own) is dataclasses.MISSING:
            raise InputError(f"{name}.{key} has no default. Give it, as in {name}.{key}=...")
    with plugin_code(f"{name} could not be set up: "):
        try:
            if inspect.isclass(plugin):
                plugin = plugin(**values)
            elif values:  # not dataclasses.replace, which would lose what the object holds besides its fields
                plugin = copy.copy(plugin)
                vars(plugin).update(values)
                plugin.__post_init__()
            plugin.check_ranges()  # its own __post_init__ may not have
        except InputError:
            raise
        except (ValueError, TypeError, AssertionError) as error:
            raise InputError(f"Bad parameter for {name}: {error}") from error
    return plugin


def _typed(owner: str, own: dataclasses.Field[Any], value: Any) -> Any:
    """A value from text, in the type of its field."""
    if own.type not in _CHECKED:
        return tuple(value) if isinstance(value, list) and type(default_of(own)) is tuple else value
    if isinstance(value, str | Path) and _CHECKED[own.type] in (str, str | None):
        return str(value)  # a path from a flag may hold what OmegaConf would interpolate
    holder = OmegaConf.structured(_holder(_CHECKED[own.type]))
    try:
        holder.value = value
    except OmegaConfBaseException as error:
        raise InputError(f"{owner}.{own.name}: {str(error).splitlines()[0]}.") from error
    return holder.value


@cache
def _holder(kind: Any) -> type:
    return dataclasses.make_dataclass("Parameter", [("value", kind)])
