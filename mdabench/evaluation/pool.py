"""Where tasks run: joblib's local processes, or its Dask backend."""

import io
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FunctionType
from typing import Any
from weakref import WeakValueDictionary

import cloudpickle
import joblib

from mdabench.core.errors import InputError


@dataclass(frozen=True)
class Pool:
    workers: int
    dumps: Callable[[object], bytes] = cloudpickle.dumps
    share: Callable[[bytes], object] = bytes
    """Turns bytes that many tasks need into what each should be given in their place."""


@contextmanager
def open_pool(jobs: int | None, scheduler: str | None = None) -> Iterator[Pool]:
    """Make `joblib.Parallel` use local cores, or the Dask cluster behind `scheduler`."""
    if jobs is not None and jobs < 1 and jobs != -1:
        raise InputError(f"--jobs must be at least 1, or -1 for all cores, not {jobs}.")
    if scheduler is None:
        with joblib.parallel_config("loky", inner_max_num_threads=1):
            count = joblib.effective_n_jobs(jobs or -1)
            yield Pool(count, cloudpickle.dumps if count > 1 else _dumps_for_this_process)
        return
    with _connect(scheduler) as client, joblib.parallel_config(_dask_backend(client)):
        client.wait_for_workers(1)  # on a batch system they may still be queued
        # Scattered data dies with its worker; the result of a task, the scheduler can make again.
        yield Pool(joblib.effective_n_jobs(-1), share=lambda data: client.submit(bytes, data))


def _dumps_for_this_process(value: object) -> bytes:
    """Copies data but not code: loading a script's class where it was defined would overwrite its methods."""
    buffer = io.BytesIO()
    _KeepsCode(buffer, pickle.HIGHEST_PROTOCOL).dump(value)
    return buffer.getvalue()


_CODE: WeakValueDictionary[int, Any] = WeakValueDictionary()


def _code(number: int) -> Any:
    return _CODE[number]


class _KeepsCode(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        if isinstance(value, type | FunctionType) and value is not _code:
            _CODE[id(value)] = value
            return _code, (id(value),)
        return super().reducer_override(value)


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('--scheduler needs Dask. Install it with: pip install ".[dask]"') from error
    try:
        return Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from error


def _dask_backend(client: Any) -> Any:
    from joblib._dask import DaskDistributedBackend

    class Backend(DaskDistributedBackend):  # type: ignore[misc]
        def effective_n_jobs(self, n_jobs: int) -> int:
            # With one worker, joblib would run the tasks here instead of on the cluster.
            return max(2, sum(client.nthreads().values()))

        def submit(self, batch: Any, callback: Any) -> Any:
            # When Dask gives up on a task that kills its workers, joblib skips the callback and hangs.
            future = super().submit(batch, callback)
            future.add_done_callback(lambda done: done.exception() and callback(done.exception()))
            return future

    return Backend(client=client)
