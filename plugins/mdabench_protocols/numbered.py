"""Test files that give their miRNAs or diseases by number."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mdabench import SIDES, Dataset, InputError, PairList, Side
from mdabench.data import Numbering

_NUMBER = re.compile(r"(\S+ )?\d+")


def listed_names(lists: Sequence[PairList], side: Side) -> set[str]:
    """The names on that side of the lists' pairs and negatives."""
    return {pair[SIDES.index(side)] for own in lists for pair in (*own.pairs, *own.negatives)}


def with_names_for_numbers(
    lists: Sequence[PairList], dataset: Dataset, numbering: Numbering, index_base: int | None
) -> list[PairList]:
    """The lists with the dataset's names in place of numbers."""
    numbers = _numbers(lists, dataset)
    if unnumbered := [side for side in numbers if not numbering.names[side]]:
        noun = dataset.sides[SIDES.index(unnumbered[0])]
        raise InputError(f"The test files number each {noun}, but the pairs of {dataset.name} name them.")
    base = _base(numbers, numbering, index_base)
    names = [
        {text: _named(text, base, side, dataset, numbering) for text in numbers.get(side, ())}
        for side in SIDES
    ]

    def named(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        return [(names[0].get(mirna, mirna), names[1].get(disease, disease)) for mirna, disease in pairs]

    return [replace(own, pairs=named(own.pairs), negatives=named(own.negatives)) for own in lists]


def _base(numbers: Mapping[Side, set[str]], numbering: Numbering, index_base: int | None) -> int:
    """What to take from a number before it is looked up."""
    if numbering.is_stated or not numbers:
        if index_base is not None:
            raise InputError("given.index_base has no effect: it is for numbers that point into a matrix.")
        return 0
    if index_base is not None:
        return index_base
    if any("0" in found for found in numbers.values()):
        return 0
    if any(str(len(numbering.names[side])) in found for side, found in numbers.items()):
        return 1
    raise InputError(
        "Cannot tell whether the numbers of the test files start at 0 or at 1. "
        "Add given.index_base=0 or given.index_base=1."
    )


def _numbers(lists: Sequence[PairList], dataset: Dataset) -> dict[Side, set[str]]:
    """The sides that the test files give by number, and those numbers."""
    numbers = {}
    for side in SIDES:
        listed = listed_names(lists, side)
        are_ids = all(map(str.isdecimal, dataset.names(side)))  # then they are matched as names
        if all(map(str.isdecimal, listed)) and not are_ids:
            numbers[side] = listed
    return numbers


def _named(text: str, base: int, side: Side, dataset: Dataset, numbering: Numbering) -> str:
    names, noun = numbering.names[side], dataset.sides[SIDES.index(side)]
    if int(text) - base in names:
        return names[int(text) - base]
    # A list with no names ends at its highest number, so the test file may go on from there.
    if numbering.is_stated and int(text) > max(names) and all(map(_NUMBER.fullmatch, names.values())):
        return text
    known = f"{min(names) + base} to {max(names) + base}"
    raise InputError(f"A test file has the {noun} {text}, but {dataset.name} has {known}.")
