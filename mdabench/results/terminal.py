"""The leaderboard in a terminal. Every cell is a `Text`, so that no name is read as markup."""

from collections.abc import Sequence

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mdabench.data.log import counted
from mdabench.evaluation.statistics import LEVEL
from mdabench.results.labels import METRIC_NAMES, MISSING, number, value_text
from mdabench.results.run import Run
from mdabench.results.sections import Comparison, Entry, Series, entries_of, marks_of, sections, tagged
from mdabench.results.tables import series_columns
from mdabench.results.verdict import verdict

ROWS = 10
LINES = 4
ROOMY = 100
CLEAR = "* differs clearly from popularity (Holm-corrected p < 0.05)"


def print_leaderboard(board: pd.DataFrame, runs: Sequence[Run], console: Console) -> None:
    said: set[str] = set()
    for section in sections(entries_of(board, runs)):
        console.print()
        console.print(plain_text(section.title, "bold"))
        console.print(plain_text(section.facts, "dim"))
        if isinstance(section, Series):
            table, shown = _series_table(section)
        else:
            table, shown = _comparison_table(section, roomy=console.width >= ROOMY)
        if shown:
            console.print(table)
        if hidden := len(section.finished) - len(shown):
            console.print(plain_text(f"leaderboard.csv has {counted(hidden, 'more run')}.", "dim"))
        key = [CLEAR] if any(_star(entry) == "*" for entry in shown) else []
        key += [f"{mark.letter} {mark.name}: {mark.meaning}" for mark in marks_of(shown) if mark.letter]
        for line in [*key, *section.notes]:
            if line not in said:
                console.print(plain_text(line, "dim"))
        said.update(key, section.notes)
        for failure in section.failures[:ROWS]:
            console.print(plain_text(failure, "red"))
        if more := len(section.failures[ROWS:]):
            console.print(plain_text(f"leaderboard.csv has {counted(more, 'more failure')}.", "red"))
        words = verdict(section)
        console.print()
        console.print(plain_text(words.headline, "bold"), plain_text(words.detail))


def _comparison_table(comparison: Comparison, roomy: bool) -> tuple[Table, list[Entry]]:
    m = comparison.manifest
    shown = comparison.featured(ROWS) or comparison.finished[:ROWS]
    others = {"global_auc": "global", "local_auc": "local", "pooled_auc": "pooled", "ap": "AP"}
    others.pop(m.headline, None)
    if not roomy or not any(pd.notna(entry["pooled_auc"]) for entry in shown):
        del others["pooled_auc"]
    table = _table()
    table.add_column("#", justify="right", no_wrap=True)
    table.add_column("predictor", overflow="fold")
    for heading in (comparison.metric, "95% int.", "vs pop.", *others.values(), "secs"):
        table.add_column(heading, justify="right", no_wrap=True)
    for entry in shown:
        cells = [
            number(entry["rank"], "d"),
            entry.tagged,
            number(entry.value),
            entry.interval(m.headline, joint="-").replace("0.", "."),
            _gain(entry),
            *(number(entry[column], ".3f" if column == "ap" else ".4f") for column in others),
            number(entry["seconds"], ".1f" if entry["seconds"] < 100 else ".0f"),
        ]
        table.add_row(*map(plain_text, cells), style="cyan" if entry.is_yardstick else None)
    return table, shown


def _series_table(series: Series) -> tuple[Table, list[Entry]]:
    columns = series_columns(series, LINES)
    table = _table()
    table.padding = (0, 1)
    for heading in (series.axis, *(f"{tagged(line)}\n{METRIC_NAMES[metric]}" for line, metric in columns)):
        table.add_column(Text("\n").join(map(plain_text, heading.split("\n"))), overflow="fold")
    values = [series.along(line, metric) for line, metric in columns]
    for place in dict.fromkeys(series.place(entry) for entry in series.ranked):
        cells = []
        for (line, metric), along in zip(columns, values, strict=True):
            stars = {_star(entry) for entry in line if series.place(entry) == place}
            clear = metric == series.manifest.headline and stars == {"*"}
            cells.append(number(along.get(place)) + ("*" if clear else ""))
        table.add_row(*map(plain_text, (value_text(place), *cells)))
    return table, list(dict.fromkeys(entry for line, _ in columns for entry in line))


def _table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0))


def _gain(entry: Entry) -> str:
    return (MISSING if entry.is_yardstick else number(entry["vs_popularity"], "+.4f")) + _star(entry)


def _star(entry: Entry) -> str:
    return "*" if entry["vs_popularity_p"] < LEVEL else " "


def plain_text(words: str, style: str = "") -> Text:
    """A name from a file is neither markup nor an escape sequence."""
    return Text("".join(letter if letter.isprintable() else " " for letter in words), style)
