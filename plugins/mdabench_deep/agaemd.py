"""AGAEMD: graph attention on three quarters of the training pairs learns to find the other quarter."""

# mypy: allow-subclassing-any

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, elu_, embedding_bag, leaky_relu_

from mdabench import Training
from mdabench.algebra import bipartite, without_diagonal
from mdabench_deep.edges import Edges
from mdabench_deep.layers import dropout, glorot
from mdabench_deep.model import Model, tensor
from mdabench_deep.sparse import SparseFeatures, SparseMatrix

SLOPE = 0.2


class AgaemdModel(Model):
    def __init__(self, train: Training, *, width: int, heads: int, layers: int, dropped: float) -> None:
        known = train.associations
        pairs = np.flatnonzero(known)
        targets = train.rng.choice(pairs, -(-len(pairs) // 4), replace=False)
        super().__init__(train, targets)
        self.to_train = Graph(train.without(*np.divmod(targets, known.shape[1])))
        self.to_predict, self.dropped = Graph(train), dropped
        nodes = sum(known.shape)
        self.weight, self.bias = glorot(nodes, width), _bias(nodes, width)
        self.layers = nn.ModuleList(
            Attention(inputs, heads, width, dropped) for inputs in [nodes] + [width] * (layers - 1)
        )

    def forward(self) -> tuple[Tensor, Tensor]:
        graph = self.to_train if self.training else self.to_predict
        first, *later = self.layers
        outputs = [first(graph.linked_features.dropped(self.dropped, self.training), graph)]
        for layer in later:
            outputs.append(layer(dropout(outputs[-1], self.dropped, self.training), graph))
        linked = torch.hstack(outputs)
        attended = linked.new_zeros(len(graph.features), linked.shape[1]).index_copy(0, graph.linked, linked)
        direct = torch.addmm(self.bias, graph.features, self.weight)
        vectors = dropout(torch.hstack([direct, attended]), self.dropped, self.training)
        mirnas, diseases = vectors.split(self.known.shape)
        return mirnas, diseases

    def loss(self) -> Tensor:
        # For vectors this wide, one product of all costs less than a copy for each example.
        mirnas, diseases = self()
        return binary_cross_entropy_with_logits((mirnas @ diseases.T)[self.rows, self.columns], self.labels)


class Graph:
    """H = [[Sm, A], [A^T, Sd]], and the edges of A. A node with no edge gives 0, so the layers skip it."""

    def __init__(self, train: Training) -> None:
        known, graph = train.associations, bipartite(train.associations)
        mirnas, diseases = map(without_diagonal, (train.mirna_similarity, train.disease_similarity))
        linked = np.flatnonzero(graph.any(axis=1))
        features = np.block([[mirnas, known], [known.T, diseases]])
        self.features, self.linked_features = tensor(features), SparseFeatures(features[linked])
        self.linked = torch.tensor(linked)
        self.edges = edges = Edges(graph[np.ix_(linked, linked)])

        # Both directions of an edge have one logit. `ends` lists each edge once; `place` finds it there.
        once = torch.nonzero(edges.sources < edges.targets)[:, 0]
        self.ends = torch.column_stack([edges.sources[once], edges.targets[once]])
        self.place = torch.empty_like(edges.sources)
        self.place[once] = self.place[edges.opposite[once]] = torch.arange(len(once))

    def edge_sums(self, z: Tensor) -> Tensor:
        """z_i + z_v for each row of `ends`."""
        return embedding_bag(self.ends, z.detach(), mode="sum")


class Attention(nn.Module):
    """The weight of v for i is the softmax over v of a . leakyrelu(z_i + z_v), where z = X W + b."""

    def __init__(self, inputs: int, heads: int, width: int, dropped: float) -> None:
        super().__init__()
        # The heads start as parts of one matrix. Run one by one, each stays in the processor's cache.
        parts = glorot(inputs, heads * width).detach().chunk(heads, dim=1)
        self.weights = nn.ParameterList(part.contiguous() for part in parts)
        self.biases = nn.ParameterList(_bias(inputs, width) for _ in parts)
        self.a, self.dropped = glorot(heads, width), dropped

    def forward(self, features: Tensor | SparseMatrix, graph: Graph) -> Tensor:
        edges, total = graph.edges, 0
        for weight, bias, a in zip(self.weights, self.biases, self.a, strict=True):
            z = features @ weight + bias
            logits = EdgeLogits.apply(z, a, graph)
            shares = dropout(edges.softmax(logits[:, None]), self.dropped, self.training)
            total = total + elu_(edges.weighted_sum(z, shares))
        return total / len(self.a)


class EdgeLogits(torch.autograd.Function):
    """a . leakyrelu(z_i + z_v) for each edge. Its gradient needs only the signs of z_i + z_v."""

    @staticmethod
    def forward(context: Any, z: Tensor, a: Tensor, graph: Graph) -> Tensor:
        context.save_for_backward(z, a)
        context.graph = graph
        return (leaky_relu_(graph.edge_sums(z), SLOPE) @ a).index_select(0, graph.place)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        (z, a), graph = context.saved_tensors, context.graph
        edges, is_positive = graph.edges, graph.edge_sums(z).gt_(0)
        both_ways = gradient + gradient.index_select(0, edges.opposite)
        # For each node, the sum over its edges of gradient x the slope of leakyrelu.
        slopes = edges.sums(is_positive, graph.place, (1 - SLOPE) * both_ways)
        slopes += z.new_zeros(edges.nodes).scatter_add(0, edges.targets, SLOPE * both_ways)[:, None]
        return slopes * a, (slopes * z).sum(dim=0), None


def _bias(inputs: int, outputs: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(outputs).uniform_(-(inputs**-0.5), inputs**-0.5))
