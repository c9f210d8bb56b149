"""MATLAB and NumPy files as tables. Shapes are checked before data is read, and nothing is unpickled."""

import math
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

import numpy as np
import scipy
from numpy.typing import NDArray

from mdabench import InputError
from mdabench_files.table import Table, cell_text, check_cells

SUFFIXES = (".mat", ".npy", ".npz")

Shapes = dict[str, tuple[int, ...]]


def read_array(path: Path, variable: str | None, how_to_choose: str) -> Table:
    """The named variable, or else the only one."""
    is_mat = path.suffix.lower() == ".mat"
    try:
        shapes = _mat_shapes(path) if is_mat else _numpy_shapes(path)
        variable = _choose(path, shapes, variable, how_to_choose)
        source = f"{path}, variable {variable!r}" if len(shapes) > 1 else str(path)
        check_cells(source, math.prod(shapes[variable]))
        if is_mat:
            values = scipy.io.loadmat(path, variable_names=[variable], spmatrix=False)[variable]
        else:
            values = _load(path, variable)
    except InputError:
        raise
    except NotImplementedError:
        raise InputError(f"{path} is in MATLAB's v7.3 format. Save it with save(..., '-v7').") from None
    except (ValueError, TypeError, IndexError, OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a readable {path.suffix} file ({error}).") from None
    return _table(source, values if isinstance(values, np.ndarray) else values.toarray())


def _choose(path: Path, shapes: Shapes, variable: str | None, how_to_choose: str) -> str:
    listed = ", ".join(f"{name!r} ({' x '.join(map(str, shape))})" for name, shape in shapes.items())
    if variable is not None:
        if variable not in shapes:
            raise InputError(f"{path} has no variable {variable!r}. It has {listed or 'none'}.")
        return variable
    matrices = [name for name, shape in shapes.items() if len(shape) == 2 and min(shape) > 1] or [*shapes]
    if len(matrices) > 1:
        raise InputError(f"{path} has several variables: {listed}. Choose one with {how_to_choose}.")
    if not matrices:
        raise InputError(f"{path} is empty.")
    return matrices[0]


def _mat_shapes(path: Path) -> Shapes:
    try:
        return {name: tuple(shape) for name, shape, _ in scipy.io.whosmat(path)}
    except scipy.io.matlab.MatReadError as error:
        raise ValueError(error) from None


def _numpy_shapes(path: Path) -> Shapes:
    if not zipfile.is_zipfile(path):
        with path.open("rb") as stream:
            return {"array": _shape(path, stream)}
    with zipfile.ZipFile(path) as archive:
        shapes = {name.removesuffix(".npy"): _shape(path, archive.open(name)) for name in archive.namelist()}
    if {"format", "shape", "data"} <= shapes.keys():
        with np.load(path, allow_pickle=False) as sparse:
            return {"sparse matrix": tuple(sparse["shape"].tolist())}
    return shapes


def _shape(path: Path, stream: IO[bytes]) -> tuple[int, ...]:
    npy = np.lib.format
    is_first_version = npy.read_magic(stream) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(stream)
    if dtype.hasobject:
        raise InputError(
            f"{path} holds pickled Python objects, which can run code and are never loaded. "
            "Save numbers or strings instead: numpy.save(file, array.astype(str))."
        )
    return shape


def _load(path: Path, variable: str) -> Any:
    if variable == "sparse matrix":
        return scipy.sparse.load_npz(path)
    loaded = np.load(path, allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return loaded
    with loaded:
        return loaded[variable]


def _table(source: str, values: NDArray[Any]) -> Table:
    if values.ndim not in (1, 2) or values.dtype.kind not in "biufSUO":
        raise InputError(
            f"{source} is not a table of numbers or names ({values.dtype}, shape {values.shape})."
        )
    if values.ndim == 1 or len(values) == 1:
        values = values.reshape(-1, 1)
    if values.dtype.kind in "biuf" and values.shape[1] > 3 and values.size:
        if len(values) > 2 or values.max() <= 1:
            return Table(source, [], range(1, len(values) + 1), numbers=values)
        values = values.T  # Two rows of numbers, as graph libraries store a list of pairs.
    rows = [[_text(cell) for cell in row] for row in values.tolist()]
    return Table(source, rows, range(1, len(rows) + 1))


def _text(cell: object) -> str:
    # Each cell of a MATLAB cell array is an array of its own.
    return "".join(map(_text, cell.ravel().tolist())) if isinstance(cell, np.ndarray) else cell_text(cell)
