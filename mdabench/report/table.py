"""A table, as plain cells that any format can escape."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mdabench.report.wording import PLUS_MINUS, number


@dataclass(frozen=True)
class Value:
    """A figure, with its standard deviation if it is a mean over repeats."""

    mean: float
    spread: float = np.nan
    is_best: bool = False
    form: str = ".4f"


class Cell(NamedTuple):
    text: str
    spread: str = ""
    is_bold: bool = False


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    header: list[str]
    rows: list[list[Any]]
    """Text, counts, values, or floats to be shown to four places."""
    text_columns: tuple[int, ...] = (0,)
    as_csv: bool = False
    """Whether it holds figures that leaderboard.csv and summary.csv do not."""

    @property
    def cells(self) -> list[list[Cell]]:
        return [list(map(_cell, row)) for row in self.rows]

    @property
    def frame(self) -> pd.DataFrame:
        """At full precision, with each standard deviation in a column of its own."""
        columns = []
        for heading, column in zip(self.header, zip(*self.rows, strict=True), strict=True):
            columns.append(
                pd.Series([own.mean if isinstance(own, Value) else own for own in column], name=heading)
            )
            spreads = pd.Series(
                [own.spread if isinstance(own, Value) else np.nan for own in column], name=f"{heading} SD"
            )
            if spreads.notna().any():
                columns.append(spreads)
        return pd.concat(columns, axis=1)


def values(means: list[float], spreads: list[float], sign: int, form: str = ".4f") -> list[Value]:
    """A column, with the best marked. Figures that read the same are best together; a lone one is not."""
    known = [mean for mean in means if pd.notna(mean)]
    best = number(max(known, key=lambda mean: sign * mean), form) if len(known) > 1 else None
    return [
        Value(mean, spread, number(mean, form) == best, form)
        for mean, spread in zip(means, spreads, strict=True)
    ]


def _cell(content: Any) -> Cell:
    if not isinstance(content, Value):
        return Cell(number(content) if isinstance(content, float) else str(content))
    spread = "" if pd.isna(content.spread) else f"{PLUS_MINUS}{content.spread:.4f}"
    return Cell(number(content.mean, content.form), spread, content.is_best)
