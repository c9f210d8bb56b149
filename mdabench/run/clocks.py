"""The time that a task spends importing, and the limit on a fold's time."""

import faulthandler
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from mdabench.core.errors import PluginError

GRACE_SECONDS = 5


class WorkClock:
    """A clock that stands still during imports, such as that of PyTorch in a method's first fold."""

    def __init__(self) -> None:
        self.import_seconds = 0.0
        self.is_paused = False

    def now(self) -> float:
        """In seconds, from any starting point."""
        return time.perf_counter() - self.import_seconds

    @contextmanager
    def running(self) -> Iterator[None]:
        """Meanwhile, it learns of each import as one of Python's module finders."""
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Imports within an import are already counted."""
        start, self.is_paused = time.perf_counter(), True
        try:
            yield
        finally:
            self.import_seconds += time.perf_counter() - start
            self.is_paused = False

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        """For `sys.meta_path`: what the other finders find, with its loading timed."""
        if self.is_paused:
            return None
        with self.paused():
            others = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and hasattr(spec.loader, "exec_module"):
            spec.loader = _TimedLoader(spec.loader, self)  # type: ignore[assignment]
        return spec


class _TimedLoader:
    def __init__(self, loader: Any, clock: WorkClock) -> None:
        self.loader, self.clock = loader, clock

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def create_module(self, spec: ModuleSpec) -> Any:
        with self.clock.paused():
            return self.loader.create_module(spec)

    def exec_module(self, module: ModuleType) -> None:
        if module.__spec__:  # the module sees its own loader, and keeps no trace of this one
            module.__spec__.loader = module.__loader__ = self.loader
        with self.clock.paused():
            self.loader.exec_module(module)


class _TimeIsUp(BaseException):
    """A plugin's `except Exception` must not swallow it."""


def time_limit_text(seconds: float) -> str:
    """For a run's status."""
    return f"it passed the time limit of {seconds:g} s a fold"


@contextmanager
def time_limit(seconds: float | None, fits: int = 1, *, ends_process: bool = True) -> Iterator[None]:
    """Raise `PluginError` when the time is up. Compiled code that takes no notice ends the worker."""
    if seconds is None:
        yield
        return

    def interrupt(*_: object) -> None:
        raise _TimeIsUp

    with ExitStack() as undo:
        if ends_process:
            nowhere = undo.enter_context(Path(os.devnull).open("w"))
            faulthandler.dump_traceback_later(seconds * fits + GRACE_SECONDS, exit=True, file=nowhere)
            undo.callback(faulthandler.cancel_dump_traceback_later)
        if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
            undo.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, interrupt))
            signal.setitimer(signal.ITIMER_REAL, seconds * fits)
            undo.callback(signal.setitimer, signal.ITIMER_REAL, 0)
        try:
            yield
        except _TimeIsUp as error:
            raise PluginError(time_limit_text(seconds)) from error
