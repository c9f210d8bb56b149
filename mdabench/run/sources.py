"""Fingerprints of the code that decides a run's result, and the versions that it ran on."""

import ast
import platform
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points, version
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from mdabench.core.arrays import digest
from mdabench.core.errors import HARNESS
from mdabench.core.hooks import STARTED
from mdabench.core.parameters import Option
from mdabench.core.pickling import dumps

_INSTALLED = {"site-packages", "dist-packages"}
# Metrics are recomputed from the ranks table every time, so a change to them needs no refit.
_HARNESS_SOURCES = (
    *("algebra", "exchange", "data/names", "core/training", "core/attribute", "core/side_information"),
    *(f"run/{name}" for name in ("fit", "inputs", "job", "ranking", "shortcut", "split", "tasks", "tuning")),
)


@dataclass
class Sources:
    """Reads each file once a command."""

    _digests: dict[Path, str] = field(default_factory=dict)
    _imports: dict[Path, set[str]] = field(default_factory=dict)
    _classes: dict[type, str] = field(default_factory=dict)

    def of_harness(self) -> str:
        return self._of_files(HARNESS / f"{name}.py" for name in _HARNESS_SOURCES)

    def of_plugin(self, plugin: Option) -> str:
        """Of its package (or lone file), the code other than libraries that this imports, and its inputs."""
        cls = type(plugin)
        if cls not in self._classes:
            self._classes[cls] = digest([self._of_definition(base) for base in cls.__mro__])
        return digest(self._classes[cls], self._of_files(plugin.input_files()))

    def _of_definition(self, cls: type) -> str:
        module = sys.modules.get(cls.__module__)
        package = cls.__module__.partition(".")[0]
        if package == "__main__" or "<locals>" in cls.__qualname__ or module is None:
            # A script's or notebook's class may depend on variables around it; its pickle holds those too.
            return digest(dumps(cls))
        # A plugin file has no spec. Every command runs it afresh, so it is never stale.
        afresh = [] if module.__spec__ else [Path(str(module.__file__))]
        files = self._with_imports(afresh or _own_files(package) or _defining_file(module))
        # A module edited while this process runs may not be the code in memory, so no other process may
        # reuse the result.
        edited = any(STARTED < file.stat().st_mtime <= time.time() for file in files if file not in afresh)
        return digest(sorted(map(self._of_path, files)), STARTED if edited else None)

    def _with_imports(self, start: list[Path]) -> set[Path]:
        files, packages, waiting = set(start), set[str](), list(start)
        while waiting:
            file = waiting.pop()
            if file not in self._imports:
                self._imports[file] = _imported_by(file)
            for package in self._imports[file] - packages:
                packages.add(package)
                new = set(_own_files(package)) - files
                files |= new
                waiting += new
        return files

    def _of_files(self, paths: Iterable[Path]) -> str:
        return digest([self._of_path(Path(path)) for path in paths])

    def _of_path(self, path: Path) -> str:
        if path not in self._digests:
            if path.is_dir():
                inside = sorted(file for file in path.rglob("*") if file.is_file())
                self._digests[path] = digest([(file.name, self._of_path(file)) for file in inside])
            else:
                self._digests[path] = digest(path.read_bytes()) if path.is_file() else "missing"
        return self._digests[path]


def _imported_by(file: Path) -> set[str]:
    """The top-level packages that a file imports anywhere, also inside functions."""
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (SyntaxError, ValueError):  # compiled, or never imported: its bytes still count
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return {name.partition(".")[0] for name in names}


def _own_files(package: str) -> list[Path]:
    """A package's sources. None for the standard library, the harness, and installed non-plugins."""
    if package in ("mdabench", "__main__") or package in sys.stdlib_module_names:
        return []
    spec = find_spec(package)
    places = [Path(p) for p in spec.submodule_search_locations or [spec.origin or ""] if p] if spec else []
    own = [p for p in places if package in _plugin_packages() or not _INSTALLED.intersection(p.parts)]
    return [file for place in own for file in (place.rglob("*.py") if place.is_dir() else [place])]


def _defining_file(module: ModuleType) -> list[Path]:
    """For a class of an installed package with no entry point."""
    file = getattr(module, "__file__", None)
    return [Path(file)] if file and not module.__name__.startswith("mdabench.") else []


@cache
def _plugin_packages() -> set[str]:
    return {entry.module.partition(".")[0] for entry in entry_points(group="mdabench")}


@cache
def versions() -> dict[str, str]:
    names = ("mdabench", "numpy", "scipy", "pandas", "scikit-learn")
    return {"python": platform.python_version(), **{name: version(name) for name in names}}
