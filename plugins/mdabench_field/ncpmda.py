"""NCPMDA: network consistency projection."""

from dataclasses import dataclass

import numpy as np
from numpy.linalg import norm

from mdabench import Scores, Training, parameter
from mdabench.algebra import divide
from mdabench_field.integration import IntegratedPredictor


@dataclass
class Ncpmda(IntegratedPredictor):
    """NCPMDA: projects each similarity network onto the known associations."""

    zero: float = parameter(
        1e-30, "stands for each unknown pair, so that no profile has length 0", at_least=0, below=1
    )

    citation = "Gu et al., Sci Rep 2016;6:36054, doi:10.1038/srep36054"
    search_space = {"integration": ("mask", "nonzero", "average")}
    reconstruction = (
        "The formula follows two third parties' code, and GIP fills the gaps of the similarities "
        "where the paper is thought to use Jaccard similarity and miRNA families."
    )

    def score(self, train: Training) -> Scores:
        known = np.maximum(train.associations, self.zero)
        mirnas, diseases = self.integrated(train, "mirna"), self.integrated(train, "disease")
        mirna_space = divide(mirnas @ known, norm(known, axis=0))
        disease_space = divide(known @ diseases, norm(known, axis=1, keepdims=True))
        lengths = norm(mirnas, axis=1, keepdims=True) + norm(diseases, axis=0)
        return divide(mirna_space + disease_space, lengths)
