"""The installed libraries that a run used, and whether they are still the same."""

import os
import platform
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from importlib.metadata import PackageNotFoundError, distribution, packages_distributions, version
from importlib.util import find_spec
from pathlib import Path

import psutil

from mdabench.core.arrays import digest
from mdabench.core.files import MISSING, checksum, files_in, plugin_packages

# The harness itself computes with these, under the names that they are imported and installed by.
_ALWAYS = {"numpy": "numpy", "scipy": "scipy"}
_REPORTED = ("mdabench", "numpy", "scipy", "pandas", "scikit-learn")


@cache
def versions() -> dict[str, str]:
    """Of Python, mdabench and the libraries that every run has."""
    return {"python": platform.python_version(), **{name: version(name) for name in _REPORTED}}


def plugin_versions(plugins: Iterable[object]) -> dict[str, str]:
    """Of the installed packages that these plugins come from."""
    packages = {type(plugin).__module__.partition(".")[0] for plugin in plugins}
    names = {name for package, name in plugin_packages().items() if package in packages} - {"mdabench"}
    return {name: installed_version(name) for name in sorted(names)}


def installed_version(name: str) -> str:
    """Of a distribution, or of "python"."""
    try:
        return platform.python_version() if name == "python" else version(name)
    except (PackageNotFoundError, ValueError):
        return MISSING


class Libraries:
    """Looks at each library once a command. A library is named as "IMPORTED NAME:DISTRIBUTION"."""

    def __init__(self) -> None:
        self.state = cache(self._state)
        self._used = cache(self._with_requirements)

    def used(self, imported: Iterable[str]) -> dict[str, str]:
        """These libraries and those that they require, each with its state."""
        names = {"python:python", *(f"{package}:{name}" for package, name in _ALWAYS.items())}
        for package in set(imported) - _ALWAYS.keys():
            names |= self._used(package)
        return {name: self.state(name) for name in sorted(names)}

    @cached_property
    def _distributions(self) -> dict[str, str]:
        return {package: names[0] for package, names in packages_distributions().items()}

    def _with_requirements(self, package: str) -> set[str]:
        found, waiting = set[str](), [package]
        while waiting:
            package = waiting.pop()
            name = self._distributions.get(package, "")
            if f"{package}:{name}" in found or name == "mdabench":
                continue
            found.add(f"{package}:{name}")
            lines = distribution(name).requires or [] if name else []
            required = {_plain(re.split(r"[^\w.-]", line)[0]) for line in lines if "extra" not in line}
            waiting += [own for own, other in self._distributions.items() if _plain(other) in required]
        return found

    def _state(self, library: str) -> str:
        """Its version, and a fingerprint that also changes with another build or an edit by hand."""
        package, _, name = library.partition(":")
        if name == "python":
            return platform.python_version()
        places = _places(package)
        if (number := installed_version(name) if name else MISSING) == MISSING:
            return f"{MISSING} {digest([checksum(file) for place in places for file in files_in(place)])}"
        installed = distribution(name)
        record = [
            line for line in (installed.read_text("RECORD") or "").splitlines() if _is_code(line, package)
        ]
        listings = Path(str(installed.locate_file(""))).glob(f"*-{number}.*-info/*")
        times = [
            path.stat().st_mtime for path in listings if _plain(path.parent.name).startswith(_plain(name))
        ]
        since = max(times, default=0.0)
        edited = {path: time for place in places for path, time in _times(place) if time > since}
        # This process may hold the code from before a change, so no other may take its results.
        started = psutil.Process().create_time()
        process = started if max([since, *edited.values()]) > started + 1 else None
        return f"{number} {digest(sorted(record), [checksum(path) for path in sorted(edited)], process)}"


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _is_code(line: str, package: str) -> bool:
    return line.startswith((f"{package}/", f"{package}.")) and "__pycache__" not in line


def _places(package: str) -> list[str]:
    try:
        spec = find_spec(package)
    except (ImportError, ValueError):
        return []
    if spec is None:
        return []
    return list(spec.submodule_search_locations or filter(None, [spec.origin]))


def _times(place: str) -> Iterator[tuple[str, float]]:
    """When each source file of a library was last changed."""
    if not Path(place).is_dir():
        yield from [(place, Path(place).stat().st_mtime)] if Path(place).exists() else []
        return
    with os.scandir(place) as entries:
        for entry in entries:
            if entry.name.endswith((".py", ".so", ".pyd")):
                yield entry.path, entry.stat().st_mtime
            elif entry.name not in ("__pycache__", "tests", "include") and entry.is_dir():
                yield from _times(entry.path)
