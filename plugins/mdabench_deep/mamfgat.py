"""MAMFGAT: graph attention on two similarity graphs and on the graph of pairs, which it contrasts."""

# mypy: allow-subclassing-any

import torch
from torch import Tensor, nn
from torch.nn.functional import elu, elu_, leaky_relu, softplus

from mdabench import Matrix, Training
from mdabench.algebra import bipartite
from mdabench_deep.edges import Edges
from mdabench_deep.layers import JointFeatures, PairDense, dropout, neighbour_graph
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
        return self.output(dropout(elu(mirnas + diseases), self.dropped, self.training))[:, 0]

    def loss(self) -> Tensor:
        sides = self.views()
        return self.cross_entropy(*self.fused(sides)) + sum(contrast(*views) for views in sides)


def contrast(u: Tensor, v: Tensor) -> Tensor:
    """Low if a node's two vectors agree more than it agrees with the other nodes."""
    u, v = u / u.norm(), v / v.norm()
    others = (u * (u.sum(dim=0) - u) + v * (v.sum(dim=0) - v)).sum(dim=1) / (2 * len(u))
    return softplus(others - (u * v).sum(dim=1)).mean()


class Encoder(nn.Module):
    """Three attention layers, mixed with one dense layer on their input."""

    def __init__(self, graph: Matrix, inputs: int, width: int, heads: int, dropped: float) -> None:
        super().__init__()
        edges = Edges(graph, heads)
        self.layers = nn.Sequential(
            Attention(edges, inputs, heads, 2 * width, dropped),
            Attention(edges, heads * 2 * width, heads, width, dropped),
            Attention(Edges(graph, 1), heads * width, 1, width, dropped),
        )
        self.dense, self.share = nn.Linear(inputs, width), nn.Parameter(torch.tensor(0.5))

    def forward(self, features: Tensor) -> Tensor:
        return self.share * self.layers(features) + (1 - self.share) * elu(self.dense(features))


class Attention(nn.Module):
    """The weight of v for i is the softmax over v of leakyrelu(a_1 . z_v + a_2 . z_i), where z = X W."""

    def __init__(self, edges: Edges, inputs: int, heads: int, width: int, dropped: float) -> None:
        super().__init__()
        self.edges, self.dropped = edges, dropped
        self.weight = nn.Parameter(nn.init.xavier_normal_(torch.empty(inputs, heads * width), 2**0.5))
        self.a = nn.Parameter(torch.randn(heads, 2, width) * 2 / (heads * width + width) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(heads * width))

    def forward(self, features: Tensor) -> Tensor:
        edges, width = self.edges, self.a.shape[2]
        z = dropout(features, self.dropped, self.training) @ self.weight
        as_source, as_target = (z @ torch.block_diag(*self.a).T).view(-1, 2).T.contiguous()
        logits = as_source.index_select(0, edges.sources) + as_target.index_select(0, edges.targets)
        shares = edges.softmax(leaky_relu(logits, 0.2))
        return elu_(edges.weighted_sum(z.view(-1, width), shares).view(z.shape) + self.bias)
