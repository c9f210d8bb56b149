"""The leaderboard cut up for a reader: one comparison for each group, one series for many like groups."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from mdabench.data.log import counted
from mdabench.results.labels import METRIC_NAMES, changed_params, number, settings_text
from mdabench.results.leaderboard import grouped
from mdabench.results.marks import MARKS, SEPARATOR, TIED, Mark, is_sampled
from mdabench.results.run import YARDSTICK, Manifest, Run

AXES = {"train_fraction": 2, "folds": 3, "repeats": 3, "seed": 3}
"""What a series can run along -> the fewest groups that make one."""
TIE_NOTE = "A miRNA with no training pairs has no functional similarity: it needs a sequence or family."
WARM_NOTE = (
    "With few training pairs only well-linked test pairs stay warm, and those are easier. "
    "Compare methods by warm AUC, and training fractions by global AUC."
)


@dataclass(frozen=True, eq=False)
class Entry:
    """A leaderboard row with its run."""

    row: dict[Hashable, Any]
    run: Run

    def __getitem__(self, column: str) -> Any:
        return self.row[column]

    @property
    def manifest(self) -> Manifest:
        return self.run.manifest

    @property
    def ranks(self) -> pd.DataFrame:
        assert self.run.ranks is not None, "a failed run has no ranks"
        return self.run.ranks

    @property
    def value(self) -> float:
        return float(self[self.manifest.headline])

    @property
    def is_yardstick(self) -> bool:
        return self.manifest.predictor == YARDSTICK

    @property
    def marks(self) -> list[Mark]:
        return [MARKS[name] for name in self["marks"].split(SEPARATOR) if name]

    @property
    def tagged(self) -> str:
        return tagged([self])

    def interval(self, column: str, form: str = ".3f", joint: str = " to ") -> str:
        ends = [self[f"{column}_{end}"] for end in ("low", "high")]
        return number(None) if pd.isna(ends[0]) else joint.join(format(end, form) for end in ends)


@dataclass(frozen=True, eq=False)
class Section:
    """What a comparison and a series have in common."""

    entries: list[Entry]

    @property
    def manifest(self) -> Manifest:
        return self.entries[0].manifest

    @property
    def metric(self) -> str:
        return METRIC_NAMES[self.manifest.headline]

    @property
    def finished(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.run.ranks is not None]

    @property
    def ranked(self) -> list[Entry]:
        return [entry for entry in self.entries if not pd.isna(entry["rank"])]

    @property
    def leaky(self) -> bool:
        return self.manifest.leaky

    @property
    def marks(self) -> list[Mark]:
        return marks_of(self.entries)

    @property
    def shared_settings(self) -> dict[str, Any]:
        """The options of the protocol that all entries share."""
        first, *rest = (split_settings(entry.manifest) for entry in self.entries)
        return {name: value for name, value in first.items() if all(r.get(name) == value for r in rest)}

    @property
    def title(self) -> str:
        m = self.manifest
        presets = {entry.manifest.similarity for entry in self.entries if not entry.is_yardstick}
        parts = [
            m.dataset + (" (simulated data)" if m.simulated else ""),
            m.protocol + (f" (sample of {m.protocol_params['sample']:,} folds)" if is_sampled(m) else ""),
            (presets.pop() if len(presets) == 1 else "") + (" (leaky)" if self.leaky else ""),
        ]
        return " \N{MIDDLE DOT} ".join(part.strip() for part in parts if part)

    @property
    def facts(self) -> str:
        m = self.manifest
        facts = (
            f"{m.mirnas:,} miRNAs \N{MULTIPLICATION SIGN} {m.diseases:,} diseases, {m.pairs:,} known pairs"
        )
        if len({entry["test_pairs"] for entry in self.finished}) == 1:
            first = self.finished[0]
            facts += f"; {counted(first['test_pairs'], 'test pair')}, prevalence {first['prevalence']:.3g}"
        return f"{facts}; {settings_text(self.shared_settings)}".rstrip("; ")

    @property
    def notes(self) -> list[str]:
        """What the data, the split and the methods have to say, each thing once."""
        notes = [note for entry in self.entries for note in entry.manifest.notes]
        if self.manifest.local_side == "mirna" and TIED in self.marks:
            notes.append(TIE_NOTE)
        for siblings in grouped(self.entries, lambda entry: entry.manifest.predictor):
            first, *rest = (changed_params(entry.manifest) for entry in siblings)
            name = siblings[0].manifest.predictor
            if fixed := {k: v for k, v in first.items() if all(other.get(k) == v for other in rest)}:
                notes.append(f"{name} ran with {settings_text(fixed)}.")
            for text in dict.fromkeys(text for entry in siblings for text in entry.manifest.warnings):
                fits = sum(entry.manifest.warnings.get(text, 0) for entry in siblings)
                notes.append(f"{name} warned in {counted(fits, 'fit')}: {text}")
        return list(dict.fromkeys(notes))

    @property
    def failures(self) -> list[str]:
        failed = [entry for entry in self.entries if entry.run.ranks is None]
        texts = ((entry["label"], entry["status"]) for entry in failed)
        return list(dict.fromkeys(why if why.startswith(name) else f"{name}: {why}" for name, why in texts))


class Comparison(Section):
    """Runs that met the same test, best first."""

    def featured(self, limit: int) -> list[Entry]:
        """The best run of every predictor, however many, and then the next best up to `limit`."""
        best = [runs[0] for runs in grouped(self.ranked, lambda entry: entry.manifest.predictor)]
        others = [entry for entry in self.ranked if entry not in best][: max(limit - len(best), 0)]
        return [entry for entry in self.ranked if entry in best or entry in others]

    def distinct(self, limit: int) -> list[Entry]:
        """All runs if they are few; otherwise each predictor's best, as like settings hide each other."""
        return self.ranked if len(self.ranked) <= limit else self.featured(0)


