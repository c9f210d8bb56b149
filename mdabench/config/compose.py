"""Hydra's part: it composes the YAML files. It sees a plugin only as a file that holds its name."""

import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from mdabench.config.catalog import CONF, Catalog
from mdabench.config.overrides import hydra_refusal
from mdabench.config.request import GROUPS
from mdabench.config.stated import yaml_of
from mdabench.core.errors import InputError, unknown_name

PLUGIN_KEY = "_plugin_"

Compose: TypeAlias = Callable[[Mapping[str, str]], dict[str, Any]]
"""Group -> option gives their config. With an experiment, the key "chosen" has the options that it chose."""


@contextmanager
def hydra_session(catalog: Catalog) -> Iterator[Compose]:
    """Hydra starts only if there is something to compose: each call of it takes a tenth of a second."""

    @cache
    def plugins_folder() -> str:
        return cleanup.enter_context(_running_hydra(catalog))

    def composed(choices: Mapping[str, str]) -> dict[str, Any]:
        for group, name in choices.items():
            if name not in catalog.names(group):
                raise unknown_name(group, name, catalog.names(group))
        configs = {group: _self_contained(catalog, group, name) for group, name in choices.items()}
        if configs and None not in configs.values():
            return configs
        folders = ",".join(_quoted(f"file://{folder}") for folder in [*catalog.folders[1:], plugins_folder()])
        overrides = [f"{group}={_quoted(name)}" for group, name in choices.items()]
        config = compose("config", [f"hydra.searchpath=[{folders}]", *overrides], return_hydra_config=True)
        values: Any = OmegaConf.to_container(config)
        return {**values, "chosen": values["hydra"]["runtime"]["choices"]}

    try:
        with ExitStack() as cleanup:
            yield composed
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        cause = f" {error.__cause__}".partition("\n")[0] if error.__cause__ else ""
        if own := re.search(
            r"hydra[./](launcher|sweeper)", str(error)
        ):  # such as a launcher that is not installed
            raise hydra_refusal(own[0]) or error from error
        problem = " ".join(str(error).split("\n\n")[0].split())
        raise InputError(f"Bad configuration: {problem}{cause}") from error


def _self_contained(catalog: Catalog, group: str, name: str) -> dict[str, Any] | None:
    """The config of a plugin, or of a bundled preset that draws on no other file. None for any other."""
    if (path := catalog.files(group).get(name)) is None:
        return _plugin_config(catalog, group, name)
    if path.parent != CONF / "similarity" or re.search(rb"defaults|@package", path.read_bytes()):
        return None
    return yaml_of(path)


@contextmanager
def _running_hydra(catalog: Catalog) -> Iterator[str]:
    """Gives the folder of the plugins' files. A Hydra program that calls mdabench gets its own Hydra back."""
    outer = GlobalHydra.instance().hydra
    GlobalHydra.instance().clear()
    try:
        with tempfile.TemporaryDirectory() as plugins, initialize_config_dir(str(CONF), version_base=None):
            _write_plugin_files(catalog, Path(plugins))
            yield plugins
    finally:
        if outer:
            GlobalHydra.instance().initialize(outer)


def _write_plugin_files(catalog: Catalog, folder: Path) -> None:
    for group in GROUPS:
        (folder / group).mkdir()
        for name in catalog.classes(group):
            (folder / group / f"{name}.yaml").write_text(yaml.safe_dump(_plugin_config(catalog, group, name)))


def _plugin_config(catalog: Catalog, group: str, name: str) -> dict[str, str]:
    """Any similarity is also a preset: itself on the sides that it serves, the default on the other."""
    if group == "similarity":
        return dict.fromkeys(catalog.classes(group)[name].sides, name)
    return {PLUGIN_KEY: name}


def _quoted(text: str) -> str:
    return str(QuotedString(text, Quote.single).with_quotes())
