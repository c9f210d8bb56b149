"""Products with a fixed matrix of mostly zeros, and dropout on its other entries alone."""

# mypy: allow-subclassing-any

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from mdabench import Matrix
from mdabench_deep.layers import dropout
from mdabench_deep.model import tensor


def sparse(matrix: Matrix) -> "SparseMatrix":
    return SparseFeatures(matrix).dropped(0, training=False)


class SparseFeatures:
    def __init__(self, matrix: Matrix) -> None:
        rows, columns = np.nonzero(matrix)
        self.shape, self.values = matrix.shape, tensor(matrix[rows, columns])
        order = np.argsort(columns, kind="stable")
        self.by_row = torch.tensor(rows), torch.tensor(columns)
        self.by_column = torch.tensor(columns[order]), torch.tensor(rows[order])
        self.column_order = torch.tensor(order)

    def dropped(self, share: float, training: bool) -> "SparseMatrix":
        values = dropout(self.values, share, training)
        return SparseMatrix(
            Rows.of(*self.by_row, values, self.shape[0]),
            Rows.of(*self.by_column, values.index_select(0, self.column_order), self.shape[1]),
        )


class Rows(NamedTuple):
    """A matrix in compressed rows."""

    starts: Tensor
    columns: Tensor
    values: Tensor

    @classmethod
    def of(cls, rows: Tensor, columns: Tensor, values: Tensor, height: int) -> "Rows":
        """From entries in the order of their rows. Zeros are left out."""
        kept = values.nonzero()[:, 0]
        starts = torch.searchsorted(kept, torch.searchsorted(rows, torch.arange(height)))
        return cls(starts, columns.index_select(0, kept), values.index_select(0, kept))

    def times(self, dense: Tensor) -> Tensor:
        return embedding_bag(self.columns, dense, self.starts, mode="sum", per_sample_weights=self.values)


class SparseMatrix(NamedTuple):
    """`matrix @ dense` is their product, with a gradient for `dense`."""

    matrix: Rows
    transpose: Rows

    def __matmul__(self, dense: Tensor) -> Tensor:
        return _Product.apply(dense, self)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, dense: Tensor, fixed: SparseMatrix) -> Tensor:
        context.transpose = fixed.transpose
        return fixed.matrix.times(dense.detach().contiguous())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.transpose.times(gradient.contiguous()), None
