"""A user's similarity matrix: checked, and joined to the dataset's names."""

from collections.abc import Sequence

import numpy as np
import scipy

from mdabench import Indices, Matrix, Side
from mdabench.data import NOUNS, counted, name_key, positions, quoted, tidy
from mdabench_files.files import read_table
from mdabench_files.folding import Folding
from mdabench_files.grid import Grid, read_grid
from mdabench_files.listing import Axis
from mdabench_files.log import Log

MAX_ASYMMETRY = 0.1
_ROUNDING = 1e-3


def read_similarity(path: str, side: Side, log: Log) -> Grid:
    """A symmetric matrix of values from 0 to 1, with its names, if any, in `row_names`."""
    grid = read_grid(read_table(path, log), log)
    noun = f"The {NOUNS[side]} similarity"
    if grid.values.shape[0] != grid.values.shape[1]:
        raise grid.table.error("a similarity must be square, but this is {} x {}.".format(*grid.values.shape))
    if grid.row_names and grid.column_names:
        _align_columns(grid, grid.row_names, grid.column_names, side)
    grid.row_names = grid.row_names or grid.column_names
    values = grid.values
    outside = (values < -_ROUNDING) | (values > 1 + _ROUNDING)
    if outside.any():
        row, column = np.argwhere(outside)[0]
        raise grid.error(
            f"holds {values[row, column]:g}. Rescale the similarity to run from 0 to 1.", row, column
        )
    gaps = np.abs(values - values.T)
    if gaps.max() > MAX_ASYMMETRY:
        row, column = np.argwhere(gaps == gaps.max())[0]
        mirror = f"but its mirror cell holds {values[column, row]:g}. A similarity must be symmetric."
        raise grid.error(f"holds {values[row, column]:g}, {mirror}", row, column)
    if gaps.max() > _ROUNDING:
        log.notes.append(f"{noun} was averaged with its transpose; they differ by up to {gaps.max():.2g}.")
    grid.values = np.clip((values + values.T) / 2, 0, 1)
    if not values.diagonal().any():
        if np.count_nonzero(values) > (values.size - len(values)) / 2:
            raise grid.table.error(
                "the diagonal is 0, as in a distance. Give 1 - distance, or set the diagonal to 1."
            )
        log.notes.append(f"{noun} had 0 on its diagonal, which was set to 1.")
        np.fill_diagonal(grid.values, 1)
    return grid


def _align_columns(grid: Grid, rows: list[str], columns: list[str], side: Side) -> None:
    if [*map(tidy, rows)] == [*map(tidy, columns)]:
        return
    # R turns the hyphens and spaces of column names into full stops.
    for key in (tidy, name_key(side), lambda name: "".join(filter(str.isalnum, name.lower()))):
        where = positions(columns, key)
        if sorted(map(key, rows)) == sorted(map(key, columns)):
            order = [where[key(name)].pop(0) for name in rows]
            grid.values, grid.column_names = grid.values[:, order], rows
            return
    absent = [name for name in rows if name not in columns] or rows
    raise grid.table.error(f"the rows and columns of a similarity need the same names; see {quoted(absent)}.")


def join(grid: Grid, axis: Axis, names: Sequence[str], target: Indices, folding: Folding, log: Log) -> Matrix:
    """The matrix over the merged `names`. Merged rows are averaged; a name with no row gets zeros."""
    noun = NOUNS[folding.side]
    if grid.row_names is None:
        _check_order_is_known(grid, axis, folding.side)
    elif axis.origin == "numbers":
        raise grid.table.error(
            f"this has names, but the associations have none. Add --{folding.side}-names FILE."
        )
    else:
        position = {folding.key(name): int(target[index]) for index, name in enumerate(axis.names)}
        target = np.array([position.get(folding.key(name), -1) for name in grid.row_names], dtype=np.intp)
        if (target < 0).all():
            raise grid.table.error(
                f"none of its names ({quoted(grid.row_names)}) is among the {noun}s ({quoted(names)})."
            )
        unused = [name for name, found in zip(grid.row_names, target, strict=True) if found < 0]
        log.detail(f"Names only in the {noun} similarity", *unused)
        if unused:
            log.notes.append(f"Left out {counted(len(unused), 'name')} that only the {noun} similarity has.")
    used = np.flatnonzero(target >= 0)
    members = np.bincount(target[used], minlength=len(names))
    if absent := [name for name, rows in zip(names, members, strict=True) if not rows]:
        log.notes.append(f"The {noun} similarity lacks {len(absent):,} of {len(names):,} names; they get 0.")
        log.detail(f"Names that the {noun} similarity lacks", *absent)
    weights = 1 / members[target[used]]
    mean = scipy.sparse.csr_array((weights, (target[used], used)), shape=(len(names), len(target)))
    joined: Matrix = np.asarray(mean @ (mean @ grid.values).T)
    joined[members != 1, members != 1] = 1
    return np.minimum((joined + joined.T) / 2, 1)


def _check_order_is_known(grid: Grid, axis: Axis, side: Side) -> None:
    if axis.origin == "list":
        raise grid.table.error(
            f"the matrix has no names, so its order is unknown. Give the order with --{side}-names FILE."
        )
    if len(grid.values) != len(axis.names):
        size = len(grid.values)
        raise grid.table.error(
            f"the matrix is {size} x {size}, but there are {len(axis.names)} {NOUNS[side]}s."
        )
