"""Finds plugins: installed entry points, and the classes of `--plugin` files."""

import dataclasses
import inspect
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import cloudpickle
import pluggy

from mdabench.core import hooks
from mdabench.core.errors import InputError, PluginError
from mdabench.core.interfaces import DatasetLoader, Predictor, Similarity
from mdabench.core.parameters import Option
from mdabench.core.plugin_files import import_file

_KINDS: dict[str, tuple[type[Option], str]] = {
    "datasets": (DatasetLoader, "load"),
    "similarities": (Similarity, "compute"),
    "predictors": (Predictor, "score"),
}


@dataclass
class Registry:
    """Plugin classes by name, and why any plugin could not be loaded."""

    datasets: dict[str, type[DatasetLoader]] = field(default_factory=dict)
    similarities: dict[str, type[Similarity]] = field(default_factory=dict)
    predictors: dict[str, type[Predictor]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    broken_files: list[Path] = field(default_factory=list)
    file_predictors: list[str] = field(default_factory=list)
    """The predictors that came from `--plugin` files."""

    def add(self, kind: str, cls: type) -> str:
        """Register a class as one of "datasets", "similarities" or "predictors"; return its name."""
        base, method = _KINDS[kind]
        if not inspect.isclass(cls) or not _implements(cls, kind):
            raise InputError(f"{cls!r} must be a class that defines {method}().")
        if "__dataclass_fields__" not in vars(cls) and set(inspect.get_annotations(cls)) - set(dir(base)):
            raise InputError(f"{cls.__name__} has parameters, so it needs the @dataclass decorator.")
        plugin: Any = cls if issubclass(cls, base) else _with_base(cls, base)
        if kind == "similarities":
            _check_usable(plugin)
        table = getattr(self, kind)
        other = table.setdefault(plugin.name, plugin)
        if other is not plugin and other.__bases__ != (cls, base):
            raise InputError(f"The name '{plugin.name}' is already taken by {other.__module__}.")
        return str(plugin.name)

    def default_similarities(self) -> dict[str, Similarity]:
        return {name: cls() for name, cls in self.similarities.items()}


def load_registry(files: Iterable[str | Path] = ()) -> Registry:
    """Every installed plugin, and those in the given files. One that is broken stops no other."""
    registry = Registry()
    # Bundled plugins come first, so that no other package can take the yardstick's name.
    for entry in sorted(
        entry_points(group="mdabench"), key=lambda e: getattr(e.dist, "name", "") != "mdabench"
    ):
        try:
            _call_hooks(entry.load(), registry)
        except (Exception, SystemExit) as error:
            registry.problems.append(
                f"Plugin '{entry.name}' ({entry.value}) was not loaded: {_describe(error)}"
            )
    for path in dict.fromkeys(Path(file).resolve() for file in files):
        _add_file(path, registry)
    return registry


def _call_hooks(module: object, registry: Registry) -> None:
    manager = pluggy.PluginManager("mdabench")
    manager.add_hookspecs(hooks)
    manager.register(module)
    manager.check_pending()  # a misspelt hook is an error, not an empty plugin
    for kind in _KINDS:
        for classes in getattr(manager.hook, f"mdabench_{kind}")():
            for cls in classes:
                registry.add(kind, cls)


def _add_file(path: Path, registry: Registry) -> None:
    if not path.is_file():
        raise InputError(f"No plugin file at {path}.")
    try:
        module = import_file(path)
    except (Exception, SystemExit) as error:
        registry.problems.append(f"Plugin file {path} was not loaded: {_describe(error)}")
        registry.broken_files.append(path)
        return
    own = [c for c in vars(module).values() if inspect.isclass(c) and c.__module__ == module.__name__]
    plugins = [
        c for c in dict.fromkeys(own) if dataclasses.is_dataclass(c) and not c.__name__.startswith("_")
    ]
    found = [(kind, cls) for cls in plugins for kind in _KINDS if _implements(cls, kind)]
    if not found:
        raise InputError(f"{path} holds no dataclass with a score(), compute() or load() method.")
    for kind, cls in found:
        try:
            name = registry.add(kind, cls)
        except PluginError as error:
            registry.problems.append(f"Part of the plugin file {path} was not loaded: {error}")
            registry.broken_files.append(path)
            continue
        if kind == "predictors":
            registry.file_predictors.append(name)


def _check_usable(cls: Any) -> None:
    """Any method may ask for any similarity by name, so every run builds each and sends it to workers."""
    try:
        cloudpickle.dumps(cls())
    except Exception as error:
        raise PluginError(
            f"similarity '{cls.name}' must work with its defaults and be picklable ({_describe(error)})"
        ) from error


def _implements(cls: type, kind: str) -> bool:
    base, method = _KINDS[kind]
    return getattr(cls, method, None) not in (None, getattr(base, method))


def _with_base(cls: type, base: type[Option]) -> type:
    """A plain dataclass with the right method is a plugin too; this gives it the defaults of its kind."""
    kept = {key: vars(cls)[key] for key in ("name", "__doc__", "__module__") if key in vars(cls)}
    return type(cls.__name__, (cls, base), kept)


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
