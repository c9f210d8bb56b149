"""The readers of users' files. They are imported when a file is read, as they need pandas."""

from collections.abc import Mapping, Sequence
from typing import Any

from mdabench import Dataset, PairList, Side, hookimpl
from mdabench.data import FileOptions, VocabularySource


@hookimpl
def mdabench_read_dataset(
    options: FileOptions, vocabulary: VocabularySource, more_names: Mapping[Side, Sequence[str]]
) -> Dataset:
    from mdabench_files.own_data import read_dataset

    return read_dataset(options, vocabulary, more_names)


@hookimpl
def mdabench_read_pairs(options: FileOptions) -> PairList:
    from mdabench_files.associations import read_pair_list

    return read_pair_list(options)


@hookimpl
def mdabench_read_features(path: str, dataset: Dataset, side: Side) -> tuple[Any, list[str]]:
    from mdabench_files.features import read_features

    return read_features(path, dataset, side)
