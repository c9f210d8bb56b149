"""Cells of text that remember where they came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdabench import InputError
from mdabench.data import MAX_CELLS, quoted
from mdabench_files.log import Log

TOP = 30
"""Titles, comments and the header lie within this many rows."""
MAX_BYTES = 1_000_000_000


@dataclass
class Table:
    source: str
    cells: pd.DataFrame
    """Indexed by the file's line, from 1, and column, from 0. A blank cell is "", and blank rows are gone."""
    separator: str | None = None
    """None unless the table was text."""
    numbers: NDArray[Any] | None = None
    """A numeric array too wide to be a list of pairs. It then stands in for `cells`."""

    @classmethod
    def of(
        cls, source: str, rows: Iterable[tuple[int, Sequence[str]]], separator: str | None = None
    ) -> "Table":
        filled = {line: row for line, row in rows if "".join(row).strip()}
        width = max(map(len, filled.values()), default=0)
        check_cells(source, len(filled) * width)
        cells = np.full((len(filled), width), "", dtype=object)
        for place, row in enumerate(filled.values()):
            cells[place, : len(row)] = [cell if cell.strip() else "" for cell in row]
        return cls(source, pd.DataFrame(cells, list(filled), dtype=object), separator)

    def place(self, line: int) -> str:
        return f"{'row' if self.separator is None else 'line'} {line}"

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(f"{self.source}{'' if line is None else ', ' + self.place(line)}: {problem}")

    def holding(self, cells: pd.DataFrame) -> "Table":
        return replace(self, cells=cells)

    def without(self, rows: Any, reason: str, log: Log) -> "Table":
        """`rows` is a mask. What is left out is counted."""
        gone = zip(self.cells.index[rows], self.cells[rows].to_numpy(), strict=True)
        log.leave_out(reason, [f"{self.place(line)}: {quoted(row)}" for line, row in gone])
        return self.holding(self.cells[~rows])

    def row(self, line: int | None) -> list[str]:
        """Blank for no line."""
        return [""] * self.cells.shape[1] if line is None else [*map(str, self.cells.loc[line])]

    def top(self) -> list[tuple[int, list[str]]]:
        return list(zip(self.cells.index[:TOP], self.cells.to_numpy()[:TOP].tolist(), strict=True))

    @cached_property
    def lower_half(self) -> "Table":
        """Titles and headers hold text in any layout, so what a column holds shows best here."""
        return self.holding(self.cells.iloc[len(self.cells) // 2 :])

    @cached_property
    def samples(self) -> dict[int, list[str]]:
        """Column -> its filled cells in some rows from all over the table, if it has any."""
        rows = 200 if self.cells.shape[1] < 100 else 30
        columns = self.cells.to_numpy()[:: len(self.cells) // rows + 1].T.tolist()
        return {column: [*filter(None, cells)] for column, cells in enumerate(columns) if any(cells)}


def cell_text(value: object) -> str:
    """A cell of a workbook or an array as it would stand in a text file."""
    if isinstance(value, np.ndarray):  # each cell of a MATLAB cell array is an array of its own
        return "".join(map(cell_text, value.ravel().tolist()))
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def check_cells(source: str, cells: int) -> None:
    # The margin leaves room for the names around a matrix of the largest size.
    if cells > 1.01 * MAX_CELLS:
        raise InputError(f"{source} holds about {cells:,} cells; the limit is {MAX_CELLS:,}.")
