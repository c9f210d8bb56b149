"""Writes the leaderboard, the report, its figures and its tables."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from mdabench.results.csv_text import write_csv
from mdabench.results.run import Run


def write_outputs(runs: Sequence[Run], board: pd.DataFrame, out: Path) -> list[Path]:
    write_csv(board, out / "leaderboard.csv")
    return [out / "leaderboard.csv"]
