"""HGCLAMIR: convolutions on two hypergraphs a side, a contrast between the two, and attention to mix them."""

# mypy: allow-subclassing-any

import numpy as np
import torch
from sklearn.cluster import KMeans
from torch import Tensor, nn
from torch.nn.functional import leaky_relu, pad

from mdabench import Matrix, Training
from mdabench.algebra import distinct_rows, normalise_columns, normalise_symmetric, with_nearest
from mdabench_deep.layers import dense_layers, dropout, gate
from mdabench_deep.model import Model, tensor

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
        parts = zip(self.views, self.maps, self.gate(torch.stack(means)), outputs, strict=True)
        mapped = torch.stack([view.of_nodes(own((weight * z).relu())) for view, own, weight, z in parts])
        queries, keys, values = mapped.chunk(3, dim=2)
        tokens = self.blocks(self.attention(queries, keys, values, residual=values))
        return self.dense(torch.hstack(tokens.unbind())), self.contrast(outputs)

    def contrast(self, outputs: list[Tensor]) -> Tensor:
        """The mean over both directions of -sum_i log(e(h_i, h'_i) / all of i's e but e(h_i, h_i))."""
        (first, second), last = self.views, self.projection[-1]
        # h = M [y, 1] for the narrow hidden layer y, so products of the h need only M^T M.
        y = pad(self.projection[:-1](torch.cat(outputs)), (0, 1), value=1)
        m = torch.column_stack([last.weight, last.bias])
        mapped = y @ (m.T @ m)
        scale = ((mapped * y).sum(dim=1, keepdim=True) * TEMPERATURE).rsqrt()
        logits = (mapped * scale) @ (y * scale).T  # cosines / temperature
        counts = torch.cat([first.counts, second.counts])
        totals = logits.exp() @ counts - np.exp(1 / TEMPERATURE)
        return counts @ totals.log() / 2 - logits[first.places, len(first.counts) + second.places].sum()


class Attention(nn.Module):
    """Between a node's two tokens: layernorm(residual + dense(attention)). Inputs are 2 x nodes x width."""

    def __init__(self, dropped: float, bias: bool) -> None:
        super().__init__()
        self.dense, self.dropped = nn.Linear(TOKEN_WIDTH, TOKEN_WIDTH, bias=bias), dropped
        self.norm = nn.LayerNorm(TOKEN_WIDTH, eps=1e-6)

    def forward(self, queries: Tensor, keys: Tensor, values: Tensor, residual: Tensor) -> Tensor:
        q, k, v = (part.unflatten(2, (HEADS, HEAD_WIDTH)) for part in (queries, keys, values))
        logits = torch.stack([(q * k).sum(dim=3), (q * k.flip(0)).sum(dim=3)])  # its own token, and the other
        logits = logits * logits.square().sum(dim=0).clamp_min(1e-24).rsqrt()  # scaled to unit length
        own, other = dropout(logits.softmax(dim=0), self.dropped, self.training)[..., None].unbind()
        mixed = torch.addcmul(own * v, other, v.flip(0)).flatten(2)
        return self.norm(residual + dropout(self.dense(mixed), self.dropped, self.training))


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
        tokens = self.attention(*self.maps(tokens).chunk(3, dim=2), residual=tokens)
        return self.norm(tokens + dropout(self.feed_forward(tokens), self.dropped, self.training))
