"""Node features from a similarity matrix, as EGBMMDA and LRSSLMDA use them. One row a node."""

import numpy as np

from mdabench import Matrix
from mdabench.algebra import divide, nearest_only, without_diagonal
from mdabench_field.centrality import centralities


def statistics(profiles: Matrix, similarity: Matrix, bins: int) -> Matrix:
    """The number of pairs, the mean similarity, and the share of similarities in each bin of [0, 1]."""
    bin_of = np.clip(similarity * bins, 0, bins - 1).astype(int)
    histogram = [(bin_of == number).mean(axis=1) for number in range(bins)]
    return np.column_stack([profiles.sum(axis=1), similarity.mean(axis=1), *histogram])


def similarity_graph(similarity: Matrix) -> Matrix:
    """Joins two nodes if their similarity exceeds the mean of the matrix."""
    return without_diagonal(((similarity + similarity.T) / 2 > similarity.mean()).astype(float))


def graph_features(similarity: Matrix, own: Matrix, k: int) -> Matrix:
    """A node's place in the similarity graph, and the means of `own` over its k nearest nodes."""
    graph = similarity_graph(similarity)
    near = nearest_only(similarity, k)
    means = [divide(weights @ own, weights.sum(axis=1, keepdims=True)) for weights in (near > 0, near)]
    closest_first = np.sort(near, axis=1)[:, ::-1][:, :k]
    return np.column_stack([graph.sum(axis=1), closest_first, *means, centralities(graph)])
