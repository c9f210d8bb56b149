"""A methods section, with references, written from the manifests of what ran."""

from collections.abc import Callable, Iterable, Sequence

from mdabench.analysis.grouping import grouped
from mdabench.analysis.labels import differences, settings, settings_text, value_text
from mdabench.analysis.leaderboard import Leaderboard
from mdabench.analysis.measure import MAIN
from mdabench.analysis.statistics import RESAMPLES
from mdabench.data.words import counted, reworded
from mdabench.report.wording import input_sentences
from mdabench.run.record import Manifest

Cite = Callable[..., str]

OWEN = "Owen, Ann Appl Stat 2007;1:386"
CAMERON = "Cameron, Gelbach and Miller, J Bus Econ Stat 2011;29:238"


def methods_text(board: Leaderboard) -> tuple[list[str], list[str]]:
    """The paragraphs, and the references that they cite by number."""
    manifests = [run.manifest for run in board.runs]
    references: list[str] = []

    def cite(*sources: str) -> str:
        given = [source for source in dict.fromkeys(sources) if source]
        references.extend(source for source in given if source not in references)
        return f" [{', '.join(str(references.index(source) + 1) for source in given)}]" if given else ""

    methods = [m for m in manifests if m.is_method]
    data = [_dataset(same[0], cite) for same in grouped(manifests, lambda m: m.dataset_fingerprint)]
    data += [_protocol(same) for same in grouped(manifests, lambda m: m.protocol)]
    offered = [m for m in methods if m.has_preset]
    presets = grouped(offered, lambda m: (m.similarity, m.mirna_similarity, m.disease_similarity))
    data += [_preset(same, cite) for same in presets]
    predictors = [_predictor(same, cite) for same in grouped(manifests, lambda m: m.predictor)]
    return [" ".join(data), _inputs(methods), " ".join(predictors), _evaluation(board, cite)], references


def _dataset(m: Manifest, cite: Cite) -> str:
    return (
        f"The {'simulated ' if m.simulated else ''}dataset {m.dataset}{cite(m.dataset_citation)} holds "
        f"{m.pairs:,} known pairs between {counted(m.mirnas, m.sides[0])} "
        f"and {counted(m.diseases, m.sides[1])}."
    )


def _protocol(same: list[Manifest]) -> str:
    given, m = _swept([{**m.protocol_params, "seed": m.seed} for m in same]), same[0]
    sampled = " Rows marked as sampled ran a sample of the folds." if any(own.sample for own in same) else ""
    return (
        f"The protocol was {m.protocol} ({given}). {reworded(m.protocol_description, m.sides)}".strip()
        + sampled
    )


def _preset(same: list[Manifest], cite: Cite) -> str:
    m, sources = same[0], cite(*(source for other in same for source in other.similarity_citations))
    return (
        f"The similarity preset {m.similarity} offered {m.mirna_similarity} similarity for {m.sides[0]}s "
        f"and {m.disease_similarity} similarity for {m.sides[1]}s{sources}."
    )


def _inputs(methods: Sequence[Manifest]) -> str:
    """Only what the record of the runs shows."""
    sentences = ["Each fit, and each similarity that uses pairs, was given only its fold's training pairs."]
    sentences += [text for _, text in input_sentences(methods)]
    if any(m.format_version == 1 for m in methods):
        sentences.append("What the runs stored in format 1 read was not recorded.")
    return " ".join(sentences)


def _predictor(same: list[Manifest], cite: Cite) -> str:
    m = same[0]
    if not any(own.is_method for own in same):
        role = "The yardstick" if m.yardstick else "The second yardstick"
        return f"{role} was {m.predictor}. {reworded(m.description, m.sides)}".strip()
    tuned = [other for other in same if other.tuned]
    chosen = {name for other in tuned for choice in other.tuned for name in choice["params"]}
    names = [name for name in m.params if name not in chosen or len(tuned) < len(same)]
    given = _swept([{name: other.params.get(name) for name in names} for other in same])
    text = f"{m.predictor}{cite(m.citation)} ran" + (f" with {given}." if given else ".")
    if tuned:
        budget = settings_text(tuned[0].tune_params)
        text += f" Nested tuning{f' ({budget})' if budget else ''} chose its {', '.join(sorted(chosen))}"
        text += " from training pairs alone."
    if set(differences([settings(other) for other in same])) & set(m.params):
        count = len({settings_text(other.params) for other in same})
        text += f" Its {counted(count, 'setting')} were compared on test data, so the best is optimistic."
    if datasets := dict.fromkeys(other.dataset for other in same if other.tuned_on_dataset):
        text += f" Its defaults were chosen on data that share pairs with {', '.join(datasets)}."
    if m.stand_in:
        text += " It is a stand-in: it has the paper's name but not its equations."
    if m.reconstruction:
        text += f" It is a reconstruction. {reworded(m.reconstruction, m.sides).rstrip('.')}."
    return text + (" Its scores were computed outside mdabench." if m.external else "")


def _evaluation(board: Leaderboard, cite: Cite) -> str:
    manifests = [run.manifest for run in board.runs]
    metrics = dict.fromkeys(own for group in board.groups for own in (group.metric, *group.shown_in(*MAIN)))
    versions = dict.fromkeys(f"{name} {version}" for m in manifests for name, version in m.versions.items())
    text = (
        "Candidates are the unknown pairs, unless the protocol lists its own. A test pair's rank share "
        "is the share of candidates that the same fit scores lower, with ties counted as half. "
        + "".join(f"{own.title}: {own.definition} " for own in metrics if own.definition)
        + f"The 95% intervals come from {RESAMPLES:,} bootstrap resamples of both miRNAs and "
        f"diseases{cite(OWEN)}, corrected for counting pair-level noise more than once{cite(CAMERON)}. "
        "Differences are paired. Their intervals and p-values are Bonferroni-corrected among the runs that "
        "share a dataset, protocol and split."
    )
    if any(len(group.seeds) > 1 for group in board.groups):
        text += (
            " Seeds are repeats: figures are means over them, and one test covers them all. Variance between "
            "seeds that the noise of the pairs does not explain is added to the bootstrap's."
        )
    return reworded(text, manifests[0].sides) + (f" Software: {', '.join(versions)}." if versions else "")


def _swept(runs: Sequence[dict[str, object]]) -> str:
    """The parameters of some runs, each with its distinct values as a sweep is typed."""

    def values(given: Iterable[object]) -> str:
        return ",".join(dict.fromkeys(value_text(value) for value in given if value is not None))

    used = {name: values(run.get(name) for run in runs) for name in runs[0]}
    return settings_text({name: text for name, text in used.items() if text})
