"""EGBMMDA: boosted regression trees on features of the miRNA, the disease and the pair."""

from dataclasses import dataclass

import numpy as np
import scipy

from mdabench import Indices, Matrix, Published, Scores, Side, Training, parameter
from mdabench.algebra import divide
from mdabench_field.centrality import centralities
from mdabench_field.features import graph_features, similarity_graph, statistics
from mdabench_field.integration import IntegratedPredictor

PAIRS_AT_ONCE = 4096  # their features stay in the processor's cache while every tree reads them


@dataclass
class Egbmmda(IntegratedPredictor):
    """EGBMMDA: gradient-boosted trees on statistical, graph and factorisation features."""

    trees: int = parameter(100, at_least=1)
    depth: int = parameter(6, "of a tree", at_least=1)
    learning_rate: float = parameter(0.1, above=0, at_most=1)
    ridge: float = parameter(1.0, "lambda, the penalty on a leaf's value", at_least=0)
    neighbours: int = parameter(10, "k, the nearest nodes that describe a node", at_least=1)
    bins: int = parameter(5, "of the similarity histogram", at_least=1)
    rank: int = parameter(20, "of the factorisation", at_least=1)

    citation = "Chen et al., Cell Death Dis 2018;9:3, doi:10.1038/s41419-017-0003-x"
    published = (
        Published(0.9123, source="the paper's abstract"),
        Published(0.8221, "local_auc", source="the paper's abstract"),
        Published(0.9048, protocol="kfold", source="the paper's abstract"),
    )
    search_space = {"trees": (25, 100), "depth": (3, 6), "rank": (5, 20)}
    reconstruction = (
        "The list of features was not checked against the paper, and the negative pairs, the number "
        "of trees and the feature sizes are our choice; the trees are scikit-learn's, not XGBoost's."
    )

    def score(self, train: Training) -> Scores:
        from sklearn.ensemble import HistGradientBoostingRegressor

        known = train.associations
        positives, zeros = np.flatnonzero(known), np.flatnonzero(known == 0)
        if not len(positives):
            return np.zeros(known.shape)
        # Hidden pairs are among the zeros: keeping them out of the draw would give them away.
        negatives = train.rng.choice(zeros, min(len(positives), len(zeros)), replace=False)
        examples = np.concatenate([positives, negatives])

        features = self.features(train)
        model = HistGradientBoostingRegressor(
            max_iter=self.trees,
            max_depth=self.depth,
            learning_rate=self.learning_rate,
            l2_regularization=self.ridge,
            max_leaf_nodes=None,
            min_samples_leaf=1,
            max_bins=64,
            early_stopping=False,
            random_state=train.rng.integers(2**31),
        ).fit(features.of(examples), known.flat[examples])
        batches = np.array_split(np.arange(known.size), known.size // PAIRS_AT_ONCE + 1)
        return np.concatenate([model.predict(features.of(cells)) for cells in batches]).reshape(known.shape)

    def features(self, train: Training) -> "PairFeatures":
        known = train.associations
        n, m = known.shape
        bipartite = centralities(np.block([[np.zeros((n, n)), known], [known.T, np.zeros((m, m))]]))
        mirna_factors, disease_factors = _factors(known, self.rank)
        mirnas, mirna_votes = self._describe(train, "mirna")
        diseases, disease_votes = self._describe(train, "disease")
        return PairFeatures(
            np.hstack([mirnas, mirna_factors, bipartite[:n]]),
            np.hstack([diseases, disease_factors, bipartite[n:]]),
            np.column_stack([mirna_votes.ravel(), disease_votes.T.ravel()]),
        )

    def _describe(self, train: Training, side: Side) -> tuple[Matrix, Matrix]:
        """Each node's features, and the mean profile of its neighbours in the similarity graph."""
        similarity, profiles = self.integrated(train, side), train.profiles(side)
        own, graph = statistics(profiles, similarity, self.bins), similarity_graph(similarity)
        votes = divide(graph @ profiles, graph.sum(axis=1, keepdims=True))
        return np.hstack([own, graph_features(similarity, own, self.neighbours)]), votes


@dataclass
class PairFeatures:
    """One row for each miRNA, each disease and each cell. Joined on demand, as the whole table is large."""

    mirnas: Matrix
    diseases: Matrix
    pairs: Matrix

    def of(self, cells: Indices) -> Matrix:
        rows, columns = np.divmod(cells, len(self.diseases))
        return np.hstack([self.mirnas[rows], self.diseases[columns], self.pairs[cells]])


def _factors(known: Matrix, rank: int) -> tuple[Matrix, Matrix]:
    """U sqrt(S) and V sqrt(S) of the truncated SVD. A node with no pairs gets exact zeros."""
    size = known.shape[1]
    squares, v = scipy.linalg.eigh(known.T @ known, subset_by_index=(max(size - rank, 0), size - 1))
    kept = np.flatnonzero(squares > 1e-9)[::-1]
    values, v = np.sqrt(squares[kept]), v[:, kept]
    v *= np.where((v**3).sum(axis=0) < 0, -1, 1)  # a sign that does not depend on the order of the nodes
    mirnas = known @ v / np.sqrt(values)
    return mirnas, known.T @ mirnas / values
