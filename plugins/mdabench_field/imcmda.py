"""IMCMDA: inductive matrix completion, with the similarities as features."""

from dataclasses import dataclass

import numpy as np

from mdabench import Matrix, Published, Scores, Training, parameter
from mdabench_field.integration import IntegratedPredictor

# Entries that the updates drive to zero are set to zero here, before their products
# become subnormal numbers, which slow a processor many times over.
NEGLIGIBLE = 1e-25


@dataclass
class Imcmda(IntegratedPredictor):
    """IMCMDA: fits the associations as Sm H W^T Sd, with H and W non-negative."""

    rank: int = parameter(100, "columns of H and W", at_least=1)
    iterations: int = parameter(999, "multiplicative updates; there is no convergence test", at_least=1)

    citation = "Chen et al., Bioinformatics 2018;34:4256, doi:10.1093/bioinformatics/bty503"
    published = (
        Published(
            0.8034, "local_auc", source="the paper's abstract, whose LOOCV is taken to be the local one"
        ),
    )
    search_space = {"rank": (25, 50, 100), "iterations": (100, 300, 999)}

    def score(self, train: Training) -> Scores:
        mirnas, diseases = self.integrated(train, "mirna"), self.integrated(train, "disease")
        # Single precision halves the time, and its error is far below the effect of the random start.
        target, mirna_gram, disease_gram, h, w = (
            matrix.astype(np.float32)
            for matrix in (
                mirnas.T @ train.associations @ diseases.T,
                mirnas.T @ mirnas,
                diseases @ diseases.T,
                train.rng.random((len(mirnas), self.rank)),
                train.rng.random((len(diseases), self.rank)),
            )
        )
        gram_h, gram_w = mirna_gram @ h, disease_gram @ w
        for _ in range(self.iterations):
            _update(h, target @ w, gram_h @ (w.T @ gram_w))
            gram_h = mirna_gram @ h
            _update(w, target.T @ h, gram_w @ (h.T @ gram_h))
            gram_w = disease_gram @ w
        return (mirnas @ h) @ (w.T @ diseases)


def _update(factor: Matrix, wanted: Matrix, fitted: Matrix) -> None:
    """factor *= wanted / (fitted + factor), in place."""
    factor *= wanted / (fitted + factor + NEGLIGIBLE)
    factor *= factor > NEGLIGIBLE
