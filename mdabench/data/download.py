"""Public files, pinned by commit and checksum, downloaded once into a cache."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from mdabench.core.errors import InputError

GITHUB = "https://raw.githubusercontent.com"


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
    import pooch

    return Path(pooch.os_cache("mdabench"))


def fetch(*files: RemoteFile) -> list[Path]:
    """The files' paths in the cache. A filled cache needs no network and is not written to.

    Ask for all of a dataset's files at once, so that one error can list every one that is missing.
    """
    cache = cache_folder()
    missing = [file for file in dict.fromkeys(files) if not _is_intact(file, cache)]
    for done, file in enumerate(missing):
        try:
            _download(file, cache)
        except (OSError, ValueError) as error:
            raise InputError(_instructions(missing[done:], cache, error)) from error
    return [cache / file.path for file in files]


def _is_intact(file: RemoteFile, cache: Path) -> bool:
    try:
        with (cache / file.path).open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256
    except OSError:
        return False


def _download(file: RemoteFile, cache: Path) -> None:
    import pooch

    target = cache / file.path
    downloader = pooch.HTTPDownloader(timeout=(10, 60))  # seconds to connect, and to wait for more bytes
    # pooch writes to a temporary file and moves it into place once the checksum is right.
    pooch.retrieve(
        file.url, f"sha256:{file.sha256}", fname=target.name, path=target.parent, downloader=downloader
    )


def _instructions(missing: Sequence[RemoteFile], cache: Path, error: Exception) -> str:
    if (response := getattr(error, "response", None)) is not None:
        reason = f"the server answered {response.status_code}"
    elif hasattr(error, "request"):
        reason = "the connection failed"
    elif isinstance(error, OSError):
        reason = f"the cache {cache} cannot be written to"
    else:
        reason = "what arrived has the wrong checksum"
    lines = [
        f"Could not download {Path(missing[0].path).name}: {reason}.",
        "Set MDABENCH_DATA to a filled cache, or save these files by hand:",
    ]
    for file in missing:
        target = cache / file.path
        lines += [f"  {file.url}", f"    as {target}" + (" (the copy there is damaged)" * target.is_file())]
    return "\n".join(lines)
