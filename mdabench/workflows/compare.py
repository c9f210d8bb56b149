"""A comparison from start to end: plan the runs, finish the missing ones, write the results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from mdabench.config.selection import Keywords, Selection, select
from mdabench.core.errors import InputError
from mdabench.evaluation.job import Job
from mdabench.evaluation.runner import Runner, workers
from mdabench.results import tracking
from mdabench.results.leaderboard import leaderboard
from mdabench.results.report import write_outputs
from mdabench.results.run import Run
from mdabench.results.store import Store
from mdabench.workflows.load import Builder
from mdabench.workflows.plan import Planned, plan, prepare
from mdabench.workflows.progress import FoldProgress, tell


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
    planned = plan(builder)
    store = Store(out)
    pending = [run for run in planned if force or not store.has(run.job.fingerprint)]
    prepare(pending)
    if len(pending) < len(planned) and not quiet:
        tell(f"{len(planned) - len(pending)} of {len(planned)} runs are stored; --force repeats them.")
    with workers(jobs, scheduler) as count:
        store.create()
        failed = _finish(pending, store, count, force, quiet)

    runs = [failed.get(run.job.fingerprint) or store.load(run.job.fingerprint) for run in planned]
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
    ok = not failed and not builder.catalog.registry.broken_files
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


def _finish(pending: Sequence[Planned], store: Store, count: int, force: bool, quiet: bool) -> dict[str, Run]:
    """Run what is missing, storing each run as it ends. Return the failed ones."""
    by_job = {run.job: run for run in pending}
    failed: dict[str, Run] = {}

    def finish(job: Job) -> None:
        run = _as_run(by_job[job])
        if job.failure:
            failed[job.fingerprint] = run
        else:
            store.save(run)

    for job in by_job:
        if force:
            store.drop_checkpoints(job.fingerprint)
        for piece in store.checkpoints(job.fingerprint):
            job.add(piece)
        job.save = partial(store.checkpoint, job.fingerprint)
    if (resumed := sum(len(job.finished_folds) for job in by_job)) and not quiet:
        tell(f"Resuming: {resumed:,} folds are already finished.")
    if pending:
        with FoldProgress(list(by_job), count, quiet) as progress:
            Runner(count, progress, finish).run(list(by_job))
    return failed


def _as_run(planned: Planned) -> Run:
    job, dataset = planned.job, planned.model.dataset
    manifest = replace(planned.manifest, finished=datetime.now(UTC).isoformat(), seconds=job.seconds)
    if job.failure:
        return Run(replace(manifest, status=job.failure), None)
    ranks, pooled = job.ranks()
    table = pd.DataFrame(ranks).assign(pooled_share=pooled)
    table.insert(0, "mirna", np.array(dataset.mirnas, dtype=object)[ranks["row"]])
    table.insert(1, "disease", np.array(dataset.diseases, dtype=object)[ranks["column"]])
    tuned = [{"folds": t.folds, "params": t.params} for t in sorted(job.tuned, key=lambda t: t.folds)]
    return Run(replace(manifest, warnings=dict(job.warnings), tuned=tuned), table)