@dataclass(frozen=True, eq=False)
class Series(Section):
    """Comparisons that differ only in `axis`, and perhaps in seed: a learning curve or a sweep of seeds."""

    parts: list[Comparison]
    axis: str

    @property
    def title(self) -> str:
        kind = "learning curve" if self.axis == "train_fraction" else f"by {self.axis}"
        return f"{super().title} \N{MIDDLE DOT} {kind}"

    @property
    def metrics(self) -> list[str]:
        """The headline, and for a learning curve the global AUC too (see `WARM_NOTE`)."""
        return [self.manifest.headline, *(["global_auc"] if self.axis == "train_fraction" else [])]

    @property
    def notes(self) -> list[str]:
        return super().notes + ([WARM_NOTE] if self.axis == "train_fraction" else [])

    def place(self, entry: Entry) -> Any:
        return split_settings(entry.manifest)[self.axis]

    @cached_property
    def lines(self) -> list[list[Entry]]:
        """Each method's runs along the axis, the best on average first."""
        lines = grouped(self.ranked, lambda entry: entry["label"])
        return sorted(lines, key=lambda line: -sum(entry.value for entry in line) / len(line))

    def along(self, line: list[Entry], column: str) -> "pd.Series[float]":
        """A column by place on the axis, averaged over seeds."""
        values = pd.Series([entry[column] for entry in line], [self.place(entry) for entry in line], float)
        return values.groupby(level=0).mean()

    def featured(self, limit: int) -> list[list[Entry]]:
        """The best lines, the yardstick's always among them."""
        methods = [line for line in self.lines if not line[0].is_yardstick][: limit - 1]
        return [line for line in self.lines if line in methods or line[0].is_yardstick]


def marks_of(entries: Sequence[Entry]) -> list[Mark]:
    found = {mark for entry in entries for mark in entry.marks}
    return [mark for mark in MARKS.values() if mark in found]


def letters(entries: Sequence[Entry]) -> str:
    """What follows a name or a figure: a letter for each mark that any of these runs has."""
    found = "".join(mark.letter for mark in marks_of(entries))
    return f" [{found}]" if found else ""


def tagged(line: Sequence[Entry]) -> str:
    """The label that some runs share, with their marks."""
    return str(line[0]["label"]) + letters(line)


def entries_of(board: pd.DataFrame, runs: Sequence[Run]) -> list[Entry]:
    by_fingerprint = {run.manifest.fingerprint: run for run in runs}
    return [Entry(row, by_fingerprint[row["run"]]) for row in board.to_dict("records")]


def sections(entries: Sequence[Entry]) -> list[Comparison | Series]:
    found: list[Comparison | Series] = []
    comparisons = [Comparison(_one_yardstick(group)) for group in grouped(entries, lambda e: e["group"])]
    for family in grouped(comparisons, _family_of):
        places = [split_settings(comparison.manifest) for comparison in family]
        varied = [axis for axis in AXES if len({place.get(axis) for place in places}) > 1]
        if varied and len(family) >= AXES[varied[0]] and set(varied[1:]) <= {"seed"}:
            parts = sorted(family, key=lambda part: split_settings(part.manifest)[varied[0]])
            found.append(Series([entry for part in parts for entry in part.entries], parts, varied[0]))
        else:
            found += family
    return found


def _one_yardstick(group: list[Entry]) -> list[Entry]:
    """The yardstick uses no similarity, so its runs under several presets are all the same."""
    copies = [entry for entry in group if entry.is_yardstick and entry.run.ranks is not None][1:]
    return [entry for entry in group if entry not in copies]


def split_settings(manifest: Manifest) -> dict[str, Any]:
    return {k: v for k, v in manifest.protocol_params.items() if v is not None} | {"seed": manifest.seed}


def _family_of(comparison: Comparison) -> Hashable:
    m = comparison.manifest
    fixed = {name: value for name, value in m.protocol_params.items() if name not in AXES}
    return m.dataset_fingerprint, m.protocol, m.leaky, settings_text(fixed)
