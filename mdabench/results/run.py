"""The record of one run. Every table and figure is made from these alone."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from mdabench.core.interfaces import YARDSTICK as YARDSTICK
from mdabench.core.interfaces import Published

FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """What ran, on what, and how it ended."""

    format_version: int = FORMAT_VERSION
    fingerprint: str

    dataset: str
    dataset_fingerprint: str
    dataset_citation: str = ""
    simulated: bool = False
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
    leaky: bool = False

    protocol: str
    protocol_params: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    split_fingerprint: str
    unmatched: dict[str, list[str]] = field(default_factory=dict)
    """Under `temporal`, the later release's names that the dataset does not have."""
    headline: str = "warm_auc"
    local_side: str = "disease"
    pools_folds: bool = False

    predictor: str
    """The name chosen on the command line: a plugin's, or that of a YAML preset for one."""
    method: str
    """The plugin's own name."""
    params: dict[str, Any] = field(default_factory=dict)
    default_params: dict[str, Any] = field(default_factory=dict)
    citation: str = ""
    reconstruction: str = ""
    external: bool = False
    tuned_on_dataset: bool = False
    published: list[Published] = field(default_factory=list)
    """The figures that the plugin quotes for this dataset and protocol."""

    tune: str = "none"
    tune_params: dict[str, Any] = field(default_factory=dict)
    tuned: list[dict[str, Any]] = field(default_factory=list)
    """Under nested tuning, one {"folds": [...], "params": {...}} for each choice made."""

    status: str = "ok"
    """"ok", or why the run failed."""
    finished: str = ""
    """When, in ISO 8601."""
    seconds: float = 0.0
    """Time spent in folds, summed over workers."""
    warnings: dict[str, int] = field(default_factory=dict)
    """What the plugin said through `Training.warn` -> in how many fits."""
    versions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Run:
    manifest: Manifest
    ranks: pd.DataFrame | None
    """`mirna`, `disease`, the columns of `ranking.RANKS`, and `pooled_share` (NaN outside LOOCV).

    None if the run failed: a partial run has no numbers.
    """
