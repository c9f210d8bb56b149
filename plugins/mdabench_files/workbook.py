"""Spreadsheets as tables."""

import re
import zipfile
from pathlib import Path

from mdabench import InputError
from mdabench.data import quoted
from mdabench_files.log import Log
from mdabench_files.table import Table, cell_text, check_cells

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')


def read_workbook(path: Path, sheet: str | None, how_to_choose: str, log: Log) -> Table:
    """The named sheet, or else the only one that holds a table."""
    from python_calamine import CalamineError, CalamineWorkbook, CellError

    try:
        _check_extent(path)
        with CalamineWorkbook.from_path(path) as book:
            names = book.sheet_names
            if sheet is not None and sheet not in names:
                raise InputError(f"{path} has no sheet {sheet!r}. It has {quoted(names, 20)}.")
            can_merge = path.suffix.lower() != ".ods"
            tables = {}
            for name in names if sheet is None else [sheet]:
                found = book.get_sheet_by_name(name, load_merged_cells=can_merge)
                check_cells(str(path), found.height * found.width)
                cells = found.to_python(skip_empty_area=False, preserve_errors=True)
                rows = [[cell_text(c.value if isinstance(c, CellError) else c) for c in row] for row in cells]
                # A cell merged downwards stands for each of its rows.
                for (top, column), (bottom, _) in found.merged_cell_ranges if can_merge else []:
                    for row in rows[top + 1 : bottom + 1]:
                        row[column : column + 1] = rows[top][column : column + 1]
                kept = [index for index, row in enumerate(rows) if "".join(row).strip()]
                source = f"{path}, sheet {name!r}" if len(names) > 1 else str(path)
                tables[name] = Table(source, [rows[i] for i in kept], [i + 1 for i in kept])
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a readable workbook ({error}). Save it again, or as CSV.") from None
    filled = [name for name, table in tables.items() if table.rows]
    if len(filled) <= 1:
        return tables[filled[0]] if filled else Table(str(path), [], [])
    # A sheet of notes has one column; the data has more.
    wide = [name for name in filled if len(tables[name].samples) > 1 and len(tables[name].rows) > 1]
    if len(wide) != 1:
        raise InputError(f"{path} has several sheets: {quoted(filled, 20)}. Choose one with {how_to_choose}.")
    log.notes.append(f"Read sheet {wide[0]!r} of {path.name}; no other sheet holds a table.")
    return tables[wide[0]]


def _check_extent(path: Path) -> None:
    """One stray cell far from the data makes a sheet huge, and opening it allocates the whole range."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for name in filter(re.compile(r"xl/worksheets/[^/]*\.xml").fullmatch, archive.namelist()):
            with archive.open(name) as part:
                extent = _EXTENT.search(part.read(4096))
            if extent:
                columns = sum(26**place * (letter - 64) for place, letter in enumerate(extent[1][::-1]))
                last = (extent[1] + extent[2]).decode()
                check_cells(f"{path}, whose cells reach {last},", columns * int(extent[2]))
