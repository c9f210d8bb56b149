"""Spreadsheets as tables."""

import io
import re
import zipfile
import zlib
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, CellError

from mdabench import InputError
from mdabench.data import quoted
from mdabench_files.log import Log
from mdabench_files.table import MAX_BYTES, Table, cell_text, check_cells

_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*><[^/]')


def read_workbook(path: Path, data: bytes, sheet: str | None, how_to_choose: str, log: Log) -> Table:
    """The named sheet, or else the only one that holds a table."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        parts = archive.namelist() if archive else []
        for part in filter(re.compile(r"xl/worksheets/[^/]*\.xml").fullmatch, parts):
            _check_extent(path, archive.open(part).read(MAX_BYTES) if archive else b"")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is not None and sheet not in book.sheet_names:
            raise InputError(f"{path} has no sheet {sheet!r}. It has {quoted(book.sheet_names, 20)}.")
        names = book.sheet_names if sheet is None else [sheet]
        tables = {name: _sheet(path, book, name, is_ods="mimetype" in parts) for name in names}
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is not a readable workbook ({error}). Save it again, or as CSV.") from None
    filled = [name for name, table in tables.items() if not table.cells.empty]
    if len(filled) <= 1:
        return tables[filled[0]] if filled else Table.of(str(path), [])
    # A sheet of notes has one column; the data has more.
    wide = [name for name in filled if len(tables[name].samples) > 1 and len(tables[name].cells) > 1]
    if len(wide) != 1:
        raise InputError(f"{path} has several sheets: {quoted(filled, 20)}. Choose one with {how_to_choose}.")
    log.notes.append(f"Read sheet {wide[0]!r} of {path.name}; no other sheet holds a table.")
    return tables[wide[0]]


def _sheet(path: Path, book: CalamineWorkbook, name: str, is_ods: bool) -> Table:
    found = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
    check_cells(str(path), found.height * found.width)
    cells = found.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[cell_text(cell.value if isinstance(cell, CellError) else cell) for cell in row] for row in cells]
    # A cell merged downwards stands for each of its rows.
    for (top, column), (bottom, _) in [] if is_ods else found.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return Table.of(f"{path}, sheet {name!r}" if len(book.sheet_names) > 1 else str(path), enumerate(rows, 1))


def _check_extent(path: Path, sheet: bytes) -> None:
    """One filled cell far from the data makes a sheet huge, and opening it allocates the whole range."""
    if cells := _FILLED_CELL.findall(sheet):
        letters, rows = max((len(own), own) for own, _ in cells)[1], max(int(row) for _, row in cells)
        columns = sum(26**place * (letter - 64) for place, letter in enumerate(letters[::-1]))
        check_cells(f"{path}, whose cells reach {letters.decode()}{rows},", columns * rows)
