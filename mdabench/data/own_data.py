"""A user's files as a Dataset."""

from pathlib import Path

import numpy as np

from mdabench.core.arrays import SIDES, Indices, Matrix, Side
from mdabench.core.dataset import Dataset, SideInformation, check_size
from mdabench.core.errors import InputError
from mdabench.data.associations import read_listing
from mdabench.data.folding import Folding
from mdabench.data.grid import Grid
from mdabench.data.leaks import looks_leaky, refuse_leak
from mdabench.data.listing import Listing
from mdabench.data.log import NOUNS, Log, counted
from mdabench.data.name_files import read_aliases
from mdabench.data.options import FileOptions
from mdabench.data.supplied import join, read_similarity


def read_dataset(options: FileOptions, log: Log) -> Dataset:
    """The pairs under merged names, with the user's similarity matrices under the key "supplied"."""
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
    suspects = [side for side, matrix in matrices.items() if looks_leaky(side, matrix, profiles[side], log)]
    mirna, disease = ({"supplied": matrices[side]} if side in matrices else {} for side in SIDES)
    return Dataset(
        associations,
        names["mirna"],
        names["disease"],
        SideInformation(mirna, disease),
        name=Path(str(options.path)).stem,
        notes=tuple(log.notes),
        leaky=bool(suspects),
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
