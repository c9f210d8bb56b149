"""HDMP: a miRNA inherits the diseases of its k most similar miRNAs."""

from dataclasses import dataclass

import scipy

from mdabench import Matrix, Predictor, Published, Scores, Training, parameter
from mdabench.algebra import divide, nearest_only, without_diagonal


@dataclass
class Hdmp(Predictor):
    """HDMP: weighted k most similar miRNAs, with a bonus for a family or cluster linked to the disease."""

    neighbours: int = parameter(20, "k, the miRNAs that vote", at_least=1)
    alpha: float = parameter(4.0, "a neighbour's vote grows by its family's share / alpha", above=0)
    beta: float = parameter(4.0, "and by its genomic cluster's share / beta", above=0)

    citation = "Xuan et al., PLoS ONE 2013;8:e70204"
    published = (
        Published(0.8366, source="quoted in the DLRMC paper"),
        Published(0.7702, "local_auc", source="quoted in the DLRMC paper"),
    )
    search_space = {"neighbours": (5, 10, 20, 40, 80), "alpha": (1.0, 4.0, 16.0)}
    reconstruction = (
        "The formula follows a third party's code, with our choice of the gap that ends a cluster and with "
        "the preset's miRNA similarity in place of the paper's phenotype-aware one."
    )

    def score(self, train: Training) -> Scores:
        votes = known = train.associations
        groups = ("family", self.alpha, "miRNA families"), ("cluster", self.beta, "genomic clusters")
        for name, divisor, words in groups:
            if train.has_similarity(name, "mirna"):
                votes = votes * (1 + train.derived(_group_mean, "mirna", name=name) @ known / divisor)
            else:
                train.warn(f"no {words}")
        return train.derived(nearest_only, "mirna", self.neighbours) @ votes


def _group_mean(same_group: Matrix) -> "scipy.sparse.csr_array":
    """Averages over each miRNA's family or cluster. The row of a miRNA that is alone is zero."""
    members = same_group * without_diagonal(same_group).any(axis=1)
    return scipy.sparse.csr_array(divide(members, members.sum(axis=1, keepdims=True)))
