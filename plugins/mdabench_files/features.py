"""A file of features: a table of numbers by name, or a list of names and items, such as miRNAs and genes."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from mdabench import Dataset, Side
from mdabench.data import NOUNS, counted, positions, quoted, rule_of, tidy
from mdabench_files import cues
from mdabench_files.files import read_table
from mdabench_files.grid import read_grid
from mdabench_files.log import Log
from mdabench_files.table import Table


def read_features(path: str, dataset: Dataset, side: Side) -> tuple[Any, list[str]]:
    """A row for each name: dense for a table, sparse 0/1 for a list. A name that it lacks gets zeros."""
    log = Log()
    table = read_table(path, log)
    if _is_list(table, dataset, side):
        listed, items = _columns(table, dataset, side)
        members = _members(table, listed, dataset, side, log)
        codes = np.unique(items, return_inverse=True)[1]
        values: Any = (members @ csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes))) > 0).astype(
            float
        )
    else:
        grid = read_grid(table, log)
        if grid.row_names is None:
            raise table.error(f"features need names. Put each {NOUNS[side]}'s name in the first column.")
        members = _members(table, grid.row_names, dataset, side, log)
        values = members @ grid.values / np.maximum(members.sum(axis=1), 1)[:, None]
    return values, [f"{Path(path).name}: {note}" for note in log.notes]


def _is_list(table: Table, dataset: Dataset, side: Side) -> bool:
    columns = list(table.lower_half.samples.values())
    if len(columns) != 2:
        return False
    if all(cues.share(cells, cues.is_number) < 0.5 for cells in columns):
        return True
    listed, items = _columns(table, dataset, side)
    return all(map(cues.is_whole, items)) and len(set(listed)) < len(listed)  # such as Entrez gene ids


def _columns(table: Table, dataset: Dataset, side: Side) -> tuple[list[str], list[str]]:
    """The names and the items of a list, in either order, from its first row with a name of the dataset."""
    key, both = (
        partial(rule_of(dataset).key, side=side),
        [list(table.cells[c]) for c in table.lower_half.samples],
    )
    known = set(map(key, dataset.names(side)))
    listed, items = sorted(both, key=lambda cells: -len(known.intersection(map(key, set(cells)))))
    start = next((index for index, name in enumerate(listed) if key(name) in known), 0)
    rows = [(name, tidy(item).casefold()) for name, item in zip(listed[start:], items[start:], strict=True)]
    rows = [row for row in rows if not any(map(cues.is_missing, row))]
    return [name for name, _ in rows], [item for _, item in rows]


def _members(table: Table, listed: Sequence[str], dataset: Dataset, side: Side, log: Log) -> Any:
    """Names x the file's rows: 1 where a row is about that name, by its spelling or its folded name."""
    key, names = cache(partial(rule_of(dataset).key, side=side)), dataset.names(side)
    exact, folded = positions(listed, lambda name: tidy(name).casefold()), positions(listed, key)
    # Where the dataset keeps loci or spellings apart, each takes its own row if the file has one.
    apart = {name for group in positions(names, key).values() if len(group) > 1 for name in group}
    found = [
        (index in apart and exact.get(tidy(name).casefold())) or folded.get(key(name), [])
        for index, name in enumerate(names)
    ]
    if not any(found):
        raise table.error(
            f"none of its names ({quoted(listed)}) is among the {NOUNS[side]}s ({quoted(names)})."
        )
    if lacking := sum(not rows for rows in found):
        log.notes.append(f"It lacks {lacking:,} of {counted(len(names), NOUNS[side])}; their features are 0.")
    starts = np.cumsum([0, *map(len, found)])
    return csr_array(
        (np.ones(starts[-1]), np.concatenate([rows for rows in found if rows]), starts),
        (len(names), len(listed)),
    )
