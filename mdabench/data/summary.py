"""A dataset in a few lines: counts, coverage and unmatched names."""

from collections.abc import Sequence

import numpy as np

from mdabench.core.arrays import SIDES, Side
from mdabench.core.attribute import Attribute
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError
from mdabench.data.matching import twin_groups
from mdabench.data.words import counted, quoted

_UNMATCHED = {"tree_numbers": "Diseases not found in MeSH", "sequences": "miRNAs with no sequence"}


def summary(dataset: Dataset) -> dict[str, list[str]]:
    """Heading -> lines."""
    unavailable = dataset.side_information.unavailable
    coverage = [_coverage(dataset, name, attribute) for name, attribute in dataset.all_attributes.items()]
    return {
        "Counts": _counts(dataset),
        "Notes": [*dataset.notes],
        "Coverage": coverage + [f"{name}: {reason.splitlines()[0]}" for name, reason in unavailable.items()],
    }


def twins(dataset: Dataset) -> dict[str, Sequence[str]]:
    """Heading -> the groups of names that mean the same, but have a row or column each."""
    return {
        f"Names of one {noun}, kept apart": [
            quoted((dataset.names(side)[index] for index in group), len(group))
            for group in twin_groups(dataset, side)
        ]
        for side, noun in zip(SIDES, dataset.sides, strict=True)
    }


def unmatched(dataset: Dataset) -> dict[str, Sequence[str]]:
    """Heading -> the names that a source lacks, those with most pairs first: their aliases pay most."""
    found: dict[str, Sequence[str]] = {}
    for name, heading in _UNMATCHED.items():
        if (attribute := dataset.all_attributes.get(name)) and attribute.axis != "pair":
            rows = zip(_degrees(dataset, attribute.axis), dataset.names(attribute.axis), strict=True)
            absent = [row for row, covered in zip(rows, _covered(attribute), strict=True) if not covered]
            absent.sort(key=lambda row: (-row[0], row[1]))
            found[heading] = [f"{own} ({counted(degree, 'pair')})" for degree, own in absent]
    return found


def _coverage(dataset: Dataset, name: str, attribute: Attribute) -> str:
    title = f"{name} ({', '.join(filter(None, [attribute.origin, attribute.date]))})"
    if attribute.axis == "pair":
        return f"{title}: {counted(len(attribute.values), 'row')}"
    try:
        covered, noun = _covered(attribute), dataset.sides[SIDES.index(attribute.axis)]
    except InputError as error:  # a deferred one whose file cannot be downloaded
        return f"{title}: {str(error).splitlines()[0]}"
    return f"{title}: {sum(covered):,} of {counted(len(covered), noun)}"


def _covered(attribute: Attribute) -> list[bool]:
    """For each name, whether its row holds anything. The diagonal of a square matrix does not count."""
    values = attribute.loaded().values
    if isinstance(values, tuple):
        return list(map(bool, values))
    filled = (values != 0).reshape(values.shape[0], -1)
    own = filled.diagonal() if filled.shape[0] == filled.shape[1] else 0
    return list(filled.sum(axis=1) > own)


def _degrees(dataset: Dataset, side: Side) -> list[int]:
    return [int(degree) for degree in dataset.associations.sum(axis=1 if side == "mirna" else 0)]


def _counts(dataset: Dataset) -> list[str]:
    lines = [f"{counted(dataset.pairs, 'pair')}, {dataset.associations.mean():.2%} of the cells"]
    for side, noun in zip(SIDES, dataset.sides, strict=True):
        degrees = _degrees(dataset, side)
        lines.append(
            f"{counted(len(degrees), noun)}: median {np.median(degrees):g} pairs, "
            f"most {max(degrees):,}; {degrees.count(1):,} with one pair, {degrees.count(0):,} with none"
        )
    return lines
