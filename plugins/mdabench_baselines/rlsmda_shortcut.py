"""RLSMDA with one pair hidden, as a change of rank 4 at most to the fit on all pairs.

With H = S (S + eta I)^-1 on each side, hiding pair (i, j) takes column i of Hm from column j of the
scores, and row j of Hd from row i. If it also changes row and column i of Sm, by e d' + d e' with e
the i-th unit vector, then by the Woodbury identity, with K = (Sm + eta I)^-1 and U = [e, d],

    Hm gains eta K U ([[0, 1], [1, 0]] + U' K U)^-1 U' K
"""

import numpy as np
import scipy

from mdabench import Matrix, RowShortcut, Scores, Training, Vector
from mdabench_baselines.least_squares import regularised_inverse, smoother, without_noise


class LeaveOneOut:
    """`rows` gives a miRNA's similarities with a pair hidden, or is None if they never change."""

    def __init__(self, full: Training, rows: RowShortcut | None, eta: float, weight: float) -> None:
        self.rows, self.eta, self.weight = rows, eta, weight
        self.similarity = full.mirna_similarity
        self.inverse = full.derived(regularised_inverse, "mirna", eta)
        self.by_mirna = weight * full.derived(smoother, "mirna", eta)
        self.by_disease = (1 - weight) * full.derived(smoother, "disease", eta)
        self.with_all_pairs = self.by_mirna @ full.associations + full.associations @ self.by_disease
        self.pairs_by_disease = scipy.sparse.csr_array(full.associations.T)
        self.workspace = np.empty_like(self.with_all_pairs)

    def __call__(self, row: int, column: int) -> Scores:
        left, right = (np.zeros((4, size)) for size in self.workspace.shape)
        left[0], right[0, column] = self.by_mirna[:, row], -1
        left[1, row], right[1] = -1, self.by_disease[column]
        if self.rows:
            left[2:], right[2:] = self._similarity_change(row, column, self.rows(row, column))
        np.matmul(left.T, right, out=self.workspace)
        self.workspace += self.with_all_pairs
        return without_noise(self.workspace)

    def _similarity_change(self, row: int, column: int, similarities: Vector) -> tuple[Matrix, Matrix]:
        """L and R such that the change in Sm adds L' R to the scores."""
        d = similarities - self.similarity[row]
        d[row] /= 2  # the diagonal cell lies in both the row and the column
        ku = np.array([self.inverse[row], self.inverse @ d])
        core = np.array([[ku[0, row], 1 + ku[1, row]], [1 + ku[1, row], d @ ku[1]]])
        on_pairs = (self.pairs_by_disease @ ku.T).T
        on_pairs[:, column] -= ku[:, row]
        return ku, self.weight * self.eta * np.linalg.inv(core) @ on_pairs
