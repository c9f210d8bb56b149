"""A 0/1 matrix, with or without names, either way round."""

from collections.abc import Mapping

import numpy as np

from mdabench import SIDES, Side
from mdabench.data import NOUNS, FileOptions
from mdabench_files.cues import heads_labels, mirnas_first
from mdabench_files.grid import Grid, read_grid
from mdabench_files.listing import NOT_BINARY, Axis, Listing, Origin, is_positive, numbered_names
from mdabench_files.log import Log
from mdabench_files.name_files import NameList
from mdabench_files.table import Table


def read_matrix(
    table: Table, lists: Mapping[Side, NameList], sizes: Mapping[Side, int], options: FileOptions, log: Log
) -> Listing:
    """`sizes` is how many names the other files have for each side."""
    grid = read_grid(table, log)
    if any(map(heads_labels, grid.column_names or [])):
        raise table.error("a list with labels needs two columns of names, one of miRNAs and one of diseases.")
    other = (grid.values != 0) & (grid.values != 1)
    if other.any() and options.positive is None:
        row, column = np.argwhere(other)[0]
        problem = f"holds {grid.values[row, column]:g}; {other.sum():,} cells in all are neither 0 nor 1."
        raise grid.error(f"{problem} {NOT_BINARY}", row, column)
    marked = is_positive(grid.values, options.positive)
    if other.any():
        log.notes.append(f"Of {other.sum():,} cells other than 0 and 1, {marked[other].sum():,} are pairs.")
    sides = SIDES if _has_mirna_rows(grid, sizes, options, log) else SIDES[::-1]
    log.detail("Read as", f"a matrix of {NOUNS[sides[0]]}s (rows) by {NOUNS[sides[1]]}s (columns)")
    axes = {}
    edges = zip(sides, (grid.row_names, grid.column_names), marked.shape, np.nonzero(marked), strict=True)
    for side, names, size, codes in edges:
        if listed := lists.get(side):
            if names is not None:
                raise table.error(f"the matrix names its {NOUNS[side]}s itself. Leave out --{side}-names.")
            if len(listed.names) != size:
                raise table.error(
                    f"the matrix is {marked.shape[0]} x {marked.shape[1]} and so has {size} {NOUNS[side]}s, "
                    f"but {listed.source} has {len(listed.names)} names."
                )
        names = [*listed.names] if listed else names
        origin: Origin = "name file" if listed else "matrix" if names else "numbers"
        axes[side] = Axis(names or numbered_names(side, size), codes, origin, size)
    return Listing({side: axes[side] for side in SIDES}, marked[marked])


def _has_mirna_rows(grid: Grid, sizes: Mapping[Side, int], options: FileOptions, log: Log) -> bool:
    if options.orientation:
        return options.orientation == "mirna-disease"
    by_name = mirnas_first(grid.row_names or [], grid.column_names or [])
    if by_name is not None:
        return by_name
    rows, columns = grid.values.shape
    as_is, turned = (
        sum(sizes.get(side) == size for side, size in zip(SIDES, shape, strict=True))
        for shape in ((rows, columns), (columns, rows))
    )
    if as_is != turned:
        return as_is > turned
    # Papers put miRNAs in the rows, and most datasets have more of them. With both signs, say so and go on.
    if rows > columns or (rows < columns and grid.row_names and grid.column_names):
        log.notes.append(f"The {rows:,} rows were read as miRNAs; if not, add --orientation disease-mirna.")
        return True
    raise grid.table.error(
        f"nothing in this {'square ' if rows == columns else ''}{rows} x {columns} matrix says whether the "
        "rows are miRNAs or diseases. Add --orientation mirna-disease (miRNAs in the rows) or disease-mirna."
    )
