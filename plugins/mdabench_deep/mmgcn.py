"""MMGCN: graph convolutions on two similarities a side, whose four outputs a learned gate weighs."""

# mypy: allow-subclassing-any

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from mdabench import Matrix, Training
from mdabench_deep.layers import Convolutions, gate
from mdabench_deep.model import Model


class MmgcnModel(Model):
    def __init__(
        self, train: Training, mirnas: Sequence[Matrix], diseases: Sequence[Matrix], width: int
    ) -> None:
        super().__init__(train)
        self.mirnas, self.diseases = Encoder(mirnas, width), Encoder(diseases, width)

    def forward(self) -> tuple[Tensor, Tensor]:
        return self.mirnas(), self.diseases()

    def loss(self) -> Tensor:
        mirnas, diseases = self()
        return mse_loss(mirnas @ diseases.T, self.known)


class Encoder(nn.Module):
    def __init__(self, views: Sequence[Matrix], width: int) -> None:
        super().__init__()
        features, channels = torch.randn(len(views[0]), width), 2 * len(views)
        self.views = nn.ModuleList(Convolutions(view, features) for view in views)
        self.gate = gate(channels, 5 * channels)
        self.output = nn.Linear(channels * width, width // 2)

    def forward(self) -> Tensor:
        channels = torch.stack([channel for view in self.views for channel in view()], dim=1)
        weights = self.gate(channels.mean(dim=(0, 2)))
        return self.output((weights[:, None] * channels).flatten(1))
