"""A short checksum from which to tell, without a dataset, whether other data hold its pairs."""

import zlib

import numpy as np

from mdabench.core.arrays import SIDES, Mask, digest
from mdabench.core.dataset import Dataset
from mdabench.data.vocabulary import rule_of

SAMPLE = 64
SHARE = 0.1
"""Defaults are fitted to a part of their tuning data only as far as that part weighs in the whole."""


def signature(dataset: Dataset) -> str:
    """A checksum of the degrees, then the smallest checksums of pairs by name: a fixed random sample."""
    known = dataset.associations > 0
    return " ".join([_degrees(known), *sorted(_pair_checksums(dataset, known))[:SAMPLE]])


def holds_pairs_of(other: str, dataset: Dataset, cells: Mask) -> bool:
    """Whether the cells hold a tenth of the pairs behind another signature, or are those pairs renamed."""
    degrees, *sample = other.split()
    shared = _pair_checksums(dataset, cells).intersection(sample)
    return degrees == _degrees(cells) or len(shared) >= SHARE * len(sample)


def _degrees(cells: Mask) -> str:
    return digest(sorted(sorted(filter(None, cells.sum(axis=axis).tolist())) for axis in (0, 1)))


def _pair_checksums(dataset: Dataset, cells: Mask) -> set[str]:
    mirnas, diseases = ([rule_of(dataset).key(name, side) for name in dataset.names(side)] for side in SIDES)
    names = (f"{mirnas[row]}\t{diseases[column]}" for row, column in np.argwhere(cells).tolist())
    return {f"{zlib.crc32(name.encode()):08x}" for name in names}
