"""Records what plugins open, import and start, through Python's audit hook. It changes nothing they do.

A plugin may read a file once and keep it in memory, so that a later run opens nothing. Each read is therefore
also remembered under the functions and classes that made it, for as long as their module is loaded.
"""

import inspect
import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import psutil

from mdabench.core.dataset import DATASET_EVENT
from mdabench.core.errors import HARNESS
from mdabench.core.files import absolute, checksum, installed_package, owner

TOP_LEVEL = "<module>"
UNKNOWN = "unknown"
"""The checksum of a file whose content, as it was read, cannot be told."""

# From these, the harness calls a plugin. Code further up the stack did not ask for what that plugin reads.
_CALLERS = tuple(
    str(HARNESS / name) for name in ("run", "checks", "candidates", "comparison.py", "core/training.py")
)
_OBSERVERS = __file__, str(HARNESS / "run/clocks.py")
# These read files for tracebacks, for lists of packages, or to delete them.
_HOUSEKEEPING = {"linecache", "tokenize", "importlib.metadata", "rmtree"}


@dataclass
class Reads:
    """What some code took from outside the training data."""

    files: dict[str, str] = field(default_factory=dict)
    """Path -> checksum, for each file opened or imported and each folder listed."""
    changed: set[str] = field(default_factory=set)
    """Files that were read with two different contents."""
    written: set[str] = field(default_factory=set)
    libraries: set[str] = field(default_factory=set)
    """By the names that they are imported under."""
    unwatched: set[str] = field(default_factory=set)
    """In words, what may have brought in data that cannot be seen from here."""

    def add(self, other: "Reads") -> None:
        """Take in what was read later."""
        self.changed |= {path for path, now in other.files.items() if self.files.get(path, now) != now}
        self.changed |= other.changed
        self.files |= other.files
        self.written |= other.written
        self.libraries |= other.libraries
        self.unwatched |= other.unwatched


@dataclass
class _Watch:
    reads: Reads = field(default_factory=Reads)
    started: float = field(default_factory=time.time)
    scratch: set[str] = field(default_factory=set)
    """Files and folders made since the start. Reading them back brings in nothing."""


remembered: defaultdict[tuple[str, str], Reads] = defaultdict(Reads)
"""(source file, top-level function or class) -> what was read from within it in this process."""
modules: dict[str, str] = {}
"""Source file -> its checksum when this process imported it."""

_watches: list[_Watch] = []
_during_imports = _Watch()
_thread = threading.local()


@contextmanager
def watching() -> Iterator[Reads]:
    """Collects what any thread reads meanwhile. An enclosing watch gets it too."""
    _watches.append(watch := _Watch())
    try:
        yield watch.reads
    finally:
        _watches[:] = [other for other in _watches if other is not watch]
        if _watches:
            _watches[-1].reads.add(watch.reads)


@contextmanager
def unwatched() -> Iterator[None]:
    """What this thread reads meanwhile is accounted for in another way."""
    was_busy, _thread.is_busy = getattr(_thread, "is_busy", False), True
    try:
        yield
    finally:
        _thread.is_busy = was_busy


def forget(source: str) -> None:
    """The module of this file starts afresh, with nothing in memory."""
    for key in [key for key in remembered if key[0] == source]:
        del remembered[key]


def _stack() -> Iterator[FrameType]:
    """From the code that raised the event, outwards."""
    frame = inspect.currentframe()
    while frame:
        if (source := frame.f_code.co_filename) not in _OBSERVERS:
            if source.startswith(_CALLERS):
                return
            yield frame
        frame = frame.f_back


