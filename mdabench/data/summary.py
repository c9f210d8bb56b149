"""A dataset in a few lines: counts, coverage and unmatched names."""

from collections.abc import Mapping, Sequence

import numpy as np

from mdabench.core.arrays import SIDES, Side
from mdabench.core.dataset import Dataset
from mdabench.data.log import NOUNS, counted, quoted
from mdabench.data.names import twin_groups

_SOURCES: dict[str, tuple[str, Side]] = {
    "tree_numbers": ("MeSH tree numbers", "disease"),
    "families": ("miRBase families", "mirna"),
    "sequences": ("sequences", "mirna"),
}


def summary(dataset: Dataset) -> dict[str, list[str]]:
    """Heading -> lines."""
    known = dataset.side_information
    coverage = []
    for field, (title, side) in _SOURCES.items():
        if field in known.unavailable:
            coverage.append(f"{title}: {known.unavailable[field].splitlines()[0]}")
        elif found := getattr(known, field):
            coverage.append(_covered(dataset, title, side, len(found)))
    for side in SIDES:
        for name, matrix in known.matrices(side).items():
            linked = np.count_nonzero(matrix, axis=1) > (np.diagonal(matrix) != 0)
            title = f"matrix '{name}'{' (leaks test pairs)' if name in known.leaky else ''}"
            coverage.append(_covered(dataset, title, side, int(linked.sum())))
    return {
        "Counts": _counts(dataset),
        "Notes": [*dataset.notes],
        "Coverage": coverage,
        "Twin diseases, kept apart": [
            quoted([dataset.diseases[i] for i in group], len(group))
            for group in twin_groups(dataset.diseases)
        ],
    }


def unmatched(dataset: Dataset) -> dict[str, Sequence[str]]:
    """Heading -> the names that a source lacks, those with most pairs first: their aliases pay most."""
    known = dataset.side_information
    sources: list[tuple[str, Side, Mapping[str, object]]] = [
        ("Diseases not found in MeSH", "disease", known.tree_numbers),
        ("miRNAs with no sequence", "mirna", known.sequences),
    ]
    found: dict[str, Sequence[str]] = {}
    for heading, side, covered in sources:
        degrees = dict(zip(dataset.names(side), _degrees(dataset, side), strict=True))
        absent = sorted(degrees.keys() - covered.keys(), key=lambda name: (-degrees[name], name))
        found[heading] = [f"{name} ({counted(degrees[name], 'pair')})" for name in absent] if covered else []
    return found


def _degrees(dataset: Dataset, side: Side) -> list[int]:
    return [int(degree) for degree in dataset.associations.sum(axis=1 if side == "mirna" else 0)]


def _counts(dataset: Dataset) -> list[str]:
    lines = [f"{counted(dataset.pairs, 'pair')}, {dataset.associations.mean():.2%} of the cells"]
    for side in SIDES:
        degrees = _degrees(dataset, side)
        lines.append(
            f"{counted(len(degrees), NOUNS[side])}: median {np.median(degrees):g} pairs, "
            f"most {max(degrees):,}; {degrees.count(1):,} with one pair, {degrees.count(0):,} with none"
        )
    return lines


def _covered(dataset: Dataset, title: str, side: Side, covered: int) -> str:
    return f"{title}: {covered:,} of {counted(len(dataset.names(side)), NOUNS[side])}"
