"""Any supported file as a table."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mdabench import InputError
from mdabench.data import quoted
from mdabench_files import arrays
from mdabench_files.log import Log
from mdabench_files.table import MAX_BYTES, Table
from mdabench_files.text import read_text
from mdabench_files.workbook import read_workbook

_COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_REFUSED = {
    **dict.fromkeys([".pkl", ".pickle", ".pt", ".pth", ".joblib"], "a pickle, which can run code. Use CSV"),
    **dict.fromkeys([".rda", ".rdata", ".rds"], "R data, which is not read. In R, save it with write.csv"),
    **dict.fromkeys([".7z", ".rar", ".tar", ".tgz"], "an archive. Unpack it first"),
    **dict.fromkeys([".h5", ".parquet", ".pdf", ".docx"], "in a format that is not read. Use CSV"),
}


def read_table(
    file: str | Path, log: Log, *, part: str | None = None, has_flags: bool = False, names_only: bool = False
) -> Table:
    """`part`, or NAME in FILE#NAME, is a sheet or a variable. `has_flags` says which way messages advise."""
    path = Path(file).expanduser()
    try:
        if part is None and "#" in path.name and not path.exists():
            name, _, part = path.name.rpartition("#")
            path = path.parent / name
        data, suffix = _unpacked(path)
    except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
    by_hash = f"'{path.name}#NAME'"
    if suffix in arrays.SUFFIXES:
        table = arrays.read_array(path, data, suffix, part, "--variable NAME" if has_flags else by_hash)
    elif data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):  # a workbook's suffix is often the wrong one
        table = read_workbook(path, data, part, "--sheet NAME" if has_flags else by_hash, log)
    elif part is not None:
        raise InputError(f"{path} is read as text, which has no sheet or variable {part!r}.")
    else:
        table = read_text(str(path), data, names_only)
    if table.cells.empty and table.numbers is None:
        raise InputError(f"{table.source} is empty.")
    return table


def _unpacked(path: Path) -> tuple[bytes, str]:
    """The file, or the one file that it holds, and that file's suffix."""
    name, suffix = path.name, path.suffix.lower()
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} has {path.stat().st_size:,} bytes; the limit is {MAX_BYTES:,}.")
    data = path.read_bytes()
    if suffix in _COMPRESSED:
        data, name = _COMPRESSED[suffix](io.BytesIO(data)).read(MAX_BYTES + 1), path.stem
    elif suffix == ".zip":
        archive = zipfile.ZipFile(io.BytesIO(data))
        held = [own for own in archive.namelist() if not re.search(r"/$|__MACOSX|\.DS_Store", own)]
        if len(held) != 1:
            raise InputError(f"{path} holds {len(held)} files ({quoted(held)}). Unpack it, and name one.")
        data, name = archive.open(held[0]).read(MAX_BYTES + 1), held[0]
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} unpacks to more than the limit of {MAX_BYTES:,} bytes.")
    if (suffix := Path(name).suffix.lower()) in _REFUSED:
        raise InputError(f"{path} is {_REFUSED[suffix]}.")
    return data, suffix
