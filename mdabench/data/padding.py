"""A dataset with further names, of which nothing is known."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mdabench.core.arrays import SIDES, Side
from mdabench.core.attribute import Deferred
from mdabench.core.dataset import Dataset
from mdabench.core.side_information import SideInformation


def padded(dataset: Dataset, names: Mapping[Side, Sequence[str]]) -> Dataset:
    """The new names come last. They have no pairs, empty attributes, and are similar only to themselves."""
    counts = {side: len(names.get(side, ())) for side in SIDES}
    attributes = {
        name: own
        if own.axis == "pair"
        else replace(own, values=_with_empty_rows(own.values, counts[own.axis]))
        for name, own in dataset.all_attributes.items()
    }
    known = dataset.side_information
    return replace(
        dataset,
        associations=np.pad(dataset.associations, [(0, counts[side]) for side in SIDES]),
        mirnas=[*dataset.mirnas, *names.get("mirna", ())],
        diseases=[*dataset.diseases, *names.get("disease", ())],
        side_information=SideInformation(leaky=known.leaky, unavailable=known.unavailable),
        attributes=attributes,
    )


def _loaded_with_empty_rows(values: Deferred, count: int) -> Any:
    return _with_empty_rows(values.get(), count)


def _with_empty_rows(values: Any, count: int) -> Any:
    if isinstance(values, Deferred):
        return Deferred(partial(_loaded_with_empty_rows, values, count), f"{values.version} +{count}")
    if isinstance(values, tuple):
        return [*values, *[() if all(isinstance(row, tuple) for row in values) else None] * count]
    size, is_square = values.shape[0], values.shape == (values.shape[0],) * 2
    shape = (size + count,) * 2 if is_square else (size + count, *values.shape[1:])
    if not isinstance(values, np.ndarray):
        sparse = values.copy()
        sparse.resize(shape)
        return sparse
    dense = np.pad(values, [(0, new - old) for new, old in zip(shape, values.shape, strict=True)])
    if is_square:
        dense[size:, size:] = np.eye(count)
    return dense
