"""miRNA functional similarity: the best-match average of two miRNAs' diseases.

With D_i the diseases of miRNA i and S the semantic similarity,

    best[i, b] = max of S[a, b] over a in D_i
    total[i, k] = sum of best[k, a] over a in D_i
    FS[i, k] = (total[i, k] + total[k, i]) / (|D_i| + |D_k|)
"""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import scipy
from numpy.typing import NDArray

from mdabench import Indices, Matrix, RowShortcut, Side, Similarity, Training, Vector
from mdabench.algebra import max_over_partners
from mdabench_similarities.stored import WANG_2010

Codes: TypeAlias = NDArray[np.unsignedinteger[Any]]


@dataclass
class Functional(Similarity):
    """Best-match average of two miRNAs' diseases, from the training pairs."""

    citation = WANG_2010
    sides = ("mirna",)

    def compute(self, train: Training, side: Side) -> Matrix:
        values, codes = train.derived(_encode, "disease", name="semantic")
        pairs = _pairs(train)
        degrees = np.diff(pairs.indptr)
        best = values.take(max_over_partners(pairs, codes).T)
        total = pairs @ best
        result: Matrix = total + total.T
        sizes = _set_sizes(degrees)
        result /= sizes[:, None] + sizes
        np.fill_diagonal(result, 1)
        return result

    def leave_one_out(self, full: Training, side: Side) -> RowShortcut:
        """Adds the same numbers in the same order as `compute`, so the two agree exactly."""
        values, codes = full.derived(_encode, "disease", name="semantic")
        pairs = _pairs(full)
        columns, degrees = pairs.indices, np.diff(pairs.indptr)
        best = np.ascontiguousarray(values.take(max_over_partners(pairs, codes).T))

        def similarities(row: int, column: int) -> Vector:
            own = columns[pairs.indptr[row] : pairs.indptr[row + 1]]
            kept = own[own != column]
            result: Vector = np.zeros(len(degrees))
            if len(kept):
                total = best[kept].sum(axis=0) + pairs @ values.take(codes[kept].max(axis=0))
                result = total / (len(kept) + degrees)
            result[row] = 1
            return result

        return similarities


def _encode(similarity: Matrix) -> tuple[Vector, Codes]:
    """0 and the distinct values in order, and each cell's place among them.

    The largest place is that of the largest value, and small integers are far quicker to compare.
    """
    values = np.unique(similarity)  # its `return_inverse` takes several times the time and memory
    codes = values.searchsorted(similarity, "right").astype(np.min_scalar_type(len(values)))
    return np.concatenate([[0.0], values]), codes


def _pairs(train: Training) -> "scipy.sparse.csr_array":
    """The training pairs. SciPy's own conversion takes several times as long."""
    mirnas, diseases = train.associations.shape
    rows, columns = np.divmod(np.flatnonzero(train.associations != 0), diseases)
    starts = np.searchsorted(rows, np.arange(mirnas + 1))
    return scipy.sparse.csr_array((np.ones(len(columns)), columns, starts), (mirnas, diseases))


def _set_sizes(degrees: Indices) -> Vector:
    """The degrees as divisors. An empty set's totals are 0, and stay 0 whatever divides them."""
    return np.maximum(degrees, 1.0)
