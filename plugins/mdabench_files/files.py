"""Any supported file as a table, by its suffix."""

from pathlib import Path

from mdabench import InputError
from mdabench_files import arrays, workbook
from mdabench_files.log import Log
from mdabench_files.table import Table
from mdabench_files.text import read_text

MAX_BYTES = 1_000_000_000
_REFUSED = {
    **dict.fromkeys([".pkl", ".pickle", ".pt", ".pth", ".joblib"], "is a pickle, which can run code"),
    **dict.fromkeys([".zip", ".gz", ".bz2", ".xz", ".7z", ".rar", ".tar"], "is an archive: unpack it first"),
    **dict.fromkeys(
        [".rds", ".rdata", ".h5", ".parquet", ".pdf", ".docx"], "is in a format that is not read"
    ),
}


def read_table(
    file: str | Path,
    log: Log | None = None,
    *,
    part: str | None = None,
    has_flags: bool = False,
    names_only: bool = False,
) -> Table:
    """`part`, or NAME in FILE#NAME, is a sheet or a variable. `has_flags` says which way messages advise."""
    path = Path(file).expanduser()
    try:
        if part is None and "#" in path.name and not path.exists():
            name, _, part = path.name.rpartition("#")
            path = path.parent / name
        table = _read(path, part, has_flags, names_only, log or Log())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    if not table.rows and table.numbers is None:
        raise InputError(f"{table.source} is empty.")
    return table


def _read(path: Path, part: str | None, has_flags: bool, names_only: bool, log: Log) -> Table:
    suffix, size = path.suffix.lower(), path.stat().st_size
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name one file in it.")
    if suffix in _REFUSED:
        raise InputError(f"{path} {_REFUSED[suffix]}. Use CSV, TSV, text, xlsx, .mat, .npy or .npz.")
    if size > MAX_BYTES:
        raise InputError(f"{path} has {size:,} bytes; the limit is {MAX_BYTES:,}.")
    if size == 0 and path.is_file():
        raise InputError(f"{path} is empty.")
    if suffix in workbook.SUFFIXES:
        return workbook.read_workbook(path, part, "--sheet NAME" if has_flags else f"'{path.name}#NAME'", log)
    if suffix in arrays.SUFFIXES:
        return arrays.read_array(path, part, "--variable NAME" if has_flags else f"'{path.name}#NAME'")
    if part is not None:
        raise InputError(f"{path} is read as text, which has no sheet or variable {part!r}.")
    return read_text(path, names_only=names_only)
