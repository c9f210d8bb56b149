"""Where MLflow is called. It takes seconds to load, which a second core can do while the command works."""

import gc
import logging
import os
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, Future
from functools import partial
from typing import Any, TypeVar

import loky

from mdabench.run.processes import process_pool

T = TypeVar("T")


def import_mlflow() -> Any:
    # MLflow reads these as it is imported. By default it would retry a dead server for minutes.
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "20")
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
    import mlflow

    for name in ("mlflow", "alembic"):
        logging.getLogger(name).setLevel(logging.WARNING)
    return mlflow


class MlflowProcess:
    """The command's own process. A Python session keeps MLflow loaded there for its later commands."""

    def start(self, function: Callable[..., T], *arguments: object) -> Callable[[], T]:
        """Ask for a call. Calling what this returns gives the result, or raises the error."""
        return partial(function, *arguments)

    def close(self) -> None:
        """End any call that is still running."""


class SeparateProcess(MlflowProcess):
    """Begins to load MLflow at once. It runs no plugin."""

    def __init__(self) -> None:
        self.executor = process_pool(1)
        self.executor.submit(_load)

    def start(self, function: Callable[..., T], *arguments: object) -> Callable[[], T]:
        future: Future[T]
        try:
            future = self.executor.submit(_call, dict(os.environ), function, *arguments)
        except BrokenExecutor as error:  # it was killed while the folds ran
            future = Future()
            future.set_exception(error)
        return future.result

    def close(self) -> None:
        self.executor.shutdown(kill_workers=True)


def open_mlflow_process(jobs: int | None) -> MlflowProcess:
    """A separate one if MLflow is not loaded yet and the command may use a second core."""
    has_second_core = jobs != 1 and loky.cpu_count() > 1
    return SeparateProcess() if has_second_core and "mlflow" not in sys.modules else MlflowProcess()


def _load() -> None:
    # Loading makes a million objects that all stay. Python would search them for garbage again and again.
    gc.set_threshold(1_000_000)
    import_mlflow()


def _call(environment: Mapping[str, str], function: Callable[..., T], *arguments: object) -> T:
    os.environ.update(environment)  # a plugin file may have set MLflow's variables since this process began
    try:
        return function(*arguments)
    except Exception as error:  # to unpickle MLflow's own error, the command would have to load it
        raise RuntimeError(str(error)) from None
