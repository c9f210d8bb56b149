"""GRNMF: graph-regularised non-negative matrix factorisation, after the WKNKN step."""

from dataclasses import dataclass

import numpy as np

from mdabench import Mask, Matrix, Predictor, Scores, Training, parameter
from mdabench.algebra import divide, nearest, nearest_only, without_diagonal
from mdabench_field.cluster_one import clusters, p_value

SIMILAR = 0.3  # from this similarity on, a node counts as a shared neighbour
SIGNIFICANT = 0.001  # a cluster counts if its p-value is lower


@dataclass
class Grnmf(Predictor):
    """GRNMF: fills the profiles from near neighbours, then factorises them along both graphs."""

    neighbours: int = parameter(5, "K, the neighbours that fill a profile", at_least=1)
    decay: float = parameter(0.7, "eta: the t-th neighbour counts eta ** (t - 1)", at_least=0, at_most=1)
    graph_neighbours: int = parameter(5, "p, a node's neighbours in its graph", at_least=1)
    rank: int = parameter(50, "the number of factors", at_least=1)
    ridge: float = parameter(1.0, "lambda, the penalty on the size of the factors", at_least=0)
    lambda_mirna: float = parameter(0.1, "weight of the miRNA graph", at_least=0)
    lambda_disease: float = parameter(0.1, "weight of the disease graph", at_least=0)
    iterations: int = parameter(150, "multiplicative updates; there is no convergence test", at_least=1)

    citation = "Xiao et al., Bioinformatics 2018;34:239, doi:10.1093/bioinformatics/btx545"
    search_space = {"rank": (10, 25, 50), "ridge": (0.25, 1.0, 4.0), "decay": (0.4, 0.7, 1.0)}
    reconstruction = "The equations follow the authors' code, but the parameter values are our choice."

    def score(self, train: Training) -> Scores:
        known = train.associations
        mirna_fill = train.derived(_wknkn, "mirna", self.neighbours, self.decay)
        disease_fill = train.derived(_wknkn, "disease", self.neighbours, self.decay)
        target = np.maximum(known, (mirna_fill @ known + known @ disease_fill.T) / 2)

        mirna_graph = self.lambda_mirna * train.derived(_graph, "mirna", self.graph_neighbours)
        disease_graph = self.lambda_disease * train.derived(_graph, "disease", self.graph_neighbours)
        u: Matrix = train.rng.random((known.shape[0], self.rank))
        v: Matrix = train.rng.random((known.shape[1], self.rank))
        for _ in range(self.iterations):
            u = self._updated(u, v, target, mirna_graph)
            v = self._updated(v, u, target.T, disease_graph)
        return u @ v.T

    def _updated(self, own: Matrix, other: Matrix, target: Matrix, graph: Matrix) -> Matrix:
        shrinkage = (self.ridge + graph.sum(axis=1))[:, None] * own
        return divide(own * (target @ other + graph @ own), own @ (other.T @ other) + shrinkage)


def _wknkn(similarity: Matrix, k: int, decay: float) -> Matrix:
    """The weights with which each node's k nearest nodes fill its profile."""
    order = nearest(similarity, k)
    closeness = np.take_along_axis(similarity, order, axis=1)
    shares = divide(closeness * decay ** np.arange(order.shape[1]), closeness.sum(axis=1, keepdims=True))
    weights = np.zeros_like(similarity)
    np.put_along_axis(weights, order, shares, axis=1)
    return weights


def _graph(similarity: Matrix, p: int) -> Matrix:
    """Mutual neighbours in one cluster keep their similarity. Other neighbours or co-members keep half."""
    near, together = nearest_only(similarity, p) > 0, _share_a_cluster(similarity)
    shares = np.select([near & near.T & together, near | near.T | together], [1, 0.5])
    return without_diagonal(similarity * shares)


def _share_a_cluster(similarity: Matrix) -> Mask:
    """By ClusterONE, on the graph in which an edge weighs the number of nodes similar to both its ends."""
    similar = (without_diagonal(similarity) >= SIMILAR).astype(float)
    weights = without_diagonal(similar @ similar.T)
    together = np.zeros(similarity.shape, bool)
    for members in clusters(weights):
        if p_value(weights, members) < SIGNIFICANT:
            together[np.ix_(members, members)] = True
    return together
