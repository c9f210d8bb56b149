"""What sets one run apart from the others, as it would be typed."""

from collections.abc import Mapping, Sequence
from typing import Any

from mdabench.core.errors import InputError, unknown_name
from mdabench.run.record import Manifest


def value_text(value: Any) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def settings_text(settings: Mapping[str, Any]) -> str:
    """As typed on the command line, in alphabetical order."""
    return " ".join(f"{name}={value_text(settings[name])}" for name in sorted(settings))


def effective_params(manifest: Manifest) -> dict[str, Any]:
    """The predictor's parameters. One that each fold chose for itself has no single value."""
    return manifest.params | {name: "tuned" for choice in manifest.tuned for name in choice["params"]}


def settings(manifest: Manifest) -> dict[str, Any]:
    """All that can differ between two runs of one predictor on one split, the seed aside."""
    if manifest.yardstick:
        return {}
    return {
        "similarity": manifest.similarity,
        "mirna_similarity": manifest.mirna_similarity,
        "disease_similarity": manifest.disease_similarity,
        **manifest.similarity_params,
        **manifest.params,
        "tune": manifest.tune,
        **{f"tune.{name}": value for name, value in manifest.tune_params.items()},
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


def changed_params(manifest: Manifest) -> dict[str, Any]:
    """The parameters, of the predictor and its similarities, that are not at their defaults."""
    own = {k: v for k, v in manifest.params.items() if v != manifest.default_params.get(k, v)}
    return own | manifest.similarity_params


def labels(manifests: Sequence[Manifest]) -> list[str]:
    """For runs of one predictor: its name, and what sets each run apart from the others."""
    rows = [settings(manifest) for manifest in manifests]
    varied = {name for name in set().union(*rows) if _varies(name, rows)}
    presets = {(m.similarity, m.mirna_similarity, m.disease_similarity) for m in manifests}
    if len(presets) == len({m.similarity for m in manifests}):
        varied -= {"mirna_similarity", "disease_similarity"}  # The preset's name says it.
    names = []
    for manifest, row in zip(manifests, rows, strict=True):
        usual = {"tune": "none"} | (manifest.default_params if len(varied) > 2 else {})
        shown = {k: v for k, v in row.items() if k in varied and (k not in usual or usual[k] != v)}
        names.append(f"{manifest.predictor} {settings_text(shown)}".strip())
    return names


def _varies(name: str, rows: Sequence[Mapping[str, Any]]) -> bool:
    # That an untuned run has no tuning options is already said by `tune`.
    relevant = [row for row in rows if name in row or not name.startswith("tune.")]
    return len({value_text(row.get(name)) for row in relevant}) > 1


def without_unset(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, [])}


def reference_among(manifests: Sequence[Manifest], reference: str) -> int | None:
    """Which of these runs of one split `reference=` names: a predictor, and settings if it has several."""
    name, *wanted = reference.split() or [""]
    found = [
        index
        for index, m in enumerate(manifests)
        if m.predictor == name and set(wanted) <= set(settings_text(settings(m)).split())
    ]
    at_defaults = [index for index in found if not changed_params(manifests[index])]
    if len(found) > 1 and len(at_defaults) != 1:
        example = labels([manifests[index] for index in found])[0]
        raise InputError(
            f"reference={name} has several settings here. Name one, as in \"reference='{example}'\"."
        )
    return next(iter(at_defaults or found), None)


def check_reference(manifests: Sequence[Manifest], reference: str) -> None:
    """Before any work: the reference must be among the runs, and be one run of each split."""
    splits = {(m.dataset_fingerprint, m.split_fingerprint, m.seed) for m in manifests}
    found = [
        reference_among(
            [m for m in manifests if (m.dataset_fingerprint, m.split_fingerprint, m.seed) == split], reference
        )
        for split in splits
    ]
    if all(index is None for index in found):
        raise unknown_name("reference", reference, {m.predictor for m in manifests})
