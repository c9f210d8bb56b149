"""Turns settings into the objects that they name, building each only once."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Unpack

from omegaconf import OmegaConf

from mdabench.config.catalog import Catalog
from mdabench.config.overrides import Overrides, overrides_of
from mdabench.config.selection import GROUPS, Keywords, Selection, select
from mdabench.config.sweep import Choice, Setting, expand
from mdabench.core.arrays import SIDES, digest
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError, PluginError, unknown_name
from mdabench.core.interfaces import DatasetLoader, Predictor
from mdabench.core.parameters import default_of
from mdabench.core.training import Context, Preset, Training
from mdabench.evaluation.fit import describe_failure
from mdabench.workflows.progress import tell


@dataclass(frozen=True, eq=False)
class Model:
    """A predictor with its dataset and similarities, ready to fit."""

    loader: DatasetLoader
    dataset: Dataset
    predictor: Predictor
    context: Context
    setting: Setting

    @property
    def seed(self) -> int:
        return self.setting.seed

    @property
    def leaky(self) -> bool:
        return self.context.preset.leaky or self.dataset.leaky

    def training(self) -> Training:
        """All the pairs."""
        return Training(self.dataset.associations, self.context, self.seed)


@dataclass
class Builder:
    catalog: Catalog
    overrides: Overrides
    _datasets: dict[str, tuple[DatasetLoader, Dataset]] = field(default_factory=dict)
    _presets: dict[str, Choice] = field(default_factory=dict)
    _contexts: dict[str, Context] = field(default_factory=dict)

    @classmethod
    def of(cls, selection: Selection) -> "Builder":
        catalog = Catalog.of(selection)
        for problem in catalog.registry.problems:
            tell(problem)
        return cls(catalog, overrides_of(selection, catalog))

    def models(self, command: str = "compare") -> list[Model]:
        settings = expand(self.catalog, self.overrides, command)
        for setting in settings:  # a parameter out of range is refused before anything is loaded
            for group in ("protocol", "tune", "predictor"):
                self.option(group, getattr(setting, group))
        return [self.model(self._with_default_similarity(setting)) for setting in settings]

    def model(self, setting: Setting) -> Model:
        loader, dataset = self.dataset(setting.dataset)
        key = digest(setting.dataset.label, setting.dataset.values, setting.similarity.values)
        if key not in self._contexts:
            self._contexts[key] = self._context(dataset, Preset(**setting.similarity.values))
        return Model(
            loader, dataset, self.option("predictor", setting.predictor), self._contexts[key], setting
        )

    def option(self, group: str, choice: Choice) -> Any:
        return _instantiate(self.catalog.classes(group)[choice.plugin], choice.values)

    def dataset(self, choice: Choice) -> tuple[DatasetLoader, Dataset]:
        key = digest(choice.label, choice.values)
        if key not in self._datasets:
            loader = self.option("dataset", choice)
            try:
                dataset = loader.load()
            except InputError:
                raise
            except Exception as error:
                raise PluginError(f"Dataset '{choice.label}' failed: {describe_failure(error)}") from error
            if not isinstance(dataset, Dataset):
                raise PluginError(
                    f"Dataset '{choice.label}' returned {type(dataset).__name__}, not a Dataset."
                )
            # A YAML file's name is the one that its author knows the dataset by.
            name = (choice.label != choice.plugin and choice.label) or dataset.name or choice.label
            self._datasets[key] = loader, replace(dataset, name=name)
        return self._datasets[key]

    def _with_default_similarity(self, setting: Setting) -> Setting:
        """Where the user named no preset, a dataset may name the one that suits it."""
        name = self.dataset(setting.dataset)[1].default_similarity
        if setting.similarity_named or name is None:
            return setting
        if name not in self._presets:
            self._presets[name] = expand(self.catalog, {"similarity": [name]}, "data")[0].similarity
        values = {**self._presets[name].values, "params": setting.similarity.values["params"]}
        return replace(setting, similarity=replace(self._presets[name], values=values))

    def _context(self, dataset: Dataset, preset: Preset) -> Context:
        classes = self.catalog.registry.similarities
        for name in (preset.mirna, preset.disease, *preset.params):
            if name not in classes:
                raise unknown_name("similarity", name, classes)
        for side in SIDES:
            if side not in classes[getattr(preset, side)].sides:
                raise InputError(f"Similarity '{getattr(preset, side)}' is not defined for the {side} side.")
        similarities = {name: _instantiate(cls, preset.params.get(name, {})) for name, cls in classes.items()}
        return Context.of(dataset, similarities, preset)


def _instantiate(cls: Any, values: Mapping[str, Any]) -> Any:
    fields = {own.name: own for own in dataclasses.fields(cls)}
    for name in values.keys() - fields.keys():
        raise unknown_name(f"{cls.name} parameter", name, fields)
    # OmegaConf hands tuples back as lists.
    tuples = {
        k: tuple(v) for k, v in values.items() if isinstance(v, list) and type(default_of(fields[k])) is tuple
    }
    try:
        option = cls(**{**values, **tuples})
        option.check_ranges()  # its own __post_init__ may not have
    except InputError:
        raise
    except (ValueError, TypeError, AssertionError) as error:
        raise InputError(f"Bad parameter for {cls.name}: {error}") from error
    except Exception as error:
        raise PluginError(f"{cls.name} could not be set up: {describe_failure(error)}") from error
    return option


def select_model(selection: Selection, command: str = "predict") -> Model:
    """The one model that a command such as `predict` works with."""
    models = Builder.of(selection).models(command)
    if len(models) > 1:
        raise InputError(
            f"`{command}` takes one setting, not a sweep of {len(models)}. Commas sweep in `compare`."
        )
    return models[0]


def select_dataset(selection: Selection) -> tuple[DatasetLoader, Dataset]:
    builder = Builder.of(selection)
    settings = expand(builder.catalog, builder.overrides, "data")
    if any(setting.dataset != settings[0].dataset for setting in settings):
        raise InputError("Name one dataset, not several.")
    return builder.dataset(settings[0].dataset)


def composed_configs(selection: Selection) -> str:
    """The config of every setting, as YAML documents. Nothing is loaded."""
    builder = Builder.of(selection)
    documents = []
    for setting in expand(builder.catalog, builder.overrides):
        choices = {group: getattr(setting, group) for group in GROUPS}
        groups = {group: {"name": choice.label, **choice.values} for group, choice in choices.items()}
        documents.append(OmegaConf.to_yaml(groups | {"seed": setting.seed}))
    return "---\n".join(documents)


def load_dataset(name: str | Path | None = None, *overrides: str, **keywords: Unpack[Keywords]) -> Dataset:
    """A dataset by name, as in `load_dataset("hmdd2")`, or from a file, as in `load_dataset("pairs.csv")`."""
    if isinstance(name, str) and "=" in name and not Path(name).exists():
        overrides = (name, *overrides)
    elif name is not None and (not isinstance(name, str) or Path(name).suffix):
        keywords["data"] = name
    elif name is not None:
        keywords["dataset"] = name
    return select_dataset(select(*overrides, **keywords))[1]
