"""A GSTRW-like method: a random walk on each tier, from seeds widened by global similarity."""

from dataclasses import dataclass

from mdabench import Matrix, Predictor, Published, Scores, Training, parameter
from mdabench.algebra import walk, without_diagonal
from mdabench_lsgsp.steps import global_similarity, mirna_network


@dataclass
class Gstrw(Predictor):
    """A stand-in for GSTRW: global similarities by Laplacian score, then a two-tier random walk."""

    theta: float = parameter(1.0, "the miRNA similarity's share against families", at_least=0, at_most=1)
    alpha: float = parameter(0.1, "reach of both global similarities", at_least=0, below=1)
    gamma: float = parameter(0.1, "weight of the seeds that similar nodes lend", at_least=0)
    restart: float = parameter(0.9, "the walkers' chance of returning to their seeds", above=0, at_most=1)
    weight: float = parameter(0.5, "share of the walk among miRNAs", at_least=0, at_most=1)

    citation = "Chen, Liao and Li, Sci Rep 2018;8:6481, doi:10.1038/s41598-018-24532-7"
    published = (
        Published(0.8814, "pooled_auc", "jiang2010", source="the LSGSP paper, Figure 4"),
        Published(0.9512, "pooled_auc", "hmdd1", source="the LSGSP paper, Figure 5"),
    )
    search_space = {"restart": (0.3, 0.6, 0.9), "weight": (0.1, 0.5, 0.9), "gamma": (0.1, 0.9)}
    stand_in = True
    reconstruction = (
        "Only the stages are the paper's: the seeds, the score as a mix of the two walks "
        "and the parameter values are our choice."
    )

    def score(self, train: Training) -> Scores:
        known = train.associations
        mirnas, diseases = mirna_network(train, self.theta), train.disease_similarity
        mirna_seeds = known + self.gamma * known @ train.derived(_lent, "disease", self.alpha)
        disease_seeds = (known + self.gamma * _lent(mirnas, self.alpha) @ known).T
        by_mirna = walk(mirnas, mirna_seeds, self.restart)
        by_disease = walk(diseases, disease_seeds, self.restart).T
        return self.weight * by_mirna + (1 - self.weight) * by_disease


def _lent(network: Matrix, alpha: float) -> Matrix:
    """The global similarity between different nodes."""
    return without_diagonal(global_similarity(network, alpha))
