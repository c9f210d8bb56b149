"""CSV that is safe to open in a spreadsheet."""

from pathlib import Path

import pandas as pd

from mdabench.results.store import write_atomically


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Numbers keep full precision; text that a spreadsheet would run as a formula gets a leading quote."""
    safe = frame.rename(columns=_as_text)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].map(_as_text)
    write_atomically(path, safe.to_csv(index=False, lineterminator="\r\n").encode())


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
