"""The checks for datasets. They share one load, since that can be slow."""

from collections.abc import Callable

import numpy as np

from mdabench.core.arrays import SIDES
from mdabench.core.dataset import Dataset
from mdabench.core.errors import PluginError
from mdabench.core.interfaces import DatasetLoader
from mdabench.evaluation.protocols import Kfold
from mdabench.testing.similarities import check_matrix


def load(loader: DatasetLoader) -> Dataset:
    dataset = loader.load()
    if not isinstance(dataset, Dataset):
        raise PluginError(f"load() returned {type(dataset).__name__}, not a Dataset.")
    return dataset


def loads(loader: DatasetLoader, loaded: Callable[[], Dataset]) -> None:
    Kfold(folds=2).split(loaded(), seed=0)


def repeatable(loader: DatasetLoader, loaded: Callable[[], Dataset]) -> None:
    if loaded().fingerprint != load(loader).fingerprint:
        raise PluginError("two loads give different data. Seed any random numbers, and sort any set.")


def side_information_fits(loader: DatasetLoader, loaded: Callable[[], Dataset]) -> None:
    dataset = loaded()
    known = dataset.side_information
    for field, side in ("tree_numbers", SIDES[1]), ("families", SIDES[0]), ("sequences", SIDES[0]):
        keys = getattr(known, field).keys()
        if keys and keys.isdisjoint(dataset.names(side)):
            raise PluginError(
                f"no key of its {field}, such as '{next(iter(keys))}', is one of its {side} names."
            )
    for name, numbers in known.tree_numbers.items():
        if isinstance(numbers, str):
            raise PluginError(f"the tree numbers of '{name}' are one string, not a list of strings.")
    for side in SIDES:
        for name, matrix in known.matrices(side).items():
            check_matrix(f"its {side} matrix '{name}'", np.asarray(matrix))
    for name in set(known.leaky) - {*known.mirna_matrices, *known.disease_matrices}:
        raise PluginError(f"it marks '{name}' as leaky, but has no matrix of that name.")
