"""Every option of every group, as a plugin class or a YAML file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from mdabench.config.request import GROUPS, Request
from mdabench.core.errors import HARNESS, InputError, unknown_name
from mdabench.core.registry import KINDS, Registry, load_registry
from mdabench.core.spec import Nested, NoTuning

# A wheel holds conf inside the package; a checkout holds it beside the package.
CONF = HARNESS / "conf" if (HARNESS / "conf").is_dir() else HARNESS.parent / "conf"
DEFAULTS = yaml.safe_load((CONF / "defaults.yaml").read_bytes())
DEFAULT_PRESET = yaml.safe_load(
    (CONF / f"similarity/{DEFAULTS['options']['similarity'][0]}.yaml").read_bytes()
)


def or_any_option(keys: Sequence[str]) -> str:
    """For an error, in place of over a hundred names."""
    return f"{', '.join(keys)}, or the name of an option that `mdabench list` shows"


@dataclass
class Catalog:
    registry: Registry
    folders: list[Path]
    config_file: Path | None = None
    """The user's primary config."""

    @classmethod
    def of(cls, request: Request) -> "Catalog":
        catalog = cls(load_registry(request.plugins), [CONF])
        if (folder := request.config_dir) is None:
            if request.config_name:
                raise InputError("--config-name names a file of --config-dir DIR, so it needs that flag.")
            return catalog
        if not folder.is_dir():
            raise InputError(f"No config folder at {folder}.")
        for group in (*GROUPS, "experiment"):
            taken = catalog.files(group) if group == "similarity" else catalog.names(group)
            if clashes := [path for path in folder.glob(f"{group}/*.yaml") if path.stem in taken]:
                raise InputError(f"{clashes[0]} has the name of an existing {group} option. Rename the file.")
        file = folder.resolve() / f"{(request.config_name or 'config').removesuffix('.yaml')}.yaml"
        if request.config_name and not file.is_file():
            raise unknown_name("config", request.config_name, (path.stem for path in folder.glob("*.yaml")))
        return cls(catalog.registry, [CONF, folder.resolve()], file if file.is_file() else None)

    def own_files(self) -> list[Path]:
        """The user's primary config and options."""
        patterns = [f"{group}/*.yaml" for group in (*GROUPS, "experiment")]
        options = [
            path for folder in self.folders[1:] for own in patterns for path in sorted(folder.glob(own))
        ]
        return [*filter(None, [self.config_file]), *options]

    def classes(self, group: str) -> dict[str, Any]:
        if group == "tune":
            return {cls.name: cls for cls in (NoTuning, Nested)}
        return self.registry.of(group) if group in KINDS else {}

    def files(self, group: str) -> dict[str, Path]:
        return {path.stem: path for folder in self.folders for path in sorted(folder.glob(f"{group}/*.yaml"))}

    def names(self, group: str) -> list[str]:
        return list({**self.files(group), **self.classes(group)})
