"""The record of one run. Every table and figure is made from these alone."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, TypeAlias

import pandas as pd

from mdabench.core.arrays import SIDES, Side, digest
from mdabench.core.attribute import Origin
from mdabench.core.plugins import Published, SeriesAxis
from mdabench.core.spec import RunSpec
from mdabench.run.libraries import plugin_versions, versions

FORMAT_VERSION = 3
CURVES = ["fold", "name", "step", "value"]

Inputs: TypeAlias = Literal["clean", "unverified", "leaky"]


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """What ran, on what, and how it ended."""

    format_version: int = FORMAT_VERSION
    fingerprint: str = ""
    """The run's key, which is known beforehand, and then a digest of what it read and found."""

    dataset: str
    dataset_params: dict[str, Any] = field(default_factory=dict)
    """Only those changed from their defaults."""
    dataset_fingerprint: str
    dataset_citation: str = ""
    simulated: bool = False
    sides: list[str] = field(default_factory=lambda: ["miRNA", "disease"])
    mirnas: int
    diseases: int
    pairs: int
    notes: list[str] = field(default_factory=list)
    """From the dataset and the split."""

    similarity: str
    mirna_similarity: str
    disease_similarity: str
    similarity_params: dict[str, Any] = field(default_factory=dict)
    """Only those changed from their defaults, as {"gip.bandwidth": 2}."""
    similarity_citations: list[str] = field(default_factory=list)
    read: dict[str, Origin] = field(default_factory=dict)
    """Each attribute, file or object that the fits read, with its origin."""
    inputs: Inputs = "unverified"

    protocol: str = ""
    protocol_params: dict[str, Any] = field(default_factory=dict)
    protocol_description: str = ""
    series: list[SeriesAxis] = field(default_factory=list)
    seed: int = 0
    split_fingerprint: str = ""
    is_dated: bool = False
    """Whether the folds hide all that came after some time."""
    fold_labels: list[str] = field(default_factory=list)
    quoted: dict[str, dict[str, float]] = field(default_factory=dict)
    """Method -> metric -> the figure that a paper gives for this split."""
    sample: int | None = None
    """The number of folds, if they left out only some of the pairs in turn."""
    unmatched: dict[str, list[str]] = field(default_factory=dict)
    """Side -> names that the source of the test pairs has and the dataset lacks."""
    headline: str = ""
    """The protocol's metric."""
    shown_metrics: list[str] = field(default_factory=list)
    local_side: Side = "disease"

    predictor: str
    """The name chosen on the command line: a plugin's, or that of a YAML preset for one."""
    method: str
    """The plugin's own name."""
    code: str = ""
    """A fingerprint of the predictor's source and declared files."""
    yardstick: bool = False
    dated_yardstick: bool = False
    description: str = ""
    params: dict[str, Any] = field(default_factory=dict)
    default_params: dict[str, Any] = field(default_factory=dict)
    citation: str = ""
    reconstruction: str = ""
    stand_in: bool = False
    external: bool = False
    tuned_on_dataset: bool = False
    published: list[Published] = field(default_factory=list)
    """The figures that the plugin quotes for this dataset and protocol."""

    tune: str = "none"
    tune_params: dict[str, Any] = field(default_factory=dict)
    tuned: list[dict[str, Any]] = field(default_factory=list)
    """Under nested tuning, each choice: its "folds", the "params" chosen, and all that were "tried"."""

    status: str = "ok"
    """"ok", or why the run failed."""
    finished: str = ""
    """When, in ISO 8601."""
    seconds: float = 0.0
    """Time spent in folds, summed over workers, without imports."""
    warnings: dict[str, int] = field(default_factory=dict)
    """What the plugin said through `Training.warn` -> in how many fits."""
    versions: dict[str, str] = field(default_factory=dict)

    @property
    def is_method(self) -> bool:
        """False for either yardstick."""
        return not (self.yardstick or self.dated_yardstick)

    @property
    def has_preset(self) -> bool:
        """False for the predictors that serve as yardsticks, which are offered no similarity."""
        return bool(self.mirna_similarity) and self.is_method

    @property
    def leaky(self) -> bool:
        return self.inputs == "leaky"


