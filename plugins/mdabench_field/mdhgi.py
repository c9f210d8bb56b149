"""MDHGI: a low-rank representation of the pairs, spread over the graph of HGIMDA."""

from dataclasses import dataclass

import numpy as np
import scipy

from mdabench import Matrix, Scores, Side, Training, parameter
from mdabench.algebra import divide, integrate, squared_distances
from mdabench_field.hgimda import propagate
from mdabench_field.integration import IntegratedPredictor, rule

TOLERANCE = 1e-6
MAX_ROUNDS = 1000


@dataclass
class Mdhgi(IntegratedPredictor):
    """MDHGI: splits the pairs into a low-rank part and noise, then spreads the first over both graphs."""

    integration: str = rule("average")
    sparsity: float = parameter(0.1, "the weight of the noise's column lengths", above=0)
    alpha: float = parameter(0.4, "the share that spreads in each round", at_least=0, below=1)

    citation = "Chen et al., PLoS Comput Biol 2018;14:e1006418"
    search_space = {"sparsity": (0.03, 0.1, 0.3), "alpha": (0.1, 0.4, 0.7)}
    semantic = "semantic_mean"

    def score(self, train: Training) -> Scores:
        cleaned, decomposed = low_rank_part(train.associations, self.sparsity)
        mirnas, diseases = (
            self._similarity(train, "mirna", cleaned),
            self._similarity(train, "disease", cleaned.T),
        )
        scores, spread = propagate(cleaned, mirnas, diseases, self.alpha)
        if not (decomposed and spread):
            train.warn("did not converge")
        return scores

    def _similarity(self, train: Training, side: Side, profiles: Matrix) -> Matrix:
        """Integrated with the GIP kernel of the low-rank profiles, not with that of the pairs."""
        kernel = np.exp(-divide(len(profiles) * squared_distances(profiles), np.sum(profiles**2)))
        return integrate(self.given(train, side), kernel, self.integration)


def low_rank_part(known: Matrix, sparsity: float) -> tuple[Matrix, bool]:
    """A X for the X that minimises |X|_* + sparsity |E|_2,1 subject to A = A X + E, and whether it converged.

    The rounds are those of the inexact augmented Lagrangian method. With A = U S V^T, they keep the
    columns of X, J and Y2 in the span of V, and those of E and Y1 in that of U. In these bases A is
    diagonal, so a round needs no product but those of `_shrink_singular_values`.
    """
    u, values, vt = scipy.linalg.svd(known, full_matrices=False, lapack_driver="gesvd")
    kept = values > 1e-9
    u, s, v = u[:, kept], values[kept, None], vt[kept].T
    a = u.T @ known
    x, e, y1, y2 = np.zeros((4, *a.shape))
    mu = 1e-4
    for _ in range(MAX_ROUNDS):
        j = _shrink_singular_values(x + y2 / mu, 1 / mu)
        x = (s * (a - e) + j + (s * y1 - y2) / mu) / (s**2 + 1)
        unexplained = a - s * x
        e = unexplained + y1 / mu
        lengths = np.linalg.norm(e, axis=0)
        e *= divide(np.maximum(lengths - sparsity / mu, 0), lengths)
        first, second = unexplained - e, x - j
        y1, y2, mu = y1 + mu * first, y2 + mu * second, min(1.1 * mu, 1e10)
        if _is_small(u, first) and _is_small(v, second):
            return known @ (v @ x), True
    return known @ (v @ x), False


def _shrink_singular_values(matrix: Matrix, amount: float) -> Matrix:
    """Each lowered by `amount`, and no further than 0. The matrix is no taller than it is wide."""
    gram = matrix @ matrix.T
    if np.linalg.norm(gram) <= amount**2:
        return np.zeros(matrix.shape)
    squares, vectors = np.linalg.eigh(gram)
    kept = squares > amount**2
    vectors, factors = vectors[:, kept], 1 - amount / np.sqrt(squares[kept])
    shrunk: Matrix = (vectors * factors) @ (vectors.T @ matrix)
    return shrunk


def _is_small(basis: Matrix, residual: Matrix) -> bool:
    """Whether each row of basis @ residual has an absolute sum below the tolerance."""
    if np.linalg.norm(residual) >= TOLERANCE * len(basis) ** 0.5:  # then some row's length exceeds it
        return False
    return bool(np.linalg.norm(basis @ residual, np.inf) < TOLERANCE)
