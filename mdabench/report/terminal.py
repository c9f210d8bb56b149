"""The leaderboard in a terminal. Every cell is a `Text`, so that no name is read as markup."""

import re

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mdabench.analysis.labels import value_text
from mdabench.analysis.leaderboard import Leaderboard
from mdabench.analysis.sections import Group, Row, Series
from mdabench.analysis.statistics import Estimate
from mdabench.data.words import counted, printable
from mdabench.report import wording
from mdabench.report.across import dataset_tables
from mdabench.report.agreement import agreement_tables, agreement_text
from mdabench.report.split_tables import quoted_table
from mdabench.report.table import Table as ReportTable
from mdabench.report.tables import series_columns
from mdabench.report.verdict import verdict
from mdabench.report.wording import MISSING, PLUS_MINUS, YARDSTICK, interval, name_of, number, tagged

ROWS = 10
LINES = 4
ROOMY = 110
CLEAR = "* a clear difference (corrected p < 0.05)"


def print_leaderboard(board: Leaderboard, console: Console) -> None:
    printed: set[str] = set()

    def remark_once(*lines: str) -> None:
        for line in lines:
            if line and line not in printed:
                console.print(plain_text(line, "dim"))
            printed.add(line)

    for section in board.sections:
        console.print()
        console.print(plain_text(wording.title(section), "bold"))
        console.print(plain_text(wording.facts(section), "dim"))
        if meaning := wording.definition(section.metric, section):
            remark_once(f"{name_of(section.metric, section)}: {meaning}")
        table, shown = (
            _series_table(section) if isinstance(section, Series) else _group_table(section, console.width)
        )
        if shown:
            console.print(table)
        if isinstance(section, Group) and section.ranked and section.manifest.quoted:
            console.print()
            console.print(_plain_table(quoted_table(section)))
        if hidden := len(section.finished) - len(shown):
            console.print(plain_text(f"leaderboard.csv has {counted(hidden, 'more run')}.", "dim"))
        if any(row.vs_yardstick.is_clear or row.vs_reference.is_clear for row in shown):
            remark_once(CLEAR)
        if isinstance(section, Group) and len(section.seeds) > 1:
            remark_once(wording.spread_key(section))
        marks = [mark for mark in wording.marks_of(shown) if mark.place != "title"]
        remark_once(
            *(f"{wording.marked(mark, shown)}: {mark.meaning}" for mark in marks), *wording.notes(section)
        )
        failures = wording.failures(section)
        for failure in failures[:ROWS]:
            console.print(plain_text(failure, "red"), soft_wrap=True)  # a path in it must stay whole
        if more := len(failures[ROWS:]):
            console.print(plain_text(f"leaderboard.csv has {counted(more, 'more failure')}.", "red"))
        words = verdict(section)
        console.print()
        console.print(plain_text(words.headline, "bold"), plain_text(words.detail))
    for across in dataset_tables(board.sections):
        ranks = (
            f"{line[0].text} {line[-1].text}" for line in across.cells[:ROWS] if line[-1].text != MISSING
        )
        console.print()
        console.print(plain_text(f"Mean rank across datasets (tables/{across.name}.md): {', '.join(ranks)}."))
    for agreement in agreement_tables(board.sections):
        console.print()
        console.print(plain_text(f"{agreement_text(agreement)} (tables/{agreement.name}.md)."))


def _group_table(group: Group, width: int) -> tuple[Table, list[Row]]:
    shown = group.featured(ROWS) or group.finished[:ROWS]
    others = group.shown_in("terminal")
    headings = [name_of(group.metric, group), "95% interval", f"vs {YARDSTICK}"]
    headings += [f"vs {_reference_name(group.reference)}"] if group.reference else []
    if group.reference and group.reference.manifest.is_method and width < ROOMY:
        others = others[-1:]
    table = _table()
    table.add_column("#", justify="right", no_wrap=True)
    table.add_column("predictor", overflow="fold")
    for heading in (*headings, *(name_of(metric, group) for metric in others), "secs"):
        table.add_column(
            Text("\n").join(map(plain_text, re.split(r" |(?<=-)", heading))), justify="right", no_wrap=True
        )
    for row in shown:
        first, *rest = (_mean(row, metric.name, len(group.seeds) > 1) for metric in (group.metric, *others))
        texts = [_bare(interval(row.result, joint="-")), _gain(row.vs_yardstick, row.is_yardstick)]
        texts += [_gain(row.vs_reference, row is group.reference)] if group.reference else []
        seconds = number(row.seconds, ".1f" if row.seconds < 100 else ".0f")
        cells = [
            *map(plain_text, (number(row.rank, "d"), tagged(row))),
            first,
            *map(plain_text, texts),
            *rest,
        ]
        table.add_row(*cells, plain_text(seconds), style="cyan" if row.is_yardstick else None)
    return table, shown


def _reference_name(reference: Row) -> str:
    """A label with settings would not fit in a heading."""
    return reference.label if reference.manifest.dated_yardstick else "reference"


def _mean(row: Row, metric: str, with_spread: bool) -> Text:
    text, spread = plain_text(number(row.figures[metric].value)), row.spreads[metric]
    if with_spread and pd.notna(spread):
        text.append(f"\n{PLUS_MINUS.strip()}{_bare(number(spread))}", "dim")
    return text


def _gain(difference: Estimate, is_itself: bool) -> str:
    return (MISSING if is_itself else number(difference.value, "+.4f")) + (
        "*" if difference.is_clear else " "
    )


def _bare(numbers: str) -> str:
    return re.sub(r"\b0\.", ".", numbers)


def _series_table(series: Series) -> tuple[Table, list[Row]]:
    columns = series_columns(series, LINES)
    table = _table()
    table.padding = (0, 1)
    table.add_column(plain_text(series.axis.parameter), overflow="fold")
    for line, metric in columns:
        table.add_column(
            Text("\n").join(map(plain_text, (tagged(*line), name_of(metric, series)))), overflow="fold"
        )
    values = [series.along(line, metric)["value"] for line, metric in columns]
    for place in dict.fromkeys(series.place(row) for row in series.ranked):
        cells = []
        for (line, metric), along in zip(columns, values, strict=True):
            is_clear = {row.vs_yardstick.is_clear for row in line if series.place(row) == place} == {True}
            cells.append(number(along.get(place)) + ("*" if is_clear and metric is series.metric else ""))
        table.add_row(*map(plain_text, (value_text(place), *cells)))
    return table, list(dict.fromkeys(row for line, _ in columns for row in line))


def _plain_table(source: ReportTable) -> Table:
    table = _table()
    for place, heading in enumerate(source.header):
        table.add_column(plain_text(heading), justify="left" if place in source.text_columns else "right")
    for cells in source.cells:
        table.add_row(*(plain_text(cell.text) for cell in cells))
    return table


def _table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0))


def plain_text(words: str, style: str = "") -> Text:
    """A name from a file is neither markup nor an escape sequence."""
    return Text(printable(re.sub(r"\s", " ", words)), style)
