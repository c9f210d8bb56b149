"""The tables of one section."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import pandas as pd

from mdabench.analysis.labels import settings_text, value_text
from mdabench.analysis.measure import Measure
from mdabench.analysis.sections import Group, Row, Section, Series
from mdabench.analysis.statistics import Estimate
from mdabench.core.arrays import SIDES
from mdabench.ranks import shares
from mdabench.report.table import Table, Value, values
from mdabench.report.wording import (
    MISSING,
    YARDSTICK,
    interval,
    mark_key,
    name_of,
    number,
    p_text,
    spread_key,
    tagged,
    title,
)

COLUMNS = 8
"""The most settings that a table shows side by side."""


def leaderboard_table(section: Section, rows: Sequence[Row]) -> Table:
    first, *others = _columns(section, rows, [section.metric, *section.shown_in("terminal")])
    columns = [
        ["#", *(number(row.rank, "d") for row in rows)],
        _names(rows),
        first,
        ["95% interval", *(interval(row.result) for row in rows)],
        *others,
        ["seconds", *(number(row.seconds, ".1f") for row in rows)],
    ]
    return of_columns("leaderboard", caption_of(section, "Leaderboard", rows, has_means=True), columns, (1,))


def metrics_table(section: Section, rows: Sequence[Row]) -> Table:
    columns = [_names(rows), *_columns(section, rows, section.shown_in("leaderboard"))]
    return of_columns("metrics", caption_of(section, "Other metrics", rows, has_means=True), columns)


def details_table(group: Group, rows: Sequence[Row]) -> Table:
    metrics = group.shown_in("details")
    lines = [
        [tagged(row), *(Value(row.figures[own.name].value, row.spreads[own.name]) for own in metrics)]
        for row in rows
    ]
    header = ["predictor", *(name_of(metric, group) for metric in metrics)]
    caption = caption_of(group, "Further metrics", rows) + (
        f" {spread_key(group)}" if len(group.seeds) > 1 else ""
    )
    return Table("details", caption, header, lines)


def differences_table(group: Group, rows: Sequence[Row]) -> Table:
    header = ["predictor", f"vs {YARDSTICK}", "95% interval", "p", "vs leader", "95% interval", "p"]
    lines = [
        [
            tagged(row),
            *_test(row.vs_yardstick, row.is_yardstick),
            *_test(row.vs_leader, row is group.ranked[0]),
        ]
        for row in rows
    ]
    return Table("differences", caption_of(group, _paired(group), rows), header, lines)


def reference_table(group: Group, reference: Row) -> Table:
    """For an ablation: the reference, and then what each other method gains or loses."""
    rows = [reference, *(row for row in group.ranked if row is not reference)]
    first, *others = _columns(group, rows, [group.metric, *group.shown_in("terminal")])
    tests = [
        ["difference", "95% interval", "p"],
        *(_test(row.vs_reference, row is reference) for row in rows),
    ]
    columns = [_names(rows), first, *map(list, zip(*tests, strict=True)), *others]
    words = f"Each method against {reference.label}. {_paired(group)}"
    return of_columns("reference", caption_of(group, words, rows, has_means=True), columns)


def diseases_table(group: Group) -> Table:
    rows = group.distinct(COLUMNS)
    tested = rows[0].pairs.drop_duplicates(["row", "column"]).groupby("disease").size()
    tested = tested.sort_values(ascending=False, kind="stable")
    columns: list[list[Any]] = [[group.manifest.sides[1], *tested.index], ["test pairs", *tested.tolist()]]
    for row in rows:
        means = pd.Series(shares(row.pairs, "local")).groupby(row.pairs["disease"].to_numpy()).mean()
        columns.append([tagged(row), *means[tested.index].tolist()])
    caption = caption_of(group, f"Local AUC by {group.manifest.sides[1]}", rows)
    return of_columns("diseases", caption, columns, as_csv=True)


def tuning_table(section: Section) -> Table:
    lines = [
        [
            tagged(row) + (f", seed {run.manifest.seed}" if len(section.seeds) > 1 else ""),
            _folds_text(choice["folds"]),
            settings_text(choice["params"]),
        ]
        for row in section.finished
        for run in row.runs
        for choice in run.manifest.tuned
    ]
    caption = caption_of(section, "What nested tuning chose from the training pairs alone", [])
    return Table("tuning", caption, ["predictor", "folds", "chosen"], lines, (0, 1, 2), as_csv=True)


def inner_scores_table(section: Section) -> Table:
    """Every setting that nested tuning tried, the best of each method first."""
    metric, lines = section.measures.get(section.manifest.headline, section.metric), []
    for row in section.finished:
        choices = [choice for run in row.runs for choice in run.manifest.tuned]
        wins, scores = Counter(settings_text(choice["params"]) for choice in choices), defaultdict(list)
        for trial in (trial for choice in choices for trial in choice.get("tried", [])):
            scores[settings_text(trial["params"])].append(trial["score"])
        series = {setting: pd.Series(own, dtype=float) for setting, own in scores.items()}
        means = pd.Series({setting: own.mean() for setting, own in series.items()}, dtype=float)
        for setting in means.sort_values(ascending=not metric.higher_is_better, kind="stable").index:
            value = Value(means[setting], series[setting].std())
            lines.append([tagged(row), setting, value, len(scores[setting]), wins[setting]])
    header = ["predictor", "setting", f"inner {name_of(metric, section)}", "times tried", "times chosen"]
    words = "Every setting that nested tuning tried, with its mean and SD on inner folds of training pairs"
    return Table("inner_scores", caption_of(section, words, []), header, lines, (0, 1), as_csv=True)


def unmatched_table(section: Section) -> Table:
    m = section.manifest
    lines = [
        [noun, name] for side, noun in zip(SIDES, m.sides, strict=True) for name in m.unmatched.get(side, [])
    ]
    caption = caption_of(section, "Names among the test pairs that the dataset does not have", [])
    return Table("unmatched", caption, ["side", "name"], lines, (0, 1), as_csv=True)


def series_table(series: Series) -> Table:
    columns, axis = series_columns(series, COLUMNS), series.axis.parameter
    means = pd.concat([series.along(line, metric)["value"] for line, metric in columns], axis=1).sort_index()
    lines = [[value_text(x), *line] for x, line in zip(means.index, means.to_numpy().tolist(), strict=True)]
    header = [axis, *(f"{tagged(*line)}: {name_of(metric, series)}" for line, metric in columns)]
    caption = caption_of(series, f"Results by {axis}", [row for line, _ in columns for row in line])
    return Table("series", caption, header, lines)


def series_columns(series: Series, limit: int) -> list[tuple[list[Row], Measure]]:
    """The best lines, each under every metric of the series if there is room."""
    lines = series.featured(limit)
    metrics = series.metrics if len(lines) * len(series.metrics) <= limit else series.metrics[:1]
    return [(line, metric) for metric in metrics for line in lines]


def series_runs_table(series: Series) -> Table:
    others, references = (
        series.shown_in("terminal"),
        [part.reference for part in series.parts if part.reference],
    )
    header = [series.axis.parameter, "predictor", name_of(series.metric, series), "95% interval"]
    for name in [YARDSTICK, *(row.label for row in references[:1])]:
        header += [f"vs {name}", "95% interval", "p"]
    lines = []
    for row in series.ranked:
        first, *rest = (
            Value(row.figures[own.name].value, row.spreads[own.name]) for own in (series.metric, *others)
        )
        tests = _test(row.vs_yardstick, row.is_yardstick)
        tests += _test(row.vs_reference, row in references) if references else []
        lines.append([value_text(series.place(row)), tagged(row), first, interval(row.result), *tests, *rest])
    header += [name_of(metric, series) for metric in others]
    caption = f"{caption_of(series, 'Every run', series.ranked)} {spread_key(series)}".strip()
    return Table("runs", caption, header, lines, (1,))


def leading_metrics(section: Section) -> list[Measure]:
    """For a table with several columns for each metric: the one that ranks, and AP."""
    return [section.metric, *(own for own in section.shown_in("terminal") if own.name in ("ap", "warm_ap"))]


def column_of(metric: Measure, rows: Sequence[Row]) -> list[Value]:
    return values(
        [row.figures[metric.name].value for row in rows],
        [row.spreads[metric.name] for row in rows],
        metric.sign,
    )


def _columns(section: Section, rows: Sequence[Row], metrics: Sequence[Measure]) -> list[list[Any]]:
    return [[name_of(metric, section), *column_of(metric, rows)] for metric in metrics]


def _names(rows: Sequence[Row]) -> list[Any]:
    return ["predictor", *map(tagged, rows)]


def of_columns(
    name: str,
    caption: str,
    columns: list[list[Any]],
    text_columns: tuple[int, ...] = (0,),
    as_csv: bool = False,
) -> Table:
    """Each column starts with its heading."""
    header, *lines = map(list, zip(*columns, strict=True))
    return Table(name, caption, header, lines, text_columns, as_csv)


def _test(difference: Estimate, is_itself: bool) -> list[str]:
    cells = [number(difference.value, "+.4f"), interval(difference, "+.4f"), p_text(difference.p)]
    return [MISSING] * 3 if is_itself else cells


def _paired(group: Group) -> str:
    seeds = f" over all {len(group.seeds)} seeds" if len(group.seeds) > 1 else ""
    return f"Paired differences in {name_of(group.metric, group)}{seeds}, with Bonferroni's correction"


def caption_of(section: Section, words: str, rows: Sequence[Row], has_means: bool = False) -> str:
    """A table leaves the report for a paper, so it carries its own title and the key to its marks."""
    means = [spread_key(section), "The best of each column is bold."] if has_means else []
    return " ".join(filter(None, [f"{words}. {title(section)}.", *means, mark_key(rows)]))


def _folds_text(folds: Sequence[int]) -> str:
    """Counted from 1, as in messages and in MLflow."""
    return ", ".join(str(fold + 1) for fold in folds[:5]) + (
        f" and {len(folds) - 5:,} more" if len(folds) > 5 else ""
    )
