"""A file of associations, whichever layout it has."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from mdabench import SIDES, InputError, PairList, Side
from mdabench.data import FileOptions
from mdabench_files import cues
from mdabench_files.files import read_table
from mdabench_files.headers import find_header
from mdabench_files.listing import Listing
from mdabench_files.log import Log
from mdabench_files.matrices import read_matrix
from mdabench_files.name_files import read_names
from mdabench_files.pair_lists import read_pairs
from mdabench_files.several import split_names
from mdabench_files.table import Table

_LIST_OPTIONS = ("header", "mirna_column", "disease_column", "label_column", "date_column", "index_base")


def read_listing(options: FileOptions, sizes: Mapping[Side, int], log: Log) -> Listing:
    """`sizes` is how many rows the bare similarities have."""
    if options.path is None:
        raise InputError("The dataset `file` needs a path. Give --data FILE.")
    table = read_table(options.path, log, part=options.sheet or options.variable, has_flags=True)
    name_lists = {side: read_names(file, log) for side in SIDES if (file := options.names_file(side))}
    sizes = {**sizes, **{side: len(listed.names) for side, listed in name_lists.items()}}
    for_lists = [field for field in _LIST_OPTIONS if getattr(options, field) is not None]
    layout = options.layout or ("pairs" if for_lists else _layout(table, options))
    if layout == "pairs" and table.numbers is None:
        listing = read_pairs(table, name_lists, sizes, options, log)
    elif for_lists or layout == "pairs":
        flag = for_lists[0].replace("_", "-") if for_lists else "layout pairs"
        raise table.error(f"this is a matrix, but --{flag} is for a list of pairs.")
    else:
        listing = read_matrix(table, name_lists, sizes, options, log)
    if not listing.positive.any():
        raise table.error("there is not one association in it.")
    if not options.keep_names:
        split_names(listing, log)
    return listing


def _layout(table: Table, options: FileOptions) -> str:
    if table.numbers is not None:
        return "matrix"
    width, columns = len(table.samples), table.lower_half.samples.values()
    worded = [cells for cells in columns if cues.share(cells, cues.is_number) < 0.5]
    binary = sum(cues.share(cells, lambda cell: cues.number(cell) in (-1, 0, 1)) > 0.5 for cells in columns)
    headings = table.row(find_header(table, options))
    is_headed = all(any(cues.heads(cell, side) for cell in headings) for side in SIDES)
    if is_headed and (binary < 3 or len(worded) >= 2):
        return "pairs"
    if len(worded) >= 2 and binary >= 3:
        # A matrix with a column of remarks, unless the text could be the two names of a pair.
        if sum(cues.share(cells, cues.is_name) >= 0.2 for cells in worded) == 1:
            return "matrix"
    elif (width, binary) != (2, 2):
        is_numbered_list = not worded and width <= 4 and binary <= 1
        return "pairs" if len(worded) >= 2 or width <= 2 or is_numbered_list else "matrix"
    raise table.error("this could be a list of pairs or a matrix. Add --layout pairs or --layout matrix.")


def read_pair_list(options: FileOptions) -> PairList:
    """The pairs of any list or matrix, as it spells them."""
    log, path = Log(), str(options.path)
    try:
        listing = read_listing(options, {}, log)
    except InputError as error:
        if " --" not in str(error):
            raise
        advice = "head its columns miRNA, disease and label, and pick a sheet or variable with FILE#NAME"
        raise InputError(f"{error} Those flags describe --data only. For this file, {advice}.") from None
    mirnas, diseases = (np.array(axis.names, object)[axis.codes] for axis in listing.axes.values())
    pairs, negatives = (
        sorted(set(zip(mirnas[rows], diseases[rows], strict=True)))
        for rows in (listing.positive, ~listing.positive)
    )
    notes = [f"{Path(path).name}: {note}" for note in log.notes if " --" not in note]
    return PairList(Path(path).stem, pairs, notes=notes, negatives=negatives)
