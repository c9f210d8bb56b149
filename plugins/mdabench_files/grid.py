"""A table as a matrix of numbers, with the names along its edges if it has them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mdabench import InputError, Matrix
from mdabench.data import quoted
from mdabench_files.cues import is_counter, is_missing, is_name, is_number, is_total, is_whole, number, share
from mdabench_files.log import Log
from mdabench_files.table import TOP, Row, Table


@dataclass
class Grid:
    table: Table
    values: Matrix
    row_names: list[str] | None
    column_names: list[str] | None
    rows: Sequence[int]
    """Where each row of `values` stands in the table."""

    def error(self, problem: str, row: int, column: int) -> InputError:
        name = quoted([self.column_names[column]]) if self.column_names else f"{column + 1} of the matrix"
        return self.table.error(f"column {name} {problem}", self.rows[row])


def read_grid(table: Table, log: Log) -> Grid:
    if table.numbers is not None:
        grid = Grid(table, np.asarray(table.numbers, dtype=float), None, None, range(len(table.numbers)))
    else:
        grid = _parse(table, log)
    if not np.isfinite(grid.values).all():
        row, column = np.argwhere(~np.isfinite(grid.values))[0]
        raise grid.error(f"holds {grid.values[row, column]}, where a finite number is needed.", row, column)
    return grid


def _parse(table: Table, log: Log) -> Grid:
    rows = [_trim(row) for row in _names_first(table, log)]
    header, start = _find_header(table, rows)
    log.leave_out("above the matrix", [table.place(index) for index in range(start) if index != header])
    # pandas calls both its totals "All". One alone may be the leukaemia.
    if header is not None and rows[header][-1:] == rows[-1][:1] == ["All"]:
        rows[header][-1] = rows[-1][0] = "Total"
    totals = [index for index in range(start, len(rows)) if rows[index] and is_total(rows[index][0])]
    log.leave_out("of totals", [table.place(index) for index in totals])
    end = len(rows)
    # Where every 0 is written out, a last row with no values is a footnote.
    while end > start + 1 and len(rows[end - 1]) == 1 and "0" in rows[start] and _is_remark(rows[end - 1][0]):
        end -= 1
    log.leave_out("below the matrix", [table.place(index) for index in range(end, len(rows))])
    body = [index for index in range(start, end) if index not in totals]
    if not body:
        raise table.error("there is a header, but no data below it.")

    first = [rows[index][0] if rows[index] else "" for index in body]
    column_names = None if header is None else rows[header]
    has_corner = column_names is not None and not column_names[0].strip()
    skip = int(
        has_corner or _are_names(first) or share(first, lambda c: is_number(c) or not c.strip()) <= 0.5
    )
    width = max(len(rows[index]) for index in body) - skip
    if column_names is not None:
        # R writes no cell above the row names.
        is_short = skip and not has_corner and all(len(rows[i]) == len(column_names) + 1 for i in body)
        column_names = column_names if is_short else column_names[skip:]
        width = len(column_names)
    cells = [rows[index][skip:] for index in body]
    for index, row in zip(body, cells, strict=True):
        if len(row) > width:
            raise table.error(f"{len(row)} values stand under {width} column names.", index)
    if column_names and is_total(column_names[-1]):
        log.notes.append("Left out the last column, which holds totals.")
        column_names, width = column_names[:-1], width - 1
        cells = [row[:width] for row in cells]

    row_names = first if skip else None
    for name, index in zip(row_names or [], body, strict=False):
        if is_missing(name):
            raise table.error("the row has no name.", index)
    if column_names and any(map(is_missing, column_names)):
        raise table.error(f"column {[*map(is_missing, column_names)].index(True) + 1} has no name.", header)
    grid = Grid(table, np.zeros((len(body), width)), _real(row_names), _real(column_names), body)
    _fill(grid, cells, log)
    return grid


def _names_first(table: Table, log: Log) -> list[Row]:
    """The rows with their names in the first cell, and no margin, row counter or column of remarks."""
    left, samples = min(table.samples), table.lower_half.samples
    worded = [column for column, cells in samples.items() if share(cells, is_number) < 0.5]
    if worded in ([], [left]) or len(worded) == len(samples):
        return [row[left:] for row in table.rows]
    names = max(worded, key=lambda column: share(samples[column], is_name))
    if share(samples[names], is_missing) > 0.5 or len(set(samples[names])) < len(samples[names]) / 2:
        return [row[left:] for row in table.rows]  # Not names but bad values, which are reported later.
    others = [column for column in worded if column != names]
    if left < names and any(is_counter(table.column(left, top)) for top in (0, 1)):
        others.append(left)
    for column in others:
        log.notes.append(f"Left out column {column + 1} of {Path(table.source).name}, which holds no values.")
    order = [names, *(c for c in range(left, max(map(len, table.rows))) if c != names and c not in others)]
    return [[row[column] if column < len(row) else "" for column in order] for row in table.rows]


def _is_remark(cell: str) -> bool:
    return not is_name(cell) and not is_number(cell)


def _trim(row: Row) -> Row:
    while row and not row[-1].strip():
        row.pop()
    return row


def _are_names(cells: Row) -> bool:
    """Whether whole numbers label the rows or columns: counters, or identifiers such as OMIM's."""
    if not all(map(is_whole, cells)) or len(set(cells)) < len(cells):
        return False
    return is_counter(cells) or all((number(cell) or 0) >= 100 for cell in cells)


