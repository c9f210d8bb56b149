"""A user's files as a Dataset."""

from pathlib import Path

import numpy as np

from mdabench import SIDES, Attribute, Dataset, Indices, InputError, Matrix, Side, matrix_name
from mdabench.data import NOUNS, FileOptions, check_size, counted, reworded
from mdabench_files.associations import read_listing
from mdabench_files.folding import Folding
from mdabench_files.grid import Grid
from mdabench_files.leaks import looks_leaky, refuse_leak
from mdabench_files.listing import Listing
from mdabench_files.log import Log
from mdabench_files.name_files import read_aliases
from mdabench_files.supplied import join, read_similarity


def read_dataset(options: FileOptions) -> Dataset:
    log = Log()
    grids = {
        side: read_similarity(file, side, log) for side in SIDES if (file := options.similarity_file(side))
    }
    listing = read_listing(options, {side: len(grid.values) for side, grid in grids.items()}, log)
    aliases = read_aliases(options.aliases) if options.aliases else {}
    names, targets, matrices = {}, {}, {}
    foldings = {side: Folding(side, aliases, options.keep_names) for side in SIDES}
    for side in SIDES:
        names[side], targets[side] = foldings[side].apply(listing[side], log)
    try:
        associations = _matrix(listing, targets)
    except InputError as error:
        raise InputError(f"{options.path}: {error}") from None
    _count(listing, associations, log)
    for side, grid in grids.items():
        matrices[side] = join(grid, listing[side], names[side], targets[side], foldings[side], log)
    if grids:
        _refuse_leaks(grids, listing, matrices, associations)
    profiles = {"mirna": associations, "disease": associations.T}
    attributes = {
        matrix_name("supplied", side): Attribute(
            matrix, side, "suspected" if looks_leaky(side, matrix, profiles[side], log) else "unverified"
        )
        for side, matrix in matrices.items()
    }
    sides = (
        tuple(word.strip() for word in options.sides.split(",")) if options.sides else tuple(NOUNS.values())
    )
    if len(sides) != 2:
        raise InputError(f"--sides takes two words, as in drug,target, not '{options.sides}'.")
    return Dataset(
        associations,
        names["mirna"],
        names["disease"],
        name=Path(str(options.path)).stem,
        notes=tuple(reworded(note, sides) for note in log.notes),
        attributes=attributes,
        sides=sides,
        details=log.details,
    )


def _matrix(listing: Listing, targets: dict[Side, Indices]) -> Matrix:
    shape = [int(targets[side].max()) + 1 for side in SIDES]
    check_size(*shape)
    matrix = np.zeros(shape)
    matrix[tuple(targets[side][listing[side].codes] for side in SIDES)] = 1
    return matrix


def _count(listing: Listing, associations: Matrix, log: Log) -> None:
    listed, pairs = len(listing["mirna"].codes), np.count_nonzero(associations)
    if listed > pairs:
        log.notes.append(f"Collapsed {listed:,} listed pairs into {pairs:,} distinct ones.")
    for side, axis in zip(SIDES, (1, 0), strict=True):
        if empty := int((~associations.any(axis=axis)).sum()):
            log.notes.append(f"Kept {counted(empty, NOUNS[side])} with no pair.")


def _refuse_leaks(
    grids: dict[Side, Grid], listing: Listing, matrices: dict[Side, Matrix], associations: Matrix
) -> None:
    """Both before and after merging, since a matrix may have been computed at either stage."""
    as_written = _matrix(listing, {side: np.arange(len(listing[side].names)) for side in SIDES})
    written = {}
    for side, grid in grids.items():
        names = listing[side].names
        if grid.row_names is None:
            written[side] = grid.values
        elif set(names) <= (row := {name: index for index, name in enumerate(grid.row_names)}).keys():
            order = [row[name] for name in names]
            written[side] = grid.values[np.ix_(order, order)]
    for similarities, pairs in ((written, as_written), (matrices, associations)):
        for side, similarity in similarities.items():
            other = similarities.get("disease" if side == "mirna" else "mirna")
            refuse_leak(
                grids[side].table.source, side, similarity, pairs if side == "mirna" else pairs.T, other
            )
