"""Finishes jobs: stored runs are reused, interrupted ones resume, and a dead worker loses only its task."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any

from mdabench.core.errors import InputError, PluginError, plugin_code
from mdabench.core.training import Training
from mdabench.run.clocks import GRACE_SECONDS, time_limit_text
from mdabench.run.fit import load_thread_pools
from mdabench.run.job import Job, Task
from mdabench.run.preflight import preflight
from mdabench.run.progress import FoldProgress, tell
from mdabench.run.record import Run
from mdabench.run.reuse import resume, stored_runs
from mdabench.run.split import Split
from mdabench.run.store import Store
from mdabench.run.tasks import Failure, Fitter, Outcome, Parcel
from mdabench.run.workers import WorkerDied, Workers, open_workers

Stage = Callable[[Job, int], Iterable[Task]]

_ATTEMPTS_ALONE = 2


@dataclass(frozen=True, kw_only=True)
class Execution:
    """How to run. None of this changes a result. The fields are the keywords of `mdabench.compare`."""

    jobs: int | None = None
    scheduler: str | None = None
    force: bool = False
    keep_scores: bool = False
    fold_timeout: float | None = None
    quiet: bool = False

    def __post_init__(self) -> None:
        if self.fold_timeout is not None and not 0 < self.fold_timeout <= 1e6:
            raise InputError(
                f"--fold-timeout must be above 0 and at most 1e6 seconds, not {self.fold_timeout}."
            )


def finish(planned: Sequence[Job], store: Store, how: Execution) -> list[Run]:
    """One `Run` for each job, failed ones included."""
    runs = {} if how.force else stored_runs(planned, store, how.keep_scores, how.quiet)
    pending = [job for job in planned if job not in runs]
    if runs and not how.quiet:
        tell(f"{len(runs)} of {len(planned)} runs are stored; --force repeats them.")
    with closing(open_workers(how.jobs, how.scheduler, can_be_ended=bool(how.fold_timeout))) as workers:
        if pending:
            trials = [(job.spec, job.full, job.split.folds[0]) for job in planned]
            preflight(trials, 1 if how.scheduler else workers.count, how.fold_timeout)
        store.create()
        if how.keep_scores:
            _check_disk(pending, store)
        for job in pending:
            job.keeps_scores = how.keep_scores
            if workers.count == 1:
                load_thread_pools(job.inspector.code(job.spec.predictor).libraries)
            if how.force:
                store.start_afresh(job.key)
            resume(job, store)
        if (resumed := sum(len(job.finished_folds) for job in pending)) and not how.quiet:
            tell(f"Resuming: {resumed:,} folds are already finished.")
        with closing(FoldProgress(pending, workers.count, how.quiet)) as progress:
            _Runner(workers, store, progress, how.fold_timeout, runs).run(pending)
    return [runs[job] for job in planned]


def _check_disk(jobs: Sequence[Job], store: Store) -> None:
    needed = sum(8 * job.full.associations.size * len(job.split.folds) for job in jobs)
    if needed > (free := shutil.disk_usage(store.folder).free):
        raise InputError(
            f"--keep-scores needs about {needed / 1e9:,.1f} GB in {store.folder}, and {free / 1e9:,.1f} GB "
            "is free. Use a protocol with fewer folds."
        )


@dataclass
class _Runner:
    workers: Workers
    store: Store
    progress: FoldProgress
    fold_timeout: float | None
    runs: dict[Job, Run]

    def run(self, jobs: Sequence[Job]) -> None:
        for job in jobs:  # one may be complete in its checkpoints
            self._store_if_over(job)
        self._complete(jobs, Job.timing)
        self.progress.announce_tuning()
        self._complete(jobs, Job.tuning)
        self.progress.count_folds()
        self._complete(jobs, Job.first_folds)
        self.progress.announce_folds()
        self._complete(jobs, Job.other_folds)

    def _complete(self, jobs: Sequence[Job], stage: Stage) -> None:
        try:
            self._dispatch(jobs, stage)
        except WorkerDied:
            # Go on one job at a time: a plugin that kills its worker then fails only its own run.
            for job in jobs:
                self._alone(job, stage)

    def _alone(self, job: Job, stage: Stage) -> None:
        for _ in range(_ATTEMPTS_ALONE):
            start = time.monotonic()
            try:
                return self._dispatch([job], stage)
            except WorkerDied as error:
                failure = Failure(f"failed: its worker died each time it was tried ({error})")
                if self.fold_timeout and time.monotonic() - start > self.fold_timeout + GRACE_SECONDS:
                    failure = Failure(f"failed: {time_limit_text(self.fold_timeout)}, or its worker died")
        job.failure = failure
        self._store_if_over(job)

    def _dispatch(self, jobs: Sequence[Job], stage: Stage) -> None:
        waiting, running = self._submitted(jobs, stage), dict[Future[Any], tuple[Job, Task]]()
        try:
            while True:
                running.update(islice(waiting, self.workers.tasks_at_once - len(running)))
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    self._receive(*running.pop(future), self.workers.result(future))
        except WorkerDied:
            self.workers.stop()
            for future in running:
                future.cancel()
            raise

    def _submitted(self, jobs: Sequence[Job], stage: Stage) -> Iterator[tuple[Future[Any], tuple[Job, Task]]]:
        """Submits each task as it is asked for."""

        @lru_cache(maxsize=2)
        def data(full: Training, split: Split) -> Parcel:
            return self.workers.share(self.workers.pack((full, split.ranker, split.leaves_one_out)))

        @lru_cache(maxsize=1)
        def model(job: Job, choice: int | None) -> Parcel:
            with plugin_code("failed: it cannot be pickled for the workers: "):
                predictor = job.spec.predictor
                tuned = predictor if choice is None else replace(predictor, **job.settings[choice])
                return self.workers.pack((tuned, job.spec.seed, job.keeps_scores, self.fold_timeout))

        for job in jobs:
            for task in [] if job.is_over else list(stage(job, self.workers.count)):
                try:
                    parcels = model(job, task.choice), self.workers.pack((task.method, task.arguments))
                except PluginError as error:
                    self._receive(job, task, Failure(str(error)))
                if job.is_over:
                    break
                yield self.workers.submit(*data(job.full, job.split), *parcels), (job, task)

    def _receive(self, job: Job, task: Task, result: Outcome | Failure) -> None:
        if job.is_over:
            return
        if isinstance(result, Failure):
            job.failure = result
        else:
            try:
                self._take(job, task, result)
            except (InputError, PluginError) as error:
                job.failure = Failure(f"failed: {error}")
        self.progress.advanced(job)
        self._store_if_over(job)

    def _take(self, job: Job, task: Task, outcome: Outcome) -> None:
        batch = outcome.batch
        dependencies = job.inspector.dependencies(job.spec, batch.similarities, outcome.observed)
        if task.method is Fitter.time_tuning:  # its fits are made again, so it is no part of the result
            job.dependencies.add(dependencies)
            job.choice_seconds = batch.pace
            return
        batch.kept = {str(n): self.store.keep_scores(job.key, n, own) for n, own in outcome.scores.items()}
        if job.add(batch, dependencies) and batch.folds and not dependencies.obstacles:
            self.store.checkpoint(job.key, batch, dependencies)
        if batch.ranks is not None:
            job.paces.setdefault(task.choice, batch.pace)
        if batch.choice is not None:
            job.choice_seconds = batch.seconds

    def _store_if_over(self, job: Job) -> None:
        if job.failure:
            if job.failure.traceback:
                job.failure = Failure(self.store.with_traceback(*job.failure))
            self.runs[job] = job.as_run()
        elif job.is_over:
            run, kept = job.as_run(), {n: own for batch in job.batches for n, own in batch.kept.items()}
            with self.store.lock:
                self.store.save(job.key, run, job.dependencies, kept)
                self.runs[job] = self.store.load(run.manifest.fingerprint)  # as any later command sees it
            job.is_stored, job.batches = True, []  # so that a long sweep's memory stays flat
