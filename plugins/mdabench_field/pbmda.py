"""PBMDA: short paths through the miRNA, disease and association networks."""

from dataclasses import dataclass

import numpy as np

from mdabench import Matrix, Published, Scores, Training, parameter
from mdabench.algebra import without_diagonal
from mdabench_field.integration import IntegratedPredictor


@dataclass
class Pbmda(IntegratedPredictor):
    """PBMDA: sums the paths of up to three steps, each weighed down by its length."""

    threshold: float = parameter(0.5, "weaker similarities are not edges", above=0, at_most=1)
    decay: float = parameter(2.26, "a path weighs (product of its edges) ** (decay * length)", above=0)

    citation = "You et al., PLoS Comput Biol 2017;13:e1005455"
    published = (
        Published(0.9169, source="the paper's abstract"),
        Published(0.8341, "local_auc", source="the paper's abstract"),
        Published(0.9172, protocol="kfold", source="the paper's abstract"),
    )
    search_space = {"threshold": (0.3, 0.5, 0.7), "decay": (1.0, 2.26, 4.0)}
    reconstruction = "The path weight, its decay and the edge threshold were not checked against the paper."

    def score(self, train: Training) -> Scores:
        known = train.associations
        networks = self.integrated(train, "mirna"), self.integrated(train, "disease")

        mirnas, diseases = (self._edges(network, length=2) for network in networks)
        two_steps = mirnas @ known + known @ diseases

        mirnas, diseases = (self._edges(network, length=3) for network in networks)
        via_disease = known @ diseases
        three_steps = mirnas @ (mirnas @ known + via_disease) + via_disease @ diseases
        three_steps += known @ (known.T @ known)
        # These products count walks. A walk of three steps revisits a node only if it uses
        # the pair's own edge, with a trip there and back at one of its ends.
        mirna_trips = (mirnas * mirnas.T).sum(axis=1) + known.sum(axis=1)
        disease_trips = (diseases * diseases.T).sum(axis=1) + known.sum(axis=0)
        three_steps -= known * (mirna_trips[:, None] + disease_trips - 1)
        return known + two_steps + three_steps

    def _edges(self, similarity: Matrix, length: int) -> Matrix:
        """What each edge contributes to a path of that length."""
        edges = np.zeros_like(similarity)
        np.power(similarity, self.decay * length, out=edges, where=similarity >= self.threshold)
        return without_diagonal(edges)
