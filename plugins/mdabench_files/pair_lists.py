"""A list of pairs, by name or by number."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from mdabench import SIDES, Side
from mdabench.data import NOUNS, FileOptions, check_size, counted, name_key, quoted
from mdabench_files import cues
from mdabench_files.columns import Columns, find_columns
from mdabench_files.listing import NOT_BINARY, Axis, Listing, is_positive, numbered_names
from mdabench_files.log import Log
from mdabench_files.name_files import NameList
from mdabench_files.several import refuse_mirnas_across, split_cells
from mdabench_files.table import Table


def read_pairs(table: Table, name_lists: Mapping[Side, NameList], options: FileOptions, log: Log) -> Listing:
    highest = {side: max(listed.numbers or [len(listed.names)]) for side, listed in name_lists.items()}
    columns = find_columns(table, highest, options, log)
    cells: dict[Side, list[str]] = {
        "mirna": table.column(columns.mirna),
        "disease": table.column(columns.disease),
    }
    rows = _complete_rows(table, columns, cells, log)
    _check_width(table, columns, rows)
    names: dict[Side, list[str]] = {side: [cells[side][row] for row in rows] for side in SIDES}
    if options.mirna_column is None:
        refuse_mirnas_across(table, columns, rows)
    if not options.keep_names:
        rows, names = split_cells(rows, names, log)
    listing = {side: _axis(names[side]) for side in SIDES}
    numbered = [side for side in SIDES if _is_numbered(listing, side, name_lists, options)]
    numbers = {side: _numbers(table, listing[side], rows) for side in numbered}
    bases = _index_bases(table, numbers, name_lists, options, log)
    for side in SIDES:
        if side in numbered:
            listing[side] = _by_number(
                table, side, listing[side], numbers[side], bases.get(side), name_lists.get(side), rows
            )
        elif side in name_lists:
            listing[side] = _by_name(table, side, listing[side], name_lists[side], rows)
    if columns.label is not None:
        _drop_negatives(table, columns.label, rows, listing, options, log)
    return listing


def _axis(cells: list[str]) -> Axis:
    position: dict[str, int] = {}
    codes = [position.setdefault(cell, len(position)) for cell in cells]
    return Axis([*position], np.array(codes, dtype=np.intp), "list")


def _complete_rows(table: Table, columns: Columns, cells: Mapping[Side, list[str]], log: Log) -> list[int]:
    mirnas, diseases = cells["mirna"], cells["disease"]
    names = {*mirnas, *diseases}
    missing, totals = {*filter(cues.is_missing, names)}, {*filter(cues.is_total, names)}
    rows, left_out = [], defaultdict(list)
    for index in range(columns.start, len(table.rows)):
        if mirnas[index] in missing or diseases[index] in missing:
            left_out["with no miRNA or no disease"].append(index)
        elif table.rows[index] == columns.header:
            left_out["repeating the header"].append(index)
        elif mirnas[index] in totals or diseases[index] in totals:
            left_out["of totals"].append(index)
        else:
            rows.append(index)
    if cues.share(table.samples.get(columns.mirna, []), cues.is_mirna) > 0.5:
        while rows and " " in mirnas[rows[-1]].strip() and not any(map(cues.is_name, table.rows[rows[-1]])):
            left_out["below the table"].append(rows.pop())
    for reason, indices in left_out.items():
        log.leave_out(reason, [f"{table.place(index)}: {quoted(table.rows[index])}" for index in indices])
    total = len(table.rows) - columns.start
    if len(rows) < total / 2:
        raise table.error(
            f"only {len(rows):,} of {total:,} rows have a name in both column {columns.mirna + 1} and column "
            f"{columns.disease + 1}. Remove the rest, or choose with --mirna-column and --disease-column."
        )
    log.detail("Read as", f"a list of {counted(len(rows), 'row')}")
    return rows


def _check_width(table: Table, columns: Columns, rows: list[int]) -> None:
    """An unquoted "Carcinoma, Hepatocellular" would be read as "Carcinoma"."""
    if table.separator not in (",", " "):
        return
    width = max(len(columns.header), min(len(table.rows[index]) for index in rows))
    for index in rows:
        if len(row := table.rows[index]) > width and "".join(row[width:]).strip():
            raise table.error(
                f"the row has {len(row)} fields, where others have {width}. "
                f"Put names that hold {table.separator!r} in double quotes, or separate with tabs.",
                index,
            )


def _is_numbered(
    listing: Listing, side: Side, name_lists: Mapping[Side, NameList], options: FileOptions
) -> bool:
    """Whether a column's numbers are positions. Scattered ones, such as OMIM ids, are names."""
    names = listing[side].names
    if cues.share(names, cues.is_whole) <= 0.5:
        return False
    if side in name_lists:
        return cues.share(name_lists[side].names, cues.is_whole) <= 0.5
    return options.index_base is not None or max(cues.number(name) or 0 for name in names) <= 10 * len(names)


