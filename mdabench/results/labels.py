"""How runs, settings and numbers are written for a reader."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from mdabench.results.run import YARDSTICK, Manifest

METRIC_NAMES = {
    "warm_auc": "warm AUC",
    "global_auc": "global AUC",
    "local_auc": "local AUC",
    "pooled_auc": "pooled AUC",
    "degree_matched_auc": "degree-matched AUC",
    "ap": "AP",
    "balanced_ap": "balanced AP",
}
MISSING = "\N{EN DASH}"


def value_text(value: Any) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def settings_text(settings: Mapping[str, Any]) -> str:
    """As typed on the command line, in alphabetical order."""
    return " ".join(f"{name}={value_text(settings[name])}" for name in sorted(settings))


def effective_params(manifest: Manifest) -> dict[str, Any]:
    """The predictor's parameters. One that each fold chose for itself has no single value."""
    return manifest.params | {name: "tuned" for choice in manifest.tuned for name in choice["params"]}


def settings(manifest: Manifest) -> dict[str, Any]:
    """All that can differ between two runs of one predictor on one split."""
    if manifest.predictor == YARDSTICK:
        return {}
    tuning = {"tune": manifest.tune} | {f"tune.{name}": value for name, value in manifest.tune_params.items()}
    return {
        "similarity": manifest.similarity,
        "mirna_similarity": manifest.mirna_similarity,
        "disease_similarity": manifest.disease_similarity,
        "seed": manifest.seed,
        **manifest.similarity_params,
        **manifest.params,
        **tuning,
    }


def differences(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """The names whose values tell the rows apart, leaving out any that the earlier ones determine."""
    names: list[str] = []
    keys: list[tuple[str, ...]] = [()] * len(rows)
    for name in dict.fromkeys(name for row in rows for name in row):
        finer = [(*key, value_text(row.get(name))) for key, row in zip(keys, rows, strict=True)]
        if len(set(finer)) > len(set(keys)):
            names, keys = [*names, name], finer
    return names


def labels(manifests: Sequence[Manifest]) -> list[str]:
    """Each run's predictor, and what sets it apart from that predictor's other runs."""
    apart = {
        predictor: differences([settings(m) | {"seed": 0} for m in manifests if m.predictor == predictor])
        for predictor in {m.predictor for m in manifests}
    }
    for predictor in apart:  # Seeds that share a split, as under LOOCV, are told apart too.
        own = [m for m in manifests if m.predictor == predictor and predictor != YARDSTICK]
        if len({(m.split_fingerprint, m.seed) for m in own}) > len({m.split_fingerprint for m in own}):
            apart[predictor].append("seed")
    shown = ({k: v for k, v in settings(m).items() if k in apart[m.predictor]} for m in manifests)
    return [f"{m.predictor} {settings_text(s)}".strip() for m, s in zip(manifests, shown, strict=True)]


def number(value: Any, form: str = ".4f") -> str:
    return MISSING if pd.isna(value) else format(value, form)


def interval(row: Mapping[Any, Any], column: str, form: str = ".3f") -> str:
    low, high = row[f"{column}_low"], row[f"{column}_high"]
    return MISSING if pd.isna(low) else f"{low:{form}} to {high:{form}}"


def p_text(p: Any) -> str:
    return "<0.001" if p < 0.001 else number(p, ".3f")
