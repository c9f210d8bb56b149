"""HDMP: a miRNA inherits the diseases of its k most similar miRNAs."""

from dataclasses import dataclass

import scipy

from mdabench import Matrix, Predictor, Published, Scores, Training, parameter
from mdabench.algebra import divide, nearest_only, without_diagonal


@dataclass
class Hdmp(Predictor):
    """HDMP: weighted k most similar miRNAs, with a bonus for a family linked to the disease."""

    neighbours: int = parameter(20, "k, the miRNAs that vote", at_least=1)
    alpha: float = parameter(4.0, "a neighbour's vote grows by its family's share / alpha", above=0)

    citation = "Xuan et al., PLoS ONE 2013;8:e70204"
    published = (
        Published(0.8366, source="quoted in the DLRMC paper"),
        Published(0.7702, "local_auc", source="quoted in the DLRMC paper"),
    )
    search_space = {"neighbours": (5, 10, 20, 40, 80), "alpha": (1.0, 4.0, 16.0)}
    reconstruction = (
        "The formula follows a third party's code, with no weights for genomic clusters and with "
        "the preset's miRNA similarity in place of the paper's phenotype-aware one."
    )

    def score(self, train: Training) -> Scores:
        votes = train.associations
        if train.has_similarity("family", "mirna"):
            share = train.derived(_family_mean, "mirna", name="family") @ votes
            votes = votes * (1 + share / self.alpha)
        else:
            train.warn("no miRNA families")
        return train.derived(nearest_only, "mirna", self.neighbours) @ votes


def _family_mean(family: Matrix) -> "scipy.sparse.csr_array":
    """Averages over each miRNA's family. The row of a miRNA with no relative is zero."""
    members = family * without_diagonal(family).any(axis=1)
    return scipy.sparse.csr_array(divide(members, members.sum(axis=1, keepdims=True)))
