"""The pluggy hooks. A package implements any of them behind an `mdabench` entry point."""

import time

import pluggy

STARTED = time.time()
"""No plugin can have been imported before this."""

hookspec = pluggy.HookspecMarker("mdabench")
hookimpl = pluggy.HookimplMarker("mdabench")


@hookspec
def mdabench_datasets() -> list[type]:  # type: ignore[empty-body]
    """Dataclasses with `load() -> Dataset`."""


@hookspec
def mdabench_similarities() -> list[type]:  # type: ignore[empty-body]
    """Dataclasses with `compute(train, side) -> matrix`."""


@hookspec
def mdabench_predictors() -> list[type]:  # type: ignore[empty-body]
    """Dataclasses with `score(train) -> matrix`."""
