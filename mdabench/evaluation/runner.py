"""Runs the folds of many jobs on local cores or on a Dask cluster."""

import typing
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import Any

import cloudpickle
import joblib

from mdabench.core.errors import InputError
from mdabench.evaluation import worker
from mdabench.evaluation.job import Job, Task

Stage = Callable[[Job], Iterable[Task]]

_ATTEMPTS_ALONE = 2


class Watcher(typing.Protocol):
    def stage(self, name: str, seconds: float | None) -> None:
        """A stage starts; `seconds` is how long it should take, if that is known."""

    def advanced(self, job: Job) -> None:
        """A task of this job came back."""


class _WorkerLost(Exception):
    """A worker died. Which task killed it, if any, is not known."""


@contextmanager
def workers(jobs: int | None, scheduler: str | None = None) -> Iterator[int]:
    """Choose joblib's backend, and yield the number of workers."""
    if jobs is not None and jobs < 1 and jobs != -1:
        raise InputError(f"--jobs must be at least 1, or -1 for all cores, not {jobs}.")
    if scheduler is None:
        with joblib.parallel_config("loky", inner_max_num_threads=1):
            yield joblib.effective_n_jobs(jobs or -1)
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('--scheduler needs Dask. Install it with: pip install ".[dask]"') from error
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client, joblib.parallel_config("dask", wait_for_workers_timeout=0):
        client.wait_for_workers(1)  # on a batch system they may still be queued
        # With one job, joblib would run the folds here instead of on the cluster.
        yield max(2, joblib.effective_n_jobs(jobs or -1))


@dataclass
class Runner:
    workers: int
    watcher: Watcher
    finish: Callable[[Job], None]
    """Called once for each job, as soon as it is complete or has failed."""
    _finished: set[Job] = field(default_factory=set)

    def run(self, jobs: Sequence[Job]) -> None:
        try:
            self.watcher.stage("Tuning", None)
            self._stage(jobs, Job.tuning)
            self.watcher.stage("First folds", None)
            self._stage(jobs, Job.first_folds)
            self.watcher.stage("Folds", sum(job.seconds_left for job in jobs) / self.workers)
            self._stage(jobs, lambda job: job.other_folds(self.workers))
        finally:
            worker.forget()
        for job in jobs:  # one may have been complete in its checkpoints
            self._finish_if_over(job)

    def _stage(self, jobs: Sequence[Job], stage: Stage) -> None:
        try:
            self._dispatch(jobs, stage)
        except _WorkerLost:
            # Go on one job at a time: a plugin that kills its worker then fails only its own run.
            for job in jobs:
                self._alone(job, stage)

    def _alone(self, job: Job, stage: Stage) -> None:
        for attempt in range(1, _ATTEMPTS_ALONE + 1):
            try:
                return self._dispatch([job], stage)
            except _WorkerLost as error:
                if attempt == _ATTEMPTS_ALONE:
                    job.failure = f"{job.name} failed: its worker died each time it was tried ({error})"
                    self._finish_if_over(job)

    def _dispatch(self, jobs: Sequence[Job], stage: Stage) -> None:
        sent: dict[int, Task] = {}
        pack = lru_cache(maxsize=2)(worker.Bench.pack)

        def calls() -> Iterator[Any]:
            tickets = count()
            for job in (job for job in jobs if not job.is_over):
                for task in stage(job):
                    if job.failure:
                        break
                    sent[ticket := next(tickets)] = task
                    bench, predictor = pack(job.bench), cloudpickle.dumps(task.predictor)
                    shared = (bench.key, bench.data, predictor, job.seed)
                    yield joblib.delayed(_ticketed)(ticket, *shared, task.function, *task.arguments)

        with closing(self._results(calls())) as results:
            for ticket, result in results:
                task = sent.pop(ticket)
                if task.job.is_over:
                    continue
                if isinstance(result, worker.Failure):
                    task.job.failure = f"{task.job.name} {result.message}"
                else:
                    task.receive(result)
                self.watcher.advanced(task.job)
                self._finish_if_over(task.job)

    def _results(self, calls: Iterator[Any]) -> typing.Generator[tuple[int, Any], None, None]:
        # Workers get the bench through a pipe, not a memory-mapped file: --out is the only place written to.
        parallel = joblib.Parallel(
            self.workers, return_as="generator_unordered", batch_size=1, max_nbytes=None
        )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\d+ tasks", module="joblib")  # those cancelled by Ctrl-C
            try:
                yield from parallel(calls)
            except Exception as error:  # a task itself never raises
                raise _WorkerLost(type(error).__name__) from error

    def _finish_if_over(self, job: Job) -> None:
        if job.is_over and job not in self._finished:
            self._finished.add(job)
            self.finish(job)
            job.release()


def _ticketed(ticket: int, *arguments: Any) -> tuple[int, Any]:
    return ticket, worker.perform(*arguments)
