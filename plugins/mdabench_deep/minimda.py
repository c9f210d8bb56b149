"""MINIMDA: convolutions that mix the first four powers of two similarity graphs and of the graph of pairs."""

# mypy: allow-subclassing-any

import torch
from torch import Tensor, nn

from mdabench import Matrix, Training
from mdabench.algebra import bipartite, normalise_symmetric
from mdabench_deep.layers import JointFeatures, PairDense, glorot, neighbour_graph
from mdabench_deep.model import Model
from mdabench_deep.sparse import sparse

POWERS = 4


class MinimdaModel(Model):
    def __init__(
        self,
        train: Training,
        mirnas: Matrix,
        diseases: Matrix,
        *,
        width: int,
        neighbours: int,
        train_convolutions: bool,
        activation: str,
    ) -> None:
        super().__init__(train)
        self.joint_features = JointFeatures(mirnas, diseases, width)
        self.mirnas, self.diseases = (
            Encoder(neighbour_graph(similarity, neighbours), len(similarity), width, train_convolutions)
            for similarity in (mirnas, diseases)
        )
        self.pairs = Encoder(bipartite(train.associations), width, width, train_convolutions)
        self.hidden, self.output = PairDense(4 * width, width), nn.Linear(width, 1)
        # With no activation, a score is a miRNA term plus a disease term.
        self.activation = nn.ReLU() if activation == "relu" else nn.Identity()

    def forward(self) -> tuple[Tensor, Tensor]:
        mirnas, diseases = self.joint_features.similarities
        linked_mirnas, linked_diseases = self.pairs(self.joint_features()).split(self.known.shape)
        vectors: tuple[Tensor, Tensor] = self.hidden(
            torch.hstack([self.mirnas(mirnas), linked_mirnas]),
            torch.hstack([self.diseases(diseases), linked_diseases]),
        )
        return vectors

    def pair_scores(self, mirnas: Tensor, diseases: Tensor) -> Tensor:
        return self.output(self.activation(mirnas + diseases))[:, 0]


class Encoder(nn.Module):
    """Two layers X' = relu(batchnorm((I + P + ... + P^4) X W)), with P the normalised graph."""

    def __init__(self, graph: Matrix, inputs: int, width: int, is_trained: bool) -> None:
        super().__init__()
        self.step = sparse(normalise_symmetric(graph))
        self.weights = nn.ParameterList([glorot(inputs, width), glorot(width, width)])
        self.weights.requires_grad_(is_trained)
        self.norms = nn.ModuleList(nn.BatchNorm1d(width, track_running_stats=False) for _ in self.weights)

    def forward(self, features: Tensor) -> Tensor:
        for weight, norm in zip(self.weights, self.norms, strict=True):
            features = norm(self.mixed(features @ weight)).relu()
        return features

    def mixed(self, x: Tensor) -> Tensor:
        """X + P (X + P (...)). P is sparse, and its powers would not be."""
        total = x
        for _ in range(POWERS):
            total = x + self.step @ total
        return total
