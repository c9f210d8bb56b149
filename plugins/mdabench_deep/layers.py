"""Layers and graphs that several networks share."""

# mypy: allow-subclassing-any

from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from mdabench import Matrix
from mdabench.algebra import nearest_only, normalise_symmetric
from mdabench_deep.model import tensor


def glorot(inputs: int, outputs: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(inputs, outputs)))


def dropout(values: Tensor, share: float, training: bool) -> Tensor:
    """As PyTorch's, but from 16 random bits an entry. On a CPU that is several times as fast."""
    return values * dropout_factors(values, share) if training and share else values


def dropout_(values: Tensor, share: float, training: bool) -> Tensor:
    """`dropout` in place."""
    return values.mul_(dropout_factors(values, share)) if training and share else values


def dropout_factors(values: Tensor, share: float) -> Tensor:
    """For each entry, 0 with chance `share`, and otherwise 1 / (1 - share)."""
    words = torch.empty(-(-values.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
    draws = words.view(torch.int16)[: values.numel()].view(values.shape).to(values.dtype)
    return draws.ge_((share - 0.5) * 2**16).div_(1 - share)


def elu_dropout(values: Tensor, share: float, training: bool) -> Tensor:
    """dropout(elu(values)), in place."""
    return _EluDropout.apply(values, share if training else 0)


class _EluDropout(torch.autograd.Function):
    """elu(x) = max(x, 0) + s - 1, where s = exp(min(x, 0)) is also its slope. PyTorch's is much slower."""

    @staticmethod
    def forward(context: Any, values: Tensor, share: float) -> Tensor:
        slopes = values.clamp_max(0).mul_(1 / np.log(2)).exp2_()  # twice as fast as exp
        values.relu_().add_(slopes).sub_(1)
        if share:
            factors = dropout_factors(values, share)
            values *= factors
            slopes *= factors
        context.mark_dirty(values)
        context.save_for_backward(slopes)
        return values

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return gradient * context.saved_tensors[0], None


def neighbour_graph(similarity: Matrix, neighbours: int) -> Matrix:
    """Joins each node to itself and to the others most similar to it, both ways and without weights."""
    near = nearest_only(similarity, neighbours) > 0
    return (near | near.T | np.eye(len(near), dtype=bool)).astype(float)


class Convolutions(nn.Module):
    """Two layers X' = relu(sym(S) X W + b) over fixed features. It returns the output of each."""

    def __init__(self, similarity: Matrix, features: Tensor) -> None:
        super().__init__()
        self_loops, width = np.diag(similarity.diagonal() == 0), features.shape[1]
        self.graph = tensor(normalise_symmetric(similarity + self_loops))
        self.smoothed_features = self.graph @ features
        self.weights = nn.ParameterList(glorot(width, width) for _ in range(2))
        self.biases = nn.ParameterList(torch.zeros(width) for _ in range(2))

    def forward(self) -> tuple[Tensor, Tensor]:
        first = torch.addmm(self.biases[0], self.smoothed_features, self.weights[0]).relu()
        return first, torch.addmm(self.biases[1], self.graph @ first, self.weights[1]).relu()


class PairDense(nn.Linear):
    """A dense layer on [miRNA, disease], applied to each half once. A pair's output is the sum of its two."""

    def forward(self, mirnas: Tensor, diseases: Tensor) -> tuple[Tensor, Tensor]:
        for_mirnas, for_diseases = self.weight.chunk(2, dim=1)
        return mirnas @ for_mirnas.T, diseases @ for_diseases.T + self.bias


class JointFeatures(nn.Module):
    """Sm U stacked on Sd V: features of one width for all nodes of the bipartite graph."""

    def __init__(self, mirnas: Matrix, diseases: Matrix, width: int) -> None:
        super().__init__()
        self.similarities = tensor(mirnas), tensor(diseases)
        self.maps = nn.ModuleList(nn.Linear(len(own), width, bias=False) for own in self.similarities)

    def forward(self) -> Tensor:
        return torch.cat([own(rows) for own, rows in zip(self.maps, self.similarities, strict=True)])


def gate(channels: int, hidden: int) -> nn.Sequential:
    """From the mean of each channel to its weight, between 0 and 1."""
    return nn.Sequential(nn.Linear(channels, hidden), nn.ReLU(), nn.Linear(hidden, channels), nn.Sigmoid())


def dense_layers(*widths: int) -> nn.Sequential:
    """Dense layers from the first width to the last, each followed by relu."""
    return nn.Sequential(
        *(part for sizes in pairwise(widths) for part in (nn.Linear(*sizes), nn.ReLU(inplace=True)))
    )
