"""NIMCGCN: on each side, fixed random features pass through two graph convolutions and three dense layers."""

# mypy: allow-subclassing-any

import torch
from torch import Tensor, nn

from mdabench import Matrix, Training
from mdabench_deep.layers import Convolutions, dense_layers
from mdabench_deep.model import Model


class NimcgcnModel(Model):
    def __init__(self, train: Training, mirnas: Matrix, diseases: Matrix, width: int, alpha: float) -> None:
        super().__init__(train)
        self.mirnas, self.diseases, self.alpha = Encoder(mirnas, width), Encoder(diseases, width), alpha

    def forward(self) -> tuple[Tensor, Tensor]:
        return self.mirnas(), self.diseases()

    def loss(self) -> Tensor:
        mirnas, diseases = self()
        return self.squared_error(mirnas, diseases, self.alpha)


class Encoder(nn.Module):
    def __init__(self, similarity: Matrix, width: int) -> None:
        super().__init__()
        self.convolutions = Convolutions(similarity, torch.randn(len(similarity), width))
        self.dense = dense_layers(width, width, width // 2, width // 4)

    def forward(self) -> Tensor:
        return self.dense(self.convolutions()[-1])
