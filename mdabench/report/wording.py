"""How sections, rows and numbers are written for a reader."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from mdabench.analysis.grouping import grouped
from mdabench.analysis.labels import changed_params, settings_text, without_unset
from mdabench.analysis.marks import Mark, in_order
from mdabench.analysis.measure import Measure
from mdabench.analysis.sections import Row, Section, Series
from mdabench.analysis.statistics import Estimate
from mdabench.core.attribute import Origin
from mdabench.data.words import counted, reworded
from mdabench.ranks import prevalence
from mdabench.run.record import Manifest, Run

MISSING = "\N{EN DASH}"
PLUS_MINUS = " \N{PLUS-MINUS SIGN} "
YARDSTICK = "popularity"
DOT = " \N{MIDDLE DOT} "
_ORIGINS = {
    "independent": "is independent of the pairs",
    "declared": "the user declared independent of the pairs (--independent)",
    "unverified": "is not known to be independent of the test pairs",
    "suspected": "looks computed from the pairs",
    "from_pairs": "was computed from known pairs before the split",
}


def number(value: Any, form: str = ".4f") -> str:
    return MISSING if pd.isna(value) else format(value, form)


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else number(p, ".3f")


def interval(figure: Estimate, form: str = ".3f", joint: str = " to ") -> str:
    return MISSING if pd.isna(figure.low) else f"{figure.low:{form}}{joint}{figure.high:{form}}"


def name_of(metric: Measure, section: Section) -> str:
    return reworded(metric.title, section.manifest.sides)


def marks_of(rows: Sequence[Row]) -> list[Mark]:
    return in_order({mark for row in rows for mark in row.marks})


def tags(rows: Sequence[Row]) -> str:
    """What follows a name or a figure: the marks of these runs that change how it must be read."""
    found = ", ".join(mark.words for mark in marks_of(rows) if mark.place == "name")
    return f" ({found})" if found else ""


def tagged(*rows: Row) -> str:
    """The label that some runs share, with their marks."""
    return rows[0].label + tags(rows)


def marked(mark: Mark, rows: Sequence[Row]) -> str:
    """A mark's words, and who has it if it does not stand beside their names."""
    if mark.place != "key":
        return mark.words
    holders: list[str] = []
    for siblings in grouped(rows, lambda row: row.manifest.predictor):
        have = {row.label for row in siblings if mark in row.marks}
        name = siblings[0].manifest.predictor
        if len(have) < 2:
            holders += have
        elif all(mark in row.marks for row in siblings):
            holders.append(name)
        else:
            holders.append(f"{len(have)} settings of {name}")
    return f"{mark.words} ({', '.join(holders)})"


def mark_key(rows: Sequence[Row]) -> str:
    found = "; ".join(marked(mark, rows) for mark in marks_of(rows) if mark.place == "key")
    return f"Marks: {found}." if found else ""


def spread_key(section: Section) -> str:
    if len(section.seeds) > 1:
        return f"Mean{PLUS_MINUS}SD over {len(section.seeds)} seeds."
    has_repeats = any(pd.notna(row.spreads[section.metric.name]) for row in section.rows)
    return f"Mean{PLUS_MINUS}SD over the repeats of the split." if has_repeats else ""


def definition(metric: Measure, section: Section) -> str:
    return reworded(metric.definition, section.manifest.sides)


def one_line(text: str) -> str:
    return re.sub(r"\s", " ", re.sub(r"\n+", "; ", text))


def protocol_text(section: Section) -> str:
    m = section.manifest
    return m.protocol + (f" (sample of {m.sample:,} folds)" if m.sample else "")


def title(section: Section) -> str:
    m = section.manifest
    presets = {row.manifest.similarity for row in section.rows if row.manifest.has_preset}
    parts = [
        m.dataset + (" (simulated data)" if m.simulated else ""),
        protocol_text(section),
        (presets.pop() if len(presets) == 1 else "") + (" (leaky)" if section.leaky else ""),
    ]
    if isinstance(section, Series):
        parts.append(section.axis.title or f"by {section.axis.parameter}")
    return DOT.join(part.strip() for part in parts if part)


def shared_settings(section: Section) -> dict[str, Any]:
    """The options of the protocol that all rows share, and the seeds."""
    options = _common([without_unset(row.manifest.protocol_params) for row in section.rows])
    return options | {"seed": ",".join(map(str, section.seeds))}


