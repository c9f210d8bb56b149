"""The readers of users' files. They are imported when a file is read, as they need pandas."""

from collections.abc import Sequence
from typing import Any

from mdabench import Dataset, PairList, Side, hookimpl
from mdabench.data import FileOptions


@hookimpl
def mdabench_read_dataset(options: FileOptions) -> Dataset:
    from mdabench_files.own_data import read_dataset

    return read_dataset(options)


@hookimpl
def mdabench_read_pairs(options: FileOptions) -> PairList:
    from mdabench_files.associations import read_pair_list

    return read_pair_list(options)


@hookimpl
def mdabench_read_features(path: str, names: Sequence[str], side: Side) -> tuple[Any, list[str]]:
    from mdabench_files.features import read_features

    return read_features(path, names, side)
