"""NIMCGCN: neural inductive matrix completion on graph convolutions. Needs PyTorch."""

from dataclasses import dataclass
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

import numpy as np

from mdabench import InputError, Matrix, Scores, Training, parameter
from mdabench.algebra import normalise_symmetric
from mdabench_field.integration import IntegratedPredictor


@dataclass
class Nimcgcn(IntegratedPredictor):
    """NIMCGCN: a graph convolutional network a side; the score is the product of their outputs."""

    width: int = parameter(256, "of the convolutions; the dense layers have all, half, a quarter", at_least=4)
    alpha: float = parameter(0.2, "an unknown pair's weight; a known one has 1 - alpha", above=0, below=1)
    learning_rate: float = parameter(1e-3, "of Adam", above=0)
    epochs: int = parameter(300, at_least=1)

    citation = "Li et al., Bioinformatics 2020;36:2538, doi:10.1093/bioinformatics/btz965"
    search_space = {"alpha": (0.1, 0.2, 0.4), "epochs": (100, 300)}

    def __post_init__(self) -> None:
        super().__post_init__()
        if find_spec("torch") is None:
            raise InputError('nimcgcn needs PyTorch. In the mdabench folder, run: pip install ".[torch]"')

    def score(self, train: Training) -> Scores:
        import torch

        threads = torch.get_num_threads()
        torch.set_num_threads(1)  # the order of a parallel sum would change the scores
        try:
            return self._fit(train)
        finally:
            torch.set_num_threads(threads)

    def _fit(self, train: Training) -> Scores:
        import torch

        mirnas = Encoder(self.integrated(train, "mirna"), self.width, train.rng)
        diseases = Encoder(self.integrated(train, "disease"), self.width, train.rng)
        known = _tensor(train.associations)
        weights = _tensor(np.where(train.associations > 0, 1 - self.alpha, self.alpha))
        optimiser = torch.optim.Adam(mirnas.parameters() + diseases.parameters(), lr=self.learning_rate)
        for _ in range(self.epochs):
            optimiser.zero_grad()
            loss = (weights * (mirnas() @ diseases().T - known) ** 2).sum()
            loss.backward()
            optimiser.step()
        return np.array((mirnas() @ diseases().T).detach().numpy(), dtype=float)


class Encoder:
    """Two graph convolutions and three dense layers over fixed random features.

    The weights start as those of PyTorch Geometric's GCNConv and PyTorch's Linear do, but are
    drawn from the fold's generator, so that PyTorch's global one is neither used nor moved.
    """

    def __init__(self, similarity: Matrix, width: int, rng: np.random.Generator) -> None:
        self_loops = np.diag(similarity.diagonal() == 0)
        self.graph = _tensor(normalise_symmetric(similarity + self_loops))
        self.smoothed_features = self.graph @ _tensor(rng.standard_normal((len(similarity), width)))

        def uniform(limit: float, *shape: int) -> Any:
            return _tensor(rng.uniform(-limit, limit, shape)).requires_grad_()

        self.layers = [(uniform((3 / width) ** 0.5, width, width), uniform(0, width)) for _ in range(2)]
        for inputs, outputs in pairwise((width, width, width // 2, width // 4)):
            self.layers.append((uniform(inputs**-0.5, inputs, outputs), uniform(inputs**-0.5, outputs)))

    def parameters(self) -> list[Any]:
        return [tensor for layer in self.layers for tensor in layer]

    def __call__(self) -> Any:
        (weight, bias), *later = self.layers
        hidden = self.graph @ (self.smoothed_features @ weight + bias).relu()
        for weight, bias in later:
            hidden = (hidden @ weight + bias).relu()
        return hidden


def _tensor(values: Matrix) -> Any:
    import torch

    return torch.tensor(values, dtype=torch.float32)
