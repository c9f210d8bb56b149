"""Attention along the edges of an undirected graph, with no vector ever stored for an edge.

Values on the edges are edges x heads, and a node's vector holds its heads side by side.
"""

# mypy: allow-subclassing-any

import warnings
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from mdabench import Matrix

SAFE_LOGIT = 30  # up to this size, exp neither overflows nor vanishes


class Edges:
    """Both directions of each edge, in the order of their targets. `opposite` gives the other direction."""

    def __init__(self, graph: Matrix, heads: int = 1) -> None:
        self.nodes = len(graph)
        targets, sources = np.nonzero(graph)
        self.sources, self.targets = torch.tensor(sources), torch.tensor(targets)
        self.opposite = torch.tensor(np.lexsort((targets, sources)))
        self.in_order = torch.arange(len(targets))
        self.starts = torch.searchsorted(self.targets, torch.arange(self.nodes))
        self.copies = _Copies(self, heads)

    def sums(self, table: Tensor, rows: Tensor, weights: Tensor | None = None) -> Tensor:
        """For each node, the sum over its edges e of weights[e] x table[rows[e]]."""
        return embedding_bag(rows, table, self.starts, mode="sum", per_sample_weights=weights)

    def softmax(self, logits: Tensor) -> Tensor:
        """Over the edges that share a target."""
        return _Softmax.apply(logits, self)

    def weighted_sum(self, vectors: Tensor, weights: Tensor) -> Tensor:
        """For each node, the sum over its edges of weight x the source's vector. An isolated node gets 0."""
        return _WeightedSum.apply(vectors, weights, self.copies)


class _Softmax(torch.autograd.Function):
    """Its gradient is written out, as PyTorch's for `index_select` is slow."""

    @staticmethod
    def forward(context: Any, logits: Tensor, edges: Edges) -> Tensor:
        if len(logits) and logits.abs().max() > SAFE_LOGIT:
            largest = embedding_bag(edges.in_order, logits.detach(), edges.starts, mode="max")
            logits = logits - largest.index_select(0, edges.targets)
        powers = logits.exp()
        shares = powers.div_(edges.sums(powers, edges.in_order).index_select(0, edges.targets))
        context.save_for_backward(shares)
        context.edges = edges
        return shares

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        (shares,), edges = context.saved_tensors, context.edges
        means = edges.sums(shares * gradient, edges.in_order)
        return (gradient - means.index_select(0, edges.targets)).mul_(shares), None


class _Copies:
    """One sparse matrix with a copy of the graph for each head. Node i in head h is row i * heads + h.

    Entry k of the matrix is number `places[k]` of the flattened edges x heads, and `entries` is the reverse.
    """

    def __init__(self, edges: Edges, heads: int) -> None:
        head, size = torch.arange(heads), edges.nodes * heads
        rows, places = (edges.targets[:, None] * heads + head).flatten().sort(stable=True)
        self.heads, self.places, self.entries = heads, places.int(), places.argsort().int()
        self.opposite_places = (edges.opposite[:, None] * heads + head).flatten()[places].int()
        self.columns = (edges.sources[:, None] * heads + head).flatten()[places].int()
        self.bounds = torch.searchsorted(rows, torch.arange(size + 1)).int()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse (CSR tensor support is in beta|invariant checks)")
            self.pattern = torch.sparse_csr_tensor(
                self.bounds, self.columns, torch.zeros(len(rows)), (size, size), check_invariants=True
            )

    def by_row(self, vectors: Tensor) -> Tensor:
        """With a row for each node and head."""
        return vectors.detach().view(-1, vectors.shape[1] // self.heads)

    def times(self, vectors: Tensor, weights: Tensor, places: Tensor) -> Tensor:
        """The product with the matrix of these weights: its transpose for `opposite_places`."""
        table, values = self.by_row(vectors), weights.detach().flatten().index_select(0, places)
        sums = embedding_bag(self.columns, table, self.bounds[:-1], mode="sum", per_sample_weights=values)
        return sums.view(vectors.shape).detach()  # no longer a view, so that a layer may change it in place

    def inner_products(self, at_targets: Tensor, at_sources: Tensor) -> Tensor:
        """For each edge and head, of the vectors at its two ends."""
        products = torch.sparse.sampled_addmm(
            self.pattern, self.by_row(at_targets), self.by_row(at_sources).T, beta=0
        )
        return products.values().index_select(0, self.entries).view(-1, self.heads)


class _WeightedSum(torch.autograd.Function):
    """The gradient is the same sum along the opposite edges. PyTorch's would sort the edges in every step."""

    @staticmethod
    def forward(context: Any, vectors: Tensor, weights: Tensor, copies: _Copies) -> Tensor:
        context.save_for_backward(vectors, weights)
        context.copies = copies
        return copies.times(vectors, weights, copies.places)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        (vectors, weights), copies = context.saved_tensors, context.copies
        gradient = gradient.contiguous()
        of_vectors = copies.times(gradient, weights, copies.opposite_places)
        return of_vectors, copies.inner_products(gradient, vectors), None
