"""Rows of text cells that remember where they came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

from numpy.typing import NDArray

from mdabench import InputError
from mdabench.data import MAX_CELLS

TOP = 30
"""Titles, comments and the header lie within this many rows."""

Row = list[str]


@dataclass
class Table:
    source: str
    rows: list[Row]
    """Blank rows are gone. The rest may differ in length."""
    lines: Sequence[int]
    separator: str | None = None
    """None unless the table was text."""
    numbers: NDArray[Any] | None = None
    """A numeric array too wide to be a list of pairs. It then stands in for `rows`."""

    def place(self, index: int) -> str:
        return f"{'row' if self.separator is None else 'line'} {self.lines[index]}"

    def error(self, problem: str, index: int | None = None) -> InputError:
        place = "" if index is None else f", {self.place(index)}"
        return InputError(f"{self.source}{place}: {problem}")

    def column(self, column: int, start: int = 0) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.rows[start:]]

    def below(self, start: int) -> "Table":
        return Table(self.source, self.rows[start:], self.lines[start:], self.separator)

    @property
    def lower_half(self) -> "Table":
        """Titles and headers hold text in any layout, so what a column holds shows best here."""
        return self.below(len(self.rows) // 2)

    @cached_property
    def samples(self) -> dict[int, list[str]]:
        """Column -> its filled cells in a few hundred rows from all over the table, if it has any."""
        rows = self.rows[:: len(self.rows) // 500 + 1]
        filled = ([cell for cell in cells if cell.strip()] for cells in zip_longest(*rows, fillvalue=""))
        return {column: cells for column, cells in enumerate(filled) if cells}


def cell_text(value: object) -> str:
    """A cell of a workbook or an array as it would stand in a text file."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return str(value)


def check_cells(source: str, cells: int) -> None:
    # The margin leaves room for the names around a matrix of the largest size.
    if cells > 1.01 * MAX_CELLS:
        raise InputError(f"{source} holds about {cells:,} cells; the limit is {MAX_CELLS:,}.")
