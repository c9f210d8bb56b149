"""HGCLAMIR: convolutions on two hypergraphs a side, a contrast between the two, and attention to mix them."""

# mypy: allow-subclassing-any

import numpy as np
import torch
from sklearn.cluster import KMeans
from torch import Tensor, nn
from torch.nn.functional import leaky_relu, one_hot, pad

from mdabench import Matrix, Training
from mdabench.algebra import distinct_rows, normalise_columns, normalise_symmetric, with_nearest
from mdabench_deep.layers import dense_layers, dropout_, gate
from mdabench_deep.model import Model, tensor
from mdabench_deep.two_tokens import attended

TEMPERATURE = 0.5
HEADS, HEAD_WIDTH = 5, 20
TOKEN_WIDTH = HEADS * HEAD_WIDTH


class HgclamirModel(Model):
    def __init__(
        self,
        train: Training,
        mirnas: Matrix,
        diseases: Matrix,
        *,
        width: int,
        neighbours: int,
        clusters: int,
        alpha: float,
        dropped: float,
    ) -> None:
        super().__init__(train)
        known, self.alpha = train.associations, alpha
        self.mirnas, self.diseases = (
            Encoder(features, hypergraphs(features, neighbours, clusters, train.rng), width, dropped)
            for features in (np.hstack([known, mirnas]), np.hstack([known.T, diseases]))
        )

    def forward(self) -> tuple[Tensor, Tensor]:
        return self.mirnas()[0], self.diseases()[0]

    def loss(self) -> Tensor:
        (mirnas, mirna_contrast), (diseases, disease_contrast) = self.mirnas(), self.diseases()
        return self.squared_error(mirnas, diseases, self.alpha) + mirna_contrast + disease_contrast


def hypergraphs(features: Matrix, neighbours: int, clusters: int, rng: np.random.Generator) -> list[Matrix]:
    """Two incidence matrices, nodes x hyperedges: each node with its nearest, and the k-means clusters."""
    clusters = min(clusters, len(distinct_rows(features)[0]))
    labels = KMeans(clusters, n_init=10, random_state=rng.integers(2**31)).fit_predict(features)
    return [with_nearest(features, neighbours + 1).T.astype(float), np.eye(clusters)[labels]]


class View(nn.Module):
    """Z = leakyrelu(G (X W + b)), where G = Dv^-1/2 H De^-1 H^T Dv^-1/2.

    All nodes of a cluster have the same row of G, and so of Z. Only the distinct rows are computed:
    `places` gives each node's row, and `counts` each row's number of nodes.
    """

    def __init__(self, features: Matrix, incidence: Matrix, width: int) -> None:
        super().__init__()
        rows, places = distinct_rows(normalise_symmetric(normalise_columns(incidence) @ incidence.T))
        self.places, self.counts = torch.tensor(places), tensor(np.bincount(places))
        self.smoothed = tensor(rows @ np.column_stack([features, np.ones(len(features))]))
        limit = width**-0.5  # the last row of the weights is b
        self.weight = nn.Parameter(torch.empty(self.smoothed.shape[1], width).uniform_(-limit, limit))

    def forward(self) -> Tensor:
        return leaky_relu(self.smoothed @ self.weight, 0.25)

    def of_nodes(self, rows: Tensor) -> Tensor:
        return rows.index_select(0, self.places)


class Encoder(nn.Module):
    """One side's vectors, and the contrast of its two views."""

    def __init__(self, features: Matrix, incidences: list[Matrix], width: int, dropped: float) -> None:
        super().__init__()
        self.views = nn.ModuleList(View(features, incidence, width) for incidence in incidences)
        self.members = one_hot(self.views[1].places).T.to(torch.get_default_dtype())  # clusters x nodes
        self.projection = nn.Sequential(nn.Linear(width, width // 4), nn.ELU(), nn.Linear(width // 4, width))
        self.gate = gate(2, 64)
        self.maps = nn.ModuleList(nn.Linear(width, 3 * TOKEN_WIDTH, bias=False) for _ in incidences)
        self.attention = Attention(dropped, bias=True)
        self.blocks = nn.Sequential(Block(dropped), Block(dropped))
        self.dense = dense_layers(2 * TOKEN_WIDTH, width, width // 2, width // 4)

    def forward(self) -> tuple[Tensor, Tensor]:
        outputs = [view() for view in self.views]
        means = [
            (view.counts @ z).mean() / len(view.places) for view, z in zip(self.views, outputs, strict=True)
        ]
        gates = self.gate(torch.stack(means))
        near, clustered = ((weight * z).relu() for weight, z in zip(gates, outputs, strict=True))
        # [Q, K, V], with a column for each token. A cluster's is computed once for all its members.
        first = self.maps[0].weight @ self.views[0].of_nodes(near).T
        second = self.maps[1].weight @ clustered.T @ self.members
        mapped = torch.hstack([first, second])
        tokens = self.blocks(self.attention(mapped, residual=mapped[-TOKEN_WIDTH:].T))
        return self.dense(torch.hstack(tokens.chunk(2))), self.contrast(outputs)

    def contrast(self, outputs: list[Tensor]) -> Tensor:
        """The mean over both directions of -sum_i log(e(h_i, h'_i) / all of i's e but e(h_i, h_i))."""
        (first, second), last = self.views, self.projection[-1]
        # h = M [y, 1] for the narrow hidden layer y, so products of the h need only M^T M.
        y = pad(self.projection[:-1](torch.cat(outputs)), (0, 1), value=1)
        m = torch.column_stack([last.weight, last.bias])
        mapped = y @ (m.T @ m)
        scale = ((mapped * y).sum(dim=1, keepdim=True) * TEMPERATURE).rsqrt()
        left, right = mapped * scale, y * scale  # their inner products are cosines / temperature
        counts = torch.cat([first.counts, second.counts])
        totals = (left @ right.T).exp_() @ counts - np.exp(1 / TEMPERATURE)
        agreement = first.of_nodes(left) * second.of_nodes(right[len(first.counts) :])
        return counts @ totals.log() / 2 - agreement.sum()


class Attention(nn.Module):
    """Between a node's two tokens: layernorm(residual + dense(attention)). See `attended` for `mapped`."""

    def __init__(self, dropped: float, bias: bool) -> None:
        super().__init__()
        self.dense, self.dropped = nn.Linear(TOKEN_WIDTH, TOKEN_WIDTH, bias=bias), dropped
        self.norm = nn.LayerNorm(TOKEN_WIDTH, eps=1e-6)

    def forward(self, mapped: Tensor, residual: Tensor) -> Tensor:
        mixed = attended(mapped, HEADS, self.dropped if self.training else 0)
        return self.norm(dropout_(self.dense(mixed.T), self.dropped, self.training).add_(residual))


class Block(nn.Module):
    """A post-norm transformer block."""

    def __init__(self, dropped: float) -> None:
        super().__init__()
        self.maps = nn.Linear(TOKEN_WIDTH, 3 * TOKEN_WIDTH, bias=False)  # Q, K and V
        self.attention, self.dropped = Attention(dropped, bias=False), dropped
        self.feed_forward = nn.Sequential(
            nn.Linear(TOKEN_WIDTH, TOKEN_WIDTH), nn.GELU(), nn.Linear(TOKEN_WIDTH, TOKEN_WIDTH)
        )
        self.norm = nn.LayerNorm(TOKEN_WIDTH, eps=1e-6)

    def forward(self, tokens: Tensor) -> Tensor:
        tokens = self.attention(self.maps.weight @ tokens.T, residual=tokens)
        return self.norm(dropout_(self.feed_forward(tokens), self.dropped, self.training).add_(tokens))
