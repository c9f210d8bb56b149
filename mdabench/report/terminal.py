"""The leaderboard in a terminal. Every cell is a `Text`, so that no name is read as markup."""

import re

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mdabench.analysis.labels import value_text
from mdabench.analysis.leaderboard import Leaderboard
from mdabench.analysis.measure import MAIN
from mdabench.analysis.sections import Group, Row, Series
from mdabench.data.words import counted
from mdabench.report import wording
from mdabench.report.tables import series_columns
from mdabench.report.verdict import verdict
from mdabench.report.wording import MISSING, interval, name_of, number, tagged

ROWS = 10
LINES = 4
ROOMY = 110
CLEAR = "* differs clearly from the yardstick (corrected p < 0.05)"


def print_leaderboard(board: Leaderboard, console: Console) -> None:
    printed: set[str] = set()
    for section in board.sections:
        console.print()
        console.print(plain_text(wording.title(section), "bold"))
        console.print(plain_text(wording.facts(section), "dim"))
        table, shown = (
            _series_table(section) if isinstance(section, Series) else _group_table(section, console.width)
        )
        if shown:
            console.print(table)
        if hidden := len(section.finished) - len(shown):
            console.print(plain_text(f"leaderboard.csv has {counted(hidden, 'more run')}.", "dim"))
        key = [CLEAR] if any(row.vs_yardstick.is_clear for row in shown) else []
        key += [
            f"{mark.letter} {mark.words}: {mark.meaning}" for mark in wording.marks_of(shown) if mark.letter
        ]
        for line in [*key, *wording.notes(section)]:
            if line not in printed:
                console.print(plain_text(line, "dim"))
            printed.add(line)
        failures = wording.failures(section)
        for failure in failures[:ROWS]:
            console.print(plain_text(failure, "red"), soft_wrap=True)  # a path in it must stay whole
        if more := len(failures[ROWS:]):
            console.print(plain_text(f"leaderboard.csv has {counted(more, 'more failure')}.", "red"))
        words = verdict(section)
        console.print()
        console.print(plain_text(words.headline, "bold"), plain_text(words.detail))


def _group_table(group: Group, width: int) -> tuple[Table, list[Row]]:
    shown = group.featured(ROWS) or group.finished[:ROWS]
    others = group.shown_in(*MAIN) if width >= ROOMY else group.shown_in("terminal")
    names = [name_of(metric, group) for metric in (group.metric, *others)]
    table = _table()
    table.add_column("#", justify="right", no_wrap=True)
    table.add_column("predictor", overflow="fold")
    for heading in (names[0], "95% interval", "vs yardstick", *names[1:], "secs"):
        table.add_column(Text("\n").join(map(plain_text, heading.split())), justify="right", no_wrap=True)
    for row in shown:
        gain = MISSING if row.is_yardstick else number(row.vs_yardstick.value, "+.4f")
        cells = [
            number(row.rank, "d"),
            tagged(row),
            number(row.result.value),
            re.sub(r"\b0\.", ".", interval(row.result, joint="-")),
            gain + ("*" if row.vs_yardstick.is_clear else " "),
            *(number(row.figures[metric.name].value) for metric in others),
            number(row.manifest.seconds, ".1f" if row.manifest.seconds < 100 else ".0f"),
        ]
        table.add_row(*map(plain_text, cells), style="cyan" if row.is_yardstick else None)
    return table, shown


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


def _table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0))


def plain_text(words: str, style: str = "") -> Text:
    """A name from a file is neither markup nor an escape sequence."""
    return Text("".join(letter if letter.isprintable() else " " for letter in words), style)
