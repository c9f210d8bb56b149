"""Every option of every group, as a plugin class or a YAML file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from mdabench.config.request import GROUPS, Request
from mdabench.core.errors import HARNESS, InputError
from mdabench.core.registry import KINDS, Registry, load_registry
from mdabench.core.spec import Nested, NoTuning

# A wheel holds conf inside the package; a checkout holds it beside the package.
CONF = HARNESS / "conf" if (HARNESS / "conf").is_dir() else HARNESS.parent / "conf"
DEFAULTS = yaml.safe_load((CONF / "defaults.yaml").read_bytes())
DEFAULT_PRESET = yaml.safe_load(
    (CONF / f"similarity/{DEFAULTS['options']['similarity'][0]}.yaml").read_bytes()
)


@dataclass
class Catalog:
    registry: Registry
    folders: list[Path]

    @classmethod
    def of(cls, request: Request) -> "Catalog":
        catalog = cls(load_registry(request.plugins), [CONF])
        if (folder := request.config_dir) is None:
            return catalog
        if not folder.is_dir():
            raise InputError(f"No config folder at {folder}.")
        for group in (*GROUPS, "experiment"):
            taken = catalog.files(group) if group == "similarity" else catalog.names(group)
            if clashes := [path for path in folder.glob(f"{group}/*.yaml") if path.stem in taken]:
                raise InputError(f"{clashes[0]} has the name of an existing {group} option. Rename the file.")
        return cls(catalog.registry, [CONF, folder.resolve()])

    def classes(self, group: str) -> dict[str, Any]:
        if group == "tune":
            return {cls.name: cls for cls in (NoTuning, Nested)}
        return self.registry.of(group) if group in KINDS else {}

    def files(self, group: str) -> dict[str, Path]:
        return {path.stem: path for folder in self.folders for path in sorted(folder.glob(f"{group}/*.yaml"))}

    def names(self, group: str) -> list[str]:
        return list({**self.files(group), **self.classes(group)})
