"""A comparison from start to end: configure, plan, finish the missing runs, rank them, write the results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import pandas as pd

from mdabench.analysis.frame import OWN_COLUMNS, frame
from mdabench.analysis.leaderboard import Leaderboard, leaderboard
from mdabench.analysis.measure import Measure, declared, measure
from mdabench.config.request import Keywords, Request, request
from mdabench.config.specs import Configuration
from mdabench.core.arrays import SIDES
from mdabench.core.errors import InputError, PluginError
from mdabench.core.plugins import Metric
from mdabench.core.registry import load_registry
from mdabench.report.files import write_report
from mdabench.run import tracking
from mdabench.run.plan import plan
from mdabench.run.progress import tell
from mdabench.run.record import Run
from mdabench.run.runner import finish
from mdabench.run.store import Command, Store


@dataclass(frozen=True, eq=False)
class Comparison:
    board: Leaderboard
    report: Path
    mlflow: str | None = None
    """How to open the MLflow UI, or None if nothing was logged."""
    failures: Sequence[str] = ()


def compare(
    *overrides: str | Sequence[str],
    out: str | Path = "results",
    jobs: int | None = None,
    force: bool = False,
    scheduler: str | None = None,
    quiet: bool = False,
    **keywords: Unpack[Keywords],
) -> pd.DataFrame:
    """Do what `mdabench compare` does.

    Args:
        overrides: As on the command line, such as "dlrmc.beta=0.25,1".
        out: The folder for the runs, the report and MLflow's store.
        jobs: Worker processes; by default, one for each core.
        force: Repeat runs that are already stored.
        scheduler: The address of a Dask scheduler to send the folds to.
        quiet: Show no progress.
        keywords: `dataset`, `similarity`, `protocol` and `predictor` each take a name, a class, an object
            or a list of them, and `rank_by` one. `tune`, `experiment` and `seed` are as in overrides.
            `data`, `mirna_features`, `disease_features`, `independent`, `plugins` and `config_dir` are as
            the flags, and `flags` holds any other, as in {"release": "later.csv"}.

    Returns:
        The leaderboard, with a row for each run. A failed run does not raise: its `status` says why.
    """
    asked = request(*overrides, **keywords)
    comparison = run_comparison(asked, out, jobs=jobs, force=force, scheduler=scheduler, quiet=quiet)
    for failure in comparison.failures:
        tell(failure)
    return frame(comparison.board)


def run_comparison(
    asked: Request,
    out: str | Path,
    *,
    jobs: int | None = None,
    force: bool = False,
    scheduler: str | None = None,
    quiet: bool = False,
) -> Comparison:
    store = Store(out)
    with store.keeping_tracebacks():
        config = Configuration(asked)
        if taken := sorted(config.metrics.keys() & set(OWN_COLUMNS)):
            raise InputError(f"A metric cannot be named '{taken[0]}': the leaderboard has such a column.")
        specs = config.run_specs()
        runs = finish(
            plan(specs, config.registry), store, jobs=jobs, force=force, scheduler=scheduler, quiet=quiet
        )
    for name in (f"{side}_features" for side in SIDES):
        if any(getattr(spec.loader, name) for spec in specs) and not any(
            name in run.manifest.read for run in runs
        ):
            tell(f"No method read {name}. A predictor gets them from train.attribute('{name}').")
    board = leaderboard(runs, _measures(config.metrics, runs, store), config.rank_by, config.reference)
    own = [
        name
        for name, metric in config.metrics.items()
        if metric.parameters() or type(metric) not in config.registry.bundled
    ]
    with store.lock:  # the files of two commands must not mix
        command = store.record(
            asked.overrides, runs, config.rank_by, [vars(board.measures[name]) for name in own]
        )
        write_report(board, store.folder)
        mlflow = _mirror(store, command, board)
    failures = [run.manifest.status for run in runs if run.ranks is None]
    failures += [own.failure for own in board.measures.values() if own.failure]
    failures += [f"{path} was not loaded whole." for path in config.registry.broken_files]
    return Comparison(board, store.folder / "report.html", mlflow, failures)


def rebuild_report(out: str | Path, *, every_run: bool = False) -> Comparison:
    """The last command's outputs again, or those of every stored run, with no refit."""
    store = Store(out)
    commands = [store.command(name) for name in store.command_ids()[0 if every_run else -1 :]]
    runs = store.all_runs() if every_run else store.runs_of(commands[0]) if commands else []
    if not runs:
        raise InputError(f"{store.folder} holds no finished comparison. Run `mdabench compare` first.")
    board = _stored_board(store, runs, commands, None if every_run else commands[0].rank_by)
    with store.lock:
        write_report(board, store.folder)
    return Comparison(board, store.folder / "report.html")


def _measures(metrics: Mapping[str, Metric], runs: Sequence[Run], store: Store) -> dict[str, Measure]:
    """A metric that fails leaves its own column empty, and no other."""
    measures = {}
    for name, metric in metrics.items():
        try:
            with store.keeping_tracebacks():
                measures[name] = measure(metric, runs)
        except (InputError, PluginError) as error:
            measures[name] = declared(metric, str(error))
    return measures


def _stored_board(
    store: Store, runs: Sequence[Run], commands: Sequence[Command], rank_by: str | None
) -> Leaderboard:
    """The bundled metrics are computed afresh. Any other has the values that its last command stored."""
    registry = load_registry()
    measures = _measures(
        {name: cls() for name, cls in registry.metrics.items() if cls in registry.bundled}, runs, store
    )
    for command in commands:
        measures |= {stored["name"]: Measure(**stored) for stored in command.metrics}
    return leaderboard(runs, measures, rank_by)


def _mirror(store: Store, latest: Command, board: Leaderboard) -> str | None:
    def results_of(name: str) -> tuple[Command, Sequence[Run], pd.DataFrame]:
        if name == latest.id:
            return latest, board.runs, frame(board)
        command = store.command(name)
        runs = store.runs_of(command)
        return command, runs, frame(_stored_board(store, runs, [command], command.rank_by))

    try:
        tracking.mirror(store, results_of)
    except Exception as error:
        reason = tracking.without_password(" ".join(str(error).split()))[:300]
        tell(f"MLflow was not updated ({reason}). The results are saved; the next command logs them.")
        return None
    return tracking.how_to_view(store)
