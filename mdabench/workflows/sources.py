"""Fingerprints of the code that decides a run's result, and the versions that it ran on."""

import platform
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points, version
from pathlib import Path
from types import ModuleType

import cloudpickle

import mdabench
from mdabench.core.arrays import digest
from mdabench.core.hooks import STARTED

_HARNESS = Path(mdabench.__file__).parent
# Metrics are recomputed from the ranks table every time, so a change to them needs no refit.
_HARNESS_SOURCES = (
    "algebra.py",
    "core/training.py",
    *(f"evaluation/{name}.py" for name in ("fit", "job", "ranking", "shortcut", "tuning", "worker")),
)


@dataclass
class Sources:
    """Reads each file once a command."""

    _digests: dict[Path, str] = field(default_factory=dict)
    _classes: dict[type, str] = field(default_factory=dict)

    def of_harness(self) -> str:
        return self.of_files(_HARNESS / name for name in _HARNESS_SOURCES)

    def of_class(self, cls: type) -> str:
        """Of the package (or lone file) that defines a plugin, and of others' code that it imports."""
        if cls not in self._classes:
            parts = [self._of_definition(base) for base in cls.__mro__ if not _is_library(base.__module__)]
            self._classes[cls] = digest(parts)
        return self._classes[cls]

    def of_files(self, paths: Iterable[Path]) -> str:
        return digest([self._of_path(Path(path)) for path in paths])

    def _of_definition(self, cls: type) -> str:
        module = sys.modules.get(cls.__module__)
        if (
            cls.__module__ == "__main__"
            or "<locals>" in cls.__qualname__
            or not getattr(module, "__file__", None)
        ):
            # A script's or notebook's class may depend on variables around it; its pickle holds those too.
            return digest(cloudpickle.dumps(cls))
        files = sorted(_files_behind(cls.__module__.partition(".")[0]))
        # A module edited while this process runs may not be the code in memory, so no other process may
        # reuse the result. A plugin file itself is run afresh by every command.
        afresh = Path(str(module.__file__)) if module and module.__spec__ is None else None
        edited = any(STARTED < file.stat().st_mtime <= time.time() for file in files if file != afresh)
        return digest(self.of_files(files), STARTED if edited else None)

    def _of_path(self, path: Path) -> str:
        if path not in self._digests:
            if path.is_dir():
                inside = sorted(file for file in path.rglob("*") if file.is_file())
                self._digests[path] = digest([(file.name, self._of_path(file)) for file in inside])
            else:
                self._digests[path] = digest(path.read_bytes()) if path.is_file() else "missing"
        return self._digests[path]


def _files_behind(package: str) -> set[Path]:
    """A package's source files, and those of every non-library package that its modules import."""
    files: set[Path] = set()
    seen, waiting = set(), [package]
    while waiting:
        name = waiting.pop()
        if name in seen or name not in sys.modules:
            continue
        seen.add(name)
        top = sys.modules[name]
        if hasattr(top, "__path__"):
            files |= {file for folder in top.__path__ for file in Path(folder).rglob("*.py")}
        elif getattr(top, "__file__", None):
            files.add(Path(str(top.__file__)))
        for module in [m for key, m in list(sys.modules.items()) if key.partition(".")[0] == name]:
            for value in list(vars(module).values()):
                origin = (
                    value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
                )
                if isinstance(origin, str) and not _is_library(origin):
                    waiting.append(origin.partition(".")[0])
    return files


def _is_library(module: str) -> bool:
    """The standard library, the harness, and installed packages that are not plugins."""
    top = module.partition(".")[0]
    if top == "mdabench" or (top in sys.stdlib_module_names and top != "__main__"):
        return True
    installed = "-packages" in str(getattr(sys.modules.get(top), "__file__", ""))
    return installed and top not in _plugin_packages()


@cache
def _plugin_packages() -> set[str]:
    return {entry.module.partition(".")[0] for entry in entry_points(group="mdabench")}


@cache
def versions() -> dict[str, str]:
    names = ("mdabench", "numpy", "scipy", "pandas", "scikit-learn")
    return {"python": platform.python_version(), **{name: version(name) for name in names}}
