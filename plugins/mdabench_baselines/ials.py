"""iALS: weighted matrix factorisation by alternating least squares."""

from dataclasses import dataclass

import numpy as np

from mdabench import Matrix, Predictor, Scores, Training, parameter


@dataclass
class Ials(Predictor):
    """iALS: low-rank factors of the pairs, with more weight on the known ones."""

    rank: int = parameter(16, "the number of factors", at_least=1)
    confidence: float = parameter(4.0, "a known pair weighs 1 + confidence, an unknown one 1", at_least=0)
    ridge: float = parameter(20.0, "lambda, the penalty on the size of the factors", above=0)
    iterations: int = parameter(15, "rounds; there is no convergence test", at_least=1)

    citation = "Hu, Koren and Volinsky, ICDM 2008:263"
    search_space = {"ridge": (5.0, 10.0, 20.0, 40.0), "rank": (4, 16)}
    tuned_on = ("hmdd2",)
    reconstruction = (
        "The objective was not checked against the paper, and the parameter values are our choice."
    )

    def score(self, train: Training) -> Scores:
        known = train.associations
        v: Matrix = train.rng.normal(0, 0.1, (known.shape[1], self.rank))
        for _ in range(self.iterations):
            u = self._best_factor(known, v)
            v = self._best_factor(known.T, u)
        return u @ v.T

    def _best_factor(self, known: Matrix, other: Matrix) -> Matrix:
        """Solves the normal equations of every row, with the other factor held."""
        squares = (other[:, :, None] * other[:, None, :]).reshape(len(other), -1)
        systems = self.confidence * (known @ squares).reshape(-1, self.rank, self.rank)
        systems += other.T @ other + self.ridge * np.eye(self.rank)
        return np.linalg.solve(systems, (1 + self.confidence) * (known @ other)[:, :, None])[:, :, 0]
