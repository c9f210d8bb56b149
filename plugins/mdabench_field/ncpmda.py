"""NCPMDA: network consistency projection."""

from dataclasses import dataclass

from numpy.linalg import norm

from mdabench import Scores, Training
from mdabench.algebra import divide
from mdabench_field.integration import IntegratedPredictor


@dataclass
class Ncpmda(IntegratedPredictor):
    """NCPMDA: projects each similarity network onto the known associations."""

    citation = "Gu et al., Sci Rep 2016;6:36054, doi:10.1038/srep36054"
    search_space = {"integration": ("mask", "nonzero", "average")}
    reconstruction = (
        "The formula follows a third party's code, and GIP fills the gaps of the similarities "
        "where the paper is thought to use Jaccard similarity and miRNA families."
    )

    def score(self, train: Training) -> Scores:
        known = train.associations
        mirnas, diseases = self.integrated(train, "mirna"), self.integrated(train, "disease")
        mirna_space = divide(mirnas @ known, norm(known, axis=0))
        disease_space = divide(known @ diseases, norm(known, axis=1, keepdims=True))
        lengths = norm(mirnas, axis=1, keepdims=True) + norm(diseases, axis=0)
        return divide(mirna_space + disease_space, lengths)
