"""ClusterONE: overlapping clusters of a weighted graph (Nepusz et al., Nat Methods 2012;9:471).

A cluster grows greedily from a seed, to raise its cohesiveness

    weight inside / (weight inside + weight of the edges that leave it + PENALTY x its nodes)

The constants are the defaults of the authors' program for a weighted graph.
"""

import numpy as np
import scipy

from mdabench import Indices, Mask, Matrix, Vector

PENALTY = 2
MIN_SIZE = 3
MIN_DENSITY = 0.3  # weight inside / pairs of nodes
MERGING_OVERLAP = 0.8  # |A & B|^2 / (|A| |B|)


def clusters(weights: Matrix) -> list[Mask]:
    """The members of each cluster. `weights` is symmetric, with a zero diagonal."""
    neighbours, strengths = np.count_nonzero(weights, axis=1), weights.sum(axis=1)
    grown, is_clustered = [], neighbours == 0
    for seed in np.argsort(-neighbours, kind="stable"):
        if is_clustered[seed]:
            continue
        cluster = _Cluster(weights, strengths, seed)
        while len(nodes := cluster.best_change()):
            cluster.toggle(nodes)
        if cluster.size >= MIN_SIZE and cluster.inside >= MIN_DENSITY * _pairs(cluster.size):
            grown.append(cluster.members)
            is_clustered |= cluster.members
    return _merged(np.array(grown)) if grown else []


def p_value(weights: Matrix, members: Mask) -> float:
    """Of a one-sided Mann-Whitney test that the members have more weight to each other than to the rest."""
    inward, outward = weights[members] @ members, weights[members] @ ~members
    return float(scipy.stats.mannwhitneyu(inward, outward, alternative="greater", method="asymptotic").pvalue)


class _Cluster:
    """A cluster as it grows. `strengths` is each node's whole weight, and `inward` its weight to members."""

    def __init__(self, weights: Matrix, strengths: Vector, seed: int) -> None:
        self.weights, self.strengths = weights, strengths
        self.members, self.inward = np.zeros(len(weights), bool), np.zeros(len(weights))
        self.toggle(np.array([seed]))

    def toggle(self, nodes: Indices) -> None:
        """Members among these nodes leave, and the others join."""
        self.inward += np.where(self.members[nodes], -1, 1) @ self.weights[nodes]
        self.members[nodes] ^= True
        self.size = int(np.count_nonzero(self.members))
        self.inside = self.inward @ self.members / 2
        self.denominator = self.strengths @ self.members - self.inside + PENALTY * self.size

    def best_change(self) -> Indices:
        """The nodes whose joining or leaving raises cohesiveness most: all that tie, and leavers first."""
        signs = np.where(self.members, -1.0, 1.0)
        can_change = self.inward > 0
        if self.size >= 4:  # from here on, no node may join that would leave the cluster too thin
            can_change &= self.members | (self.inside + self.inward >= MIN_DENSITY * _pairs(self.size + 1))
        cohesiveness = np.divide(
            self.inside + signs * self.inward,
            self.denominator + signs * (self.strengths - self.inward + PENALTY),
            out=np.zeros(len(signs)),
            where=can_change,
        )
        while (best := cohesiveness.max()) > self.inside / self.denominator:
            nodes = np.flatnonzero(cohesiveness == best)
            leavers = nodes[self.members[nodes]]
            if not len(leavers):
                return nodes
            cuts = [node for node in leavers if self._falls_apart_without(node)]
            if not cuts:
                return leavers
            cohesiveness[cuts] = 0
        return np.array([], np.intp)

    def _falls_apart_without(self, node: int) -> bool:
        unreached = self.members.copy()
        unreached[node] = False
        frontier = np.flatnonzero(unreached)[:1]
        unreached[frontier] = False
        while len(frontier) and unreached.any():
            frontier = np.flatnonzero(unreached & self.weights[frontier].any(axis=0))
            unreached[frontier] = False
        return bool(unreached.any())


def _pairs(nodes: int) -> int:
    return nodes * (nodes - 1) // 2


def _merged(members: Mask) -> list[Mask]:
    """The union of each chain of clusters that overlap much. `members` has a row for each cluster."""
    shared = members.astype(float) @ members.T
    overlaps = shared**2 / np.outer(shared.diagonal(), shared.diagonal())
    count, chains = scipy.sparse.csgraph.connected_components(overlaps >= MERGING_OVERLAP)
    return [members[chains == chain].any(axis=0) for chain in range(count)]
