"""One fit in a new process, where the plugin has seen no other fold and its loading can be watched."""

import inspect
import runpy
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from unittest import SkipTest, mock

import cloudpickle
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from mdabench.core.dataset import Dataset
from mdabench.evaluation.audit.trial import Output, Trial
from mdabench.evaluation.fit import describe_failure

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
        module = type(trial.plugin).__module__
        by_value = module in cloudpickle.list_registry_pickle_by_value()
        self.file = sys.modules[module].__file__ if by_value else None
        try:
            self.snapshot: bytes | str = cloudpickle.dumps(trial)
        except Exception as error:
            self.snapshot = describe_failure(error)

    def fit(self) -> FreshFit:
        if isinstance(self.snapshot, str):
            return FreshFit(failure=self.snapshot)
        with ProcessPoolExecutor(max_workers=1) as process:
            job = process.submit(_fit, self.snapshot, self.file, self.trial.fixed_similarities())
            try:
                result: FreshFit = job.result()
            except BrokenProcessPool:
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


def _fit(snapshot: bytes, file: str | None, fixed: dict[Any, Any]) -> FreshFit:
    try:
        with _watching() as loaded:
            if file:  # a pickle holds what the file's top-level code made, but does not run it
                runpy.run_path(file)
            trial: Trial = cloudpickle.loads(snapshot)
            for matrix in fixed.values():
                matrix.setflags(write=False)
            trial.context.cache.update(fixed)
            output = trial.fit(trial.folds[FOLD])
    except (Exception, SystemExit) as error:
        return FreshFit(failure=describe_failure(error))
    hidden = _named(trial.dataset, trial.folds[FOLD].rows, trial.folds[FOLD].columns)
    holds = {own.name or "unnamed": bool(hidden & _named(own, *own.associations.nonzero())) for own in loaded}
    return FreshFit(output, loaded=holds)


@contextmanager
def _watching() -> Iterator[list[Dataset]]:
    """Collects each Dataset that a dataset plugin's `load` makes, as under `mdabench.load_dataset`."""
    loaded: list[Dataset] = []
    validate = Dataset.__post_init__

    def note(dataset: Dataset) -> None:
        validate(dataset)
        if any(frame.f_code.co_name == "load" for frame, _ in traceback.walk_stack(inspect.currentframe())):
            loaded.append(dataset)

    with mock.patch.object(Dataset, "__post_init__", note):
        yield loaded


def _named(dataset: Dataset, rows: Any, columns: Any) -> set[tuple[str, str]]:
    return {(dataset.mirnas[i], dataset.diseases[j]) for i, j in zip(rows, columns, strict=True)}