def _real(names: list[str] | None) -> list[str] | None:
    """The counters that pandas and R write in place of names are no names."""
    return None if names is None or is_counter([name.lstrip("VX") for name in names]) else names


def _find_header(table: Table, rows: list[Row]) -> tuple[int | None, int]:
    """The row of column names, if there is one, and the first row of values."""
    width = max(map(len, rows))
    headers: list[int] = []
    for index, row in enumerate(rows[:TOP]):
        cells = [cell for cell in row[1:] if cell.strip()]
        is_full = len(cells) >= max(width - 2, 1) and (len(row) >= width - 1 or not headers)
        is_text = not any(map(is_number, cells)) or (not headers and share(cells, is_number) < 0.5)
        if is_full and (is_text or (not headers and (is_counter(row) or _are_names(cells)))):
            headers.append(index)
        elif headers or (cells and share(cells, is_number) >= 0.5 and len(row) >= min(width, 3)):
            if headers and len(rows[headers[0]]) < len(rows[headers[-1]]):
                headers = [found for found in headers if len(rows[found]) == len(rows[headers[-1]])]
            if len(headers) > 1:
                first = table.place(headers[0])
                raise table.error(f"this row holds text, and so does {first}. Keep one header.", headers[1])
            return (headers[0] if headers else None), index
    if len(headers) == 1 and headers[0] == len(rows) - 1:
        return headers[0], len(rows)
    raise table.error("found no rows of numbers. If it is a list of pairs, add --layout pairs.")


def _fill(grid: Grid, cells: list[Row], log: Log) -> None:
    width = grid.values.shape[1]
    blanks = np.zeros(grid.values.shape, dtype=bool)
    for index, row in enumerate(cells):
        row = row + [""] * (width - len(row))
        try:
            grid.values[index] = np.array(row, dtype=float)
        except ValueError:
            for column, cell in enumerate(row):
                value = number(cell)
                if value is None and cell.strip():
                    raise grid.error(
                        f"holds {quoted([cell])}, which is not a number.", index, column
                    ) from None
                grid.values[index, column], blanks[index, column] = value or 0, value is None
    if not blanks.any():
        return
    # A sheet filled in by hand marks the associations and leaves the rest blank.
    if not (grid.values[~blanks] == 1).all():
        raise grid.error("is empty, where a number is needed.", *np.argwhere(blanks)[0])
    log.notes.append(f"Read {blanks.sum():,} empty cells as 0.")
