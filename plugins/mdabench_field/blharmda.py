"""BLHARMDA: bipartite local models with hubness-aware nearest-neighbour regression."""

from dataclasses import dataclass

import numpy as np

from mdabench import Matrix, Scores, Side, Training, parameter
from mdabench.algebra import divide, jaccard, warm_cells, with_nearest
from mdabench_field.integration import IntegratedPredictor


@dataclass
class Blharmda(IntegratedPredictor):
    """BLHARMDA: the mean profile of the nearest nodes, each corrected by the nodes that chose it."""

    neighbours: int = parameter(100, "k, a node's nearest nodes, itself included", at_least=1)

    citation = "Chen et al., RNA Biol 2018;15:1192"
    search_space = {"neighbours": (10, 25, 50, 100, 200), "integration": ("mask", "nonzero")}
    semantic = "semantic_mean"

    def score(self, train: Training) -> Scores:
        known = train.associations
        mirna_local, mirna_mean = self._side(train, "mirna")
        disease_local, disease_mean = self._side(train, "disease")
        is_warm = warm_cells(known)
        return np.where(is_warm, mirna_local + disease_local.T, mirna_mean + disease_mean.T) / 2

    def _side(self, train: Training, side: Side) -> tuple[Matrix, Matrix]:
        """The local model's scores, and the weighted mean profile that serves in empty rows and columns."""
        profiles, similarity = train.profiles(side), self.integrated(train, side)
        overlap = jaccard(profiles)
        near = with_nearest(np.hstack([similarity, overlap]), self.neighbours).astype(float)
        corrected = _weighted_means(near.T, profiles)  # every node chooses itself, so none is left out
        return _weighted_means(near, corrected), _weighted_means(similarity + overlap, profiles)


def _weighted_means(weights: Matrix, rows: Matrix) -> Matrix:
    return divide(weights @ rows, weights.sum(axis=1, keepdims=True))
