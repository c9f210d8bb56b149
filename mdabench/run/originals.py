"""Copies of the files that a command read, so that its output folder is enough to repeat it."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mdabench.core.files import (
    MISSING,
    absolute,
    checksum,
    checksum_of,
    files_in,
    installed_package,
    write_atomically,
)
from mdabench.data.download import cache_folder
from mdabench.run.store import Store

# What would pass either limit goes by its checksum alone.
MOST_BYTES, MOST_BYTES_IN_ALL = 100 * 10**6, 500 * 10**6

_SECRET = re.compile(
    r"(^|[\W_])(credentials?|secrets?|tokens?|passw(or)?ds?|api_?keys?|env|netrc|id_rsa)([\W_]|$)|\.(pem|key)$",
    re.IGNORECASE,
)


def copy_of(store: Store, path: str, content: str) -> Path:
    """Where the folder holds that file, if it does. The original name tells a reader what it is."""
    return store.folder / "originals" / re.sub(r"\W", "", content)[:16] / Path(path).name


def paths_in(values: Iterable[object]) -> Iterator[str]:
    """The files that these parameters name, also in the form FILE#SHEET."""
    for value in values:
        if isinstance(value, list | tuple):
            yield from paths_in(value)
        elif isinstance(value, str | Path):
            for name in {str(value), str(value).rpartition("#")[0]} - {""}:
                if checksum(name) != MISSING and Path(name).is_file():
                    yield absolute(name)


@dataclass
class Originals:
    """Takes each file as soon as it is known, since it may be edited before the command ends."""

    store: Store
    checksums: dict[str, str] = field(default_factory=dict)
    _contents: dict[str, bytes] = field(default_factory=dict)
    _projects: set[Path] = field(default_factory=lambda: {Path.cwd()})
    _size: int = 0

    def add_sources(self, sources: Mapping[str, bytes]) -> None:
        """A plugin file and its helpers, as they were run."""
        for path, source in sources.items():
            self._projects.add(Path(path).parent)
            self.checksums[path] = checksum_of(source)
            if not _SECRET.search(Path(path).name):
                self._contents[path] = source

    def add_given(self, paths: Iterable[str | Path]) -> None:
        """Files or folders that the user or a plugin named."""
        for path in (file for given in paths for file in files_in(given)):
            self._projects.add(Path(path).parent)
            self._add(path, checksum(path), is_wanted=True)

    def add_opened(self, files: Mapping[str, str]) -> None:
        """Files that were seen to be read, with their checksums then. Only a project's own are copied."""
        for path, content in files.items():
            inside = [Path(path).relative_to(own) for own in self._projects if Path(path).is_relative_to(own)]
            is_visible = any(not any(part.startswith(".") for part in own.parts) for own in inside)
            if not Path(path).is_dir():
                self._add(path, content, is_wanted=is_visible)

    def _add(self, path: str, content: str, is_wanted: bool) -> None:
        if (
            content == MISSING
            or self.checksums.setdefault(path, content) != content
            or path in self._contents
        ):
            return
        if not (is_wanted and checksum(path) == content and _may_be_copied(Path(path))):
            return
        size = Path(path).stat().st_size
        if size <= MOST_BYTES and self._size + size <= MOST_BYTES_IN_ALL:
            self._size += size
            if checksum_of(data := Path(path).read_bytes()) == content:
                self._contents[path] = data

    def save(self) -> dict[str, str]:
        """Write the copies. Returns the checksum of every file, copied or not."""
        for path, data in self._contents.items():
            target = copy_of(self.store, path, self.checksums[path])
            if checksum(target) != self.checksums[path]:
                write_atomically(target, data)
        return dict(sorted(self.checksums.items()))


def _may_be_copied(path: Path) -> bool:
    """Not a credential, an installed program or a pinned download."""
    elsewhere: list[str | Path] = [
        "/bin",
        "/usr/bin",
        "/usr/local/bin",
        Path(sys.prefix, "bin"),
        cache_folder().absolute(),
    ]
    return not (
        _SECRET.search(path.name)
        or installed_package(str(path))
        or any(path.is_relative_to(folder) for folder in elsewhere)
    )
