"""HGIMDA: inference on the graph of miRNAs, diseases and their pairs."""

from dataclasses import dataclass

import numpy as np

from mdabench import Matrix, Scores, Training, parameter
from mdabench.algebra import normalise_symmetric
from mdabench_field.integration import IntegratedPredictor

TOLERANCE = 1e-6
MAX_ROUNDS = 1000


@dataclass
class Hgimda(IntegratedPredictor):
    """HGIMDA: spreads the pairs over both similarity graphs at once, until they settle."""

    alpha: float = parameter(0.4, "the share that spreads in each round", at_least=0, below=1)

    citation = "Chen et al., Oncotarget 2016;7:65257"
    search_space = {"alpha": (0.1, 0.4, 0.7), "integration": ("mask", "nonzero", "average")}
    reconstruction = "The iteration follows the same group's later code for MDHGI, not the paper."

    def score(self, train: Training) -> Scores:
        mirnas, diseases = self.integrated(train, "mirna"), self.integrated(train, "disease")
        scores, converged = propagate(train.associations, mirnas, diseases, self.alpha)
        if not converged:
            train.warn("did not converge")
        return scores


def propagate(seeds: Matrix, mirnas: Matrix, diseases: Matrix, alpha: float) -> tuple[Scores, bool]:
    """The F that equals alpha sym(Sm) F sym(Sd) + (1 - alpha) seeds, and whether the iteration reached it."""
    left, right = alpha * normalise_symmetric(mirnas), normalise_symmetric(diseases)
    scores = seeds
    for _ in range(MAX_ROUNDS):
        previous, scores = scores, left @ scores @ right + (1 - alpha) * seeds
        if np.linalg.norm(scores - previous, 1) < TOLERANCE:
            return scores, True
    return scores, False
