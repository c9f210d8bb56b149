"""Every option of every group, as a Python class or a YAML file."""

import dataclasses
import inspect
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import mdabench
from mdabench.config.selection import Selection
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError
from mdabench.core.interfaces import DatasetLoader
from mdabench.core.parameters import Option
from mdabench.core.registry import Registry, load_registry
from mdabench.evaluation import protocols
from mdabench.evaluation.temporal import Temporal
from mdabench.evaluation.tuning import Nested, NoTuning

# A wheel holds conf inside the package; a checkout holds it beside the package.
_PACKAGE = Path(mdabench.__file__).parent
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"

PROTOCOLS = (
    protocols.Loocv,
    protocols.Kfold,
    protocols.Holdout,
    protocols.NewDisease,
    protocols.NewMirna,
    Temporal,
)
_KINDS = {"dataset": "datasets", "similarity": "similarities", "predictor": "predictors"}


@dataclass
class Catalog:
    registry: Registry
    folders: list[Path]
    instances: dict[tuple[str, str], tuple[str, dict[str, Any]]] = field(default_factory=dict)
    """(group, label) -> the plugin and parameters of an object passed from Python."""

    @classmethod
    def of(cls, selection: Selection) -> "Catalog":
        folders = [CONF]
        if selection.config_dir is not None:
            if not selection.config_dir.is_dir():
                raise InputError(f"No config folder at {selection.config_dir}.")
            folders.append(selection.config_dir.resolve())
        catalog = cls(load_registry(selection.plugins), folders)
        for group in (*_KINDS, "protocol", "tune", "experiment"):
            built_in = catalog.classes(group).keys() if group != "similarity" else set()
            for path in [p for folder in folders[1:] for p in folder.glob(f"{group}/*.yaml")]:
                if path.stem in built_in or (CONF / group / path.name).exists():
                    raise InputError(f"{path} has the name of an existing {group} option. Rename the file.")
        return catalog

    def classes(self, group: str) -> dict[str, Any]:
        if group in _KINDS:
            return dict(getattr(self.registry, _KINDS[group]))
        own: dict[str, tuple[type[Option], ...]] = {"protocol": PROTOCOLS, "tune": (NoTuning, Nested)}
        return {cls.name: cls for cls in own.get(group, ())}

    def files(self, group: str) -> dict[str, Path]:
        return {path.stem: path for folder in self.folders for path in sorted(folder.glob(f"{group}/*.yaml"))}

    def names(self, group: str) -> list[str]:
        labels = [label for own_group, label in self.instances if own_group == group]
        return list(dict.fromkeys([*self.files(group), *self.classes(group), *labels]))

    def adopt(self, group: str, option: Any) -> str:
        """The name of an option given from Python, which may be a class, an instance or a `Dataset`."""
        if isinstance(option, str):
            return option
        if isinstance(option, Dataset):
            option = _loader_of(option, taken=self.names("dataset"))
        if group not in _KINDS:
            raise InputError(f"Give the {group} by name, not as {option!r}.")
        cls = option if inspect.isclass(option) else type(option)
        name = self.registry.add(_KINDS[group], cls)
        if option is cls:
            return name
        if not dataclasses.is_dataclass(option):
            raise InputError(f"{cls.__name__} needs the @dataclass decorator.")
        values = {f.name: getattr(option, f.name) for f in dataclasses.fields(option) if f.init}
        label = f"{name}--{len(self.instances)}"
        self.instances[group, label] = name, values
        return label


def _loader_of(dataset: Dataset, taken: list[str]) -> type[DatasetLoader]:
    @dataclass
    class Given(DatasetLoader):
        name = f"given_{len(taken)}"

        def load(self) -> Dataset:
            return dataclasses.replace(dataset, name=dataset.name or "dataset")

    return Given
