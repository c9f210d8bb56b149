"""Finishes planned runs: stored ones are reused, interrupted ones resume, the rest start."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import numpy as np
import pandas as pd

from mdabench.evaluation.job import Job
from mdabench.evaluation.pool import Pool, open_pool
from mdabench.evaluation.runner import Runner
from mdabench.results.run import Run
from mdabench.results.store import Store
from mdabench.workflows.plan import Planned, prepare
from mdabench.workflows.progress import FoldProgress, tell

_WARNINGS = 5  # a plugin that puts numbers in its warnings makes one for each fold


def execute(
    planned: Sequence[Planned],
    store: Store,
    *,
    jobs: int | None = None,
    force: bool = False,
    scheduler: str | None = None,
    quiet: bool = False,
) -> list[Run]:
    """One `Run` for each planned one, failed ones included."""
    pending = [run for run in planned if force or not store.has(run.job.fingerprint)]
    prepare(pending)
    if len(pending) < len(planned) and not quiet:
        tell(f"{len(planned) - len(pending)} of {len(planned)} runs are stored; --force repeats them.")
    with open_pool(jobs, scheduler) as pool:
        store.create()
        failed = _finish(pending, store, pool, force, quiet)
    return [failed.get(run.job.fingerprint) or store.load(run.job.fingerprint) for run in planned]


def _finish(pending: Sequence[Planned], store: Store, pool: Pool, force: bool, quiet: bool) -> dict[str, Run]:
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
            store.start_afresh(job.fingerprint)
        for piece in store.checkpoints(job.fingerprint):
            job.add(piece)
        job.save = partial(store.checkpoint, job.fingerprint)
    if (resumed := sum(len(job.finished_folds) for job in by_job)) and not quiet:
        tell(f"Resuming: {resumed:,} folds are already finished.")
    if pending:
        with FoldProgress(list(by_job), pool.workers, quiet) as progress:
            Runner(pool, progress, finish).run(list(by_job))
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
    tuned = [
        {"folds": t.folds, "params": job.settings[t.choice]} for t in sorted(job.tuned, key=lambda t: t.folds)
    ]
    return Run(replace(manifest, warnings=dict(job.warnings.most_common(_WARNINGS)), tuned=tuned), table)
