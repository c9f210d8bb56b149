"""Finds plugins: installed entry points, and the classes of `--plugin` files."""

import dataclasses
import inspect
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, NamedTuple

import pluggy

from mdabench.core import hooks
from mdabench.core.errors import InputError, PluginError, plugin_code
from mdabench.core.parameters import Option
from mdabench.core.pickling import dumps
from mdabench.core.plugin_file import PluginFile
from mdabench.core.plugins import DatasetLoader, Metric, Predictor, Protocol, check_declarations
from mdabench.core.training import Similarity


class Kind(NamedTuple):
    plural: str
    """Names the kind's hook and its table in the registry."""
    base: type[Option]
    methods: tuple[str, ...]
    """A plugin defines at least one of these."""


KINDS = {
    "dataset": Kind("datasets", DatasetLoader, ("load",)),
    "similarity": Kind("similarities", Similarity, ("compute",)),
    "predictor": Kind("predictors", Predictor, ("score",)),
    "protocol": Kind("protocols", Protocol, ("split",)),
    "metric": Kind("metrics", Metric, ("compute", "per_pair")),
}


@dataclass
class Registry:
    """Plugin classes by name, and why any plugin could not be loaded."""

    datasets: dict[str, type[DatasetLoader]] = field(default_factory=dict)
    similarities: dict[str, type[Similarity]] = field(default_factory=dict)
    predictors: dict[str, type[Predictor]] = field(default_factory=dict)
    protocols: dict[str, type[Protocol]] = field(default_factory=dict)
    metrics: dict[str, type[Metric]] = field(default_factory=dict)
    bundled: set[type] = field(default_factory=set)
    from_files: set[type] = field(default_factory=set)
    files: list[PluginFile] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    broken_files: list[Path] = field(default_factory=list)
    hooks: list[pluggy.HookRelay] = field(default_factory=list)

    def of(self, kind: str) -> dict[str, Any]:
        classes: dict[str, Any] = getattr(self, KINDS[kind].plural)
        return classes

    def add(self, kind: str, cls: type) -> type[Option]:
        """Register a class as one of `KINDS`, and return the class that stands for it."""
        base = KINDS[kind].base
        if not inspect.isclass(cls) or not _implements(cls, kind):
            raise InputError(f"{cls!r} must be a class that defines {KINDS[kind].methods[0]}().")
        if "__dataclass_fields__" not in vars(cls) and set(inspect.get_annotations(cls)) - set(dir(base)):
            raise InputError(f"{cls.__name__} has parameters, so it needs the @dataclass decorator.")
        plugin = cls if issubclass(cls, base) else _with_base(cls, base)
        check_declarations(plugin)
        if kind == "similarity":  # any method may ask for any similarity, so each is sent to the workers
            with plugin_code(f"similarity '{plugin.name}' must work with its defaults and be picklable: "):
                dumps(plugin())
        known: type[Option] = self.of(kind).setdefault(plugin.name, plugin)
        if known is not plugin and known.__bases__ != (cls, base):
            raise InputError(f"The name '{plugin.name}' is already taken by {known.__module__}.")
        return known

    def yardstick(self) -> Predictor:
        for cls in self.predictors.values():
            if cls.yardstick:
                return cls()
        raise InputError("No predictor is the yardstick. Reinstall mdabench.")

    def dated_yardstick(self) -> Predictor | None:
        return next((cls() for cls in self.predictors.values() if cls.dated_yardstick), None)

    def ask(self, hook: str, **arguments: object) -> Any:
        """The answer of the first plugin that has one."""
        for relay in self.hooks:
            if (answer := getattr(relay, hook)(**arguments)) is not None:
                return answer
        raise InputError(f"No plugin implements {hook}. Reinstall mdabench.")


def load_registry(files: Iterable[str | Path] = ()) -> Registry:
    """Every installed plugin, and those in the given files. One that is broken stops no other."""
    registry = Registry()
    entries = {
        entry: getattr(entry.dist, "name", "") == "mdabench" for entry in entry_points(group="mdabench")
    }
    # Bundled plugins come first, so that no other package can take their names or roles.
    for entry in sorted(entries, key=lambda entry: not entries[entry]):
        try:
            with plugin_code():
                classes = _add_module(entry.load(), registry)
        except (InputError, PluginError) as error:
            registry.problems.append(f"Plugin '{entry.name}' ({entry.value}) was not loaded: {error}")
        else:
            registry.bundled.update(classes if entries[entry] else ())
    for path in dict.fromkeys(Path(file).resolve() for file in files):
        _add_file(path, registry)
    return registry


def _add_module(module: object, registry: Registry) -> list[type]:
    manager = pluggy.PluginManager("mdabench")
    manager.add_hookspecs(hooks)
    manager.register(module)
    manager.check_pending()  # a misspelt hook is an error, not an empty plugin
    registry.hooks.append(manager.hook)
    offered = {kind: getattr(manager.hook, f"mdabench_{KINDS[kind].plural}")() for kind in KINDS}
    return [registry.add(kind, cls) for kind in KINDS for classes in offered[kind] for cls in classes]


def _add_file(path: Path, registry: Registry) -> None:
    if not path.is_file():
        raise InputError(f"No plugin file at {path}.")
    registry.files.append(file := PluginFile(path))
    try:
        with plugin_code():
            module = file.run()
    except (InputError, PluginError) as error:
        registry.problems.append(f"Plugin file {path} was not loaded: {error}")
        registry.broken_files.append(path)
        return
    own = [c for c in vars(module).values() if inspect.isclass(c) and c.__module__ == module.__name__]
    found = [(kind, cls) for cls in dict.fromkeys(own) for kind in _kinds_of(cls) if _implements(cls, kind)]
    if not found:
        raise InputError(f"{path} holds no dataclass with a score(), compute(), load() or split() method.")
    for cls in dict.fromkeys(cls for _, cls in found):
        file.adopt(cls)
    for kind, cls in found:
        try:
            registry.from_files.add(registry.add(kind, cls))
        except PluginError as error:
            registry.problems.append(f"Part of the plugin file {path} was not loaded: {error}")
            registry.broken_files.append(path)


def _kinds_of(cls: type) -> list[str]:
    """By its base class. A dataclass with none is a dataset, similarity or predictor by its method."""
    if not dataclasses.is_dataclass(cls) or cls.__name__.startswith("_"):
        return []
    by_base = [name for name, kind in KINDS.items() if issubclass(cls, kind.base)]
    return by_base or ["dataset", "similarity", "predictor"]


def _implements(cls: type, kind: str) -> bool:
    _, base, methods = KINDS[kind]
    return any(getattr(cls, method, None) not in (None, getattr(base, method)) for method in methods)


def _with_base(cls: type, base: type[Option]) -> type[Option]:
    """A plain dataclass with the right method is a plugin too; this gives it the defaults of its kind."""
    kept = {key: vars(cls)[key] for key in ("name", "__doc__", "__module__") if key in vars(cls)}
    return dataclass(type(cls.__name__, (cls, base), kept))
