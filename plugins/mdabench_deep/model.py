"""What a `Network` trains. This module imports PyTorch."""

# mypy: allow-subclassing-any

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from mdabench import Indices, Scores, Training


def tensor(values: Any) -> Tensor:
    """An array or a sparse matrix as a dense tensor of floats, on the device."""
    dense = values.toarray() if hasattr(values, "toarray") else values
    return torch.tensor(np.ascontiguousarray(dense), dtype=torch.get_default_dtype())


class Model(nn.Module):
    """Gives each miRNA and each disease a vector, and scores a pair from its two vectors.

    A subclass defines `forward`, and may replace `pair_scores` and `loss`.

    Args:
        train: The fold.
        positives: The pairs that `cross_entropy` learns from, as positions in the flattened
            matrix. By default, all training pairs.

    Attributes:
        known: The training matrix.
        rows, columns, labels: The positives, then as many zeros of `known`, drawn uniformly and once.
    """

    def __init__(self, train: Training, positives: Indices | None = None) -> None:
        super().__init__()
        known = train.associations
        positives = np.flatnonzero(known) if positives is None else positives
        # Hidden pairs are among the zeros: keeping them out of the draw would give them away.
        zeros = np.flatnonzero(known == 0)
        negatives = train.rng.choice(zeros, min(len(positives), len(zeros)), replace=False)
        cells = np.concatenate([positives, negatives])
        self.known, self.labels = tensor(known), tensor(known.flat[cells])
        self.rows, self.columns = map(torch.tensor, np.divmod(cells, known.shape[1]))
        self._ones = [torch.tensor(places) for places in np.nonzero(known)]

    def forward(self) -> tuple[Tensor, Tensor]:
        """The miRNAs' vectors and the diseases' vectors, one in each row."""
        raise NotImplementedError

    def pair_scores(self, mirnas: Tensor, diseases: Tensor) -> Tensor:
        """A logit for each pair, whose two vectors stand in the same row. By default, their inner product."""
        return (mirnas * diseases).sum(dim=1)

    def loss(self) -> Tensor:
        """What one epoch minimises. By default, `cross_entropy`."""
        return self.cross_entropy(*self())

    def cross_entropy(self, mirnas: Tensor, diseases: Tensor) -> Tensor:
        """Its mean over the positives and the negatives."""
        logits = self.pair_scores(mirnas.index_select(0, self.rows), diseases.index_select(0, self.columns))
        return binary_cross_entropy_with_logits(logits, self.labels)

    def squared_error(self, mirnas: Tensor, diseases: Tensor, alpha: float) -> Tensor:
        """Of the inner products, summed over all cells. A zero weighs `alpha`, and a one 1 - `alpha`."""
        # As if all cells were zeros, by |U V^T|^2 = <U^T U, V^T V>; then corrected at the ones.
        squares = ((mirnas.T @ mirnas) * (diseases.T @ diseases)).sum()
        rows, columns = self._ones
        at_ones = (mirnas.index_select(0, rows) * diseases.index_select(0, columns)).sum(dim=1)
        return alpha * (squares - at_ones.square().sum()) + (1 - alpha) * (at_ones - 1).square().sum()

    def scores(self) -> Scores:
        """Of all cells, without dropout. They stay logits, as probabilities would round into ties."""
        self.eval()
        with torch.no_grad():
            mirnas, diseases = self()
            rows = [self.pair_scores(mirna.expand(len(diseases), -1), diseases) for mirna in mirnas]
        self.train()
        return np.array(torch.stack(rows).cpu().numpy(), dtype=float)
