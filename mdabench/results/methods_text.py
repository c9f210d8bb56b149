"""A methods section, with references, written from the manifests of what ran."""

from collections.abc import Callable, Iterable, Sequence

from mdabench.data.log import counted
from mdabench.evaluation.statistics import RESAMPLES
from mdabench.results.labels import differences, settings, settings_text, value_text
from mdabench.results.leaderboard import grouped
from mdabench.results.marks import is_sampled
from mdabench.results.run import YARDSTICK, Manifest

Cite = Callable[..., str]

HIDDEN = {
    "loocv": "each fold hid one known pair",
    "kfold": "the known pairs were split at random into equal folds, each hidden in turn",
    "holdout": "a random fraction of the known pairs was kept for training and the rest hidden",
    "new_disease": "each fold hid every pair of one disease",
    "new_mirna": "each fold hid every pair of one miRNA",
    "temporal": "methods trained on all known pairs and were tested on those that a later release adds",
}
OWEN = "Owen, Ann Appl Stat 2007;1:386"
CAMERON = "Cameron, Gelbach and Miller, J Bus Econ Stat 2011;29:238"
HOLM = "Holm, Scand J Stat 1979;6:65"


def methods_text(manifests: Sequence[Manifest]) -> tuple[list[str], list[str]]:
    """The paragraphs, and the references that they cite by number."""
    references: list[str] = []

    def cite(*sources: str) -> str:
        given = [source for source in dict.fromkeys(sources) if source]
        references.extend(source for source in given if source not in references)
        return f" [{', '.join(str(references.index(source) + 1) for source in given)}]" if given else ""

    data = [_dataset(same[0], cite) for same in grouped(manifests, lambda m: m.dataset_fingerprint)]
    data += [_protocol(same) for same in grouped(manifests, lambda m: m.protocol)]
    presets = grouped(manifests, lambda m: (m.similarity, m.mirna_similarity, m.disease_similarity))
    data += [_similarity(same, cite) for same in presets]
    methods = [_predictor(same, cite) for same in grouped(manifests, lambda m: m.predictor)]
    paragraphs = [" ".join(data), " ".join(methods), _evaluation(manifests, cite)]
    return paragraphs, references


def _dataset(m: Manifest, cite: Cite) -> str:
    return (
        f"The {'simulated ' if m.simulated else ''}dataset {m.dataset}{cite(m.dataset_citation)} holds "
        f"{m.pairs:,} known pairs between {m.mirnas:,} miRNAs and {m.diseases:,} diseases."
    )


def _protocol(same: list[Manifest]) -> str:
    options = [{**m.protocol_params, "seed": m.seed} for m in same]
    used = {name: _values(option.get(name) for option in options) for name in options[0]}
    given = settings_text({name: values for name, values in used.items() if values})
    sampled = (
        " Rows marked as sampled ran a seeded sample of the folds." if any(map(is_sampled, same)) else ""
    )
    name = same[0].protocol
    return f"Under {name} ({given}), {HIDDEN.get(name, 'each fold hid its test pairs')}.{sampled}"


def _similarity(same: list[Manifest], cite: Cite) -> str:
    m = same[0]
    sources = cite(*(source for other in same for source in other.similarity_citations))
    text = (
        f"The similarity preset {m.similarity} used {m.mirna_similarity} similarity for miRNAs "
        f"and {m.disease_similarity} similarity for diseases{sources}; "
    )
    if any(other.leaky for other in same):
        return text + "it holds information from the test pairs, so its results are marked as leaky."
    return text + "any similarity that depends on associations was rebuilt from each fold's training pairs."


def _predictor(same: list[Manifest], cite: Cite) -> str:
    m = same[0]
    if m.predictor == YARDSTICK:
        return "The yardstick, popularity, scores a pair by (miRNA degree + 1)(disease degree + 1)."
    tuned = [other for other in same if other.tuned]
    chosen = {name for other in tuned for choice in other.tuned for name in choice["params"]}
    names = [name for name in m.params if name not in chosen or len(tuned) < len(same)]
    used = {name: _values(other.params.get(name) for other in same) for name in names}
    given = settings_text({name: values for name, values in used.items() if values})
    text = f"{m.predictor}{cite(m.citation)} ran" + (f" with {given}." if given else ".")
    if tuned:
        budget = settings_text(tuned[0].tune_params)
        text += f" Nested tuning{f' ({budget})' if budget else ''} chose its {', '.join(sorted(chosen))}"
        text += " from training pairs alone."
    if set(differences([settings(other) for other in same])) & set(m.params):
        count = len({settings_text(other.params) for other in same})
        text += f" Its {counted(count, 'setting')} were compared on test data, so the best is optimistic."
    if any(other.tuned_on_dataset for other in same):
        datasets = ", ".join(dict.fromkeys(other.dataset for other in same if other.tuned_on_dataset))
        text += f" Its defaults were chosen on {datasets}."
    if m.reconstruction:
        text += f" It is a reconstruction. {m.reconstruction.rstrip('.')}."
    return text + (" Its scores were computed outside mdabench." if m.external else "")


def _evaluation(manifests: Sequence[Manifest], cite: Cite) -> str:
    versions = dict.fromkeys(f"{name} {version}" for m in manifests for name, version in m.versions.items())
    return (
        "Each test pair was ranked against the pairs unknown in the whole dataset, as scored by the same "
        "fit, with ties counted as half. Global AUC is the mean share of those candidates that score lower; "
        "warm AUC keeps only test pairs whose miRNA and disease both retain a training pair; local AUC ranks "
        "within the pair's disease, or its miRNA when miRNAs are hidden whole. AP is average precision. "
        f"The 95% intervals come from {RESAMPLES:,} bootstrap resamples of both miRNAs and "
        f"diseases{cite(OWEN)}, corrected for counting pair-level noise more than once{cite(CAMERON)}. "
        f"Differences are paired, and their p-values are Holm-corrected{cite(HOLM)} among the runs that "
        "share a dataset, protocol and split."
    ) + (f" Software: {', '.join(versions)}." if versions else "")


def _values(values: Iterable[object]) -> str:
    """The distinct values, as a sweep is typed."""
    return ",".join(dict.fromkeys(value_text(value) for value in values if value is not None))
