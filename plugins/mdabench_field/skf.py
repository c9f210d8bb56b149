"""Similarity kernel fusion (SKF): several similarities of one side, diffused through one another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from mdabench import Matrix, Side, Similarity, Training, parameter
from mdabench.algebra import divide, kth_largest, largest, normalise_columns

JIANG_2018 = "Jiang et al., Front Genet 2018;9:618, doi:10.3389/fgene.2018.00618"

# Each round shrinks the change by a factor of alpha or more. Below this, single precision shows little of it.
SETTLED = 1e-6


@dataclass
class Fusion:
    """The parameters and the steps that the `skf` similarity and MDA-SKF share."""

    neighbours: int = parameter(36, "k, the entries that a row keeps", at_least=1)
    alpha: float = parameter(0.1, "share of diffusion against the original kernels", at_least=0, below=1)
    iterations: int = parameter(10, "rounds of diffusion, at most", at_least=1)
    mirror: bool = parameter(False, "weigh by the upper triangle, as the authors' code does; order matters")

    def fuse(self, train: Training, side: Side, names: Sequence[str | None]) -> Matrix:
        """The fusion of the named similarities, None being the preset's. It is not symmetric."""
        originals, steps = zip(
            *(train.derived(_prepare, side, self.neighbours, name=name) for name in names), strict=True
        )
        fused = self._diffuse(originals, steps)
        in_row = fused >= kth_largest(fused, self.neighbours)[:, None]
        in_column = fused >= kth_largest(fused.T, self.neighbours)
        votes = in_row.astype(np.int8) + in_column
        # The authors' code gives (i, j) and (j, i) the votes of whichever lies above the diagonal.
        # Their mean is the same on average, and does not depend on the order of the names.
        weights = (np.triu(votes) + np.triu(votes, 1).T) / 2 if self.mirror else (votes + votes.T) / 4
        weighted: Matrix = fused * weights
        return weighted

    def _diffuse(self, originals: Sequence[Matrix], steps: Sequence["scipy.sparse.csr_array"]) -> Matrix:
        """The mean P_l after rounds of P_l = alpha Q_l mean(other P) Q_l^T + (1 - alpha) mean(other P0)."""
        others = len(originals) - 1
        anchors = [(1 - self.alpha) / others * total for total in _sums_of_others(originals)]
        current = originals
        for _ in range(self.iterations):
            previous = current
            current = [
                q @ (q @ total.T).T * (self.alpha / others) + anchor
                for q, total, anchor in zip(steps, _sums_of_others(previous), anchors, strict=True)
            ]
            if all(np.abs(new - old).max() < SETTLED for new, old in zip(current, previous, strict=True)):
                break
        return sum(current[1:], current[0]) / len(current)


@dataclass
class Skf(Fusion, Similarity):
    """Fusion of functional, sequence and Hamming (miRNAs); of semantic, function and Hamming (diseases)."""

    symmetric: bool = parameter(True, "average the fusion with its transpose, as most predictors assume")

    citation = JIANG_2018

    def compute(self, train: Training, side: Side) -> Matrix:
        if side == "mirna":
            names = ["functional", "sequence", "hamming"]
        else:
            names = ["supplied" if train.has_similarity("supplied", side) else "semantic", "hamming"]
            if train.has_similarity("disease_function", side):
                names.append("disease_function")
        fused = self.fuse(train, side, names)
        return (fused + fused.T) / 2 if self.symmetric else fused


def _prepare(similarity: Matrix, k: int) -> tuple[Matrix, "scipy.sparse.csr_array"]:
    """P0, whose columns sum to 1; and Q, the k largest entries of each of its rows, scaled to sum to 1."""
    original = normalise_columns(similarity)
    size = len(original)
    cells = np.flatnonzero(largest(original, k)).reshape(size, -1)
    kept = original.take(cells)
    shares = divide(kept, kept.sum(axis=1, keepdims=True)).astype(np.float32)
    starts = np.arange(size + 1) * cells.shape[1]
    step = scipy.sparse.csr_array((shares.ravel(), cells.ravel() % size, starts), shape=(size, size))
    return original.astype(np.float32), step


def _sums_of_others(matrices: Sequence[Matrix]) -> list[Matrix]:
    groups = ([m for k, m in enumerate(matrices) if k != own] for own in range(len(matrices)))
    return [sum(rest, first) for first, *rest in groups]
