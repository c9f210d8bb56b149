"""The attribute `reports` of a dated list: a row for each paper, or year, behind a pair."""

import re

import pandas as pd

from mdabench import Attribute, Indices
from mdabench.data import counted, quoted, tidy
from mdabench_files import cues
from mdabench_files.columns import Columns
from mdabench_files.date_column import PUBMED_ID, DateColumn
from mdabench_files.listing import ReportCells
from mdabench_files.log import Log

_CATEGORY_HEADING = re.compile("category|evidence(category|code|type)")
_HMDD4_HEADER = ["code", "pmid", "mirna", "disease"]  # its "code" is the category of v3.2
_CAUSAL_WORDS = {"causal": 1.0, "noncausal": 0.0, "notcausal": 0.0}


def report_cells(columns: Columns, dates: DateColumn) -> ReportCells:
    headings = [*map(cues.letters, columns.header)]
    if headings[:4] == _HMDD4_HEADER:
        headings[0] = "category"
    chosen = {"time": dates.column}
    for name, heads in ("category", _CATEGORY_HEADING.fullmatch), ("causal", cues.heads_causality):
        if found := [column for column, heading in enumerate(headings) if heads(heading)]:
            chosen[name] = found[0]
    cells = pd.DataFrame({name: columns.body.cells[column] for name, column in chosen.items()})
    return ReportCells(columns.body.holding(cells), dates)


def reports_of(listed: ReportCells, rows: Indices, columns: Indices, log: Log) -> Attribute:
    """`rows` and `columns` give the pair of each row of the cells."""
    cells, kind = listed.table.cells, listed.dates.kind
    table = pd.DataFrame({"row": rows, "column": columns}, cells.index)
    table["time"] = cells["time"].map({cell: kind.read(cell) for cell in set(cells["time"])})
    if "category" in cells:
        table["category"] = cells["category"].map({cell: tidy(cell) for cell in set(cells["category"])})
    if "causal" in cells:
        table["causal"] = _are_causal(cells["causal"], log)
    table = table.explode("time").astype({"time": float})  # a cell with no date gives NaN
    _note_dates(table, listed, log)
    if kind is PUBMED_ID:
        table.insert(3, "pmid", table["time"])
    # Sorted, so that the order of a file's rows cannot change a result. Each fold hides the rows of its
    # own test pairs, so the rest are independent of them.
    return Attribute(table.drop_duplicates().sort_values(list(table.columns)), "pair", "independent")


def _are_causal(cells: "pd.Series[str]", log: Log) -> "pd.Series[bool]":
    values = {cell: _CAUSAL_WORDS.get(cues.letters(cell), cues.number(cell)) for cell in sorted(set(cells))}
    if unclear := [cell for cell in values if values[cell] not in (0, 1) and not cues.is_missing(cell)]:
        log.notes.append(f"Read the causality {quoted(unclear)} as no. Only yes, true or 1 mark a cause.")
    return cells.map(values) == 1


def _note_dates(table: pd.DataFrame, listed: ReportCells, log: Log) -> None:
    time, dates = table["time"], listed.dates
    note = f"Dated the pairs by the {dates.kind.noun}s of column {dates.title}"
    if time.notna().any():
        note += f", from {time.min():.0f} to {time.max():.0f}"
    cells = listed.table.cells["time"]
    cells = cells[cells.index.isin(time.index[time.isna()])]
    undated = dict(zip(cells.index, cells, strict=True))  # line -> cell
    if not undated:
        log.notes.append(f"{note}. Every row has a date.")
        return
    pairs = int((table.groupby(["row", "column"])["time"].count() == 0).sum())
    log.notes.append(
        f"{note}. Found no date in {counted(len(undated), 'row')} "
        f"({quoted(sorted(set(undated.values())), 3)}), which leaves {counted(pairs, 'pair')} with none."
    )
    log.detail("Rows with no date", *(f"{listed.table.place(at)}: {cell!r}" for at, cell in undated.items()))
