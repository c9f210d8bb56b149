"""The report's tables, as plain cells that any format can escape."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from mdabench.evaluation.metrics import pair_shares
from mdabench.results.labels import METRIC_NAMES, MISSING, number, p_text, settings_text, value_text
from mdabench.results.sections import Comparison, Entry, Section, Series, marks_of, tagged

COLUMNS = 8
"""The most methods that a table shows side by side."""


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    header: list[str]
    rows: list[list[Any]]
    """Text, counts, or floats to be shown to four places."""
    text_columns: tuple[int, ...] = (0,)
    as_csv: bool = False
    """Whether it holds figures that leaderboard.csv does not."""

    @property
    def cells(self) -> list[list[str]]:
        return [[number(c) if isinstance(c, float) else str(c) for c in row] for row in self.rows]


def leaderboard_table(section: Section, entries: Sequence[Entry]) -> Table:
    headline = section.manifest.headline
    others = [
        m for m in ("global_auc", "local_auc", "pooled_auc", "degree_matched_auc", "ap") if m != headline
    ]
    others = [metric for metric in others if any(pd.notna(entry[metric]) for entry in entries)]
    spread = [f"{headline}_sd"] if any(entry["repeats"] > 1 for entry in entries) else []
    header = ["#", "predictor", section.metric, "95% interval", *("SD of repeats" for _ in spread)]
    header += [*(METRIC_NAMES[metric] for metric in others), "seconds"]
    rows = [
        [
            number(entry["rank"], "d"),
            entry.tagged,
            entry.value,
            entry.interval(headline),
            *(entry[column] for column in spread + others),
            number(entry["seconds"], ".1f"),
        ]
        for entry in entries
    ]
    return Table("leaderboard", _caption(section, "Leaderboard", entries), header, rows, (1,))


def differences_table(comparison: Comparison, entries: Sequence[Entry]) -> Table:
    def cells(entry: Entry, column: str, is_reference: bool) -> list[str]:
        if is_reference:
            return [MISSING] * 3
        return [number(entry[column], "+.4f"), entry.interval(column, "+.4f"), p_text(entry[f"{column}_p"])]

    header = ["predictor", "vs popularity", "95% interval", "p", "vs leader", "95% interval", "p"]
    rows = [
        [
            e.tagged,
            *cells(e, "vs_popularity", e.is_yardstick),
            *cells(e, "vs_leader", e is comparison.ranked[0]),
        ]
        for e in entries
    ]
    words = f"Paired differences in {comparison.metric}, with Holm-corrected p-values"
    return Table("differences", _caption(comparison, words, entries), header, rows)


def details_table(comparison: Comparison, entries: Sequence[Entry]) -> Table:
    columns = {
        "balanced_ap": "balanced AP",
        "local_auc_by_disease": "local AUC by disease",
        "recall_top_20": "recall in top 20",
        "recall_top_50": "recall in top 50",
        "tied_share": "tied share",
        "global_auc_ties_lost": "global AUC, ties lost",
        "global_auc_ties_won": "global AUC, ties won",
        "auc_mirna_degree_0": "AUC, empty row",
        "auc_disease_degree_0": "AUC, empty column",
    }
    rows = [[entry.tagged, *(entry[column] for column in columns)] for entry in entries]
    return Table(
        "details", _caption(comparison, "Further metrics", entries), ["predictor", *columns.values()], rows
    )


def diseases_table(comparison: Comparison) -> Table:
    entries = comparison.distinct(COLUMNS)
    entries = [entry for place, entry in enumerate(entries, 1) if place < COLUMNS or entry.is_yardstick]
    tested = entries[0].ranks.drop_duplicates(["row", "column"]).groupby("disease").size()
    tested = tested.sort_values(ascending=False, kind="stable")
    means = [
        pd.Series(pair_shares(e.ranks, "local_auc"))
        .groupby(e.ranks["disease"].to_numpy())
        .mean()[tested.index]
        for e in entries
    ]
    rows = [
        list(row) for row in zip(tested.index, tested.tolist(), *(m.tolist() for m in means), strict=True)
    ]
    header = ["disease", "test pairs", *(entry.tagged for entry in entries)]
    return Table("diseases", _caption(comparison, "Local AUC by disease", entries), header, rows, as_csv=True)


def tuning_table(section: Section) -> Table:
    rows = [
        [entry.tagged, _folds_text(choice["folds"]), settings_text(choice["params"])]
        for entry in section.finished
        for choice in entry.manifest.tuned
    ]
    caption = _caption(section, "What nested tuning chose from the training pairs alone", [])
    return Table("tuning", caption, ["predictor", "folds", "chosen"], rows, (0, 1, 2), as_csv=True)


def unmatched_table(section: Section) -> Table:
    rows = [[side, name] for side, names in section.manifest.unmatched.items() for name in names]
    caption = _caption(section, "Names of the later release that the dataset does not have", [])
    return Table("unmatched", caption, ["side", "name"], rows, (0, 1), as_csv=True)


def series_table(series: Series) -> Table:
    columns = series_columns(series, COLUMNS)
    values = pd.concat([series.along(line, metric) for line, metric in columns], axis=1).sort_index()
    rows = [[value_text(x), *row] for x, row in zip(values.index, values.to_numpy().tolist(), strict=True)]
    header = [series.axis, *(f"{tagged(line)}: {METRIC_NAMES[metric]}" for line, metric in columns)]
    caption = _caption(series, f"Results by {series.axis}", [entry for line, _ in columns for entry in line])
    return Table("series", caption, header, rows)


def series_columns(series: Series, limit: int) -> list[tuple[list[Entry], str]]:
    """The best lines, each under every metric of the series if there is room."""
    lines = series.featured(limit)
    metrics = series.metrics if len(lines) * len(series.metrics) <= limit else series.metrics[:1]
    return [(line, metric) for metric in metrics for line in lines]


def series_runs_table(series: Series) -> Table:
    headline = series.manifest.headline
    header = [series.axis, "predictor", series.metric, "95% interval", "vs popularity", "95% interval", "p"]
    header += ["global AUC", "AP"]
    rows = [
        [
            value_text(series.place(e))
            + ("" if "seed" in (series.axis, *series.shared_settings) else f" seed={e['seed']}"),
            e.tagged,
            e.value,
            e.interval(headline),
            number(e["vs_popularity"], "+.4f"),
            e.interval("vs_popularity", "+.4f"),
            p_text(e["vs_popularity_p"]),
            e["global_auc"],
            e["ap"],
        ]
        for e in series.ranked
    ]
    return Table("runs", _caption(series, "Every run", series.ranked), header, rows, (0, 1))


def mark_key(entries: Sequence[Entry]) -> str:
    return "; ".join(f"{mark.letter}: {mark.name}" for mark in marks_of(entries) if mark.letter)


def _caption(section: Section, words: str, entries: Sequence[Entry]) -> str:
    """A table leaves the report for a paper, so it carries its own title and the key to its marks."""
    key = mark_key(entries)
    return f"{words}. {section.title}." + (f" {key}." if key else "")


def _folds_text(folds: Sequence[int]) -> str:
    return ", ".join(map(str, folds[:5])) + (f" and {len(folds) - 5:,} more" if len(folds) > 5 else "")
