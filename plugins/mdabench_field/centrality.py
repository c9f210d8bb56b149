"""Centralities of an undirected, unweighted graph, for all nodes at once."""

from typing import Any

import numpy as np
import scipy

from mdabench import Matrix, Vector
from mdabench.algebra import divide, walk


def centralities(adjacency: Matrix) -> Matrix:
    """One row a node: betweenness, closeness, eigenvector centrality and PageRank."""
    return np.column_stack([*_path_centralities(adjacency), _eigenvector(adjacency), _pagerank(adjacency)])


def _path_centralities(adjacency: Matrix) -> tuple[Vector, Vector]:
    """Brandes' algorithm, with the searches from every source (a column each) in one product a level."""
    size = len(adjacency)
    links: Any = scipy.sparse.csr_array(adjacency) if adjacency.mean() < 0.05 else adjacency
    paths = np.eye(size) + adjacency  # the number of shortest paths
    frontier, levels = adjacency, []
    while frontier.any():
        levels.append(frontier > 0)
        frontier = (links @ frontier) * (paths == 0)
        paths += frontier

    dependency, per_path = np.zeros((size, size)), divide(1.0, paths)
    for further, nearer in zip(levels[:0:-1], levels[-2::-1], strict=True):
        dependency += (links @ ((1 + dependency) * per_path * further)) * paths * nearer
    betweenness = divide(dependency.sum(axis=1), (size - 1) * (size - 2))

    reached = np.count_nonzero(paths, axis=1) - 1
    distance = sum(length * level.sum(axis=1) for length, level in enumerate(levels, start=1))
    # Wasserman and Faust's form, which does not favour the nodes of a small component.
    return betweenness, divide(reached**2, distance * (size - 1))


def _eigenvector(adjacency: Matrix) -> Vector:
    """Power iteration. The shift by I stops it from oscillating on a bipartite graph."""
    vector: Vector = adjacency.any(axis=1).astype(float)
    for _ in range(1000):
        previous, vector = vector, vector + adjacency @ vector
        vector = divide(vector, np.linalg.norm(vector))
        if np.abs(vector - previous).max() < 1e-10:
            break
    return vector


def _pagerank(adjacency: Matrix) -> Vector:
    visits = walk(adjacency, np.ones((len(adjacency), 1)), restart=0.15)[:, 0]
    return divide(visits, visits.sum())  # a walker on an isolated node restarts
