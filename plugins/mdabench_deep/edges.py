"""Attention along the edges of an undirected graph, with no vector ever stored for an edge."""

# mypy: allow-subclassing-any

from typing import Any

import numpy as np
import scipy
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from mdabench import Matrix


class Edges:
    """Both directions of each edge, once for each attention head, in the order of their targets.

    A head has its own copy of the graph: node i in head h is number i * heads + h.
    """

    def __init__(self, graph: Matrix, heads: int = 1) -> None:
        copies = scipy.sparse.csr_array(
            scipy.sparse.kron(scipy.sparse.csr_array(graph), scipy.sparse.eye_array(heads), "csr")
        )
        copies.sort_indices()
        self.nodes = copies.shape[0]
        sources, targets = copies.indices, np.repeat(np.arange(self.nodes), np.diff(copies.indptr))
        self.sources, self.targets, self.starts, self.opposite = (
            torch.tensor(values, dtype=torch.int64)
            for values in (sources, targets, copies.indptr[:-1], np.lexsort((targets, sources)))
        )

    def softmax(self, logits: Tensor) -> Tensor:
        """Over the edges that share a target."""
        zeros = logits.new_zeros(self.nodes)
        largest = zeros.scatter_reduce(0, self.targets, logits.detach(), "amax", include_self=False)
        powers = (logits - largest.index_select(0, self.targets)).exp()
        return powers / zeros.scatter_add(0, self.targets, powers).index_select(0, self.targets)

    def weighted_sum(self, vectors: Tensor, weights: Tensor) -> Tensor:
        """For each node, the sum over its edges of weight x the source's vector. An isolated node gets 0."""
        return _WeightedSum.apply(vectors, weights, self)

    def sums(self, table: Tensor, rows: Tensor, weights: Tensor) -> Tensor:
        """For each node, the sum over its edges e of weights[e] x table[rows[e]]."""
        return embedding_bag(rows, table, self.starts, mode="sum", per_sample_weights=weights)


class _WeightedSum(torch.autograd.Function):
    """The gradient is the same sum along the opposite edges. PyTorch's would sort the edges in every step."""

    @staticmethod
    def forward(context: Any, vectors: Tensor, weights: Tensor, edges: Edges) -> Tensor:
        context.save_for_backward(vectors, weights)
        context.edges = edges
        return edges.sums(vectors.detach(), edges.sources, weights.detach())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        (vectors, weights), edges = context.saved_tensors, context.edges
        opposite = weights.detach().index_select(0, edges.opposite).requires_grad_()
        with torch.enable_grad():
            of_vectors = edges.sums(gradient.contiguous(), edges.sources, opposite)
        (of_opposite,) = torch.autograd.grad(of_vectors, opposite, vectors)
        return of_vectors.detach(), of_opposite.index_select(0, edges.opposite), None
