"""EGBMMDA: boosted trees on features of the miRNA, the disease and the pair."""

import warnings
from dataclasses import dataclass

import numpy as np

from mdabench import Indices, Matrix, Published, Scores, Side, Training, parameter
from mdabench.algebra import bipartite
from mdabench_field.centrality import centralities
from mdabench_field.features import graph_features, similarity_graph, statistics
from mdabench_field.integration import IntegratedPredictor

PAIRS_AT_ONCE = 4096  # their features stay in the processor's cache while every tree reads them


@dataclass
class Egbmmda(IntegratedPredictor):
    """EGBMMDA: gradient-boosted trees on statistical, graph and factorisation features."""

    trees: int = parameter(100, "boosting rounds", at_least=1)
    depth: int = parameter(6, "of a tree", at_least=1)
    learning_rate: float = parameter(0.1, "the weight of each tree", above=0, at_most=1)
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
        "The features, negatives and depth follow an adapted copy of its script and a sibling method's code. "
        "The number of trees and the rate are our choice; the trees are scikit-learn's, not XGBoost's."
    )

    def score(self, train: Training) -> Scores:
        from sklearn.ensemble import HistGradientBoostingClassifier

        known = train.associations
        positives, zeros = np.flatnonzero(known), np.flatnonzero(known == 0)
        if not (len(positives) and len(zeros)):
            return np.zeros(known.shape)
        # Hidden pairs are among the zeros: keeping them out of the draw would give them away.
        negatives = train.rng.choice(zeros, min(len(positives), len(zeros)), replace=False)
        examples = np.concatenate([positives, negatives])

        features = self.features(train)
        model = HistGradientBoostingClassifier(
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
        logits = [model.decision_function(features.of(cells)) for cells in batches]
        return np.concatenate(logits).reshape(known.shape)

    def features(self, train: Training) -> "PairFeatures":
        known = train.associations
        mirna_places, disease_places = np.split(centralities(bipartite(known)), [len(known)])
        mirna_factors, disease_factors = _factors(known, self.rank)
        mirnas, mirna_votes = self._describe(train, "mirna")
        diseases, disease_votes = self._describe(train, "disease")
        return PairFeatures(
            np.hstack([mirnas, mirna_factors, mirna_places]),
            np.hstack([diseases, disease_factors, disease_places]),
            np.column_stack([mirna_votes.ravel(), disease_votes.T.ravel()]),
        )

    def _describe(self, train: Training, side: Side) -> tuple[Matrix, Matrix]:
        """Each node's features, and how many of its neighbours in the similarity graph have each partner."""
        similarity, profiles = self.integrated(train, side), train.profiles(side)
        own, graph = statistics(profiles, similarity, self.bins), similarity_graph(similarity)
        return np.hstack([own, graph_features(similarity, own, self.neighbours)]), graph @ profiles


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
    """The non-negative U and V for which U V^T is nearest to A. A node with no pairs gets zeros."""
    from sklearn.decomposition import non_negative_factorization
    from sklearn.exceptions import ConvergenceWarning

    # They only describe the nodes, so they need not have converged.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        u, vt, _ = non_negative_factorization(
            known, n_components=min(rank, *known.shape), init="nndsvd", random_state=0
        )
    return u, vt.T
