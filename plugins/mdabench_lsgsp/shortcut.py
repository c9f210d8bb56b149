"""LSGSP with one pair hidden: the two global similarities are updated, and the rest runs in float32."""

from __future__ import annotations

from typing import Protocol

import numpy as np
import scipy

from mdabench import Indices, Matrix, RowShortcut, Scores, Training, Vector
from mdabench.algebra import divide
from mdabench_lsgsp.network import Network
from mdabench_lsgsp.steps import Pairs, disease_network, mirna_network


class LSGSP(Protocol):
    """What the shortcut needs of the method."""

    theta: float
    mu: float
    alpha: float
    beta: float

    def project(self, pairs: Pairs, diseases: Matrix, mirnas: Matrix) -> Scores: ...


def shortcut(method: LSGSP, full: Training) -> LeaveOneOut | None:
    """None unless both networks are symmetric, and hiding a pair changes one row and column of each."""
    rows = full.similarity_rows("mirna")
    if not (full.is_fixed("disease") and (full.is_fixed("mirna") or rows)):
        return None
    mirnas, diseases = mirna_network(full, method.theta), disease_network(full, method.mu)
    if not all(np.allclose(edges, edges.T, rtol=1e-9, atol=0) for edges in (mirnas, diseases)):
        return None
    return LeaveOneOut(method, full, rows, Network(mirnas, method.beta), Network(diseases, method.alpha))


class LeaveOneOut:
    def __init__(
        self,
        method: LSGSP,
        full: Training,
        rows: RowShortcut | None,
        mirnas: Network,
        diseases: Network,
    ) -> None:
        self.method, self.full, self.rows = method, full, rows
        self.mirnas, self.diseases = mirnas, diseases
        self.pairs: scipy.sparse.csr_array = scipy.sparse.csr_array(full.associations.astype(np.float32))
        self.shared = full.associations.T @ full.associations

    def __call__(self, row: int, column: int) -> Scores:
        pairs = self.pairs.copy()
        pairs[row, column] = 0
        mirna_edges, disease_edges = self._mirna_edges(row, column), self._disease_edges(row, column)
        # Both are symmetric. Transposed, they lie in memory as the steps read them.
        scores = self.method.project(
            pairs,
            self.diseases.global_similarity(column, disease_edges).T,
            self.mirnas.global_similarity(row, mirna_edges).T,
        )
        # Interchangeable miRNAs, or diseases, tie exactly. Rounding must not put the hidden pair ahead.
        profile, partners = self.full.associations[row].copy(), self.full.associations[:, column].copy()
        profile[column] = partners[row] = 0
        scores[self.mirnas.twins(row, mirna_edges, _same_rows(pairs, profile))] = scores[row]
        twins = self.diseases.twins(column, disease_edges, _same_rows(pairs.T, partners))
        scores[:, twins] = scores[:, [column]]
        return scores

    def _mirna_edges(self, row: int, column: int) -> Vector:
        """A row of Equation 3, with the pair hidden."""
        change = self.rows(row, column) - self.full.mirna_similarity[row] if self.rows else 0
        edges: Vector = self.mirnas.edges[row] + self.method.theta * change
        return edges

    def _disease_edges(self, row: int, column: int) -> Vector:
        """A row of Equation 2, with the pair hidden."""
        shared = self.shared[column] - self.full.associations[row]
        degrees = self.shared.diagonal().copy()
        degrees[column] -= 1
        mu = self.method.mu
        edges: Vector = mu * self.full.disease_similarity[column]
        return edges + (1 - mu) * divide(shared, degrees + degrees[column])


def _same_rows(pairs: Pairs, profile: Vector) -> Indices:
    """The rows that have every pair of the profile, and no other."""
    return np.flatnonzero(pairs @ (2 * profile - 1) == profile.sum())
