"""The runs of a comparison: each with its folds, its fingerprint and the manifest that it will carry."""

import dataclasses
import json
from dataclasses import dataclass, field, replace
from typing import Any

import cloudpickle

from mdabench.config.compose import is_plain
from mdabench.config.sweep import Choice
from mdabench.core.arrays import digest
from mdabench.core.errors import InputError, MissingInformation, PluginError, unknown_name
from mdabench.core.interfaces import YARDSTICK
from mdabench.core.parameters import Option, default_of
from mdabench.evaluation.fit import checked_scores, describe_failure
from mdabench.evaluation.job import Job
from mdabench.evaluation.protocols import Protocol, Split
from mdabench.evaluation.tuning import Nested
from mdabench.evaluation.worker import Bench
from mdabench.results.run import Manifest
from mdabench.workflows.load import Builder, Model
from mdabench.workflows.sources import Sources, versions


@dataclass(frozen=True, eq=False)
class Planned:
    model: Model
    job: Job
    manifest: Manifest


def plan(builder: Builder) -> list[Planned]:
    """Every run asked for, once each. The yardstick joins every split."""
    if YARDSTICK not in builder.catalog.registry.predictors:
        raise InputError(f"The '{YARDSTICK}' predictor is missing. Reinstall mdabench.")
    planner = _Planner(builder)
    yardstick = Choice(YARDSTICK, YARDSTICK, {}, frozenset())
    runs: dict[str, Planned] = {}
    for model in builder.models():
        for own in (builder.model(replace(model.setting, predictor=yardstick)), model):
            try:
                run = planner.plan(own)
            except (InputError, PluginError):
                raise
            except Exception as error:
                raise PluginError(
                    f"{own.predictor.name} could not be planned; check its published, search_space and "
                    f"input_files. {describe_failure(error)}"
                ) from error
            runs.setdefault(run.manifest.fingerprint, run)
    return list(runs.values())


def prepare(runs: list[Planned]) -> None:
    """Compute fixed similarities once for all workers, and refuse a preset that the dataset cannot serve."""
    for context in dict.fromkeys(run.model.context for run in runs):
        sharing = [run for run in runs if run.model.context is context]
        fold = sharing[0].job.split.folds[0]
        train = sharing[0].model.training().without(fold.rows, fold.columns)
        try:
            _ = train.mirna_similarity, train.disease_similarity
        except MissingInformation:
            # That matters only if a predictor asks for it.
            for predictor in {type(run.model.predictor): run.model.predictor for run in sharing}.values():
                try:
                    checked_scores(predictor, train)
                except MissingInformation:
                    raise
                except (Exception, SystemExit):
                    continue  # its own run will fail and say why
        except (Exception, SystemExit):
            continue  # a broken similarity fails the runs that use it, and no others


@dataclass
class _Planner:
    builder: Builder
    sources: Sources = field(default_factory=Sources)
    splits: dict[str, Split] = field(default_factory=dict)
    benches: dict[object, Bench] = field(default_factory=dict)

    def plan(self, model: Model) -> Planned:
        setting, predictor = model.setting, model.predictor
        protocol: Protocol = self.builder.option("protocol", setting.protocol)
        split = self._split(model, protocol)
        tune = self.builder.option("tune", setting.tune)
        space = _open_space(model) if isinstance(tune, Nested) else {}
        settings = tune.settings(space, setting.seed) if space else []
        for values in settings:
            replace(predictor, **values)  # refuses a search space that leaves a parameter's range

        manifest = _manifest(model, protocol, split, tune, is_tuned=bool(space))
        fingerprint = digest(
            dataclasses.asdict(replace(manifest, versions={})),
            settings,
            [
                cloudpickle.dumps(value).hex()
                for value in predictor.parameters().values()
                if not is_plain(value)
            ],
            self.sources.of_harness(),
            self.sources.of_plugin(predictor),
            # A predictor may ask for any similarity by name.
            {name: self.sources.of_plugin(plugin) for name, plugin in model.context.similarities.items()},
        )
        bench = self._bench(model, protocol, split)
        job = Job(
            setting.predictor.label,
            fingerprint,
            bench,
            protocol,
            split,
            predictor,
            setting.seed,
            nested=tune if space else None,
            settings=settings,
        )
        return Planned(model, job, replace(manifest, fingerprint=fingerprint))

    def _split(self, model: Model, protocol: Protocol) -> Split:
        dataset = model.setting.dataset
        key = digest(dataset.label, dataset.values, protocol.name, protocol.parameters(), model.seed)
        if key not in self.splits:
            self.splits[key] = protocol.split(model.dataset, model.seed, model.loader)
        return self.splits[key]

    def _bench(self, model: Model, protocol: Protocol, split: Split) -> Bench:
        key = (model.context, split.candidates_fingerprint, protocol.local_side)
        if key not in self.benches:
            known = model.dataset.associations > 0
            self.benches[key] = Bench(known, split.candidates, model.context, protocol.local_side)
        return self.benches[key]