@dataclass(frozen=True, eq=False)
class Run:
    manifest: Manifest
    ranks: pd.DataFrame | None
    """One row for each test pair. None if the run failed: a partial run has no numbers."""
    curves: pd.DataFrame | None = None
    """The columns `CURVES`, if the predictor logged anything."""


def now() -> str:
    """The time, in ISO 8601."""
    return datetime.now(UTC).isoformat()


def _new_id() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}-{uuid.uuid4().hex[:8]}"


@dataclass(frozen=True, kw_only=True)
class Command:
    """One finished `compare` or `merge`."""

    id: str = field(default_factory=_new_id)
    """Sorts by the time at which it finished."""
    line: str = ""
    """As typed, with its flags. For a call from Python, the command that does the same."""
    started: str = ""
    finished: str = ""
    """Both in ISO 8601."""
    arguments: Sequence[str] = ()
    """The overrides."""
    runs: Sequence[str]
    """Fingerprints, in the order planned."""
    failed: Sequence[Manifest] = ()
    """A failed run has no folder: it must not replace an earlier success, nor stop a retry."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Fingerprint -> a name for its predictor, where a merge found two different ones of one name."""
    rank_by: str | None = None
    reference: str | None = None
    metrics: Sequence[dict[str, Any]] = ()
    """The values of the user's own metrics, so that the report can be rebuilt without their code."""
    metric_code: Mapping[str, str] = field(default_factory=dict)
    """Each of those -> a fingerprint of its source and parameters."""
    tags: Mapping[str, str] = field(default_factory=dict)

    request: Mapping[str, Any] | None = None
    """The `Request` to repeat it with. None if it held Python objects."""
    folder: str = ""
    """Where it was run."""
    files: Mapping[str, str] = field(default_factory=dict)
    """Path -> SHA-256, of each file that it read."""
    versions: Mapping[str, str] = field(default_factory=dict)


def request_key(m: Manifest) -> str:
    """Equal for two runs that were asked for in the same words, on the same data."""
    data = m.dataset, m.dataset_fingerprint, m.protocol, m.split_fingerprint, m.seed
    similarity = m.similarity, m.mirna_similarity, m.disease_similarity, m.similarity_params, m.leaky
    return digest(data, similarity, m.predictor, m.params, m.tune, m.tune_params)


def manifest_of(spec: RunSpec) -> Manifest:
    """All that is known of a run before its split."""
    dataset, preset, predictor, notes = spec.dataset, spec.preset, spec.predictor, list(spec.dataset.notes)
    in_use = [preset.similarities[preset.of(side)] for side in SIDES if preset.of(side)]
    if in_use and dataset.default_similarity not in (None, preset.name):
        notes.append(
            f"similarity={preset.name} ran in place of this dataset's default, {dataset.default_similarity}."
        )
    return Manifest(
        dataset=dataset.name,
        dataset_params=spec.loader.changed_parameters(),
        dataset_fingerprint=dataset.fingerprint,
        dataset_citation=dataset.citation,
        simulated=dataset.simulated,
        sides=list(dataset.sides),
        mirnas=dataset.shape[0],
        diseases=dataset.shape[1],
        pairs=dataset.pairs,
        notes=notes,
        similarity=preset.name,
        mirna_similarity=preset.mirna,
        disease_similarity=preset.disease,
        similarity_params={
            f"{name}.{key}": value
            for name, plugin in preset.similarities.items()
            for key, value in plugin.changed_parameters().items()
        },
        similarity_citations=list(dict.fromkeys(plugin.citation for plugin in in_use if plugin.citation)),
        seed=spec.seed,
        predictor=spec.label,
        method=predictor.name,
        description=predictor.summary(),
        params=predictor.stored_parameters(),
        default_params=predictor.stored_defaults(),
        citation=predictor.citation,
        reconstruction=predictor.reconstruction,
        stand_in=predictor.stand_in,
        external=predictor.external,
        tune=spec.tuning.name,
        tune_params=spec.tuning.stored_parameters(),
        versions=versions() | plugin_versions([spec.loader, spec.protocol, predictor, *in_use]),
    )
