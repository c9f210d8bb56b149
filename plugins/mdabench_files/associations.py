"""A file of associations, whichever layout it has."""

from collections.abc import Mapping
from pathlib import Path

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
from mdabench_files.table import Table

_LIST_OPTIONS = ("header", "mirna_column", "disease_column", "label_column", "index_base")


def read_listing(options: FileOptions, sizes: Mapping[Side, int], log: Log) -> Listing:
    """`sizes` is how many names the similarity files have, which can tell a matrix's orientation."""
    if options.path is None:
        raise InputError("The dataset `file` needs a path. Give --data FILE.")
    table = read_table(options.path, log, part=options.sheet or options.variable, has_flags=True)
    name_lists = {side: read_names(file, log) for side in SIDES if (file := options.names_file(side))}
    for_lists = [field for field in _LIST_OPTIONS if getattr(options, field) is not None]
    layout = options.layout or ("pairs" if for_lists else _layout(table, options))
    if layout == "pairs" and table.numbers is None:
        listing = read_pairs(table, name_lists, options, log)
    elif for_lists or layout == "pairs":
        flag = for_lists[0].replace("_", "-") if for_lists else "layout pairs"
        raise table.error(f"this is a matrix, but --{flag} is for a list of pairs.")
    else:
        sizes = {**sizes, **{side: len(listed.names) for side, listed in name_lists.items()}}
        listing = read_matrix(table, name_lists, sizes, options, log)
    if not len(listing["mirna"].codes):
        raise table.error("there is not one association in it.")
    return listing


def _layout(table: Table, options: FileOptions) -> str:
    if table.numbers is not None:
        return "matrix"
    width, columns = len(table.samples), table.lower_half.samples.values()
    worded = [cells for cells in columns if cues.share(cells, cues.is_number) < 0.5]
    binary = sum(cues.share(cells, lambda cell: cues.number(cell) in (-1, 0, 1)) > 0.5 for cells in columns)
    header = find_header(table, options)
    headings = [] if header is None else table.rows[header]
    if binary < 3 and all(any(cues.heads(cell, side) for cell in headings) for side in SIDES):
        return "pairs"
    if len(worded) >= 2 and binary >= 3:
        # A matrix with a column of remarks, unless the text could be the two names of a pair.
        if sum(cues.share(cells, cues.is_name) >= 0.2 for cells in worded) == 1:
            return "matrix"
    elif (width, binary) != (2, 2):
        is_numbered_list = not worded and width <= 4 and binary <= 1
        return "pairs" if len(worded) >= 2 or width <= 2 or is_numbered_list else "matrix"
    raise table.error(
        "cannot tell whether this is a list of pairs or a matrix. Add --layout pairs or --layout matrix."
    )


def read_pair_list(options: FileOptions) -> PairList:
    """The pairs of any list or matrix with names, as it spells them."""
    log, path = Log(), str(options.path)
    try:
        listing = read_listing(options, {}, log)
    except InputError as error:
        if " --" not in str(error):
            raise
        raise InputError(
            f"{error} Those flags describe --data only: give this file as two columns headed miRNA and "
            "disease, or pick its sheet or variable with FILE#NAME."
        ) from None
    mirnas, diseases = listing["mirna"], listing["disease"]
    if "numbers" in (mirnas.origin, diseases.origin):
        raise InputError(f"{path} has numbers where names are needed, to match them with the dataset's.")
    pairs = {(mirnas.names[m], diseases.names[d]) for m, d in zip(mirnas.codes, diseases.codes, strict=True)}
    notes = [f"{Path(path).name}: {note}" for note in log.notes]
    return PairList(Path(path).stem, sorted(pairs), notes=notes)
