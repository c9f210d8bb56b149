"""Imports a `--plugin` file so that its code travels with each task: a worker could not import it."""

import functools
import io
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from mdabench.core.arrays import digest

_CACHED_FUNCTION = type(functools.cache(len))


def import_file(path: Path) -> ModuleType:
    """Run the file afresh. Like a script, it may import the modules beside it."""
    source = path.read_bytes()
    module = ModuleType(f"{path.stem.replace('.', '_')}_{digest(source)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    for name, loaded in list(sys.modules.items()):
        file = vars(loaded).get("__file__") if isinstance(loaded, ModuleType) else None
        if file and Path(file).parent == path.parent and loaded.__name__ == name != "__main__":
            cloudpickle.register_pickle_by_value(loaded)
    return module


def dumps(value: object) -> bytes:
    """A pickle that holds the code of plugin files and scripts too."""
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """cloudpickle sends a function under `@functools.cache` by name, even from a module sent by value."""
        by_value = cloudpickle.list_registry_pickle_by_value
        if isinstance(value, _CACHED_FUNCTION) and value.__module__ in {"__main__", *by_value()}:
            return _cache_again, (value.__wrapped__, *value.cache_parameters().values())
        return super().reducer_override(value)


def _cache_again(function: Callable[..., Any], maxsize: int | None, typed: bool) -> Callable[..., Any]:
    return functools.lru_cache(maxsize, typed)(function)
