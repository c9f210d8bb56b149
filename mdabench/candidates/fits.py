"""The fits behind the lists. Each is stored, and is used again by the rules that hold for any run."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mdabench.core.arrays import SIDES, Matrix, Scores, Side, digest
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError, PluginError
from mdabench.core.files import checksum
from mdabench.core.plugins import Fold
from mdabench.core.registry import Registry
from mdabench.core.spec import Nested, RunSpec
from mdabench.core.training import Training
from mdabench.core.watch import watching
from mdabench.folds import training_of
from mdabench.run.dependencies import Dependencies, Inspector, Observed
from mdabench.run.fit import checked_scores, load_thread_pools, one_thread
from mdabench.run.formats import manifest_from
from mdabench.run.inputs import with_inputs
from mdabench.run.plan import key_of, was_tuned_on
from mdabench.run.preflight import preflight
from mdabench.run.progress import tell
from mdabench.run.ranking import Ranker, as_mask
from mdabench.run.record import Manifest, manifest_of, now
from mdabench.run.reuse import still_holding
from mdabench.run.store import Store
from mdabench.run.tuning import Setting, choice_record, choose, settings_of

_SOURCE = checksum(__file__)
_LONG_FIT_CELLS = 1_000_000
_SCORES = "scores.npy"


@dataclass(frozen=True, eq=False)
class Fit:
    """A predictor's scores, with what it read, chose and warned of."""

    manifest: Manifest
    scores: Scores
    similarities: Mapping[Side, Matrix]
    """The preset's, to name each candidate's neighbours. A fit on earlier pairs needs none."""


