"""Hydra's part: plugins become config nodes, and each chosen option is composed with the YAML files."""

import copy
import dataclasses
import typing
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from mdabench.config.catalog import CONF, Catalog
from mdabench.config.selection import GROUPS
from mdabench.core.errors import InputError, unknown_name
from mdabench.core.parameters import default_of

PLUGIN_KEY = "_plugin_"

_SCALARS = (bool, int, float, str, Path)
_CHECKED_TYPES = (*_SCALARS, *(scalar | None for scalar in _SCALARS))


@contextmanager
def hydra_session(catalog: Catalog) -> Iterator[None]:
    """Hydra with the catalog's options. A Hydra program that calls mdabench gets its own state back."""
    store = ConfigStore.instance()
    outer_groups = {group: store.repo.pop(group) for group in GROUPS if group in store.repo}
    outer_hydra = GlobalHydra.instance().hydra
    GlobalHydra.instance().clear()
    try:
        for group in GROUPS:
            for label, node in _nodes(catalog, group):
                store.store(group=group, name=label, node=node)
        with initialize_config_dir(str(CONF), version_base=None):
            yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        cause = f" {error.__cause__}".partition("\n")[0] if error.__cause__ else ""
        raise InputError(
            "Bad configuration: " + " ".join(str(error).split("\n\n")[0].split()) + cause
        ) from error
    finally:
        for group in GROUPS:
            store.repo.pop(group, None)
        store.repo.update(outer_groups)
        GlobalHydra.instance().hydra = outer_hydra


def compose_with(catalog: Catalog, choices: Mapping[str, str]) -> DictConfig:
    """The whole config, with these options chosen and the other groups at their defaults."""
    for group, name in choices.items():
        if name not in catalog.names(group):
            raise unknown_name(group, name, catalog.names(group))
    search_path = ",".join(_quoted(f"file://{folder}") for folder in catalog.folders[1:])
    overrides = [f"{group}={_quoted(name)}" for group, name in choices.items()]
    return compose("config", [f"hydra.searchpath=[{search_path}]", *overrides], return_hydra_config=True)


def _nodes(catalog: Catalog, group: str) -> Iterator[tuple[str, Any]]:
    classes = catalog.classes(group)
    given = {label: entry for (own, label), entry in catalog.instances.items() if own == group}
    for label, (name, values) in ({name: (name, {}) for name in classes} | given).items():
        if group != "similarity":
            yield label, _schema(classes[name], values)
        elif label not in catalog.files(group):
            # Any similarity is also a preset: itself on the sides that it serves, the default on the other.
            yield (
                label,
                dict.fromkeys(classes[name].sides, name) | {"params": {name: values} if values else {}},
            )


def _schema(cls: type, values: Mapping[str, Any]) -> Any:
    """A plugin's fields as OmegaConf can hold them: it rejects `Literal`, frozen classes and more."""
    fields: list[Any] = [(PLUGIN_KEY, str, getattr(cls, "name", ""))]
    for field in dataclasses.fields(cls):
        value = values[field.name] if field.name in values else default_of(field)
        if value is dataclasses.MISSING:
            value = "???"
        if field.init and is_plain(value):
            kind = _type_of(field)
            checked = kind in _CHECKED_TYPES and (value == "???" or isinstance(value, _loosely(kind)))
            default = dataclasses.field(default_factory=partial(copy.deepcopy, value))
            fields.append((field.name, kind if checked else Any, default))
    return dataclasses.make_dataclass(cls.__name__, fields)()


def _type_of(field: dataclasses.Field[Any]) -> Any:
    if not isinstance(field.type, str):
        return field.type
    # `from __future__ import annotations` leaves the annotation as text.
    names = {kind.__name__: kind for kind in _SCALARS}
    kind: Any = names.get(field.type.removesuffix(" | None"), Any)
    return kind | None if field.type.endswith(" | None") and kind is not Any else kind


def _loosely(kind: Any) -> Any:
    """A whole number is a fair default for a float."""
    return kind | int if float in (kind, *typing.get_args(kind)) else kind


def is_plain(value: object) -> bool:
    """Whether a value could have been written in YAML."""
    if isinstance(value, dict):
        return all(isinstance(key, str) and is_plain(item) for key, item in value.items())
    if isinstance(value, list | tuple):
        return all(map(is_plain, value))
    return value is None or type(value) in _SCALARS or isinstance(value, Path)


def _quoted(text: str) -> str:
    return str(QuotedString(text, Quote.single).with_quotes())
