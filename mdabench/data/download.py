"""Public files, pinned by commit and checksum, downloaded once into a cache."""

import hashlib
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from urllib.parse import quote

from mdabench.core.errors import InputError
from mdabench.core.files import checksum, write_atomically

GITHUB = "https://raw.githubusercontent.com"
PAUSES = (0.5, 1, 2, 4)
"""Seconds before each further attempt, unless the server asks for more."""
LONGEST_PAUSE = 120
_PASSING_FAULTS = (408, 429, 500, 502, 503, 504)


class _DownloadError(Exception):
    """Its text is the cause."""


@dataclass(frozen=True)
class RemoteFile:
    """A file in a public GitHub repository."""

    path: str
    """<owner>/<repository>/<commit>/<path>: its address on GitHub, and its place in the cache."""
    sha256: str

    @property
    def url(self) -> str:
        base = os.environ.get("MDABENCH_DATA_URL") or GITHUB
        return f"{base.rstrip('/')}/{quote(self.path)}"


def cache_folder() -> Path:
    """`MDABENCH_DATA`, or else the user's cache folder."""
    if folder := os.environ.get("MDABENCH_DATA"):
        return Path(folder).expanduser()
    return user_cache_folder()


def user_cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("mdabench")


def fetch(*files: RemoteFile) -> list[Path]:
    """The files' paths in the cache. A filled cache needs no network and is not written to.

    Ask for all of a dataset's files at once, so that one error can list every one that is missing.
    """
    cache = cache_folder()
    missing = [file for file in dict.fromkeys(files) if not _is_intact(file, cache)]
    for done, file in enumerate(missing):
        try:
            _save(_download(file), cache, file)
        except _DownloadError as error:
            raise InputError(_instructions(missing[done:], cache, str(error))) from error
    return [cache / file.path for file in files]


def _is_intact(file: RemoteFile, cache: Path) -> bool:
    return checksum(cache / file.path) == file.sha256


def _download(file: RemoteFile) -> bytes:
    import requests

    for attempt in count():
        try:
            response = requests.get(file.url, timeout=(10, 60))  # seconds to connect, and between bytes
            response.raise_for_status()
            break
        except requests.HTTPError:
            cause, may_pass = (
                f"the server answered {response.status_code}",
                response.status_code in _PASSING_FAULTS,
            )
            asked = _seconds(response.headers.get("Retry-After", "0"))
        except requests.RequestException as error:
            cause, may_pass, asked = f"the connection failed ({type(error).__name__})", True, 0
        if asked > LONGEST_PAUSE:
            raise _DownloadError(f"{cause} and asks for a wait of {asked:,.0f} seconds")
        if not may_pass or attempt == len(PAUSES):
            raise _DownloadError(cause + f", at the last of {attempt + 1} attempts" * (attempt > 0))
        time.sleep(max(PAUSES[attempt], asked))
    if hashlib.sha256(response.content).hexdigest() != file.sha256:
        raise _DownloadError("what arrived has the wrong checksum")
    return response.content


def _seconds(retry_after: str) -> float:
    """A Retry-After header holds seconds or a date."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    try:
        return Retry().parse_retry_after(retry_after)
    except InvalidHeader:
        return 0


def _save(content: bytes, cache: Path, file: RemoteFile) -> None:
    try:
        write_atomically(cache / file.path, content)
    except OSError as error:
        raise _DownloadError(f"the cache {cache} cannot be written to ({error.strerror})") from error


def _instructions(missing: Sequence[RemoteFile], cache: Path, cause: str) -> str:
    lines = [
        f"Could not download {Path(missing[0].path).name}: {cause}.",
        "Set MDABENCH_DATA to a filled cache, or save these files by hand:",
    ]
    for file in missing:
        target = cache / file.path
        lines += [f"  {file.url}", f"    as {target}" + (" (the copy there is damaged)" * target.is_file())]
    return "\n".join(lines)
