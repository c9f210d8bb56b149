"""Finishes jobs: stored runs are reused, interrupted ones resume, and a dead worker loses only its task."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import Any

from mdabench.core.errors import PluginError, plugin_code
from mdabench.core.training import Training
from mdabench.run.job import Job, Task
from mdabench.run.preflight import preflight
from mdabench.run.progress import FoldProgress, tell
from mdabench.run.record import Run
from mdabench.run.split import Split
from mdabench.run.store import Store
from mdabench.run.tasks import Batch, Failure, Parcel
from mdabench.run.workers import WorkerDied, Workers, open_workers

Stage = Callable[[Job, int], Iterable[Task]]

_STAGES: dict[str, Stage] = {"Tuning": Job.tuning, "First folds": Job.first_folds, "Folds": Job.other_folds}
_ATTEMPTS_ALONE = 2


def finish(
    planned: Sequence[Job],
    store: Store,
    *,
    jobs: int | None = None,
    force: bool = False,
    scheduler: str | None = None,
    quiet: bool = False,
) -> list[Run]:
    """One `Run` for each job, failed ones included."""
    pending = [job for job in planned if force or not store.has(job.manifest.fingerprint)]
    if pending:
        preflight([(job.spec, job.full, job.split.folds[0]) for job in planned if not job.manifest.yardstick])
    if len(pending) < len(planned) and not quiet:
        tell(f"{len(planned) - len(pending)} of {len(planned)} runs are stored; --force repeats them.")
    with closing(open_workers(jobs, scheduler)) as workers:
        store.create()
        for job in pending:
            if force:
                store.start_afresh(job.manifest.fingerprint)
            for batch in store.checkpoints(job.manifest.fingerprint):
                job.add(batch)
        if (resumed := sum(len(job.finished_folds) for job in pending)) and not quiet:
            tell(f"Resuming: {resumed:,} folds are already finished.")
        with closing(FoldProgress(pending, workers.count, quiet)) as progress:
            runner = _Runner(workers, store, progress)
            runner.run(pending)
    return [runner.failed.get(job) or store.load(job.manifest.fingerprint) for job in planned]


@dataclass
class _Runner:
    workers: Workers
    store: Store
    progress: FoldProgress
    failed: dict[Job, Run] = field(default_factory=dict)

    def run(self, jobs: Sequence[Job]) -> None:
        for job in jobs:  # one may be complete in its checkpoints
            self._store_if_over(job)
        for name, stage in _STAGES.items():
            self.progress.stage(name, is_last=stage is Job.other_folds)
            try:
                self._dispatch(jobs, stage)
            except WorkerDied:
                # Go on one job at a time: a plugin that kills its worker then fails only its own run.
                for job in jobs:
                    self._alone(job, stage)

    def _alone(self, job: Job, stage: Stage) -> None:
        for _ in range(_ATTEMPTS_ALONE):
            try:
                return self._dispatch([job], stage)
            except WorkerDied as error:
                failure = Failure(f"failed: its worker died each time it was tried ({error})")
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
                return self.workers.pack((tuned, job.spec.seed))

        for job in jobs:
            for task in [] if job.is_over else list(stage(job, self.workers.count)):
                try:
                    parcels = model(job, task.choice), self.workers.pack((task.method, task.arguments))
                except PluginError as error:
                    self._receive(job, task, Failure(str(error)))
                if job.is_over:
                    break
                yield self.workers.submit(*data(job.full, job.split), *parcels), (job, task)

    def _receive(self, job: Job, task: Task, result: Batch | Failure) -> None:
        if job.is_over:
            return
        if isinstance(result, Failure):
            job.failure = result
        elif job.add(result) and result.folds:
            self.store.checkpoint(job.manifest.fingerprint, result)
        if isinstance(result, Batch) and result.ranks is not None:
            job.paces.setdefault(task.choice, result.pace)
        self.progress.advanced(job)
        self._store_if_over(job)

    def _store_if_over(self, job: Job) -> None:
        if job.failure:
            if job.failure.traceback:
                job.failure = Failure(self.store.with_traceback(*job.failure))
            self.failed[job] = job.as_run()
        elif job.is_over:
            self.store.save(job.as_run())
            job.is_stored, job.batches = True, []  # so that a long sweep's memory stays flat
