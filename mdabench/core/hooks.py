"""The pluggy hooks. A package implements any of them behind an `mdabench` entry point."""

# mypy: disable-error-code="empty-body"

from collections.abc import Mapping, Sequence
from typing import Any

import pluggy

from mdabench.core.arrays import Side
from mdabench.core.dataset import Dataset, PairList

hookspec = pluggy.HookspecMarker("mdabench")
hookimpl = pluggy.HookimplMarker("mdabench")


@hookspec
def mdabench_datasets() -> list[type]:
    """Subclasses of `DatasetLoader`."""


@hookspec
def mdabench_similarities() -> list[type]:
    """Subclasses of `Similarity`."""


@hookspec
def mdabench_predictors() -> list[type]:
    """Subclasses of `Predictor`."""


@hookspec
def mdabench_protocols() -> list[type]:
    """Subclasses of `Protocol`."""


@hookspec
def mdabench_metrics() -> list[type]:
    """Subclasses of `Metric`."""


@hookspec(firstresult=True)
def mdabench_vocabulary() -> Any:
    """The `Vocabulary` of the public databases."""


@hookspec(firstresult=True)
def mdabench_read_dataset(options: Any, vocabulary: Any, more_names: Mapping[Side, Sequence[str]]) -> Dataset:
    """The files that a `FileOptions` names. `vocabulary` is a `VocabularySource`."""


@hookspec(firstresult=True)
def mdabench_read_pairs(options: Any) -> PairList:
    """A file of pairs, spelt as it spells them."""


@hookspec(firstresult=True)
def mdabench_read_features(path: str, dataset: Dataset, side: Side) -> tuple[Any, list[str]]:
    """A file of features as a row for each name, and notes on how it was read."""
