"""How sections, rows and numbers are written for a reader."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from mdabench.analysis.labels import changed_params, settings_text, split_settings
from mdabench.analysis.marks import Mark, in_order
from mdabench.analysis.measure import Measure
from mdabench.analysis.sections import Row, Section, Series, grouped
from mdabench.analysis.statistics import Estimate
from mdabench.core.attribute import Origin
from mdabench.data.words import counted, reworded
from mdabench.ranks import prevalence
from mdabench.run.record import Manifest

MISSING = "\N{EN DASH}"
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


def letters(rows: Sequence[Row]) -> str:
    """What follows a name or a figure: a letter for each mark that any of these runs has."""
    found = "".join(mark.letter for mark in marks_of(rows))
    return f" [{found}]" if found else ""


def tagged(*rows: Row) -> str:
    """The label that some runs share, with their marks."""
    return rows[0].label + letters(rows)


def mark_key(rows: Sequence[Row]) -> str:
    return "; ".join(f"{mark.letter}: {mark.words}" for mark in marks_of(rows) if mark.letter)


def title(section: Section) -> str:
    m = section.manifest
    presets = {row.manifest.similarity for row in section.rows if not row.is_yardstick}
    parts = [
        m.dataset + (" (simulated data)" if m.simulated else ""),
        m.protocol + (f" (sample of {m.sample:,} folds)" if m.sample else ""),
        (presets.pop() if len(presets) == 1 else "") + (" (leaky)" if section.leaky else ""),
    ]
    if isinstance(section, Series):
        parts.append(section.axis.title or f"by {section.axis.parameter}")
    return DOT.join(part.strip() for part in parts if part)


def shared_settings(section: Section) -> dict[str, Any]:
    """The options of the protocol that all rows share."""
    return _common([split_settings(row.manifest) for row in section.rows])


def facts(section: Section) -> str:
    m = section.manifest
    size = f"{counted(m.mirnas, m.sides[0])} \N{MULTIPLICATION SIGN} {counted(m.diseases, m.sides[1])}"
    text = f"{size}, {m.pairs:,} known pairs"
    if len({len(row.ranks) for row in section.finished}) == 1:
        ranks = section.finished[0].ranks
        text += f"; {counted(len(ranks), 'test pair')}, prevalence {prevalence(ranks):.3g}"
    dataset = {f"dataset.{name}": value for name, value in m.dataset_params.items()}
    return f"{text}; {settings_text(dataset | shared_settings(section))}".rstrip("; ")


def notes(section: Section) -> list[str]:
    """What the data, the split and the methods have to say, each thing once."""
    found = [note for row in section.rows for note in row.manifest.notes]
    if section.manifest.local_side == "mirna" and Mark.TIED in marks_of(section.rows):
        tie = "A miRNA with no training pairs is reached only by a similarity or features that need no pairs."
        found.append(reworded(tie, section.manifest.sides))
    for siblings in grouped((row.manifest for row in section.rows), lambda m: m.predictor):
        name = siblings[0].predictor
        if fixed := _common(list(map(changed_params, siblings))):
            found.append(f"{name} ran with {settings_text(fixed)}.")
        for text in dict.fromkeys(text for m in siblings for text in m.warnings):
            found.append(
                f"{name} warned in {counted(sum(m.warnings.get(text, 0) for m in siblings), 'fit')}: {text}"
            )
    found += [
        text for origin, text in readings([row.manifest for row in section.rows]) if origin != "independent"
    ]
    if isinstance(section, Series) and section.axis.note:
        found.append(section.axis.note)
    return list(dict.fromkeys(found))


def readings(manifests: Sequence[Manifest]) -> Iterator[tuple[Origin, str]]:
    """A sentence for each input that was read: by which methods, and where it came from."""
    for what, origin in sorted({entry for m in manifests for entry in m.read.items()}):
        readers = [m for m in manifests if m.read.get(what) == origin]
        text = (
            f"{', '.join(dict.fromkeys(m.predictor for m in readers))} read {what}, which {_ORIGINS[origin]}."
        )
        is_harmless = origin == "from_pairs" and not any(m.leaky for m in readers)
        yield origin, text + (" The test pairs came later, so that is no leak." if is_harmless else "")


def failures(section: Section) -> list[str]:
    texts = [(row.label, row.manifest.status) for row in section.rows if row.run.ranks is None]
    found = [why if why.startswith(name) else f"{name}: {why}" for name, why in texts]
    return list(dict.fromkeys(found + [own.failure for own in section.measures.values() if own.failure]))


def _common(settings: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {
        name: value for name, value in settings[0].items() if all(own.get(name) == value for own in settings)
    }