def facts(section: Section) -> str:
    m = section.manifest
    size = f"{counted(m.mirnas, m.sides[0])} \N{MULTIPLICATION SIGN} {counted(m.diseases, m.sides[1])}"
    dataset = {f"dataset.{name}": value for name, value in m.dataset_params.items()}
    text = f"{size}, {m.pairs:,} known pairs; {settings_text(dataset | shared_settings(section))}."
    return f"{text} {_counts(section)}" if section.finished and not isinstance(section, Series) else text


def title_explained(section: Section) -> str:
    """What the words of the title mean."""
    m = section.manifest
    found = [f"{m.protocol}: {reworded(m.protocol_description, m.sides)}"] if m.protocol_description else []
    for own in (row.manifest for row in section.rows if row.manifest.has_preset):
        found.append(
            f"{own.similarity}: the methods are offered {own.mirna_similarity} similarity for {m.sides[0]}s "
            f"and {own.disease_similarity} similarity for {m.sides[1]}s."
        )
    return " ".join(dict.fromkeys(found))


def _counts(section: Section) -> str:
    """For one seed, on average."""
    row, scope = section.finished[0], section.metric.scope
    pairs, warm_pairs = (round(count / len(row.runs)) for count in (len(row.pairs), row.warm_pairs))
    candidates = row.candidates("global")
    text = (
        f"{counted(pairs, 'test pair')} (hidden from the methods) against "
        f"{counted(candidates, 'candidate')} (pairs not known), "
        f"at a prevalence (share of test pairs) of {prevalence(row.tables[0]):.3g}."
    )
    if scope == "warm":
        text += (
            f" Excluded from {name_of(section.metric, section)}: {counted(pairs - warm_pairs, 'test pair')} "
            f"and {counted(candidates - row.candidates(scope), 'other cell')}."
        )
    return text


def run_dates_text(runs: Sequence[Run]) -> str:
    """When the runs finished, and under which versions."""
    days = sorted({run.manifest.finished[:10] for run in runs if run.manifest.finished})
    versions = sorted({run.manifest.versions.get("mdabench", "") for run in runs} - {""})
    when = f"Run on {' to '.join(dict.fromkeys([days[0], days[-1]]))}" if days else "Run"
    return f"{when} with mdabench {' and '.join(versions)}".strip() + "."


def notes(section: Section) -> list[str]:
    """What the data, the split and the methods have to say, each thing once."""
    manifests = [run.manifest for run in dict.fromkeys(run for row in section.rows for run in row.runs)]
    found = [note for m in manifests for note in m.notes]
    if section.manifest.local_side == "mirna" and Mark.TIED in marks_of(section.rows):
        tie = "A miRNA with no training pairs is reached only by a similarity or features that need no pairs."
        found.append(reworded(tie, section.manifest.sides))
    for siblings in grouped(manifests, lambda m: m.predictor):
        name = siblings[0].predictor
        if fixed := _common(list(map(changed_params, siblings))):
            found.append(f"{name} ran with {settings_text(fixed)}.")
        for text in dict.fromkeys(text for m in siblings for text in m.warnings):
            found.append(
                f"{name} warned in {counted(sum(m.warnings.get(text, 0) for m in siblings), 'fit')}: {text}"
            )
    found += [text for origin, text in input_sentences(manifests) if origin != "independent"]
    if isinstance(section, Series) and section.axis.note:
        found.append(section.axis.note)
    return list(dict.fromkeys(found))


def input_sentences(manifests: Sequence[Manifest]) -> Iterator[tuple[Origin, str]]:
    """A sentence for each input that was read: by which methods, and where it came from."""
    for what, origin in sorted({entry for m in manifests for entry in m.read.items()}):
        readers = [m for m in manifests if m.read.get(what) == origin]
        text = (
            f"{', '.join(dict.fromkeys(m.predictor for m in readers))} read {what}, which {_ORIGINS[origin]}."
        )
        is_harmless = origin == "from_pairs" and not any(m.leaky for m in readers)
        yield origin, text + (" The test pairs came later, so that is no leak." if is_harmless else "")


def failures(section: Section) -> list[str]:
    texts = [
        (row.label, run.manifest.status) for row in section.rows for run in row.runs if run.ranks is None
    ]
    found = [why if why.startswith(name) else f"{name}: {why}" for name, why in texts]
    return list(dict.fromkeys(found + [own.failure for own in section.measures.values() if own.failure]))


def _common(settings: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {
        name: value for name, value in settings[0].items() if all(own.get(name) == value for own in settings)
    }