def _open_space(model: Model) -> dict[str, Any]:
    """The predictor's search space, less the parameters that the user fixed."""
    values, defaults = model.predictor.parameters(), _defaults(model.predictor)
    for name in model.predictor.search_space.keys() - values.keys():
        raise unknown_name(f"parameter in the search space of {model.predictor.name}:", name, values)
    return {
        name: options
        for name, options in model.predictor.search_space.items()
        if name not in model.setting.predictor.given and values[name] == defaults.get(name)
    }


def _manifest(model: Model, protocol: Protocol, split: Split, tune: Option, is_tuned: bool) -> Manifest:
    dataset, predictor, preset = model.dataset, model.predictor, model.context.preset
    in_use = [model.context.similarities[name] for name in (preset.mirna, preset.disease)]
    notes, chosen = [*dataset.notes, *split.notes], model.setting.similarity.label
    if dataset.default_similarity not in (None, chosen):
        notes.append(
            f"similarity={chosen} ran in place of this dataset's default, {dataset.default_similarity}."
        )
    return Manifest(
        fingerprint="",
        dataset=dataset.name,
        dataset_fingerprint=dataset.fingerprint,
        dataset_citation=dataset.citation or model.loader.citation,
        simulated=dataset.simulated,
        mirnas=dataset.shape[0],
        diseases=dataset.shape[1],
        pairs=dataset.pairs,
        notes=notes,
        similarity=model.setting.similarity.label,
        mirna_similarity=preset.mirna,
        disease_similarity=preset.disease,
        similarity_params=_as_stored(
            {f"{name}.{key}": value for name, own in preset.params.items() for key, value in own.items()}
        ),
        similarity_citations=list(dict.fromkeys(plugin.citation for plugin in in_use if plugin.citation)),
        leaky=model.leaky,
        protocol=protocol.name,
        protocol_params=_as_stored(protocol.parameters()),
        seed=model.seed,
        split_fingerprint=split.fingerprint,
        unmatched=dict(split.unmatched),
        headline=protocol.headline,
        local_side=protocol.local_side,
        pools_folds=protocol.pools_folds,
        predictor=model.setting.predictor.label,
        method=predictor.name,
        params=_as_stored(predictor.parameters()),
        default_params=_as_stored(_defaults(predictor)),
        citation=predictor.citation,
        reconstruction=predictor.reconstruction,
        external=predictor.external,
        tuned_on_dataset=dataset.name in predictor.tuned_on and not is_tuned,
        published=[
            p for p in predictor.published if (p.dataset, p.protocol) == (dataset.name, protocol.name)
        ],
        tune=tune.name,
        tune_params=_as_stored(tune.parameters()),
        versions=versions(),
    )


def _defaults(option: Option) -> dict[str, Any]:
    defaults = {own.name: default_of(own) for own in dataclasses.fields(option) if own.init}
    return {name: value for name, value in defaults.items() if value is not dataclasses.MISSING}


def _as_stored(values: dict[str, Any]) -> dict[str, Any]:
    return dict(json.loads(json.dumps(values, default=str)))
