"""One fit in a new process, where the plugin has seen no other fold and its loading can be watched."""

import sys
import traceback
from collections.abc import Mapping
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from unittest import SkipTest

import cloudpickle
import loky

from mdabench.checks.trial import Output, Trial
from mdabench.core.dataset import DATASET_EVENT, Dataset
from mdabench.core.errors import InputError, PluginError, plugin_code
from mdabench.core.pickling import dumps
from mdabench.core.plugin_file import PluginFile, file_of

FOLD = 1
"""The fold that the new process fits. Other checks start with fold 0."""


@dataclass(frozen=True)
class FreshFit:
    output: Output | None = None
    failure: str = ""
    loaded: Mapping[str, bool] = field(default_factory=dict)
    """Each dataset that the plugin loaded -> whether it held any of the hidden pairs."""


class NewProcess:
    """Make it before the first fit: it keeps the plugin, and a plugin file's globals, as they are then."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.file = file.path if (file := file_of(type(trial.plugin))) else None
        try:
            with plugin_code():
                self.snapshot: bytes | str = dumps(trial)
        except PluginError as error:
            self.snapshot = str(error)

    def fit(self) -> FreshFit:
        if isinstance(self.snapshot, str):
            return FreshFit(failure=self.snapshot)
        with loky.ProcessPoolExecutor(max_workers=1) as process:
            job = process.submit(_fit, self.snapshot, self.file, self.trial.full._shared.cache)
            try:
                result: FreshFit = job.result()
            except BrokenExecutor:
                return FreshFit(failure="the process died")
        return result

    @cached_property
    def first(self) -> FreshFit:
        """Several checks share one fit, since starting a process is slow."""
        return self.fit()

    def output(self) -> Output:
        if self.first.output is None:
            raise SkipTest("it does not run in a new process")
        return self.first.output


def _fit(snapshot: bytes, file: Path | None, fixed: dict[Any, Any]) -> FreshFit:
    loaded = _watch_loads()
    try:
        with plugin_code():
            if file:  # a pickle holds what the file's top-level code made, but does not run it
                PluginFile(file).run()
            trial: Trial = cloudpickle.loads(snapshot)
        trial.full._shared.cache.update(fixed)
        output = trial.fit(trial.folds[FOLD])
    except (InputError, PluginError) as error:
        return FreshFit(failure=str(error))
    hidden = _named(trial.dataset, trial.folds[FOLD].rows, trial.folds[FOLD].columns)
    holds = {own.name or "unnamed": bool(hidden & _named(own, *own.associations.nonzero())) for own in loaded}
    return FreshFit(output, loaded=holds)


def _watch_loads() -> list[Dataset]:
    """For the rest of this process, collects each Dataset that a loader's `load` makes."""
    loaded: list[Dataset] = []

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == DATASET_EVENT and any(f.f_code.co_name == "load" for f, _ in traceback.walk_stack(None)):
            loaded.append(arguments[0])

    sys.addaudithook(note)
    return loaded


def _named(dataset: Dataset, rows: Any, columns: Any) -> set[tuple[str, str]]:
    return {(dataset.mirnas[i], dataset.diseases[j]) for i, j in zip(rows, columns, strict=True)}
