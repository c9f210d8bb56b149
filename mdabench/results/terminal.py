"""The leaderboard in a terminal."""

from collections.abc import Sequence

import pandas as pd
from rich.console import Console

from mdabench.results.run import Run


def print_leaderboard(board: pd.DataFrame, runs: Sequence[Run], console: Console) -> None:
    shown = board[["protocol", "label", "warm_auc", "global_auc", "local_auc", "ap", "status"]]
    console.print(shown.to_string(index=False), markup=False)
