"""Array types, and arrays that nobody can write to."""

import hashlib
import json
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix: TypeAlias = NDArray[np.floating[Any]]
Vector: TypeAlias = NDArray[np.floating[Any]]
Scores: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Cells: TypeAlias = Mask | tuple[Indices, Indices]
"""Some cells of the matrix: a mask, or their rows and columns."""
Side: TypeAlias = Literal["mirna", "disease"]

SIDES: tuple[Side, Side] = ("mirna", "disease")
NOUNS: dict[Side, str] = {"mirna": "miRNA", "disease": "disease"}


def frozen(values: ArrayLike) -> Matrix:
    """The values in float64, backed by `bytes`, so that even `setflags` cannot make them writable."""
    array = np.asarray(values, dtype=np.float64)
    data = getattr(array.base, "base", None)
    if not (isinstance(data, bytes) and array.flags.c_contiguous and len(data) == array.nbytes):
        data = array.tobytes()
    return np.frombuffer(data).reshape(array.shape)


def mean(values: ArrayLike) -> float:
    """The mean of the values that are not NaN. Sorting makes it the same in any order."""
    array = np.asarray(values, float)
    kept = np.sort(array[~np.isnan(array)])
    return float(kept.mean()) if len(kept) else np.nan


def digest(*parts: object) -> str:
    """A short, stable fingerprint of arrays, bytes and JSON-like values."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            total.update(f"{part.dtype}{part.shape}".encode())
            part = part.tobytes()
        if not isinstance(part, bytes):
            part = json.dumps(part, sort_keys=True, default=str).encode()
        total.update(hashlib.sha256(part).digest())
    return total.hexdigest()[:16]