class Fits:
    """Makes the fits of one command, or finds them under `fits/` in its output folder."""

    def __init__(self, out: Path, registry: Registry, force: bool, quiet: bool) -> None:
        self.store, self.inspector, self.registry = Store(out / "fits"), Inspector(), registry
        self.force, self.quiet = force, quiet
        self._full = cache(Training.of)
        self._checked: set[Dataset] = set()

    def fit(self, spec: RunSpec, hidden: Fold) -> Fit:
        """On all pairs but the hidden ones."""
        settings = _settings(spec)
        manifest = self._planned(spec, hidden, settings)
        if not self.force and (stored := self._stored(spec, manifest.fingerprint)):
            return stored
        full = self._full(spec.dataset, spec.preset, spec.seed)
        load_thread_pools(self.inspector.code(spec.predictor).libraries)
        with one_thread():
            if spec.dataset not in self._checked:
                preflight([(spec, full, hidden)])
                self._checked.add(spec.dataset)
            self.store.create()
            self._announce(spec, hidden)
            fit, dependencies = self._made(spec, manifest, settings, self._training(spec, hidden))
        return self._saved(fit, dependencies)

    def popularity(self, spec: RunSpec, hidden: Fold) -> Scores:
        """The yardstick's scores from the same pairs. They take less time to compute than to load."""
        return checked_scores(self.registry.yardstick(), self._training(spec, hidden))

    def _training(self, spec: RunSpec, hidden: Fold) -> Training:
        full = replace(self._full(spec.dataset, spec.preset, spec.seed).afresh(spec.seed), is_forecast=True)
        return training_of(full, hidden) if len(hidden.rows) else full

    def _planned(self, spec: RunSpec, hidden: Fold, settings: Sequence[Setting]) -> Manifest:
        """With the key as its fingerprint."""
        for similarity in spec.preset.similarities.values():  # now, before any of it runs or is edited
            self.inspector.code(similarity)
        manifest = replace(
            manifest_of(spec),
            code=self.inspector.code(spec.predictor).fingerprint,
            is_dated=hidden.cut is not None,
            tuned_on_dataset=bool(len(hidden.rows)) and self._was_tuned_on(spec, hidden),
            split_fingerprint=digest(hidden.rows, hidden.columns, hidden.cut, spec.protocol.cold_side),
        )
        return replace(
            manifest, fingerprint=digest(key_of(spec, manifest, settings, self.inspector), _SOURCE)
        )

    def _announce(self, spec: RunSpec, hidden: Fold) -> None:
        if spec.dataset.associations.size > _LONG_FIT_CELLS and not self.quiet:
            pairs = "all pairs" if hidden.cut is None else "the earlier pairs, for the track record"
            tell(f"Fitting {spec.label} on {pairs}. Later commands use the stored fit.")

    def _made(
        self, spec: RunSpec, manifest: Manifest, settings: Sequence[Setting], train: Training
    ) -> tuple[Fit, Dependencies]:
        with watching() as reads:
            scores, tuned = _scores(spec, settings, train)
        attributes, used = train.usage.names()
        dependencies = self.inspector.dependencies(spec, used, Observed.after(reads))
        # Evidence may be older than the dataset, so an input computed from its pairs is leaky here too.
        manifest = with_inputs(manifest, spec, attributes, used, False, dependencies)
        warnings = dict.fromkeys([*train.warnings, *dependencies.warnings], 1)
        manifest = replace(manifest, tuned=tuned, warnings=warnings, finished=now())
        if manifest.is_dated:
            return Fit(manifest, scores, {}), dependencies

        # What names the neighbours is no input of the predictor, but it is stored, and so it must hold too.
        with watching() as reads:
            matrices = {side: train.similarity(train.preset_name(side), side) for side in SIDES}
        dependencies.add(self.inspector.dependencies(spec, train.usage.names()[1], Observed.after(reads)))
        similarities = {side: matrix.astype(np.float32) for side, matrix in matrices.items()}
        return Fit(manifest, scores, similarities), dependencies

    def _was_tuned_on(self, spec: RunSpec, hidden: Fold) -> bool:
        """Whether the predictor's defaults were chosen on data that hold the hidden pairs."""
        cells = spec.dataset.associations > 0  # erased pairs are drawn from all, and later ones are not
        if hidden.cut is not None:
            cells = as_mask((hidden.rows, hidden.columns), spec.dataset.shape)
        return was_tuned_on(spec.predictor, spec.dataset, cells, hidden.cut, self.registry)

    def _saved(self, fit: Fit, dependencies: Dependencies) -> Fit:
        read = dependencies.similarities, dependencies.files, dependencies.libraries
        manifest = replace(
            fit.manifest,
            fingerprint=fit.manifest.fingerprint + digest(read, fit.manifest.read, fit.scores)[:8],
        )
        files = {_similarity_file(side): _npy(matrix) for side, matrix in fit.similarities.items()}
        self.store.save_files(manifest, dependencies, {_SCORES: _npy(fit.scores), **files})
        return replace(fit, manifest=manifest)

    def _stored(self, spec: RunSpec, key: str) -> Fit | None:
        if not self.store.fingerprints():
            return None
        with self.store.lock:
            own = [fingerprint for fingerprint in self.store.fingerprints() if fingerprint.startswith(key)]
            fits = still_holding(own, self._load, spec, self.inspector, self.store, self.quiet)
        return max(fits, key=lambda fit: fit.manifest.finished, default=None)

    def _load(self, fingerprint: str) -> Fit:
        def mapped(name: str) -> Matrix:  # a list reads only a few rows and columns of each
            return np.asarray(np.load(self.store.intact_path(fingerprint, name), mmap_mode="r"))

        manifest = manifest_from(
            json.loads(self.store.intact_path(fingerprint, "manifest.json").read_bytes())
        )
        sides = () if manifest.is_dated else SIDES
        return Fit(manifest, mapped(_SCORES), {side: mapped(_similarity_file(side)) for side in sides})


def _similarity_file(side: Side) -> str:
    return f"{side}_similarity.npy"


def _npy(matrix: Matrix) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, matrix)
    return buffer.getvalue()


def _settings(spec: RunSpec) -> list[Setting]:
    settings = settings_of(spec)
    if isinstance(spec.tuning, Nested) and not settings:
        raise InputError(f"tune=nested has no effect: {spec.label} has no parameter left to search.")
    if "groups" in spec.tuning.changed_parameters():
        raise InputError("tune.groups has no effect in `predict`.")
    return settings


def _scores(
    spec: RunSpec, settings: Sequence[Setting], train: Training
) -> tuple[Scores, list[dict[str, Any]]]:
    """With the record of what tuning chose, if it did."""
    try:
        if not isinstance(spec.tuning, Nested):
            return checked_scores(spec.predictor, train), []
        ranker = Ranker.of(spec.dataset, spec.protocol.cold_side)
        best, scores = choose(spec.predictor, settings, train, ranker, spec.metric, spec.tuning.inner_folds)
        predictor = replace(spec.predictor, **settings[best])
        return checked_scores(predictor, train), [choice_record(settings, best, scores)]
    except PluginError as error:
        raise PluginError(f"Predictor '{spec.label}' failed: {error}") from error
