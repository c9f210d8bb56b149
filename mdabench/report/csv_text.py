"""CSV that is safe to open in a spreadsheet."""

import pandas as pd
from pandas.api.types import is_numeric_dtype


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """Numbers keep full precision; text that a spreadsheet would run as a formula gets a leading quote."""
    columns = [column if is_numeric_dtype(column) else column.map(_as_text) for _, column in frame.items()]
    safe = pd.concat(columns, axis=1).rename(columns=_as_text)
    return safe.to_csv(index=False, lineterminator="\r\n").encode()


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
