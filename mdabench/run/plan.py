"""From RunSpecs to jobs: each with its split, its manifest and the key by which it is looked up."""

import dataclasses
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from mdabench.core.arrays import Mask, digest
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError, PluginError, plugin_code
from mdabench.core.plugins import Predictor
from mdabench.core.registry import Registry
from mdabench.core.spec import Nested, NoTuning, RunSpec
from mdabench.core.training import Preset, Training
from mdabench.data.overlap import holds_pairs_of, signature
from mdabench.dates import dated_reports
from mdabench.run.dependencies import Inspector
from mdabench.run.job import Job
from mdabench.run.preflight import changed_similarities, refuse_unread
from mdabench.run.record import Manifest, manifest_of
from mdabench.run.sources import harness_fingerprint
from mdabench.run.split import Split, split_of
from mdabench.run.tuning import Setting, settings_of

_NO_PRESET = Preset("none", "", "", {})


def plan(specs: Sequence[RunSpec], registry: Registry) -> list[Job]:
    """Every run asked for, once each. The yardstick joins each split, and a second one each dated split."""
    planner, jobs = _Planner(registry), dict[object, Job]()
    for spec in specs:
        split = planner.split(spec)
        for yardstick in _yardsticks(spec.dataset, split, registry):
            test = (spec.dataset.fingerprint, spec.protocol.name, split.fingerprint, yardstick.name)
            if test not in jobs:
                own = replace(
                    spec, predictor=yardstick, label=yardstick.name, preset=_NO_PRESET, tuning=NoTuning()
                )
                jobs[test] = planner.job(own, split, is_yardstick=True)
            if (spec.label, type(spec.predictor)) == (yardstick.name, type(yardstick)):
                spec = replace(spec, preset=_NO_PRESET)
        joins_anyway = spec.preset is _NO_PRESET and not (
            spec.predictor.changed_parameters() or settings_of(spec)
        )
        if not joins_anyway:
            job = planner.job(spec, split)
            jobs.setdefault(job.key, job)
    # A yardstick runs with no similarity. Only a fit shows what the others read: see `preflight`.
    refuse_unread(
        changed={name for spec in specs for name in changed_similarities(spec)},
        read={name for job in jobs.values() for name in changed_similarities(job.spec)},
    )
    has_groups = any(
        isinstance(own.tuning, Nested) and "groups" in own.tuning.changed_parameters() for own in specs
    )
    if has_groups and not any(job.split.ranker.pools_folds for job in jobs.values()):
        raise InputError(
            "tune.groups has no effect here: under this protocol each fold makes its own choice."
        )
    return list(jobs.values())


def _yardsticks(dataset: Dataset, split: Split, registry: Registry) -> list[Predictor]:
    second = registry.dated_yardstick()
    if second and split.earliest_cut is not None and dated_reports(dataset) is not None:
        return [registry.yardstick(), second]
    return [registry.yardstick()]


class _Planner:
    """Does once what many jobs share."""

    def __init__(self, registry: Registry) -> None:
        self.registry, self.inspector = registry, Inspector()
        self.splits: dict[object, Split] = {}
        self.training = cache(Training.of)
        self.tuned: dict[object, bool] = {}

    def split(self, spec: RunSpec) -> Split:
        key = (spec.dataset, id(spec.protocol), spec.seed)
        if key not in self.splits:
            self.splits[key] = split_of(spec.protocol, spec.dataset, spec.seed)
        return self.splits[key]

    def job(self, spec: RunSpec, split: Split, is_yardstick: bool = False) -> Job:
        settings, predictor = settings_of(spec), spec.predictor
        with plugin_code(f"{spec.label} could not be planned; check its published. "):
            test = (spec.dataset.name, spec.protocol.name)
            published = [
                figure for figure in predictor.published if (figure.dataset, figure.protocol) == test
            ]
        for similarity in spec.preset.similarities.values():  # now, before any of it runs or is edited
            self.inspector.code(similarity)
        manifest = replace(
            _with_split(manifest_of(spec), spec, split),
            code=self.inspector.code(predictor).fingerprint,
            yardstick=is_yardstick and not predictor.dated_yardstick,
            dated_yardstick=is_yardstick and predictor.dated_yardstick,
            published=published,
            tuned_on_dataset=self._was_tuned_on(spec, split),
        )
        is_later = [fold.is_later for fold in split.folds]  # it decides which inputs are clean
        key = digest(key_of(spec, manifest, settings, self.inspector), is_later)
        full = self.training(spec.dataset, spec.preset)
        return Job(spec, key, replace(manifest, fingerprint=key), split, full, settings, self.inspector)

    def _was_tuned_on(self, spec: RunSpec, split: Split) -> bool:
        key, cut = (type(spec.predictor), spec.label, spec.dataset, split), split.earliest_cut
        if key not in self.tuned:
            cells = split.ranker.known if split.tests_known_pairs and cut is None else split.tested
            self.tuned[key] = was_tuned_on(spec.predictor, spec.dataset, cells, cut, self.registry)
        return self.tuned[key]


def key_of(spec: RunSpec, manifest: Manifest, settings: Sequence[Setting], inspector: Inspector) -> str:
    """A fingerprint of all that is known to decide a result before any fit."""
    described = dataclasses.asdict(replace(manifest, versions={}))
    metric = [inspector.code(spec.metric).fingerprint, spec.metric.stored_parameters()] if settings else []
    return digest(described, settings, metric, spec.independent, spec.preset.leaky, harness_fingerprint())


def was_tuned_on(
    predictor: Predictor, dataset: Dataset, cells: Mask, cut: float | None, registry: Registry
) -> bool:
    """Whether its defaults were chosen on data that hold these test cells, which are later than any `cut`."""
    with plugin_code(f"{predictor.name} could not be planned; check its tuned_on and tuned_until. "):
        names, until = list(predictor.tuned_on), predictor.tuned_until.get(dataset.name)
        if until is not None and (cut is None or cut < until):
            return True
    return any(_holds_pairs_of_dataset(name, dataset, cells, registry) for name in names)


def _holds_pairs_of_dataset(name: str, dataset: Dataset, cells: Mask, registry: Registry) -> bool:
    """Whether these cells of the dataset hold the pairs of the dataset of that name."""
    if name not in registry.datasets:  # a file or a YAML dataset: its name is all there is to go by
        return name == dataset.name
    loader = registry.datasets[name]
    try:
        with plugin_code():
            other = loader.signature or signature(loader().load())
    except (InputError, PluginError):
        return True  # it cannot be ruled out
    return holds_pairs_of(other, dataset, cells)


def _with_split(manifest: Manifest, spec: RunSpec, split: Split) -> Manifest:
    protocol, folds = spec.protocol, split.folds
    is_sampled = split.leaves_one_out and len(folds) < spec.dataset.pairs
    return replace(
        manifest,
        protocol=protocol.name,
        protocol_params=protocol.stored_parameters(),
        protocol_description=protocol.summary(),
        series=list(protocol.series),
        split_fingerprint=split.fingerprint,
        is_dated=split.earliest_cut is not None,
        fold_labels=[str(fold.label) for fold in folds] if any(fold.label for fold in folds) else [],
        quoted={method: dict(figures) for fold in folds for method, figures in fold.quoted.items()},
        sample=len(folds) if is_sampled else None,
        local_side=protocol.cold_side or "disease",
        shown_metrics=list(protocol.shown_metrics),
        headline=spec.metric.name,
        notes=[*manifest.notes, *dict.fromkeys(note for fold in folds for note in fold.notes)],
        unmatched={side: list(names) for fold in folds for side, names in fold.unmatched.items()},
    )
