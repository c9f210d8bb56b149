"""Tables that are slow to derive from pinned files, kept in the user's cache folder between commands."""

import json
import platform
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from mdabench.core.arrays import digest
from mdabench.core.files import checksum, checksum_of, files_in, write_atomically
from mdabench.core.watch import unwatched
from mdabench.data.download import user_cache_folder


def source_fingerprint(module_file: str) -> str:
    """Of the Python files in that module's folder. Take it on import: the files may be edited later."""
    with unwatched():
        files = [file for file in files_in(Path(module_file).parent) if file.endswith(".py")]
        return digest([checksum(file) for file in files])


_HARNESS_SOURCE = source_fingerprint(__file__)


def derived_table(name: str, version: str, derive: Callable[[], Any]) -> Any:
    """What `derive` returns, which must be as JSON reads it back.

    `version` must change whenever the result would. A copy that has another, or is damaged, is replaced.
    """
    path = user_cache_folder() / "derived" / f"{name}.txt"
    key = digest(version, _HARNESS_SOURCE, platform.python_version())
    # The copy is no input of a run: the pinned files are, and the caller has checked those.
    with unwatched(), suppress(OSError):
        header, _, content = path.read_bytes().partition(b"\n")
        if header == _header(key, content):
            return json.loads(content)
    table = derive()
    content = json.dumps(table).encode()
    with unwatched(), suppress(OSError):  # where it cannot be kept, each command derives it
        write_atomically(path, _header(key, content) + b"\n" + content)
    return table


def _header(key: str, content: bytes) -> bytes:
    return f"{key} {checksum_of(content)}".encode()
