"""The checks for datasets. They share one load, since that can be slow."""

from collections.abc import Callable

import numpy as np

from mdabench.checks.similarities import check_matrix
from mdabench.core.arrays import SIDES
from mdabench.core.dataset import Dataset
from mdabench.core.errors import PluginError, plugin_code
from mdabench.core.plugins import DatasetLoader
from mdabench.core.side_information import BY_NAME
from mdabench.run.split import check_splittable


def load(loader: DatasetLoader) -> Dataset:
    with plugin_code():
        dataset = loader.load()
    if not isinstance(dataset, Dataset):
        raise PluginError(f"load() returned {type(dataset).__name__}, not a Dataset.")
    return dataset


def loads(loader: DatasetLoader, loaded: Callable[[], Dataset]) -> None:
    check_splittable(loaded())


def repeatable(loader: DatasetLoader, loaded: Callable[[], Dataset]) -> None:
    if loaded().fingerprint != load(loader).fingerprint:
        raise PluginError("two loads give different data. Seed any random numbers, and sort any set.")


def side_information_fits(loader: DatasetLoader, loaded: Callable[[], Dataset]) -> None:
    dataset = loaded()
    known = dataset.side_information
    for field, side in BY_NAME.items():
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
    if absent := sorted(set(known.leaky) - {*known.mirna_matrices, *known.disease_matrices}):
        raise PluginError(f"it marks '{absent[0]}' as leaky, but has no matrix of that name.")
