"""MATLAB and NumPy files as tables. Shapes are checked before data is read, and nothing is unpickled."""

import io
import math
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import scipy

from mdabench import InputError
from mdabench_files.table import Table, cell_text, check_cells

SUFFIXES = (".mat", ".npy", ".npz")
_FAULTS = (
    ValueError,
    TypeError,
    LookupError,
    OSError,
    EOFError,
    RuntimeError,
    zlib.error,
    zipfile.BadZipFile,
)

Variables = dict[str, tuple[tuple[int, ...], Callable[[], Any]]]
"""Name -> its shape, and what loads it."""


def read_array(path: Path, data: bytes, suffix: str, name: str | None, how_to_choose: str) -> Table:
    """The named variable, or else the only one."""
    try:
        variables = _matlab(io.BytesIO(data)) if suffix == ".mat" else _numpy(data)
        listed = ", ".join(f"{own!r} ({' x '.join(map(str, found[0]))})" for own, found in variables.items())
        matrices = [own for own, (shape, _) in variables.items() if len(shape) == 2 and min(shape) > 1]
        name, *others = [name] if name else matrices or list(variables) or [""]
        if others:
            raise InputError(f"{path} has several variables: {listed}. Choose one with {how_to_choose}.")
        if name not in variables:
            advice = "MATLAB's string and table types cannot be read: convert with cellstr or table2array."
            raise InputError(f"{path} has no variable {name!r} to read. It has {listed or 'none'}. {advice}")
        source = f"{path}, variable {name!r}" if len(variables) > 1 else str(path)
        check_cells(source, math.prod(variables[name][0]))
        values = variables[name][1]()
    except InputError:
        raise
    except (*_FAULTS, scipy.io.matlab.MatReadError) as error:
        raise InputError(f"{path} is not a readable {suffix} file ({error}).") from None
    values = values if isinstance(values, np.ndarray) else values.toarray()
    if values.ndim not in (1, 2) or values.dtype.kind not in "biufSUO":
        raise InputError(f"{source} is no table of numbers or names ({values.dtype}, shape {values.shape}).")
    if values.ndim == 1 or len(values) == 1:
        values = values.reshape(-1, 1)
    if values.dtype.kind in "biuf" and values.shape[1] > 3 and values.size:
        if len(values) > 2 or values.max() <= 1:
            return Table(source, pd.DataFrame(), numbers=values)
        values = values.T  # Two rows of numbers, as graph libraries store a list of pairs.
    return Table.of(source, enumerate(([*map(cell_text, row)] for row in values.tolist()), 1))


def _matlab(file: Any) -> Variables:
    version, found = scipy.io.matlab.matfile_version(file)[0], Variables()
    if version == 2:  # v7.3, which is HDF5
        import h5py  # type: ignore[import-untyped]

        for name, item in h5py.File(file).items():
            if "MATLAB_sparse" in item.attrs:
                size = int(item.attrs["MATLAB_sparse"]), len(item["jc"]) - 1
                stored = item.get("data", []), item.get("ir", []), item["jc"]
                found[name] = size, partial(scipy.sparse.csc_array, stored, size)
            elif isinstance(item, h5py.Dataset) and "MATLAB_object_decode" not in item.attrs:
                found[name] = item.shape[::-1], partial(_from_hdf5, item)
        return found
    # One at a time, because a string or a table has no shape to list.
    parts: Any = scipy.io.matlab.varmats_from_mat(file) if version else [("", file)]
    for _, part in parts:
        with suppress(TypeError):
            for name, shape, _ in scipy.io.whosmat(part):
                found[name] = shape, partial(_from_mat, part, name)
    return found


def _from_mat(file: Any, name: str) -> Any:
    return scipy.io.loadmat(file, variable_names=[name], spmatrix=False)[name]


def _from_hdf5(item: Any) -> Any:
    values, kind = item[()].T, item.attrs.get("MATLAB_class")
    if kind == b"cell":
        return np.array([[cell_text(_from_hdf5(item.file[link])) for link in row] for row in values])
    return np.array(["".join(map(chr, row)).strip("\0 ") for row in values]) if kind == b"char" else values


def _numpy(data: bytes) -> Variables:
    load = partial(np.load, allow_pickle=False)
    if not data.startswith(b"PK"):
        return {"array": (_shape(io.BytesIO(data)), partial(load, io.BytesIO(data)))}
    archive, arrays = zipfile.ZipFile(io.BytesIO(data)), load(io.BytesIO(data))
    shapes = {name.removesuffix(".npy"): _shape(archive.open(name)) for name in archive.namelist()}
    if {"format", "shape", "data"} <= shapes.keys():
        return {"sparse": (tuple(arrays["shape"].tolist()), partial(scipy.sparse.load_npz, io.BytesIO(data)))}
    return {name: (shape, partial(arrays.get, name)) for name, shape in shapes.items()}


def _shape(stream: IO[bytes]) -> tuple[int, ...]:
    npy = np.lib.format
    is_first_version = npy.read_magic(stream) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(stream)
    if dtype.hasobject:
        raise ValueError("it holds pickled objects, which can run code; save array.astype(str) instead")
    return shape
