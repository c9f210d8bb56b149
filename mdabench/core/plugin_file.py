"""A `--plugin` file with its helpers: the modules beside it, or in a folder that it adds to `sys.path`."""

import functools
import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from mdabench.core.arrays import digest
from mdabench.core.files import owner, plugin_packages
from mdabench.core.watch import watching

# The methods through which the harness enters a plugin.
_METHODS = (
    *("score", "compute", "load", "split", "per_pair", "prepare", "leave_one_out"),
    *("later_release", "evidence", "input_files", "__post_init__"),
)

_entered: list["PluginFile"] = []


class PluginFile:
    """Its helpers are importable only while its own code runs, so two files can each have a `utils.py`.

    Each source is read once, so an edit during a command changes neither its results nor their record.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.folders = [str(path.parent)]
        self.sources: dict[str, bytes] = {}
        self._modules: dict[str, ModuleType] = {}
        self._names: set[str] = set()
        self._shadowed: dict[str, ModuleType] = {}
        self._outer_path: list[str] = []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_modules": {}, "_shadowed": {}, "_outer_path": []}

    def source(self, path: str) -> bytes:
        """The file itself or a helper, as this command first saw it."""
        if path not in self.sources:
            self.sources[path] = Path(path).read_bytes()
        return self.sources[path]

    def run(self) -> ModuleType:
        """Run the file afresh. Its code then travels with each task: a worker could not import it."""
        source = self.source(str(self.path))
        module = ModuleType(f"{self.path.stem.replace('.', '_')}_{digest(source, self.folders)}")
        module.__file__ = str(self.path)
        sys.modules[module.__name__] = module
        beside = {entry.name.removesuffix(".py") for entry in self.path.parent.iterdir()}
        taken = {name for name in beside & sys.modules.keys() - {"__main__"} if self.helper(name)}
        self._names = {name for name in sys.modules if name.partition(".")[0] in taken}
        with self.entered(), watching():
            exec(compile(source, self.path, "exec", dont_inherit=True), vars(module))
            for name in {module.__name__, *self._names} & sys.modules.keys():
                cloudpickle.register_pickle_by_value(sys.modules[name])
        return module

    def adopt(self, cls: Any) -> None:
        """Let the methods of one of its classes import its helpers."""
        cls._plugin_file = self
        for name in _METHODS:
            if inspect.isfunction(method := inspect.getattr_static(cls, name, None)) and (
                owner(method.__code__.co_filename) != "harness"
            ):
                setattr(cls, name, _within(self, method))

    def helper(self, name: str) -> ModuleSpec | None:
        """The helper that `import name` gives. Python's own modules and installed ones come first."""
        if name in sys.stdlib_module_names or name in ("mdabench", *plugin_packages()):
            return None
        if not (found := PathFinder.find_spec(name, [*self._added(), *self.folders])):
            return None
        usual = PathFinder.find_spec(name, self._outer_path or sys.path)
        is_installed = usual and not is_plugins(usual)
        return None if is_installed or (usual and usual.origin and not found.origin) else found

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """For `sys.meta_path`."""
        is_in_helper = name.partition(".")[0] in self._names
        spec = self.helper(name) if path is None else is_in_helper and PathFinder.find_spec(name, path)
        if not spec or (spec.origin and not is_plugins(spec)):
            return None
        self._names.add(name)
        if spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.origin, self)
        return spec

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Meanwhile, its helpers can be imported, and those of other plugin files cannot."""
        if _entered:
            _entered[-1]._leave()
        _entered.append(self)
        self._enter()
        try:
            yield
        finally:
            _entered.pop()._leave()
            if _entered:
                _entered[-1]._enter()

    def _added(self) -> list[str]:
        """What `sys.path` has gained since it was entered. A library may extend it too, and keeps that."""
        new = [entry for entry in sys.path if entry not in self._outer_path] if self._outer_path else []
        return [entry for entry in new if entry in self.folders or owner(f"{entry}/x") == "plugin"]

    def _enter(self) -> None:
        self._shadowed = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(self._modules)
        self._outer_path = list(sys.path)
        sys.path += [folder for folder in self.folders if folder not in sys.path]
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def _leave(self) -> None:
        sys.meta_path.remove(self)
        added = self._added()
        self.folders = list(dict.fromkeys([*added, *self.folders]))
        sys.path[:], self._outer_path = [entry for entry in sys.path if entry not in added], []
        self._modules = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(self._shadowed)


class _Loader(SourceFileLoader):
    """Python's cached bytecode would miss an edit that keeps a file's size, within one second."""

    def __init__(self, name: str, path: str, file: PluginFile) -> None:
        super().__init__(name, path)
        self.file = file

    def get_code(self, fullname: str | None) -> CodeType:
        return compile(self.file.source(self.path), self.path, "exec", dont_inherit=True)


def _within(file: PluginFile, function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        with file.entered():
            result = function(*arguments, **keywords)
            if inspect.isgenerator(result):  # a protocol's folds
                return iter(list(result))
        return _within(file, result) if inspect.isfunction(result) else result  # a shortcut

    return call


def is_plugins(spec: ModuleSpec) -> bool:
    """Whether a module is a plugin's own, and not Python's, a library's or mdabench's."""
    places = [spec.origin] if spec.origin else spec.submodule_search_locations or []
    return all(owner(place) == "plugin" for place in places)


def file_of(cls: type) -> PluginFile | None:
    """The `--plugin` file that a class comes from, if it does."""
    return getattr(cls, "_plugin_file", None)
