"""LightGCN: learned vectors, smoothed over the graph of pairs, rank a miRNA's pairs above its other cells."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from mdabench import Training
from mdabench.algebra import bipartite, normalise_symmetric
from mdabench_deep.model import Model, tensor


class LightgcnModel(Model):
    def __init__(self, train: Training, width: int, layers: int, ridge: float) -> None:
        super().__init__(train)
        known, self.ridge = train.associations, ridge
        step = tensor(normalise_symmetric(bipartite(known)))
        self.smoother = sum(step.matrix_power(power) for power in range(layers + 1)) / (layers + 1)
        self.vectors = nn.Parameter(0.1 * torch.randn(len(step), width))

        zeros = (known == 0).sum(axis=1)
        rows, columns = np.nonzero(known * (zeros > 0)[:, None])
        self.pairs = torch.tensor(rows), torch.tensor(columns)
        self.zero_counts = torch.tensor(zeros[rows])
        self.zeros_first = torch.tensor(np.argsort(known, axis=1, kind="stable"))

    def forward(self) -> tuple[Tensor, Tensor]:
        mirnas, diseases = (self.smoother @ self.vectors).split(self.known.shape)
        return mirnas, diseases

    def negatives(self) -> Tensor:
        """For each pair, a newly drawn disease that its miRNA lacks."""
        return self.zeros_first[
            self.pairs[0], torch.randint(2**62, self.zero_counts.shape) % self.zero_counts
        ]

    def loss(self) -> Tensor:
        (rows, columns), negatives, (mirnas, diseases) = self.pairs, self.negatives(), self()
        scores = mirnas @ diseases.T
        ranking = softplus(scores[rows, negatives] - scores[rows, columns]).sum()
        used = torch.cat([rows, len(mirnas) + columns, len(mirnas) + negatives])
        penalty = self.vectors.square().sum(dim=1).gather(0, used).sum() / 2
        return (ranking + self.ridge * penalty) / max(len(rows), 1)
