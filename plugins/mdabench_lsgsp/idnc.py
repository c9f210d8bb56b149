"""An IDNC-like method: LSGSP's projections as the seeds of two random walks."""

from dataclasses import dataclass

from mdabench import Predictor, Published, Scores, Training, parameter
from mdabench.algebra import walk
from mdabench_lsgsp.steps import (
    disease_network,
    global_similarity,
    mirna_network,
    projection,
    weighted_network,
)

_SOURCE = "the LSGSP paper, Figure {}; IDNC's own abstract gives {}"


@dataclass
class Idnc(Predictor):
    """A stand-in for IDNC: random walks with restart, from seeds chosen by network consistency."""

    theta: float = parameter(1.0, "the miRNA similarity's share against families", at_least=0, at_most=1)
    mu: float = parameter(0.1, "the disease similarity's share against shared miRNAs", at_least=0, at_most=1)
    alpha: float = parameter(0.1, "reach of both global similarities", at_least=0, below=1)
    gamma: float = parameter(0.9, "weight that similar nodes add to a pair", at_least=0, at_most=1)
    restart: float = parameter(0.9, "the walkers' chance of returning to their seeds", above=0, at_most=1)
    weight: float = parameter(0.5, "share of the walk among miRNAs", at_least=0, at_most=1)

    citation = "Chen et al., RSC Adv 2018;8:36675, doi:10.1039/c8ra07519k"
    published = (
        Published(0.8479, "pooled_auc", "jiang2010", source=_SOURCE.format(4, 0.8814)),
        Published(0.9434, "pooled_auc", "hmdd1", source=_SOURCE.format(5, 0.9512)),
    )
    search_space = {"restart": (0.3, 0.6, 0.9), "weight": (0.1, 0.5, 0.9), "gamma": (0.1, 0.9)}
    stand_in = True
    reconstruction = (
        "Only the stages are the paper's: the equations are borrowed from LSGSP "
        "and the parameter values are our choice."
    )

    def score(self, train: Training) -> Scores:
        known = train.associations
        mirnas, diseases = mirna_network(train, self.theta), disease_network(train, self.mu)
        global_mirnas, global_diseases = (global_similarity(s, self.alpha) for s in (mirnas, diseases))
        mirna_seeds = projection(weighted_network(known, global_diseases, self.gamma).T, global_mirnas.T).T
        disease_seeds = projection(weighted_network(known.T, global_mirnas, self.gamma).T, global_diseases).T
        by_mirna = walk(mirnas, mirna_seeds, self.restart)
        by_disease = walk(diseases, disease_seeds, self.restart).T
        return self.weight * by_mirna + (1 - self.weight) * by_disease
