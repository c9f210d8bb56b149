"""A list of pairs, by name or by number."""

from collections.abc import Mapping

import numpy as np

from mdabench import SIDES, Mask, Side
from mdabench.data import FileOptions, precursor
from mdabench_files import cues
from mdabench_files.columns import Columns, find_columns
from mdabench_files.date_column import find_date_column
from mdabench_files.labels import human_rows, positive_rows
from mdabench_files.listing import Axis, Listing
from mdabench_files.log import Log
from mdabench_files.name_files import NameList
from mdabench_files.numbered import numbered_axes
from mdabench_files.reports import report_cells
from mdabench_files.several import names_in, refuse_mirnas_across
from mdabench_files.table import Table


def read_pairs(
    table: Table, lists: Mapping[Side, NameList], sizes: Mapping[Side, int], options: FileOptions, log: Log
) -> Listing:
    """`sizes` is how many names the other files have for each side."""
    highest = {**sizes, **{side: max(own.numbers) for side, own in lists.items() if own.numbers}}
    columns = find_columns(table, highest, options, log)
    columns.body = _pair_rows(columns, log)
    _check_width(columns)
    if options.mirna_column is None:
        refuse_mirnas_across(columns)
    columns.body = human_rows(columns, log)
    numbered = numbered_axes(columns, lists, sizes, options.index_base)
    axes = {side: numbered.get(side) or _named_axis(columns, side, lists.get(side)) for side in SIDES}
    dates = find_date_column(columns, options, log)
    return Listing(
        axes,
        positive_rows(columns, dates.column if dates else None, options, log),
        columns.of["disease"] < columns.of["mirna"],
        report_cells(columns, dates) if dates else None,
    )


def _named_axis(columns: Columns, side: Side, listed: NameList | None) -> Axis:
    """Beside a list of names, a name file gives their order, and the names of a bare similarity."""
    cells, first = columns.body.cells[columns.of[side]], listed.names if listed else []
    names = [*first, *sorted(set(cells).difference(first))]
    codes = cells.map({name: place for place, name in enumerate(names)}).to_numpy(np.intp)
    return Axis(names, codes, "name file" if listed else "list", len(first))


def _pair_rows(columns: Columns, log: Log) -> Table:
    body, names = columns.body, [*columns.of.values()]
    for test, reason in (cues.is_missing, "with no miRNA or no disease"), (cues.is_total, "of totals"):
        found = [*filter(test, set(body.cells[names].to_numpy().ravel()))]
        body = body.without(body.cells[names].isin(found).any(axis=1), reason, log)
    body = body.without((body.cells == columns.header).all(axis=1), "repeating the header", log)
    if cues.share(body.samples.get(names[0], []), cues.is_mirna) > 0.5:
        body = body.without(_are_prose(body, *names), "of remarks or wrapped text", log)
    if (kept := len(body.cells)) < (total := len(columns.body.cells)) / 2:
        raise body.error(
            f"only {kept:,} of {total:,} rows have a name in both column {names[0] + 1} and column "
            f"{names[1] + 1}. Remove the rest, or choose with --mirna-column and --disease-column."
        )
    return body


def _are_prose(body: Table, mirna: int, disease: int) -> Mask:
    """Among rows of miRNAs, those that are a footnote or the rest of a wrapped line."""
    mirnas, diseases, filled = body.cells[mirna], body.cells[disease], (body.cells != "").sum(axis=1)
    odd = [cell for cell in set(mirnas) if not precursor(cell) and len(names_in(cell, "mirna")) == 1]
    prose = [cell for cell in odd if len(cell.split()) > (3 if cues.is_mirna(cell.partition(" ")[0]) else 1)]
    is_date = diseases.isin([*filter(cues.is_date, set(diseases))])
    is_unlike = (filled < filled.median()) | mirnas.str.endswith(".")
    is_word = mirnas.isin([cell for cell in odd if not cues.is_mirna(cell)])
    return np.asarray(mirnas.isin(prose) | (is_word & is_unlike) | (is_date & (is_date.mean() < 0.5)))


def _check_width(columns: Columns) -> None:
    """An unquoted "Carcinoma, Hepatocellular" would be read as "Carcinoma"."""
    body = columns.body
    ends = ((body.cells != "") * np.arange(1, len(columns.header) + 1)).max(axis=1)
    width = max([ends.min(), *(column + 1 for column, cell in enumerate(columns.header) if cell)])
    if body.separator in (",", " ") and len(wider := ends[ends > width]):
        raise body.error(
            f"the row has {wider.iloc[0]} fields, where others have {width}. "
            f"Put names that hold {body.separator!r} in double quotes, or separate with tabs.",
            wider.index[0],
        )
