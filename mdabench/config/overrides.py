"""Hydra's override grammar, read into a key and the values that it sweeps over."""

import math
from collections.abc import Sequence
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, Override, RangeSweep
from hydra.errors import HydraException

from mdabench.config.catalog import Catalog
from mdabench.config.request import KEYS
from mdabench.core.errors import InputError, unknown_name

MAX_RUNS = 10_000

Overrides = dict[str, list[Any]]

_IN_PLACE_OF = {
    "hydra.launcher": "Use --jobs N for this machine's cores, or --scheduler ADDRESS for a Dask cluster.",
    "hydra.sweeper": "Use commas or range(...) for a grid, or tune=nested for a search.",
    "hydra.run": "Use --out DIR.",
    "hydra.sweep": "Use --out DIR.",
    "hydra.searchpath": "Use --config-dir DIR.",
    "hydra.mode": "Commas sweep without it.",
    "hydra": "Hydra only composes the configuration here, and runs nothing.",
}


def hydra_refusal(key: str) -> InputError | None:
    """For one of Hydra's own settings, the error that names its equivalent."""
    for start, advice in _IN_PLACE_OF.items():
        if f"{key.replace('/', '.')}.".startswith(f"{start}."):
            return InputError(f"'{key}' is not supported. {advice}")
    return None


def parse(texts: Sequence[str], catalog: Catalog) -> Overrides:
    overrides: Overrides = {}
    for text in texts:
        override = _parsed(text)
        key = override.key_or_group
        if refusal := hydra_refusal(key):
            raise refusal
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


def _range(sweep: Any, key: str) -> list[Any]:
    """Hydra adds up floats, and may then take in the end: 0.1 + 0.1 + 0.1 + 0.1 is not quite 0.4."""
    if not sweep.step or not all(map(math.isfinite, (sweep.start, sweep.stop, sweep.step))):
        raise InputError(f"The range of '{key}' needs finite numbers, and a step other than 0.")
    count = math.ceil(min(max((sweep.stop - sweep.start) / sweep.step - 1e-9, 0), MAX_RUNS + 1))
    numbers = [sweep.start + index * sweep.step for index in range(count)]
    if isinstance(sweep.step, int):
        return numbers
    digits = 12 - math.floor(math.log10(max(abs(sweep.start), abs(sweep.stop), abs(sweep.step))))
    return [round(number, digits) + 0.0 for number in numbers]


def _values(override: Override, catalog: Catalog) -> list[Any]:
    value: Any = override.value()
    if isinstance(value, Glob):
        return list(value.filter(catalog.names(override.key_or_group)))
    if isinstance(value, RangeSweep):
        return _range(value, override.key_or_group)
    if override.is_sweep_override():
        return [_parsed(f"key={text}").value() for text in override.sweep_string_iterator()]
    # Hydra's own spelling for several options of a group is a list.
    return value if isinstance(value, list) and "." not in override.key_or_group else [value]
