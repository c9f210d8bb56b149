"""Where tasks run: in this process, in loky's processes or on a Dask cluster, behind one interface."""

import copy
import pickle
import uuid
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future
from functools import partial
from typing import Any

import loky

from mdabench.core.errors import InputError
from mdabench.core.pickling import dumps
from mdabench.run import tasks
from mdabench.run.processes import process_pool
from mdabench.run.tasks import Parcel


class WorkerDied(Exception):
    """Which task killed it, if any, is not known."""


class Workers:
    """The command's own process, where a debugger can reach a fold."""

    count = 1
    tasks_at_once = 1

    def pack(self, value: object) -> Parcel:
        # A copy, not a pickle: loading a script's class where it was defined would overwrite its methods.
        return Parcel(uuid.uuid4().hex, partial(copy.deepcopy, value))

    def share(self, parcel: Parcel) -> Parcel:
        """The form in which to give a parcel to many tasks."""
        return parcel

    def submit(self, *arguments: object) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(tasks.perform(*arguments))  # type: ignore[arg-type]
        return future

    def result(self, future: Future[Any]) -> Any:
        return future.result()

    def stop(self) -> None:
        """End what is running. A later task starts afresh."""
        tasks.forget()

    def close(self) -> None:
        self.stop()


class Processes(Workers):
    def __init__(self, count: int) -> None:
        self.count, self.tasks_at_once = count, 2 * count
        self.executor: Any = None

    def pack(self, value: object) -> Parcel:
        return Parcel(uuid.uuid4().hex, partial(pickle.loads, dumps(value)))

    def submit(self, *arguments: object) -> Future[Any]:
        self.executor = self.executor or process_pool(self.count)
        future: Future[Any] = self._guarded(partial(self.executor.submit, tasks.perform, *arguments))
        return future

    def result(self, future: Future[Any]) -> Any:
        return self._guarded(future.result)

    def _guarded(self, call: Callable[[], Any]) -> Any:
        try:
            return call()
        except BrokenExecutor as error:
            raise WorkerDied(type(error).__name__) from error

    def stop(self) -> None:
        if self.executor:
            self.executor.shutdown(kill_workers=True)
        self.executor = None


class Cluster(Processes):
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InputError('--scheduler needs Dask. Install it with: pip install ".[dask]"') from error
        try:
            self.client = distributed.Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
        self.client.wait_for_workers(1)  # on a batch system they may still be queued
        super().__init__(sum(self.client.nthreads().values()))
        self.address, self.executor = address, self.client.get_executor(pure=False)

    def share(self, parcel: Parcel) -> Parcel:
        # Scattered data dies with its worker; the result of a task, the scheduler can make again.
        return Parcel(
            parcel.key, self._guarded(partial(self.client.submit, copy.copy, parcel.open, pure=False))
        )

    def _guarded(self, call: Callable[[], Any]) -> Any:
        from distributed import KilledWorker

        try:
            return call()
        except KilledWorker as error:
            raise WorkerDied(type(error).__name__) from error
        except Exception as error:
            if isinstance(error, CancelledError) or self.client.status != "running":
                raise ConnectionError(
                    f"The connection to the Dask scheduler at {self.address} was lost"
                ) from error
            raise

    def stop(self) -> None:
        """The cluster replaces its own workers."""

    def close(self) -> None:
        self.client.close()


def open_workers(jobs: int | None, scheduler: str | None, can_be_ended: bool = False) -> Workers:
    """With `can_be_ended`, even a single worker is a process of its own."""
    if jobs is not None and jobs < 1 and jobs != -1:
        raise InputError(f"--jobs must be at least 1, or -1 for all cores, not {jobs}.")
    if scheduler and jobs is not None:
        raise InputError("--jobs has no effect with --scheduler: the cluster decides how many workers run.")
    if scheduler:
        return Cluster(scheduler)
    count = loky.cpu_count() if jobs in (None, -1) else jobs
    return Processes(count) if count > 1 or can_be_ended else Workers()
