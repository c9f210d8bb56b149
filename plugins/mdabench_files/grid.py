"""A table as a matrix of numbers, with the names along its edges if it has them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdabench import InputError, Matrix
from mdabench.data import quoted
from mdabench_files import cues
from mdabench_files.cues import is_counter, is_missing, is_name, is_number, is_total, is_whole, number, share
from mdabench_files.log import Log
from mdabench_files.table import Table

_INDEX_HEADING = re.compile(r"(mirna|disease|row)?(index|idx|id|no)|x")


@dataclass
class Grid:
    table: Table
    values: Matrix
    row_names: list[str] | None
    column_names: list[str] | None
    lines: Sequence[int]
    """Where each row of `values` stands in the file."""

    def error(self, problem: str, row: int, column: int) -> InputError:
        name = quoted([self.column_names[column]]) if self.column_names else f"{column + 1} of the matrix"
        return self.table.error(f"column {name} {problem}", self.lines[row])


def read_grid(table: Table, log: Log, nan_as_zero: bool = False, advice: str = "") -> Grid:
    """`advice` ends the message about a missing value."""
    if table.numbers is not None:
        grid = Grid(table, np.array(table.numbers, dtype=float), None, None, range(1, len(table.numbers) + 1))
    else:
        grid = _parse(table, log)
    if nan_as_zero and (gaps := np.isnan(grid.values)).any():
        log.notes.append(f"Read {gaps.sum():,} missing values of {Path(table.source).name} as 0.")
        grid.values[gaps] = 0
    if len(bad := np.argwhere(~np.isfinite(grid.values))):
        problem = f"is empty or NaN, where a number is needed. {advice}".strip()
        raise grid.error(problem if np.isnan(grid.values[tuple(bad[0])]) else "is infinite.", *bad[0])
    return grid


def _parse(table: Table, log: Log) -> Grid:
    header_line, body = _header_and_body(table, log)
    header = table.row(header_line)
    named, columns = _columns(body, header, log)
    if named is not None:
        # pandas calls both its totals "All". One alone may be the leukaemia.
        if columns and header[columns[-1]] == body.cells[named].iloc[-1] == "All":
            body.cells.iloc[-1, named], columns = "Total", columns[:-1]
        body = body.without(body.cells[named].map(is_total), "of totals", log)
        if len(nameless := body.cells.index[body.cells[named].map(is_missing)]):
            raise table.error("the row has no name.", nameless[0])
    if not columns or body.cells.empty:
        raise table.error("found no numbers. If it is a list of pairs, add --layout pairs.")
    if header_line and (unnamed := [column for column in columns if is_missing(header[column])]):
        line = min(body.cells.index[body.cells[unnamed[0]] != ""], default=header_line)
        raise table.error(f"column {unnamed[0] + 1} has no name.", line)
    names = [] if named is None else list(body.cells[named]), [header[c] for c in columns if header_line]
    grid = Grid(table, np.zeros(0), _real(names[0]), _real(names[1]), list(body.cells.index))
    _fill(grid, body.cells[columns].to_numpy(), log)
    return grid


def _columns(body: Table, header: list[str], log: Log) -> tuple[int | None, list[int]]:
    """The column of row names, if there is one, and the columns of values."""
    samples, filled = body.samples, np.count_nonzero(body.cells.to_numpy(bool), axis=0)
    # A margin holds nothing, or a stray number in the header.
    first, *others = (c for c, cell in enumerate(header) if filled[c] or (cell and not is_number(cell)))
    worded = [column for column, cells in samples.items() if share(cells, _is_value) < 0.5]
    named = max(worded, key=lambda column: share(samples[column], is_name), default=None)
    if not worded and ((any(header) and not header[first]) or _are_labels(list(body.cells[first]))):
        named = first
    columns = []
    for column in (c for c in range(first, max(others, default=first) + 1) if c != named):
        heading = header[column]
        is_index = _INDEX_HEADING.fullmatch(cues.letters(heading)) or cues.heads_remarks(heading)
        is_index = is_index or (column == first and is_counter(list(body.cells[column])))
        # Text under a disease's name is a bad value, and a species changes what its row means.
        is_remark = column in worded and not (is_name(heading) or any(map(cues.is_species, samples[column])))
        if is_index or is_remark or is_total(heading):
            log.notes.append(f"Left out column {column + 1} of {Path(body.source).name}: it holds no values.")
        else:
            columns.append(column)
    return named, columns


def _header_and_body(table: Table, log: Log) -> tuple[int | None, Table]:
    """The line of column names, if there is one, and the rows of values."""
    width, headers, counts = len(table.lower_half.samples), list[int](), (table.cells != "").sum(axis=1)
    for line, row in table.top():
        cells = [cell for cell in row if cell]
        is_text = share(cells[1:], _is_value) < 0.5
        is_numbered = any(_are_labels(cells[skip:width]) for skip in (0, 1, 2) if skip <= width / 2)
        is_header = is_text or (is_numbered and not headers and not is_name(row[0]))
        if is_header and len(cells) >= max(width - 2, 2 if row[0] else 1):
            headers = [*(own for own in headers if counts[own] >= len(cells)), line]
        elif headers or (not is_text and len(cells) >= min(width, 3)):
            break
    else:
        raise table.error("found no rows of numbers. If it is a list of pairs, add --layout pairs.")
    if len(headers) > 1:
        raise table.error(f"this is a header, and so is {table.place(headers[0])}. Keep one.", headers[1])
    body = table.holding(table.cells.drop(headers))
    body = body.without(body.cells.index < line, "above the matrix", log)
    # Where every 0 is written out, last rows with no name and no value are a footnote.
    is_below = body.cells.index > max(counts.index[counts > 1], default=line)
    if "0" in row and not any(is_name(c) or is_number(c) for c in body.cells[is_below].to_numpy().ravel()):
        body = body.without(is_below, "below the matrix", log)
    return max(headers, default=None), body


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_missing(cell)


def _are_labels(cells: list[str]) -> bool:
    """Whether whole numbers label the rows or columns: counters, or identifiers such as OMIM's."""
    if len(cells) < 2 or not all(map(is_whole, cells)) or len(set(cells)) < len(cells):
        return False
    return is_counter(cells) or all((number(cell) or 0) >= 100 for cell in cells)


def _real(names: list[str]) -> list[str] | None:
    """The counters that pandas and R write in place of names are no names."""
    return None if not names or is_counter([name.lstrip("VX") for name in names]) else names


def _fill(grid: Grid, cells: NDArray[np.object_], log: Log) -> None:
    with suppress(ValueError):  # the quick way, if every cell is a plain number
        grid.values = cells.astype(float)
        return
    codes, distinct = pd.factorize(cells.ravel())
    values = np.array([*map(number, distinct)], dtype=float)
    if text := [cell for cell in distinct[np.isnan(values)] if not _is_value(cell)]:
        raise grid.error(f"holds {quoted(text[:1])}, not a number.", *np.argwhere(cells == text[0])[0])
    grid.values = values[codes].reshape(cells.shape)
    # A sheet filled in by hand marks the associations and leaves the rest blank.
    if (blanks := cells == "").any() and (grid.values[~blanks] == 1).all():
        grid.values[blanks] = 0
        log.notes.append(f"Read {blanks.sum():,} empty cells as 0.")
