"""The code that a plugin can reach: its source files, and the libraries that they import."""

import ast
import dis
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from mdabench.core import watch
from mdabench.core.arrays import digest
from mdabench.core.errors import HARNESS, InputError
from mdabench.core.files import checksum, checksum_of, files_in, plugin_packages
from mdabench.core.parameters import Option, is_plain
from mdabench.core.pickling import code_in, dumps
from mdabench.core.plugin_file import PluginFile, file_of, is_plugins

# Metrics are recomputed from the ranks table every time, so a change to them needs no refit.
_HARNESS_SOURCES = (
    *("algebra", "dates", "exchange", "folds", "ranks", "data/names", "data/matching"),
    *(f"core/{name}" for name in ("arrays", "attribute", "caching", "side_information", "training")),
    *(f"run/{name}" for name in ("fit", "inputs", "job", "ranking", "shortcut", "split", "tasks", "tuning")),
)


@dataclass
class Code:
    """What one plugin is made of, as far as that is known before it runs."""

    plugin: Option
    sources: dict[str, str] = field(default_factory=dict)
    """Path -> checksum, of its module and all that this imports, libraries apart."""
    frozen: set[str] = field(default_factory=set)
    """Those of the sources that travel with the tasks, so that no later edit reaches a worker."""
    inputs: dict[str, str] = field(default_factory=dict)
    """The same for its `input_files()`."""
    libraries: set[str] = field(default_factory=set)
    definitions: set[tuple[str, str]] = field(default_factory=set)
    """The keys of `watch.remembered` whose reads may have stayed in memory for it."""
    fingerprint: str = ""
    """It does not depend on where the files lie."""


@dataclass(frozen=True)
class _Outline:
    imports: list[tuple[int, str, str]]
    """(level, module, name) for each import, also inside functions. The name is empty for `import module`."""
    mentions: dict[str, set[str]]
    """Each top-level definition -> the names in it."""


@cache
def harness_fingerprint() -> str:
    """Of the code that turns a fold into ranks. Taken once, since this process imports it once."""
    return digest([checksum(HARNESS / f"{name}.py") for name in _HARNESS_SOURCES])


def code_of(plugin: Option) -> Code:
    """Follows the imports of a plugin's classes and of the objects given to it as parameters."""
    crawl, pickles = _Crawl(Code(plugin), file_of(type(plugin))), []
    objects = [value for value in plugin.parameters().values() if not is_plain(value)]
    for cls in type(plugin).__mro__:
        module = sys.modules.get(cls.__module__)
        if cls.__module__ == "__main__" or "<locals>" in cls.__qualname__ or not (module or crawl.file):
            # A script's or notebook's class may depend on variables around it; its pickle holds those too.
            objects.append(cls)
            pickles.append(digest(dumps(cls)))
        else:
            crawl.add_definition(cls)
    for part in code_in(objects):
        crawl.add_definition(part)
    code = crawl.finished()
    code.inputs = {file: checksum(file) for path in plugin.input_files() for file in files_in(path)}
    named = [
        sorted((Path(path).name, found) for path, found in code.sources.items()),
        [*code.inputs.values()],
    ]
    code.fingerprint = digest(pickles, named)
    return code


