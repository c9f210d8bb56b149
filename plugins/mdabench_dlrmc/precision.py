"""Single precision halves the cost of a product or an eigendecomposition, where it is enough."""

from typing import Any, TypeAlias

import numpy as np

Precision: TypeAlias = np.dtype[np.floating[Any]]
SINGLE, DOUBLE = np.dtype(np.float32), np.dtype(np.float64)


def resolves(dtype: Precision, largest: float, error: float) -> bool:
    """Whether rounding stays well under `error` in a sum whose terms reach `largest`."""
    return bool(10 * float(np.finfo(dtype).eps) * largest <= error)


def cheapest(largest: float, error: float) -> Precision:
    return SINGLE if resolves(SINGLE, largest, error) else DOUBLE
