"""The checks for protocols."""

from unittest import SkipTest

from mdabench.core.arrays import SIDES
from mdabench.core.dataset import Dataset
from mdabench.core.errors import PluginError, unknown_name
from mdabench.core.plugins import Protocol
from mdabench.folds import hidden_cells
from mdabench.run.ranking import as_mask
from mdabench.run.split import split_of


def splits(protocol: Protocol, dataset: Dataset) -> None:
    split = split_of(protocol, dataset, seed=0)
    if split.tests_known_pairs and not split.ranker.known[split.tested].all():
        raise PluginError("it tests both known and unknown cells. Are its rows and columns in step?")


def repeatable(protocol: Protocol, dataset: Dataset) -> None:
    if split_of(protocol, dataset, seed=0).fingerprint != split_of(protocol, dataset, seed=0).fingerprint:
        raise PluginError("the same seed gives different folds. Draw random numbers from `rng`.")


def cold_side_is_hidden(protocol: Protocol, dataset: Dataset) -> None:
    if protocol.cold_side is None:
        raise SkipTest("it has no cold side")
    axis, split = SIDES.index(protocol.cold_side), split_of(protocol, dataset, seed=0)
    for number, fold in enumerate(split.folds, 1):
        training = split.ranker.known & ~as_mask(hidden_cells(fold), dataset.shape)
        if training.take((fold.rows, fold.columns)[axis], axis).any():
            raise PluginError(f"in fold {number}, a tested {protocol.cold_side} keeps a training pair.")


def series_names_parameters(protocol: Protocol, dataset: Dataset) -> None:
    if not protocol.series:
        raise SkipTest("it has no series")
    if unknown := [axis.parameter for axis in protocol.series if axis.parameter not in protocol.parameters()]:
        raise unknown_name("parameter in the series:", unknown[0], protocol.parameters())
