"""Hydra's override grammar, read into a key and the values that it sweeps over."""

from collections.abc import Sequence
from itertools import islice
from numbers import Integral
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, Override
from hydra.errors import HydraException

from mdabench.config.catalog import Catalog
from mdabench.config.selection import GROUPS, Selection
from mdabench.core.errors import InputError, unknown_name

MAX_RUNS = 10_000

Overrides = dict[str, list[Any]]


def parse(texts: Sequence[str], catalog: Catalog) -> Overrides:
    parser = OverridesParser.create()
    overrides: Overrides = {}
    for text in texts:
        try:
            override = parser.parse_override(text)
        except HydraException as error:
            raise InputError(
                f"Cannot read the override '{text}': {str(error).splitlines()[0]}. Write key=value, "
                "or key=a,b to sweep; a value with commas, brackets or accents needs quotes: \"key='a,b'\"."
            ) from error
        key = override.key_or_group
        if override.is_delete() or override.package or override.is_interval_sweep():
            raise InputError(f"'{text}' is not supported. Use key=value, a,b,c, range(...) or glob(...).")
        if key in overrides:
            raise InputError(f"'{key}' is given twice. To sweep it, write {key}=a,b.")
        if "." not in key and key not in (*GROUPS, "experiment", "seed"):
            raise unknown_name("setting", key, (*GROUPS, "experiment", "seed"))
        overrides[key] = _values(override, catalog)
        if not overrides[key]:
            raise InputError(f"'{text}' gives no value.")
    return overrides


def overrides_of(selection: Selection, catalog: Catalog) -> Overrides:
    """Everything that the user set, whether as an override, a flag or a keyword."""
    overrides = parse(selection.overrides, catalog)
    for key, options in selection.options.items():
        if not options:
            raise InputError(f"The list for '{key}' is empty.")
        values = [_whole(option) if key == "seed" else catalog.adopt(key, option) for option in options]
        overrides[key] = [*overrides.get(key, []), *values]
    for key, value in selection.literals.items():
        overrides[key] = [value.replace("${", "\\${") if isinstance(value, str) else value]
    return overrides


def _whole(seed: object) -> object:
    """NumPy's integers count too."""
    return int(seed) if isinstance(seed, Integral) else seed


def _values(override: Override, catalog: Catalog) -> list[Any]:
    if isinstance(pattern := override._value, Glob):
        return list(pattern.filter(catalog.names(override.key_or_group)))
    if not override.is_sweep_override():
        value = override.value()
        # Hydra's own spelling for several options of a group is a list.
        return value if isinstance(value, list) and "." not in override.key_or_group else [value]
    values = [Override._convert_value(value) for value in islice(override.sweep_iterator(), MAX_RUNS + 1)]
    if len(values) > MAX_RUNS:
        raise InputError(f"'{override.input_line}' has more than {MAX_RUNS:,} values, the limit for a sweep.")
    if override.is_range_sweep():  # 0.1 + 0.05 should be 0.15
        return [float(f"{value:.12g}") if isinstance(value, float) else value for value in values]
    return values
