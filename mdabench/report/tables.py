"""The report's tables, as plain cells that any format can escape."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from mdabench.analysis.labels import settings_text, value_text
from mdabench.analysis.measure import MAIN, Measure
from mdabench.analysis.sections import Group, Row, Section, Series
from mdabench.analysis.statistics import Estimate
from mdabench.core.arrays import SIDES
from mdabench.ranks import shares
from mdabench.report.wording import (
    MISSING,
    interval,
    mark_key,
    name_of,
    number,
    p_text,
    shared_settings,
    tagged,
    title,
)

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


def leaderboard_table(section: Section, rows: Sequence[Row]) -> Table:
    others, spreads = section.shown_in(*MAIN), section.metric.spreads
    has_repeats = any(row.manifest.fingerprint in spreads for row in rows)
    header = [
        "#",
        "predictor",
        name_of(section.metric, section),
        "95% interval",
        *["SD of repeats"] * has_repeats,
    ]
    header += [*(name_of(metric, section) for metric in others), "seconds"]
    lines = [
        [
            *(number(row.rank, "d"), tagged(row), row.result.value, interval(row.result)),
            *[number(spreads.get(row.manifest.fingerprint))] * has_repeats,
            *(row.figures[metric.name].value for metric in others),
            number(row.manifest.seconds, ".1f"),
        ]
        for row in rows
    ]
    return Table("leaderboard", _caption(section, "Leaderboard", rows), header, lines, (1,))


def differences_table(group: Group, rows: Sequence[Row]) -> Table:
    header = ["predictor", "vs yardstick", "95% interval", "p", "vs leader", "95% interval", "p"]
    lines = [
        [
            tagged(row),
            *_test(row.vs_yardstick, row.is_yardstick),
            *_test(row.vs_leader, row is group.ranked[0]),
        ]
        for row in rows
    ]
    words = f"Paired differences in {name_of(group.metric, group)}, with Bonferroni's correction"
    return Table("differences", _caption(group, words, rows), header, lines)


def details_table(group: Group, rows: Sequence[Row]) -> Table:
    metrics = group.shown_in("details")
    lines = [[tagged(row), *(row.figures[metric.name].value for metric in metrics)] for row in rows]
    header = ["predictor", *(name_of(metric, group) for metric in metrics)]
    return Table("details", _caption(group, "Further metrics", rows), header, lines)


def diseases_table(group: Group) -> Table:
    rows = [
        row for place, row in enumerate(group.distinct(COLUMNS), 1) if place < COLUMNS or row.is_yardstick
    ]
    tested = rows[0].ranks.drop_duplicates(["row", "column"]).groupby("disease").size()
    tested = tested.sort_values(ascending=False, kind="stable")
    means = [
        pd.Series(shares(row.ranks, "local")).groupby(row.ranks["disease"].to_numpy()).mean() for row in rows
    ]
    columns = [tested.index, tested.tolist(), *(own[tested.index].tolist() for own in means)]
    header = [group.manifest.sides[1], "test pairs", *map(tagged, rows)]
    caption = _caption(group, f"Local AUC by {header[0]}", rows)
    return Table(
        "diseases", caption, header, [list(line) for line in zip(*columns, strict=True)], as_csv=True
    )


def tuning_table(section: Section) -> Table:
    lines = [
        [tagged(row), _folds_text(choice["folds"]), settings_text(choice["params"])]
        for row in section.finished
        for choice in row.manifest.tuned
    ]
    caption = _caption(section, "What nested tuning chose from the training pairs alone", [])
    return Table("tuning", caption, ["predictor", "folds", "chosen"], lines, (0, 1, 2), as_csv=True)


def unmatched_table(section: Section) -> Table:
    m = section.manifest
    lines = [
        [noun, name] for side, noun in zip(SIDES, m.sides, strict=True) for name in m.unmatched.get(side, [])
    ]
    caption = _caption(section, "Names among the test pairs that the dataset does not have", [])
    return Table("unmatched", caption, ["side", "name"], lines, (0, 1), as_csv=True)


def series_table(series: Series) -> Table:
    columns, axis = series_columns(series, COLUMNS), series.axis.parameter
    values = pd.concat([series.along(line, metric)["value"] for line, metric in columns], axis=1).sort_index()
    lines = [[value_text(x), *line] for x, line in zip(values.index, values.to_numpy().tolist(), strict=True)]
    header = [axis, *(f"{tagged(*line)}: {name_of(metric, series)}" for line, metric in columns)]
    caption = _caption(series, f"Results by {axis}", [row for line, _ in columns for row in line])
    return Table("series", caption, header, lines)


def series_columns(series: Series, limit: int) -> list[tuple[list[Row], Measure]]:
    """The best lines, each under every metric of the series if there is room."""
    lines = series.featured(limit)
    metrics = series.metrics if len(lines) * len(series.metrics) <= limit else series.metrics[:1]
    return [(line, metric) for metric in metrics for line in lines]


def series_runs_table(series: Series) -> Table:
    axis, others = series.axis.parameter, series.shown_in("terminal")
    header = [
        axis,
        "predictor",
        name_of(series.metric, series),
        "95% interval",
        "vs yardstick",
        "95% interval",
        "p",
    ]
    has_seeds = "seed" not in (axis, *shared_settings(series))
    lines = [
        [
            value_text(series.place(row)) + (f" seed={row.manifest.seed}" if has_seeds else ""),
            *(
                tagged(row),
                row.result.value,
                interval(row.result),
                *_test(row.vs_yardstick, row.is_yardstick),
            ),
            *(row.figures[metric.name].value for metric in others),
        ]
        for row in series.ranked
    ]
    header += [name_of(metric, series) for metric in others]
    return Table("runs", _caption(series, "Every run", series.ranked), header, lines, (0, 1))


def _test(difference: Estimate, is_reference: bool) -> list[str]:
    cells = [number(difference.value, "+.4f"), interval(difference, "+.4f"), p_text(difference.p)]
    return [MISSING] * 3 if is_reference else cells


def _caption(section: Section, words: str, rows: Sequence[Row]) -> str:
    """A table leaves the report for a paper, so it carries its own title and the key to its marks."""
    key = mark_key(rows)
    return f"{words}. {title(section)}." + (f" {key}." if key else "")


def _folds_text(folds: Sequence[int]) -> str:
    return ", ".join(map(str, folds[:5])) + (f" and {len(folds) - 5:,} more" if len(folds) > 5 else "")
