"""Hydra's override grammar, read into a key and the values that it sweeps over."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, Override
from hydra.errors import HydraException

from mdabench.config.catalog import Catalog
from mdabench.config.request import KEYS
from mdabench.core.errors import InputError, unknown_name

MAX_RUNS = 10_000

Overrides = dict[str, list[Any]]


def parse(texts: Sequence[str], catalog: Catalog) -> Overrides:
    overrides: Overrides = {}
    for text in texts:
        override = _parsed(text)
        key = override.key_or_group
        if override.is_delete() or override.package or override.is_interval_sweep():
            raise InputError(f"'{text}' is not supported. Use key=value, a,b,c, range(...) or glob(...).")
        if key in overrides:
            raise InputError(f"'{key}' is given twice. To sweep it, write {key}=a,b.")
        if "." not in key and key not in KEYS:
            raise unknown_name("setting", key, KEYS)
        overrides[key] = _values(override, catalog)
        if not overrides[key]:
            raise InputError(f"'{text}' gives no value.")
        if len(overrides[key]) > MAX_RUNS:
            raise InputError(f"'{text}' has more than {MAX_RUNS:,} values, the limit for a sweep.")
    return overrides


def _parsed(text: str) -> Override:
    try:
        return OverridesParser.create().parse_override(text)
    except HydraException as error:
        raise InputError(
            f"Cannot read the override '{text}': {str(error).splitlines()[0]}. Write key=value, "
            "or key=a,b to sweep; a value with commas, brackets or accents needs quotes: \"key='a,b'\"."
        ) from error


def _values(override: Override, catalog: Catalog) -> list[Any]:
    value: Any = override.value()
    if isinstance(value, Glob):
        return list(value.filter(catalog.names(override.key_or_group)))
    if override.is_range_sweep():  # 0.1 + 0.05 should be 0.15
        numbers = islice(override.sweep_iterator(), MAX_RUNS + 1)
        return [float(f"{number:.12g}") if isinstance(number, float) else number for number in numbers]
    if override.is_sweep_override():
        return [_parsed(f"key={text}").value() for text in override.sweep_string_iterator()]
    # Hydra's own spelling for several options of a group is a list.
    return value if isinstance(value, list) and "." not in override.key_or_group else [value]
