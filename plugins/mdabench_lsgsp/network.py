"""A network's global similarity after one node's edges change, without a new inverse.

A new row and column are a change of rank 2. They also move the degree of every neighbour, most of them
very little. The Woodbury identity takes in the edges and the degrees that move noticeably. For the other
nodes, rescaling their row and column corrects every path that starts or ends there; only paths that
pass through them keep the old degree.
"""

import numpy as np

from mdabench import Indices, Mask, Matrix, Vector
from mdabench.algebra import divide
from mdabench_lsgsp.steps import global_similarity

# A degree moves noticeably if its relative change, times the weight alpha / (1 - alpha) of the
# paths with a node to pass through, exceeds this.
NOTICEABLE = 1e-4


class Network:
    """A symmetric network built from all pairs. Its results are float32."""

    def __init__(self, edges: Matrix, alpha: float) -> None:
        self.edges, self.alpha = edges, alpha
        self.degrees = edges.sum(axis=0)
        self.scale = divide(1.0, np.sqrt(self.degrees))
        self.similarity = np.ascontiguousarray(global_similarity(edges, alpha), np.float32)

    def global_similarity(self, node: int, edges: Vector) -> Matrix:
        """Equation 5 or 6, with `edges` as the node's row and column."""
        change = edges - self.edges[node]
        if not change.any():
            return self.similarity
        degree_change = change.copy()
        degree_change[node] = change.sum()
        growth = divide(degree_change, self.degrees)
        moved = self.alpha * np.abs(growth) > (1 - self.alpha) * NOTICEABLE
        moved[node] = True
        # An update would lose digits where a degree all but vanishes, and leave noise for exact zeros
        # where the network comes apart.
        if (np.abs(degree_change) > 0.9 * self.degrees).any() or self._may_split(node, edges):
            changed = self.edges.copy()
            changed[node] = changed[:, node] = edges
            return global_similarity(changed, self.alpha).astype(np.float32)

        result = self._woodbury(node, change, np.flatnonzero(moved), growth)
        scale = ((1 + growth) ** np.where(moved, 0.5, -0.5)).astype(np.float32)
        result *= scale
        result *= scale[:, None]
        # The path of length 0 has no degree in it.
        result[np.diag_indices_from(result)] += np.where(moved, 0, (1 - self.alpha) * growth / (1 + growth))
        return result

    def twins(self, node: int, edges: Vector, among: Indices) -> Indices:
        """Those of `among` that could swap places with the node, once it has these edges."""
        gaps = self.edges[among] - edges
        gaps[np.arange(len(among)), among] = self.edges[among, among] - edges[node]
        gaps[:, node] = 0
        alike: Mask = np.abs(gaps).max(axis=1) <= 1e-12 * edges.max()
        return among[alike]

    def _may_split(self, node: int, edges: Vector) -> bool:
        """Whether the node loses a neighbour that is not next to one that it keeps."""
        kept: Mask = edges != 0
        lost = (self.edges[node] != 0) & ~kept
        kept[node] = lost[node] = False
        return not (self.edges[lost] @ kept).all()

    def _woodbury(self, node: int, change: Vector, moved: Indices, growth: Vector) -> Matrix:
        """(1 - alpha)(M + U C U')^-1, where (1 - alpha) M^-1 is the global similarity of all pairs.

        U holds a unit vector for each moved node, and last the change in the normalised edges.
        """
        u = (change * self.scale * self.scale[node]).astype(np.float32)
        u[node] /= 2  # the diagonal cell lies in both the row and the column
        core = np.diag(np.append(growth[moved], 0))
        place = np.searchsorted(moved, node)
        core[place, -1] = core[-1, place] = -self.alpha

        reach = np.vstack([self.similarity[moved], self.similarity @ u])  # U' G
        inner = np.column_stack([reach[:, moved], reach @ u])  # U' G U
        weights = np.linalg.solve((1 - self.alpha) * np.eye(len(core)) + core @ inner, core)
        result: Matrix = reach.T @ (weights.astype(np.float32) @ reach)
        return np.subtract(self.similarity, result, out=result)
