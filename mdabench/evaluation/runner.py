"""Runs the tasks of many jobs, stage by stage, and survives the death of a worker."""

import typing
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import Any

import joblib

from mdabench.core.arrays import digest
from mdabench.evaluation import worker
from mdabench.evaluation.job import Job, Task
from mdabench.evaluation.pool import Pool

Stage = Callable[[Job], Iterable[Task]]

_ATTEMPTS_ALONE = 2


class Watcher(typing.Protocol):
    def stage(self, name: str, seconds: float | None) -> None:
        """A stage starts; `seconds` is how long it should take, if that is known."""

    def advanced(self, job: Job) -> None:
        """A task of this job came back."""


class _WorkerLost(Exception):
    """A worker died. Which task killed it, if any, is not known."""


@dataclass
class Runner:
    pool: Pool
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
            self.watcher.stage("Folds", sum(job.seconds_left for job in jobs) / self.pool.workers)
            self._stage(jobs, lambda job: job.other_folds(self.pool.workers))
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

        @lru_cache(maxsize=2)
        def shared(bench: worker.Bench) -> tuple[str, object]:
            data = self.pool.dumps(bench)
            return digest(data), self.pool.share(data)

        def calls() -> Iterator[Any]:
            tickets = count()
            for job in (job for job in jobs if not job.is_over):
                for task in stage(job):
                    if job.failure:
                        break
                    sent[ticket := next(tickets)] = task
                    # Bytes reach any worker as they are; joblib would scatter or memory-map other things.
                    try:
                        model = self.pool.dumps((task.predictor, job.seed))
                    except Exception as error:
                        job.failure = f"{job.name} failed: it cannot be pickled for the workers ({error})"
                        break
                    call = self.pool.dumps((task.function, task.arguments))
                    yield joblib.delayed(_ticketed)(ticket, *shared(job.bench), model, call)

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
        parallel = joblib.Parallel(self.pool.workers, return_as="generator_unordered", batch_size=1)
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
