"""Node features from a similarity matrix, as EGBMMDA and LRSSLMDA use them. One row a node."""

import numpy as np

from mdabench import Matrix
from mdabench.algebra import nearest_only, without_diagonal
from mdabench_field.centrality import centralities


def statistics(profiles: Matrix, similarity: Matrix, bins: int) -> Matrix:
    """The number of pairs, the mean similarity, and the share of similarities in each bin of [0, 1]."""
    bin_of = np.clip(similarity * bins, 0, bins - 1).astype(int)
    histogram = [(bin_of == number).mean(axis=1) for number in range(bins)]
    return np.column_stack([profiles.sum(axis=1), similarity.mean(axis=1), *histogram])


def similarity_graph(similarity: Matrix) -> Matrix:
    """Joins two nodes if their similarity is at least the mean of the matrix."""
    return without_diagonal(((similarity + similarity.T) / 2 >= similarity.mean()).astype(float))


def graph_features(similarity: Matrix, own: Matrix, k: int) -> Matrix:
    """A node's place in the graph, and the means of `own` and of similarity x `own` over its k nearest."""
    graph = similarity_graph(similarity)
    near = nearest_only(similarity, k)
    means = [weights @ own / k for weights in (near > 0, near)]
    closest_first = np.sort(near, axis=1)[:, ::-1][:, :k]
    return np.column_stack([graph.sum(axis=1), closest_first, *means, centralities(graph)])
