"""MAMFGAT: graph attention on two similarity graphs and on the graph of pairs, which it contrasts."""

# mypy: allow-subclassing-any

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import elu, leaky_relu, softplus

from mdabench import Matrix, Training
from mdabench.algebra import bipartite
from mdabench_deep.edges import Edges
from mdabench_deep.layers import JointFeatures, PairDense, dropout, elu_dropout, neighbour_graph
from mdabench_deep.model import Model

Views = tuple[Tensor, Tensor]
"""A side's vectors from its similarity graph, and from the graph of pairs."""


class MamfgatModel(Model):
    def __init__(
        self,
        train: Training,
        mirnas: Matrix,
        diseases: Matrix,
        *,
        width: int,
        heads: int,
        neighbours: int,
        dropped: float,
    ) -> None:
        super().__init__(train)
        self.joint_features = JointFeatures(mirnas, diseases, width)
        self.mirnas, self.diseases = (
            Encoder(neighbour_graph(similarity, neighbours), len(similarity), width, heads, dropped)
            for similarity in (mirnas, diseases)
        )
        self.pairs = Encoder(bipartite(train.associations), width, width, heads, dropped)
        self.shares = nn.Parameter(torch.full([2], 0.5))  # of the similarity graph, on each side
        self.hidden, self.output, self.dropped = PairDense(2 * width, width), nn.Linear(width, 1), dropped

    def views(self) -> tuple[Views, Views]:
        mirnas, diseases = self.joint_features.similarities
        linked_mirnas, linked_diseases = self.pairs(self.joint_features()).split(self.known.shape)
        return (self.mirnas(mirnas), linked_mirnas), (self.diseases(diseases), linked_diseases)

    def fused(self, sides: tuple[Views, Views]) -> tuple[Tensor, Tensor]:
        vectors: tuple[Tensor, Tensor] = self.hidden(
            *(w * similar + (1 - w) * linked for w, (similar, linked) in zip(self.shares, sides, strict=True))
        )
        return vectors

    def forward(self) -> tuple[Tensor, Tensor]:
        return self.fused(self.views())

    def pair_scores(self, mirnas: Tensor, diseases: Tensor) -> Tensor:
        return self.output(elu_dropout(mirnas + diseases, self.dropped, self.training))[:, 0]

    def loss(self) -> Tensor:
        sides = self.views()
        return self.cross_entropy(*self.fused(sides)) + sum(contrast(*views) for views in sides)


def contrast(u: Tensor, v: Tensor) -> Tensor:
    """Low if a node's two vectors agree more than it agrees with the other nodes."""
    u, v = u / u.norm(), v / v.norm()
    others = (u * (u.sum(dim=0) - u) + v * (v.sum(dim=0) - v)).sum(dim=1) / (2 * len(u))
    return softplus(others - (u * v).sum(dim=1)).mean()


class Encoder(nn.Module):
    """Three attention layers, each with dropout before and elu after, mixed with a dense layer."""

    def __init__(self, graph: Matrix, inputs: int, width: int, heads: int, dropped: float) -> None:
        super().__init__()
        linked = graph.any(axis=1)  # a node with no edge gets only the last bias, so the layers skip it
        self.linked, graph = torch.tensor(np.flatnonzero(linked)), graph[np.ix_(linked, linked)]
        edges, self.dropped = Edges(graph, heads), dropped
        self.layers = nn.ModuleList(
            [
                Attention(edges, inputs, heads, 2 * width),
                Attention(edges, heads * 2 * width, heads, width),
                Attention(Edges(graph, 1), heads * width, 1, width),
            ]
        )
        self.dense, self.share = nn.Linear(inputs, width), nn.Parameter(torch.tensor(0.5))

    def forward(self, features: Tensor) -> Tensor:
        first, *later = self.layers
        attended = first(dropout(features.index_select(0, self.linked), self.dropped, self.training))
        for layer in later:
            attended = layer(elu_dropout(attended, self.dropped, self.training))
        attended = later[-1].bias.expand(len(features), -1).index_copy(0, self.linked, attended)
        return self.share * elu(attended) + (1 - self.share) * elu(self.dense(features))


class Attention(nn.Module):
    """The weight of v for i is the softmax over v of leakyrelu(a_1 . z_v + a_2 . z_i), where z = X W."""

    def __init__(self, edges: Edges, inputs: int, heads: int, width: int) -> None:
        super().__init__()
        self.edges = edges
        self.weight = nn.Parameter(nn.init.xavier_normal_(torch.empty(inputs, heads * width), 2**0.5))
        self.a = nn.Parameter(torch.randn(heads, 2, width) * 2 / (heads * width + width) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(heads * width))

    def forward(self, features: Tensor) -> Tensor:
        z = features @ self.weight
        shares = self.edges.softmax(leaky_relu(EdgeLogits.apply(z, self.a, self.edges), 0.2))
        return self.edges.weighted_sum(z, shares).add_(self.bias)


class EdgeLogits(torch.autograd.Function):
    """a_1 . z_v + a_2 . z_i for each edge and head. Its gradient first sums over the edges of each node."""

    @staticmethod
    def forward(context: Any, z: Tensor, a: Tensor, edges: Edges) -> Tensor:
        z = z.unflatten(1, (len(a), -1))  # nodes x heads x width
        context.save_for_backward(z, a)
        context.edges = edges
        as_source, as_target = torch.einsum("nhw,hkw->knh", z, a).contiguous()
        return as_source.index_select(0, edges.sources).add_(as_target.index_select(0, edges.targets))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        (z, a), edges = context.saved_tensors, context.edges
        as_source, as_target = edges.sums(gradient, edges.opposite), edges.sums(gradient, edges.in_order)
        of_z = (as_source[..., None] * a[:, 0]).addcmul_(as_target[..., None], a[:, 1])
        of_a = torch.stack([as_source.T, as_target.T], dim=1) @ z.transpose(0, 1)
        return of_z.flatten(1), of_a, None
