"""A user's files as a Dataset."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mdabench import (
    SIDES,
    Attribute,
    Dataset,
    Indices,
    InputError,
    Matrix,
    Side,
    SideInformation,
    matrix_name,
)
from mdabench.data import NOUNS, FileOptions, Numbering, VocabularySource, check_size, counted, reworded
from mdabench_files.associations import read_listing
from mdabench_files.folding import Folding
from mdabench_files.listing import Listing
from mdabench_files.log import Log
from mdabench_files.name_files import read_aliases
from mdabench_files.reports import reports_of
from mdabench_files.supplied import join, read_similarity


def read_dataset(
    options: FileOptions, vocabulary_of: VocabularySource, more_names: Mapping[Side, Sequence[str]]
) -> Dataset:
    log, sides = Log(), _sides(options)
    _refuse_idle_flags(options)
    files = {side: file for side in SIDES if (file := options.similarity_file(side))}
    grids = {side: read_similarity(file, side, options, log) for side, file in files.items()}
    listing = read_listing(
        options, {s: len(grid.values) for s, grid in grids.items() if not grid.row_names}, log
    )
    for side, axis in listing.axes.items():
        axis.names += more_names.get(side, ())
    vocabulary = vocabulary_of({side: axis.names for side, axis in listing.axes.items()})
    vocabulary = replace(vocabulary, aliases=read_aliases(options.aliases) if options.aliases else {})
    names, targets, attributes = {}, {}, {}
    for side, axis in listing.axes.items():
        folding = Folding(side, vocabulary, options.keep_names)
        names[side], targets[side] = folding.apply(axis, log)
        if side in grids:
            matrix = join(grids[side], axis, names[side], targets[side], folding, log)
            attributes[matrix_name("supplied", side)] = Attribute(matrix, side)
    rows, columns = (targets[side][listing.axes[side].codes[listing.positive]] for side in SIDES)
    try:
        associations = _matrix(rows, columns, [len(names[side]) for side in SIDES], log)
    except InputError as error:
        raise InputError(f"{options.path}: {error}") from None
    if listing.reports:
        of_pairs = listing.reports.of_entries(np.flatnonzero(listing.positive))
        attributes["reports"] = reports_of(of_pairs, rows, columns, log)
    if nameless := [side for side, axis in listing.axes.items() if axis.origin == "numbers"]:
        what, flags = " or ".join(NOUNS[s] for s in nameless), " and ".join(f"--{s}-names" for s in nameless)
        log.notes.append(f"The file has no {what} names, only numbers. Give the names with {flags}.")
    return Dataset(
        associations,
        names["mirna"],
        names["disease"],
        SideInformation(
            unavailable={name: why for name, why in log.unavailable.items() if name not in attributes}
        ),
        name=Path(re.sub(r"\.(gz|bz2|xz)$", "", str(options.path))).stem,
        notes=tuple(reworded(note, sides) for note in log.notes),
        attributes=attributes,
        sides=sides,
        details=log.details,
        vocabulary=vocabulary,
        numbering=_numbering(listing, names, targets),
    )


def _sides(options: FileOptions) -> tuple[str, str]:
    words = [word.strip() for word in options.sides.split(",")] if options.sides else list(NOUNS.values())
    if len(words) != 2:
        raise InputError(f"--sides takes two words, as in drug,target, not '{options.sides}'.")
    return words[0], words[1]


def _refuse_idle_flags(options: FileOptions) -> None:
    idle = [f"{side}_similarity_names" for side in SIDES if not options.similarity_file(side)]
    idle += ["nan_as_zero", "symmetrize"] if len(idle) == 2 else []
    for name in idle:
        if getattr(options, name):
            raise InputError(f"--{name.replace('_', '-')} has no effect: no similarity is given for it.")


def _matrix(rows: Indices, columns: Indices, shape: Sequence[int], log: Log) -> Matrix:
    check_size(*shape)
    matrix = np.zeros(shape)
    matrix[rows, columns] = 1
    if (listed := len(rows)) > (pairs := np.count_nonzero(matrix)):
        log.notes.append(f"Collapsed {listed:,} listed pairs into {pairs:,} distinct ones.")
    for side, axis in zip(SIDES, (1, 0), strict=True):
        if empty := int((~matrix.any(axis=axis)).sum()):
            log.notes.append(f"Kept {counted(empty, NOUNS[side])} with no pair.")
    return matrix


def _numbering(
    listing: Listing, names: Mapping[Side, list[str]], targets: Mapping[Side, Indices]
) -> Numbering:
    by_number: dict[Side, dict[int, str]] = {}
    for side, axis in listing.axes.items():
        numbers = axis.numbers or range(axis.ordered)
        by_number[side] = {number: names[side][targets[side][index]] for index, number in enumerate(numbers)}
    return Numbering(by_number, any(axis.numbers for axis in listing.axes.values()), listing.diseases_first)
