"""Whose file a path is, and what it holds."""

import hashlib
import os
import re
import sysconfig
import time
import uuid
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Literal

from mdabench.core.arrays import digest
from mdabench.core.errors import HARNESS

MISSING = "missing"
"""The checksum of what is not there, or cannot be read."""

_INSTALLED = re.compile(r".*[/\\](?:site|dist)-packages[/\\]([^/\\.]+|\.)")
_PYTHON = tuple(sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib"))
_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/lib/", "/usr/share/zoneinfo/", "<frozen ", "<string>")
_HARNESS = (f"{HARNESS}{os.sep}", f"{HARNESS.parent / 'conf'}{os.sep}")
_SETTLED_SECONDS = 2  # the coarsest clock of a file system

_checksums: dict[str, tuple[tuple[int, ...], str]] = {}


@cache
def owner(path: str) -> Literal["system", "library", "harness", "plugin"]:
    """A plugin's files are all that are not Python's, an installed library's or mdabench's."""
    if path.startswith(_HARNESS):
        return "harness"
    if package := installed_package(path):
        return "plugin" if package in plugin_packages() else "library"
    is_system = path.startswith(_PYTHON + _SYSTEM) and not path.startswith("/dev/shm/")
    return "system" if is_system else "plugin"


def installed_package(path: str) -> str:
    """The name by which an installed file's package is imported. Empty for any other file."""
    return found[1] if (found := _INSTALLED.match(path)) else ""


@cache
def plugin_packages() -> dict[str, str]:
    """The name of each installed plugin package -> its distribution."""
    return {
        entry.module.partition(".")[0]: getattr(entry.dist, "name", "")
        for entry in entry_points(group="mdabench")
    }


def checksum_of(data: bytes) -> str:
    """The SHA-256 of some bytes, as `sha256sum` prints it."""
    return hashlib.sha256(data).hexdigest()


def checksum(path: str | Path) -> str:
    """Of a file's content, or of the names in a folder. A file is read again only if it may have changed."""
    path = Path(path)
    try:
        status = path.stat()
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
        if (known := _checksums.get(str(path))) and known[0] == stamp:
            return known[1]
        if path.is_dir():
            return digest(sorted(entry.name for entry in path.iterdir() if entry.name != "__pycache__"))
        if not path.is_file():  # reading a pipe would take its content away
            return MISSING
        with path.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return MISSING
    if time.time() - status.st_ctime > _SETTLED_SECONDS:
        _checksums[str(path)] = stamp, found
    return found


def absolute(path: str | Path) -> str:
    """With no `..`, and with links left as they are."""
    return os.path.normpath(Path(path).absolute())


def files_in(path: str | Path) -> list[str]:
    """The file itself, or all the files under a folder."""
    path = Path(absolute(path))
    if not path.is_dir():
        return [str(path)]
    return sorted(str(file) for file in path.rglob("*") if file.is_file() and "__pycache__" not in file.parts)


def write_atomically(path: Path, data: bytes) -> None:
    """A reader sees the old file or the whole new one, even after a crash or a full disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not tempfile, whose files ignore the umask: a lab could not share them.
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