def _first_row(axis: Axis, name: int, rows: list[int]) -> int:
    return rows[int(np.argmax(axis.codes == name))]


def _numbers(table: Table, axis: Axis, rows: list[int]) -> list[int]:
    for position, name in enumerate(axis.names):
        if not cues.is_whole(name):
            problem = f"{quoted([name])} is not a whole number, unlike the rest of its column."
            raise table.error(problem, _first_row(axis, position, rows))
    return [int(cues.number(name) or 0) for name in axis.names]


def _index_bases(
    table: Table,
    numbers: Mapping[Side, list[int]],
    name_lists: Mapping[Side, NameList],
    options: FileOptions,
    log: Log,
) -> dict[Side, int]:
    """Each side's first number, unless its name file carries the numbers itself."""
    if options.index_base is not None:
        return dict.fromkeys(numbers, options.index_base)
    lists = {side: name_lists[side] for side in numbers if side in name_lists}
    numbers = {side: found for side, found in numbers.items() if not (side in lists and lists[side].numbers)}
    if not numbers:
        return {}
    lists = {side: lists[side] for side in numbers if side in lists}
    lowest = [min(found) for found in numbers.values()]
    if min(lowest) <= 0:
        base = 0
    elif any(max(numbers[side]) >= len(lists[side].names) for side in lists) or (
        max(lowest) == 1 and not lists
    ):
        base = 1
    else:
        raise table.error(
            "cannot tell whether the numbers start at 0 or at 1. Add --index-base 0 or --index-base 1."
        )
    log.detail("Read as", f"numbers start at {base}")
    return dict.fromkeys(numbers, base)


def _by_number(
    table: Table,
    side: Side,
    axis: Axis,
    numbers: list[int],
    base: int | None,
    listed: NameList | None,
    rows: list[int],
) -> Axis:
    if listed is None:
        check_size(max(numbers), 1)
    names = listed.names if listed else numbered_names(side, max(numbers) + 1 - (base or 0), base or 0)
    if listed and listed.numbers and base is None:
        valid = listed.numbers
    else:
        valid = [*range(base or 0, (base or 0) + len(names))]
    position = {number: index for index, number in enumerate(valid)}
    for index, number in enumerate(numbers):
        if number not in position:
            known = f"{listed.source} has {valid[0]} to {valid[-1]}" if listed else f"numbers start at {base}"
            raise table.error(
                f"there is no {NOUNS[side]} {number}: {known}. "
                "Check --index-base, and --mirna-column if the diseases come first.",
                _first_row(axis, index, rows),
            )
    codes = np.array([position[number] for number in numbers], dtype=np.intp)[axis.codes]
    return Axis(names, codes, "name file" if listed else "numbers")


def _by_name(table: Table, side: Side, axis: Axis, listed: NameList, rows: list[int]) -> Axis:
    """A name file beside a list of names fixes their order, for a similarity matrix with no names."""
    key = name_key(side)
    exact = {name: index for index, name in enumerate(listed.names)}
    folded = {key(name): index for name, index in exact.items()}
    found = [exact.get(name, folded.get(key(name), -1)) for name in axis.names]
    if -1 in found:
        absent = found.index(-1)
        problem = f"{quoted([axis.names[absent]])} is not in {listed.source}."
        raise table.error(problem, _first_row(axis, absent, rows))
    return Axis(listed.names, np.array(found, dtype=np.intp)[axis.codes], "name file")


def _drop_negatives(
    table: Table, column: int, rows: list[int], listing: Listing, options: FileOptions, log: Log
) -> None:
    cells = table.column(column)
    labels = _axis([cells[row] for row in rows])
    values = np.array([cues.number(name) for name in labels.names], dtype=float)
    for position, value in enumerate(values):
        if not np.isfinite(value) or (options.positive is None and value not in (0, 1)):
            advice = NOT_BINARY if np.isfinite(value) else "It needs a number."
            raise table.error(
                f"column {column + 1} holds the label {quoted([labels.names[position]])}. {advice} "
                "To read every row as a pair, add --label-column none.",
                _first_row(labels, position, rows),
            )
    keep = is_positive(values, options.positive)[labels.codes]
    reason = f"labelled as no association in column {column + 1}"
    log.leave_out(reason, [table.place(rows[index]) for index in np.flatnonzero(~keep)])
    for axis in listing.values():
        axis.codes = axis.codes[keep]
