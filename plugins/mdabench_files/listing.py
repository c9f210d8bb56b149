"""Associations as a file gives them, before any name is merged."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from mdabench import Indices, Mask, Matrix, Side
from mdabench.data import NOUNS
from mdabench_files.date_column import DateColumn
from mdabench_files.table import Table

Origin = Literal["list", "matrix", "name file", "numbers"]
"""Where the names come from; "numbers" if there are none."""

NOT_BINARY = "Say which values are associations with --positive nonzero, above-zero or one."


@dataclass
class Axis:
    """The miRNAs or the diseases of a file."""

    names: list[str]
    codes: Indices
    """For each entry of the listing, the position of its name."""
    origin: Origin
    ordered: int = 0
    """How many of the names, from the first, stand in an order that a file states."""
    numbers: list[int] = field(default_factory=list)
    """For a numbered list, the number of each name."""


@dataclass
class ReportCells:
    """The cells of a dated list that describe each entry's report."""

    table: Table
    """A row for each entry, with the columns `time`, and perhaps `category` and `causal`."""
    dates: DateColumn

    def of_entries(self, entries: Indices) -> "ReportCells":
        return ReportCells(self.table.holding(self.table.cells.iloc[entries]), self.dates)


@dataclass
class Listing:
    axes: dict[Side, Axis]
    positive: Mask
    """For each entry, whether it is an association, and not a sampled negative."""
    diseases_first: bool = False
    reports: ReportCells | None = None


def numbered_names(side: Side, count: int, first: int = 1) -> list[str]:
    return [f"{NOUNS[side]} {number}" for number in range(first, first + count)]


def is_positive(values: Matrix, rule: str | None) -> Mask:
    return np.asarray(values > 0 if rule == "above-zero" else values == 1 if rule == "one" else values != 0)
