"""Builds the RunSpecs that a request asks for. Each dataset and preset is built once."""

import dataclasses
import inspect
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from omegaconf import OmegaConf

from mdabench.config.catalog import DEFAULTS, Catalog
from mdabench.config.choice import Choice, build, fields_of, plain_parameters
from mdabench.config.loading import GivenDataset, load
from mdabench.config.overrides import parse
from mdabench.config.preparing import prepared
from mdabench.config.request import Keywords, Request, request
from mdabench.config.sweep import Combination, expand
from mdabench.core.arrays import SIDES, Side, digest
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError, unknown_name
from mdabench.core.plugins import DatasetLoader, Metric
from mdabench.core.registry import KINDS
from mdabench.core.spec import RunSpec
from mdabench.core.training import Preset
from mdabench.data import FileOptions


class Configuration:
    """A request, read and checked. Nothing is loaded before `run_specs`."""

    def __init__(self, request: Request, command: str = "compare") -> None:
        self.request, self.command, self.catalog = request, command, Catalog.of(request)
        self.registry = self.catalog.registry
        for problem in self.registry.problems:
            print(problem, file=sys.stderr)
        overrides = parse(request.overrides, self.catalog)
        for key, options in request.options.items():
            overrides[key] = overrides.get(key, []) + [self._adopt(key, option) for option in options]
        if request.data:
            loader = next(cls for cls in self.registry.datasets.values() if issubclass(cls, FileOptions))
            overrides["dataset"] = [*overrides.get("dataset", []), build(loader, request.data)]
        self.combinations = expand(self.catalog, overrides, request.flags, command)
        self.metrics = self._metrics(overrides)
        self.rank_by, self.reference = self._for_all("rank_by"), self._for_all("reference")
        if self.rank_by:
            self._metric(self.rank_by)
        self._built: dict[object, Any] = {}

    def _adopt(self, key: str, option: Any) -> Any:
        """Registers the class of an option from Python. A class then goes by its name; an object stays."""
        kind = "metric" if key == "rank_by" else key
        if isinstance(option, str) or key == "seed":
            return option
        if kind not in KINDS:
            raise InputError(f"Give the {key} by name, not as {option!r}.")
        if isinstance(option, Dataset):
            option = GivenDataset(option)
        cls = self.registry.add(kind, option if inspect.isclass(option) else type(option))
        if inspect.isclass(option):
            return cls.name
        if not dataclasses.is_dataclass(option):
            raise InputError(f"{type(option).__name__} needs the @dataclass decorator.")
        return (
            option if isinstance(option, cls) else cls(**{n: getattr(option, n) for n in fields_of(option)})
        )

    def _metrics(self, overrides: dict[str, list[Any]]) -> dict[str, Metric]:
        """Every metric is computed for every run."""
        plugins: dict[str, Any] = dict(self.registry.metrics)
        plugins |= {own.name: own for own in overrides.get("rank_by", []) if isinstance(own, Metric)}
        values: dict[str, dict[str, Any]] = {name: {} for name in plugins}
        for key in {key for own in self.combinations for key in own.board if "." in key}:
            scope, _, name = key.partition(".")
            values[scope][name] = self._for_all(key)
        return {name: build(plugin, values[name]) for name, plugin in plugins.items()}

    def _for_all(self, key: str) -> Any:
        value, *others = (own.board.get(key) for own in self.combinations)
        if any(other != value for other in others):
            raise InputError(f"All sweeps end in one leaderboard, so they need the same {key}.")
        return value if value is None or "." in key else str(getattr(value, "name", value))

    def _metric(self, name: str) -> Metric:
        if name not in self.metrics:
            raise unknown_name("metric", name, self.metrics)
        return self.metrics[name]

    def as_yaml(self) -> str:
        """The config of every combination, as YAML documents."""
        documents = []
        for combination in self.combinations:
            config: dict[str, Any] = {}
            for group, choice in combination.choices.items():
                defaults = plain_parameters(choice.plugin) if group != "similarity" else {}
                config[group] = {"name": choice.label, **defaults, **choice.values}
            documents.append(OmegaConf.to_yaml(config | {"seed": combination.seed}))
        return "---\n".join(documents)

    def run_specs(self, cold_side: Side | None = None) -> list[RunSpec]:
        """With a `cold_side`, the protocol is the first that hides that side whole."""
        for combination in self.combinations:  # a parameter out of range is refused before any loading
            for group in ("dataset", "protocol", "tune", "predictor"):
                self._plugin(combination.choices[group])
        specs = [self._run_spec(combination, cold_side) for combination in self.combinations]
        is_declared = "independent" in self.request.flags or any(spec.loader.independent for spec in specs)
        if is_declared and not any(map(self._has_files, specs)):
            raise InputError(
                "--independent has no effect: no feature, similarity or other input file is given."
            )
        return specs

    def _has_files(self, spec: RunSpec) -> bool:
        """Whether there may be anything for `--independent` to vouch for. A user's plugin may open files."""
        plugins = [spec.predictor, *spec.preset.similarities.values()]
        origins = {attribute.origin for attribute in spec.dataset.all_attributes.values()}
        return bool(origins & {"declared", "suspected"}) or any(
            plugin.own_inputs() or type(plugin) not in self.registry.bundled for plugin in plugins
        )

    def only_spec(self, cold_side: Side | None = None) -> RunSpec:
        if len(self.combinations) > 1:
            count = len(self.combinations)
            raise InputError(
                f"`{self.command}` takes one setting, not a sweep of {count}. Commas sweep in `compare`."
            )
        return self.run_specs(cold_side)[0]

    def _run_spec(self, combination: Combination, cold_side: Side | None) -> RunSpec:
        choices = combination.choices
        loader, protocol = self._plugin(choices["dataset"]), self._plugin(choices["protocol"])
        if cold_side:
            protocol = next(cls() for cls in self.registry.protocols.values() if cls.cold_side == cold_side)
        dataset = self._dataset(loader, choices["dataset"].label)
        if (dataset, id(protocol)) not in self._built:
            self._built[dataset, id(protocol)] = prepared(protocol, dataset), protocol
        dataset, preset = self._built[dataset, id(protocol)][0], choices["similarity"]
        if not combination.preset_is_named:
            preset = self._default_preset(preset, dataset, protocol.cold_side)
        for name in protocol.shown_metrics:
            self._metric(name)  # refuses a name that no metric has
        metric = protocol.rank_by or DEFAULTS["rank_by"]["cold_start" if protocol.cold_side else "usual"]
        return RunSpec(
            loader=loader,
            dataset=dataset,
            preset=self._preset(preset),
            protocol=protocol,
            metric=self._metric(metric),
            predictor=self._plugin(choices["predictor"]),
            tuning=self._plugin(choices["tune"]),
            seed=combination.seed,
            label=choices["predictor"].label,
            fixed=frozenset(choices["predictor"].values),
            independent="independent" in self.request.flags,
        )

    def _plugin(self, choice: Choice) -> Any:
        key = (id(choice.plugin), digest(choice.values))
        if key not in self._built:
            self._built[key] = build(choice.plugin, choice.values)
        return self._built[key]

    def _dataset(self, loader: DatasetLoader, label: str) -> Dataset:
        if (id(loader), label) not in self._built:
            self._built[id(loader), label] = load(loader, label, self.registry)
        dataset: Dataset = self._built[id(loader), label]
        return dataset

    def _default_preset(self, choice: Choice, dataset: Dataset, cold_side: Side | None) -> Choice:
        """The dataset's own default. On a cold side, a similarity that reaches a name with no pairs."""
        if name := dataset.default_similarity:
            if name not in self._built:
                (combination, *_) = expand(
                    replace(self.catalog, config_file=None), {"similarity": [name]}, {}, "compare"
                )
                self._built[name] = combination.choices["similarity"]
            params = self._built[name].values["params"] | choice.values["params"]
            choice = replace(self._built[name], values={**self._built[name].values, "params": params})
        classes = self.registry.similarities
        if not cold_side or not getattr(classes.get(choice.values[cold_side]), "uses_associations", False):
            return choice
        for name, cls in classes.items():
            if cold_side in cls.sides and dataset.all_attributes.keys() & cls.cold_start_from:
                label = f"{name}_{choice.label}" if dataset.default_similarity else name
                return replace(choice, label=label, values={**choice.values, cold_side: name})
        return choice

    def _preset(self, choice: Choice) -> Preset:
        key = (choice.label, id(choice.plugin), digest(choice.values))
        if key not in self._built:
            self._built[key] = _preset(choice, self.registry.similarities)
        preset: Preset = self._built[key]
        return preset


