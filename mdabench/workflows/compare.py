"""A comparison from start to end: plan the runs, finish the missing ones, write the results."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import pandas as pd

from mdabench.config.selection import Keywords, Selection, select
from mdabench.core.errors import InputError
from mdabench.results import tracking
from mdabench.results.leaderboard import leaderboard
from mdabench.results.report import write_outputs
from mdabench.results.run import Run
from mdabench.results.store import Store
from mdabench.workflows.execute import execute
from mdabench.workflows.load import Builder
from mdabench.workflows.plan import plan
from mdabench.workflows.progress import tell


@dataclass(frozen=True, eq=False)
class Comparison:
    runs: list[Run]
    board: pd.DataFrame
    report: Path
    mlflow: str | None = None
    """How to open the MLflow UI, or None if nothing was logged."""
    ok: bool = True


def compare(
    *overrides: str | Sequence[str],
    out: str | Path = "results",
    jobs: int | None = None,
    force: bool = False,
    scheduler: str | None = None,
    quiet: bool = False,
    **keywords: Unpack[Keywords],
) -> pd.DataFrame:
    """Do what `mdabench compare` does, and return the leaderboard. A failed run's `status` says why."""
    selection = select(*overrides, **keywords)
    comparison = run_comparison(selection, out, jobs=jobs, force=force, scheduler=scheduler, quiet=quiet)
    for run in comparison.runs:
        if run.ranks is None:
            tell(run.manifest.status)
    return comparison.board


def run_comparison(
    selection: Selection,
    out: str | Path,
    *,
    jobs: int | None = None,
    force: bool = False,
    scheduler: str | None = None,
    quiet: bool = False,
) -> Comparison:
    builder = Builder.of(selection)
    store = Store(out)
    runs = execute(plan(builder), store, jobs=jobs, force=force, scheduler=scheduler, quiet=quiet)
    board = leaderboard(runs)
    with store.lock:  # the files of two commands must not mix
        command = store.record(selection.overrides, runs)
        write_outputs(runs, board, store.folder)
        try:
            tracking.mirror(store, command, runs, board)
            mlflow = tracking.how_to_view(store)
        except Exception as error:
            reason = tracking.without_password(" ".join(str(error).split()))[:300]
            tell(f"MLflow was not updated ({reason}). The results are saved; the next command logs them.")
            mlflow = None
    ok = all(run.ranks is not None for run in runs) and not builder.catalog.registry.broken_files
    return Comparison(runs, board, store.folder / "report.html", mlflow, ok)


def rebuild_report(out: str | Path, *, every_run: bool = False) -> Comparison:
    """The last command's outputs again, or those of every stored run, with no refit."""
    store = Store(out)
    commands = store.command_ids()
    runs = store.all_runs() if every_run else store.runs_of(store.command(commands[-1])) if commands else []
    if not runs:
        raise InputError(f"{store.folder} holds no finished comparison. Run `mdabench compare` first.")
    board = leaderboard(runs)
    with store.lock:
        write_outputs(runs, board, store.folder)
    return Comparison(runs, board, store.folder / "report.html")
