"""What an experiment, or the user's own config.yaml, states: read into the same form as overrides."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from mdabench.config.catalog import Catalog, or_any_option
from mdabench.config.overrides import Overrides, hydra_refusal, parse
from mdabench.config.request import GROUPS, KEYS
from mdabench.core.errors import InputError, unknown_name


@dataclass(frozen=True)
class Stated:
    settings: Overrides
    sweeps: list[Overrides]
    """Each is laid over the settings. Empty if the file lists none."""


def stated_in(config: Mapping[str, Any], catalog: Catalog, source: str) -> Stated:
    """Every key is either honoured or refused. `source` names the file for an error."""
    scopes = {
        *GROUPS,
        *catalog.registry.metrics,
        *(name for group in GROUPS for name in catalog.names(group)),
    }
    settings: Overrides = {}
    for key, value in config.items():
        if key in KEYS and not isinstance(value, dict):
            values = value if isinstance(value, list) else [value]
            settings |= {} if value is None else {key: values}
        elif key in scopes and isinstance(value, dict):
            settings |= {f"{key}.{name}": [own] for name, own in value.items()}
        elif str(key).partition(".")[0] in scopes and "." in key:
            settings[key] = [value]
        elif key in scopes:
            raise InputError(f"In {source}, '{key}' must hold parameters, as in '{key}: {{NAME: VALUE}}'.")
        elif key not in ("sweeps", "hydra"):
            keys = (*KEYS, "sweeps")
            raise unknown_name(f"key in {source}:", str(key), {*scopes, *keys}, or_any_option(keys))
    settings |= parse(list(_swept_by_hydra(config.get("hydra") or {}, source)), catalog)
    sweeps = config.get("sweeps") or []
    if not isinstance(sweeps, list) or not all(map(_is_overrides, sweeps)):
        raise InputError(
            f"In {source}, 'sweeps' must be a list of lines such as '- predictor=dlrmc seed=0,1'."
        )
    return Stated(settings, [parse(own.split() if isinstance(own, str) else own, catalog) for own in sweeps])


def own_config(catalog: Catalog) -> Stated:
    """The user's primary config, if there is one. It lies under the experiment and the overrides."""
    if (path := catalog.config_file) is None:
        return Stated({}, [])
    config = yaml_of(path)
    chosen: dict[str, Any] = {}
    for entry in config.pop("defaults", None) or []:
        if isinstance(entry, dict):
            chosen |= {group.split()[-1].lstrip("/"): option for group, option in entry.items()}
        elif entry not in ("_self_", "config"):
            raise InputError(f"In {path}, the defaults take 'GROUP: OPTION' and '_self_', not '{entry}'.")
    if unknown := sorted(chosen.keys() - {*GROUPS, "experiment"}):
        raise hydra_refusal(unknown[0]) or unknown_name(f"group in {path}:", unknown[0], GROUPS)
    stated = stated_in(config, catalog, str(path))
    return Stated(stated_in(chosen, catalog, str(path)).settings | stated.settings, stated.sweeps)


def yaml_of(path: Path) -> dict[str, Any]:
    """One file by itself, with its `${...}` left for later."""
    config: Any = OmegaConf.to_container(OmegaConf.load(path))
    if not isinstance(config, dict):
        raise InputError(f"{path} must hold keys with values, not a list.")
    return config


def _is_overrides(sweep: object) -> bool:
    return isinstance(sweep, str) or (isinstance(sweep, list) and all(isinstance(own, str) for own in sweep))


def _swept_by_hydra(hydra: Any, source: str) -> Iterator[str]:
    """`hydra.sweeper.params` as overrides. A comma sweeps here in any `hydra.mode`."""
    for key, value in _leaves("hydra", hydra):
        if key.startswith("hydra.sweeper.params."):
            yield f"{key.removeprefix('hydra.sweeper.params.')}={'null' if value is None else value}"
        elif key != "hydra.mode":
            raise InputError(f"In {source}: {hydra_refusal(key)}")


def _leaves(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict):
        yield key, value
        return
    for name, inner in value.items():
        yield from _leaves(f"{key}.{name}", inner)