def _preset(choice: Choice, classes: dict[str, Any]) -> Preset:
    values, allowed = choice.values, (*SIDES, "leaky", "params")
    if unknown := sorted(values.keys() - allowed):
        raise unknown_name(f"key of the preset {choice.label}:", unknown[0], allowed)
    if unknown := [
        name for name in (values["mirna"], values["disease"], *values["params"]) if name not in classes
    ]:
        raise unknown_name("similarity", str(unknown[0]), classes)
    for side in SIDES:
        if side not in classes[values[side]].sides:
            raise InputError(f"Similarity '{values[side]}' is not defined for the {side} side.")
    if values["leaky"] not in (True, False, *SIDES):
        raise InputError(f"A preset's leaky must be true, false, mirna or disease, not {values['leaky']!r}.")
    plugins = classes | ({choice.plugin.name: choice.plugin} if choice.plugin else {})
    similarities = {name: build(own, values["params"].get(name, {})) for name, own in plugins.items()}
    leaky = [side for side in SIDES if values["leaky"] in (True, side)]
    return Preset(choice.label, values["mirna"], values["disease"], similarities, leaky)


def load_dataset(name: str | Path | None = None, *overrides: str, **keywords: Unpack[Keywords]) -> Dataset:
    """Load a dataset.

    Args:
        name: A dataset's name, as in "hmdd2", or a file of pairs, as in "pairs.csv".
        overrides: The dataset's parameters, as in "demo.pairs=300".
        keywords: `data`, `mirna_features`, `disease_features`, `independent`, `plugins` and `config_dir`,
            as for `compare`.
    """
    if isinstance(name, str) and "=" in name and not Path(name).exists():
        overrides = (name, *overrides)
    elif name is not None and (not isinstance(name, str) or Path(name).suffix):
        keywords["data"] = name
    elif name is not None:
        keywords["dataset"] = name
    return Configuration(request(*overrides, **keywords), "data").only_spec().dataset