def _is_import(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith("<frozen importlib") and frame.f_code.co_name != "get_data"


def _is_plugins(frame: FrameType) -> bool:
    return owner(frame.f_code.co_filename) == "plugin"


def _is_asked_for() -> bool:
    """False for what Python, or a library as it is imported, does for its own needs."""
    for frame in _stack():
        if _is_plugins(frame):
            return bool(_watches) or any(map(_is_import, _stack()))
        if _is_import(frame) or _HOUSEKEEPING & {frame.f_globals.get("__name__"), frame.f_code.co_name}:
            return False
    return bool(_watches)


def _note(reads: Reads) -> None:
    if _watches:
        _watches[-1].reads.add(reads)
    for frame in filter(_is_plugins, _stack()):
        name = frame.f_code.co_qualname.partition(".")[0]
        if (name, frame.f_globals.get("__name__")) != (TOP_LEVEL, "__main__"):
            remembered[frame.f_code.co_filename, name].add(reads)


def _opened(file: Any, mode: object = None, flags: int = os.O_RDONLY) -> None:
    if isinstance(file, int) or owner(os.fsdecode(file or ".")) == "library" or not _is_asked_for():
        return
    path, watch = absolute(os.fsdecode(file or ".")), _watches[-1] if _watches else _during_imports
    if owner(path) != "plugin" or not watch.scratch.isdisjoint([path, *map(str, Path(path).parents)]):
        return
    if flags & (os.O_TRUNC | os.O_EXCL):
        watch.scratch.add(path)
    if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
        _note(Reads(written={path}))
        return
    # Compiled code writes unseen, as torch.save does. A file that is newer than the fit may be its own.
    is_new = bool(_watches) and Path(path).exists() and Path(path).stat().st_mtime >= watch.started
    _note(Reads({path: checksum(path)}, written={path} if is_new or flags & os.O_RDWR else set()))


def _made(path: Any) -> None:
    if _watches:
        _watches[-1].scratch.add(absolute(os.fsdecode(path)))


def _renamed(source: Any, target: Any, *_: object) -> None:
    if _watches and absolute(os.fsdecode(source)) in _watches[-1].scratch:
        _opened(target, flags=os.O_TRUNC)


def _executed(code: object) -> None:
    if not isinstance(code, CodeType) or code.co_name != TOP_LEVEL:
        return
    source = code.co_filename
    if owner(source) == "plugin" and Path(source).is_file():
        forget(source)
        modules[source] = checksum(source)
        if _is_imported_by_a_plugin():
            _note(Reads({source: modules[source]}))
    elif owner(source) == "library" and _watches and _is_imported_by_a_plugin():
        _note(Reads(libraries={installed_package(source)}))


def _is_imported_by_a_plugin() -> bool:
    """And not by a library as that is imported itself. Such modules come and go with its version."""
    frames = (frame for frame in _stack() if _is_plugins(frame) or frame.f_code.co_name == TOP_LEVEL)
    return (importer := next(frames, None)) is not None and _is_plugins(importer)


def _started(*_: object) -> None:
    # A library's own helper programs, such as one that counts cores, bring in no data.
    caller = next((frame for frame in _stack() if owner(frame.f_code.co_filename) != "system"), None)
    if caller and _is_plugins(caller) and _is_asked_for():
        _note(Reads(unwatched={"another program"}))


def _connected(*_: object) -> None:
    if any(map(_is_plugins, _stack())) and _is_asked_for():
        _note(Reads(unwatched={"the network"}))


def _opened_database(database: Any) -> None:
    if database not in ("", ":memory:"):
        _opened(os.fsdecode(database).removeprefix("file:").partition("?")[0])


def _made_dataset(_: object) -> None:
    if any(frame.f_code.co_name == "load" for frame in _stack()) and _is_asked_for():
        _note(Reads(unwatched={"a dataset that it loaded itself"}))


_HANDLERS: dict[str, Callable[..., None]] = {
    **dict.fromkeys(["open", "os.listdir", "os.scandir"], _opened),
    **dict.fromkeys(["subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn", "os.fork"], _started),
    "tempfile.mkdtemp": _made,
    "os.rename": _renamed,
    "exec": _executed,
    "socket.connect": _connected,
    "sqlite3.connect": _opened_database,
    DATASET_EVENT: _made_dataset,
}


def _hook(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _HANDLERS and not getattr(_thread, "is_busy", False):
        # Taking a checksum opens the file too. Of a bad path, the call itself will tell.
        with unwatched(), suppress(OSError, ValueError):
            _HANDLERS[event](*arguments)


def _note_earlier_modules() -> None:
    """A module imported before this one may have been edited since."""
    started = psutil.Process().create_time()
    for module in list(sys.modules.values()):
        source = inspect.getattr_static(module, "__file__", None)
        if isinstance(source, str) and owner(source) == "plugin" and Path(source).is_file():
            modules[source] = checksum(source) if Path(source).stat().st_mtime < started else UNKNOWN


_note_earlier_modules()
sys.addaudithook(_hook)