@dataclass
class _Crawl:
    code: Code
    file: PluginFile | None
    names: set[str] = field(default_factory=lambda: {watch.TOP_LEVEL})
    helpers: set[str] = field(default_factory=set)
    """The plugin file itself, and the modules and packages that are its helpers."""
    outlines: dict[str, _Outline] = field(default_factory=dict)

    def add_definition(self, part: FunctionType | type | ModuleType) -> None:
        if isinstance(part, ModuleType):
            self._add_module(part.__name__)
            return
        top = part.__qualname__.partition(".")[0]
        self.names.add(top)
        module = sys.modules.get(part.__module__)
        if module and self.file and getattr(module, "__file__", None) == str(self.file.path):
            self.helpers.add(str(self.file.path))
            self._add_source(str(self.file.path), "")
        elif part.__module__ != "__main__" and "<locals>" not in part.__qualname__:
            self._add_module(part.__module__)
        elif isinstance(part, FunctionType):  # its pickle holds its code, but not what that imports
            self.code.definitions.add((part.__code__.co_filename, top))
            self.names.update(part.__code__.co_names)
            for name in _imported_by(part.__code__):
                self._add_module(name)

    def finished(self) -> Code:
        waiting = set(self.names)
        while waiting:
            name = waiting.pop()
            for path, outline in self.outlines.items():
                if name in outline.mentions:
                    self.code.definitions.add((path, name))
                    waiting |= outline.mentions[name] - self.names
                    self.names |= outline.mentions[name]
        return self.code

    def _add_module(self, name: str, through_packages: bool = False) -> bool:
        """Return whether it is a module. `import a.b` also lets code reach all that `a` imports."""
        top = name.partition(".")[0]
        if top in ("mdabench", "__main__", "") or top in sys.stdlib_module_names:
            return True
        specs = self._specs(name)
        if not specs or not is_plugins(specs[0]):
            self.code.libraries.add(top)  # one that is not installed counts too: code may do without it
            return True
        for spec in (spec for spec in specs if spec.origin):
            if spec.name == name or through_packages:
                self._add_source(str(spec.origin), spec.parent or "")
            elif plugin_packages().get(top) != "mdabench":  # a bundled __init__.py only lists its plugins
                self._read(str(spec.origin))
        return specs[-1].name == name

    def _specs(self, name: str) -> list[ModuleSpec]:
        """Of each package on the way to the module, and of the module. Nothing is imported."""
        top, *rest = name.split(".")
        if spec := self.file.helper(top) if self.file else None:
            self.helpers.update(spec.submodule_search_locations or [str(spec.origin)])
        if spec is None and top in sys.modules and (source := vars(sys.modules[top]).get("__file__")):
            spec = sys.modules[top].__spec__ or ModuleSpec(top, None, origin=source)
        specs = [spec] if (spec := spec or (None if top in sys.modules else find_spec(top))) else []
        for part in rest if specs else ():
            # By its last name alone: the finder would look a namespace package's parent up in sys.modules.
            if not (inner := PathFinder.find_spec(part, list(specs[-1].submodule_search_locations or ()))):
                break
            inner.name = f"{specs[-1].name}.{part}"
            specs.append(inner)
        return specs

    def _add_source(self, path: str, package: str) -> None:
        if path in self.outlines:
            return
        self.outlines[path] = _outline(self._read(path))
        for level, module, name in self.outlines[path].imports:
            parents = package.split(".")[: package.count(".") + 2 - level] if level else []
            module = ".".join(filter(None, [*parents, module]))
            if not name or not self._add_module(f"{module}.{name}"):
                self._add_module(module, through_packages=not name)

    def _read(self, path: str) -> bytes:
        file = self.file if any(map(Path(path).is_relative_to, self.helpers)) else None
        source = file.source(path) if file else Path(path).read_bytes()
        found = self.code.sources[path] = checksum_of(source)
        if file:
            self.code.frozen.add(path)
        elif watch.modules.get(path, found) not in (found, watch.UNKNOWN):
            raise InputError(
                f"{path} was edited after this Python process imported it, so its old code would run. "
                "Restart Python, or reload the module."
            )
        return source


@cache
def _outline(source: bytes) -> _Outline:
    outline = _Outline([], {watch.TOP_LEVEL: set()})
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError):  # compiled, or never imported: its bytes still count
        return outline
    for statement in statements:
        nodes = list(ast.walk(statement))
        outline.imports.extend(found for node in nodes for found in _imports_in(node))
        mentions = outline.mentions.setdefault(getattr(statement, "name", watch.TOP_LEVEL), set())
        mentions.update(node.id for node in nodes if isinstance(node, ast.Name))
        mentions.update(node.attr for node in nodes if isinstance(node, ast.Attribute))
        mentions.update(node.name for node in nodes if isinstance(node, ast.alias) and node.asname)
    return outline


def _imports_in(node: ast.AST) -> Iterable[tuple[int, str, str]]:
    match node:
        case ast.Import(names=names):
            return [(0, alias.name, "") for alias in names]
        case ast.ImportFrom(module=module, names=names, level=level):
            return [(level, module or "", alias.name) for alias in names]
        case ast.Call(
            func=ast.Attribute(attr="import_module") | ast.Name(id="import_module" | "__import__"),
            args=[ast.Constant(value=str(name))],
        ):
            return [(0, name, "")]
    return []


def _imported_by(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _imported_by(inner)
