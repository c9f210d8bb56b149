"""A user's similarity matrix: checked, and joined to the dataset's names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import scipy

from mdabench import Indices, Mask, Matrix, Side
from mdabench.algebra import divide
from mdabench.data import NOUNS, FileOptions, Vocabulary, check_size, counted, positions, quoted, tidy
from mdabench_files.cues import is_counter, is_missing, is_number, number, share
from mdabench_files.files import read_table
from mdabench_files.folding import Folding
from mdabench_files.grid import Grid, read_grid
from mdabench_files.listing import Axis
from mdabench_files.log import Log
from mdabench_files.name_files import read_names
from mdabench_files.table import Table

MAX_ASYMMETRY = 0.1
_ROUNDING = 1e-3


@dataclass
class _ScoredPairs(Grid):
    is_listed: Mask
    """Where names are merged, only these cells are averaged: the others were never given."""


def read_similarity(path: str, side: Side, options: FileOptions, log: Log) -> Grid:
    """A symmetric matrix of values from 0 to 1, with its names, if any, in `row_names`."""
    table, advice = read_table(path, log), "To read it as 0, add --nan-as-zero."
    grid = _scored_pairs(table, options.nan_as_zero, log) or read_grid(
        table, log, options.nan_as_zero, advice
    )
    noun = f"The {NOUNS[side]} similarity"
    if grid.values.shape[0] != grid.values.shape[1]:
        raise grid.table.error("a similarity must be square, but this is {} x {}.".format(*grid.values.shape))
    if grid.row_names and grid.column_names:
        _align_columns(grid, grid.row_names, grid.column_names, side)
    grid.row_names = grid.row_names or grid.column_names
    if file := options.similarity_names_file(side):
        if grid.row_names:
            raise table.error(f"the similarity has names of its own. Leave out --{side}-similarity-names.")
        grid.row_names = read_names(file, log).names
        if len(grid.row_names) != len(grid.values):
            raise table.error(f"it has {len(grid.values)} rows, but {file} has {len(grid.row_names)} names.")
    values = grid.values
    outside = (values < -_ROUNDING) | (values > 1 + _ROUNDING)
    if outside.any():
        row, column = np.argwhere(outside)[0]
        raise grid.error(
            f"holds {values[row, column]:g}. Rescale the similarity to run from 0 to 1.", row, column
        )
    gaps = np.abs(values - values.T)
    if gaps.max() > MAX_ASYMMETRY and not options.symmetrize:
        row, column = np.argwhere(gaps == gaps.max())[0]
        mirror = f"but its mirror cell holds {values[column, row]:g}. A similarity must be symmetric."
        mirror += " To average the two, add --symmetrize."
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


def _scored_pairs(table: Table, nan_as_zero: bool, log: Log) -> Grid | None:
    """Rows of two names, or two row numbers, and a score, in any order. None for any other table."""
    samples = table.lower_half.samples
    ends = [column for column, cells in samples.items() if share(cells, is_number) < 0.5]
    if len(samples) != 3 or len(ends) == 1 or (not ends and len(table.cells) <= 4):
        return None
    ends = ends or list(samples)[:2]
    if len(ends) != 2:
        raise table.error("a similarity needs a matrix of numbers, or rows of two names and a score.")
    (column,) = samples.keys() - ends
    # Above the data stand titles, which fill one cell, and a header, which has a word for the score.
    is_word = table.cells[column].map(lambda cell: not is_missing(cell) and not any(map(str.isdigit, cell)))
    is_data = (table.cells[ends] != "").all(axis=1) & ~is_word
    table = table.without(table.cells.index < is_data.idxmax(), "above the scored pairs", log)
    rows = table.cells
    scores = rows[column].map(number).to_numpy(float)
    scores = np.where(rows[column].map(is_missing) & nan_as_zero, 0, scores)
    in_range = (scores >= -_ROUNDING) & (scores <= 1 + _ROUNDING)
    if len(bad := rows.index[~in_range | (rows[ends] == "").any(axis=1)]):
        advice = "To read a missing score as 0, add --nan-as-zero."
        raise table.error(f"expected two names and a score from 0 to 1. {advice}", bad[0])
    listed = rows[ends].to_numpy()
    distinct = sorted(set(listed.ravel()), key=lambda name: (number(name) or 0, name))
    check_size(len(distinct), len(distinct))
    first, second = (pd.Index(distinct).get_indexer(pd.Index(names)) for names in listed.T)
    values = np.eye(len(distinct))
    # A pair that is listed one way only stands for both.
    values[second, first] = values[first, second] = scores
    if (clash := np.abs(values[first, second] - scores) > _ROUNDING).any():
        raise table.error("this pair is listed again, with another score.", rows.index[clash][0])
    lines = np.zeros(len(distinct), int)
    lines[second], lines[first] = rows.index, rows.index
    log.detail("Read as", f"{table.source}: scored pairs; a pair that it lacks gets 0")
    is_listed = np.eye(len(distinct), dtype=bool)
    is_listed[first, second] = is_listed[second, first] = True
    names = None if is_counter(distinct) else distinct
    return _ScoredPairs(table, values, names, None, lines.tolist(), is_listed)


def _align_columns(grid: Grid, rows: list[str], columns: list[str], side: Side) -> None:
    if [*map(tidy, rows)] == [*map(tidy, columns)]:
        return
    # R turns the hyphens and spaces of column names into full stops.
    for key in (
        tidy,
        partial(Vocabulary().key, side=side),
        lambda name: "".join(filter(str.isalnum, name.lower())),
    ):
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
        target = target[: axis.ordered]
    elif axis.origin == "numbers" and not all(map(is_number, grid.row_names)):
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
    if isinstance(grid, _ScoredPairs):
        joined = divide(joined, np.asarray(mean @ (mean @ grid.is_listed).T))
    joined[members != 1, members != 1] = 1
    return np.minimum((joined + joined.T) / 2, 1)


def _check_order_is_known(grid: Grid, axis: Axis, side: Side) -> None:
    if not axis.ordered:
        raise grid.table.error(
            f"the matrix has no names, so its order is unknown. Give the order with --{side}-names FILE "
            f"or --{side}-similarity-names FILE."
        )
    if len(grid.values) != axis.ordered:
        size = len(grid.values)
        raise grid.table.error(
            f"the matrix is {size} x {size}, but there are {axis.ordered} {NOUNS[side]}s. "
            f"If it has names of its own, give them with --{side}-similarity-names FILE."
        )
