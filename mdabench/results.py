"""Reads an output folder, and writes its report and MLflow's mirror. No plugin of the folder's is run."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import pandas as pd

from mdabench.analysis.frame import frame, summary
from mdabench.analysis.leaderboard import Leaderboard
from mdabench.analysis.measure import Measure, declared, measure
from mdabench.core.arrays import Scores
from mdabench.core.errors import InputError, PluginError, unknown_name
from mdabench.core.plugins import Metric
from mdabench.core.registry import load_registry
from mdabench.report.files import write_report
from mdabench.run.mirror import how_to_view, needs_repair, open_mirror, without_password
from mdabench.run.mlflow_process import MlflowProcess
from mdabench.run.outputs import REPORT
from mdabench.run.progress import tell
from mdabench.run.record import CURVES, Command, Run
from mdabench.run.store import Store
from mdabench.run.tracking import Results as Logged
from mdabench.run.tracking import log_commands


@dataclass(frozen=True, eq=False)
class Results:
    """The results in an output folder.

    A run is named by its value in the leaderboard's column `run`, or by its `label` or `predictor` if only
    one run has that.
    """

    store: Store
    runs: Sequence[Run]
    commands: Sequence[Command]
    """Those that asked for the runs."""
    command: Command | None = None
    """The one whose leaderboard this is. None for all the stored runs together."""

    @classmethod
    def of(cls, store: Store, command: Command) -> "Results":
        """Those of one command."""
        return cls(store, store.runs_of(command), [command], command)

    @cached_property
    def board(self) -> Leaderboard:
        """The bundled metrics are computed afresh. Any other has the values that its commands stored."""
        registry = load_registry()
        bundled = {name: cls() for name, cls in registry.metrics.items() if cls in registry.bundled}
        measures = measures_of(bundled, self.runs, self.store)
        codes: dict[str, str] = {}
        for command in self.commands:
            for own in (Measure(**stored) for stored in command.metrics):
                code = command.metric_code.get(own.name, command.id)
                measures[own.name] = own.after(measures[own.name]) if codes.get(own.name) == code else own
                codes[own.name] = code
        if not self.command:
            return Leaderboard(self.runs, measures)
        return Leaderboard(self.runs, measures, self.command.rank_by, self.command.reference)

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """A row for each run, as in leaderboard.csv."""
        return frame(self.board)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each method, with its means over the seeds, as in summary.csv."""
        return summary(self.board)

    def ranks(self, run: str) -> pd.DataFrame:
        """The run's ranks table: a row for each test pair."""
        ranks = self._finished(run).ranks
        assert ranks is not None
        return ranks.copy()

    def curves(self, run: str) -> pd.DataFrame:
        """What the run gave to `train.log`, in the columns `fold`, `name`, `step` and `value`."""
        curves = self._finished(run).curves
        return pd.DataFrame(columns=CURVES) if curves is None else curves.copy()

    def scores(self, run: str, fold: int) -> Scores:
        """The miRNAs x diseases scores of a fold, counted from 0. The run must have had `--keep-scores`."""
        return self.store.scores(self._finished(run).manifest.fingerprint, fold)

    def _finished(self, name: str) -> Run:
        table = self.leaderboard
        named = [table["run"][table[column] == name] for column in ("run", "label", "predictor")]
        if (found := next((own for own in named if len(own)), None)) is None:
            raise unknown_name("run", str(name), table["label"].unique())
        if len(found) > 1:
            raise InputError(f"{len(found)} runs are named '{name}'. Give a value of the column 'run'.")
        run = next(run for run in self.runs if run.manifest.fingerprint == found.item())
        if run.ranks is None:
            raise InputError(f"That run has no results: {run.manifest.status}")
        return run


def load_results(folder: str | Path, *, all: bool = False) -> Results:
    """Read an output folder. No code that it holds is run.

    Args:
        folder: What `compare`, `merge` or `rerun` had as `--out`.
        all: Every stored run, not only those of the last command.

    Returns:
        An object with `leaderboard`, `summary`, `ranks(run)`, `curves(run)` and `scores(run, fold)`.

    Raises:
        InputError: The folder holds no results, or one of them is damaged.
    """
    store = Store(folder)
    commands = [store.command(name) for name in store.command_ids()[0 if all else -1 :]]
    if commands and not all:
        return Results.of(store, commands[0])
    if not (all and (runs := store.all_runs())):
        raise InputError(f"{store.folder} holds no finished comparison. Run `mdabench compare` first.")
    return Results(store, runs, commands)


def measures_of(metrics: Mapping[str, Metric], runs: Sequence[Run], store: Store) -> dict[str, Measure]:
    """Each metric's values for the runs. One that fails leaves its own column empty, and no other."""
    measures = {}
    for name, metric in metrics.items():
        try:
            with store.keeping_tracebacks():
                measures[name] = measure(metric, runs)
        except (InputError, PluginError) as error:
            measures[name] = declared(metric, str(error))
    return measures


def publish(
    store: Store, board: Leaderboard, command: Command, process: MlflowProcess | None = None
) -> str | None:
    """Record a command that has just finished, write its report, and update MLflow.

    Returns:
        How to open MLflow's UI, or None if it was not updated.
    """
    process = process or MlflowProcess()
    with store.lock, closing(process):  # the files of two commands must not mix
        _make_way(store)
        store.record(command)
        opening = process.start(open_mirror, store.folder)  # a separate process does it during the drawing
        write_report(board, store.folder, _lines([command]), reuse_figures=True)
        return _update_mlflow(store, {command.id: board}, process, opening)


def republish(results: Results) -> str | None:
    """Write the report afresh, and repair the folder's MLflow store if need be. Returns as `publish`."""
    store = results.store
    with store.lock:
        _make_way(store)
        write_report(results.board, store.folder, _lines(results.commands))
        if not needs_repair(store):
            return None
        return _update_mlflow(store, {}, MlflowProcess(), partial(open_mirror, store.folder))


def _make_way(store: Store) -> None:
    REPORT.check(store.folder)
    REPORT.keep_earlier(store.folder)


def _lines(commands: Sequence[Command]) -> list[str]:
    return [command.line for command in commands if command.line]


def _update_mlflow(
    store: Store,
    boards: Mapping[str, Leaderboard],
    process: MlflowProcess,
    opening: Callable[[], Path | None],
) -> str | None:
    """Log what MLflow lacks. `boards` has the leaderboards that are at hand, by their commands' ids."""

    def results_of(name: str) -> Logged:
        command = store.command(name)
        board = boards.get(name) or Results.of(store, command).board
        return command, board.runs, frame(board)

    try:
        log_commands(store, results_of, process, opening())
    except Exception as error:
        reason = without_password(" ".join(str(error).split()))[:300]
        tell(
            f"MLflow was not updated ({reason}). The results are saved. "
            "Once that is put right, the next `compare` in this folder logs them."
        )
        return None
    return how_to_view(store)
