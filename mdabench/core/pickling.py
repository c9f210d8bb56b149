"""Pickles that carry the code of plugin files and scripts, which a worker could not import."""

import functools
import io
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

_CACHED_FUNCTION = type(functools.cache(len))


def dumps(value: object) -> bytes:
    """A pickle that holds the code of plugin files and scripts too."""
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()


def code_in(value: object) -> list[FunctionType | type | ModuleType]:
    """The functions, classes and modules that the value's pickle holds or refers to."""
    pickler = _Pickler(io.BytesIO())
    pickler.dump(value)
    return pickler.code


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, buffer: io.BytesIO) -> None:
        super().__init__(buffer)
        self.code: list[FunctionType | type | ModuleType] = []

    def reducer_override(self, value: Any) -> Any:
        """cloudpickle sends a function under `@functools.cache` by name, even from a module sent by value."""
        is_cached = isinstance(value, _CACHED_FUNCTION)
        if is_cached or isinstance(value, FunctionType | type | ModuleType):
            self.code.append(value.__wrapped__ if is_cached else value)
        if is_cached and value.__module__ in {"__main__", *cloudpickle.list_registry_pickle_by_value()}:
            return _cache_again, (value.__wrapped__, *value.cache_parameters().values())
        return super().reducer_override(value)


def _cache_again(function: Callable[..., Any], maxsize: int | None, typed: bool) -> Callable[..., Any]:
    return functools.lru_cache(maxsize, typed)(function)
