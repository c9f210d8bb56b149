"""LSGSP: Laplacian scores of the two similarity networks, projected on weighted associations."""

from dataclasses import dataclass

import numpy as np
import scipy

from mdabench import Matrix, Predictor, Published, Scores, Shortcut, Training, parameter
from mdabench_lsgsp.shortcut import shortcut
from mdabench_lsgsp.steps import (
    Pairs,
    disease_network,
    global_similarity,
    mirna_network,
    projection,
    weighted_network,
)

_PAPER = "Zhang et al. 2019"
_OTHER = "with that dataset's own parameters"


@dataclass
class LSGSP(Predictor):
    """Laplacian score of the graphs and space projection."""

    theta: float = parameter(1.0, "share of the miRNA similarity; the rest is family", at_least=0, at_most=1)
    mu: float = parameter(
        0.1, "share of the disease similarity; the rest is shared miRNAs", at_least=0, at_most=1
    )
    alpha: float = parameter(0.1, "reach of the global disease similarity", at_least=0, below=1)
    beta: float = parameter(0.1, "reach of the global miRNA similarity", at_least=0, below=1)
    gamma: float = parameter(0.9, "weight that similar diseases add to a pair", at_least=0, at_most=1)
    delta: float = parameter(0.9, "weight that similar miRNAs add to a pair", at_least=0, at_most=1)
    omega: float = parameter(0.3, "share of the disease-space projection", at_least=0, at_most=1)

    citation = "Zhang et al., RSC Adv 2019;9:29747, doi:10.1039/c9ra05554a"
    published = (
        Published(0.9194, "pooled_auc", source=f"{_PAPER}, Table 1"),
        Published(0.9675, "pooled_auc", similarity="skf", source=f"{_PAPER}, Table 1 (LSGSP-SKF)"),
        Published(0.9745, "pooled_auc", "hmdd1", source=f"{_PAPER}, Figure 5, {_OTHER}"),
        Published(0.9221, "pooled_auc", "jiang2010", source=f"{_PAPER}, Figure 4, {_OTHER}"),
        Published(0.8597, "local_auc", "jiang2010", "new_mirna", source=f"{_PAPER}, Figure 6, {_OTHER}"),
        Published(0.7767, "local_auc", "jiang2010", "new_disease", source=f"{_PAPER}, Figure 6, {_OTHER}"),
    )
    search_space = {"mu": (0.1, 0.3, 0.9), "gamma": (0.1, 0.9), "delta": (0.1, 0.9), "omega": (0.3, 0.6, 0.9)}
    tuned_on = ("hmdd2",)
    reconstruction = "Equations 1 and 4-6 are inferred from the paper's prose."

    def score(self, train: Training) -> Scores:
        diseases = global_similarity(disease_network(train, self.mu), self.alpha)  # Equation 5
        if self.theta == 1:  # 6, which then serves every fold that has the same miRNA similarity
            mirnas = train.derived(global_similarity, "mirna", self.beta)
        else:
            mirnas = global_similarity(mirna_network(train, self.theta), self.beta)
        # Rounding to float32 makes the scores of interchangeable miRNAs, or diseases, tie exactly.
        return self.project(scipy.sparse.csr_array(train.associations), diseases, mirnas).astype(np.float32)

    def project(self, pairs: Pairs, diseases: Matrix, mirnas: Matrix) -> Scores:
        """The scores, from the two global similarities."""
        by_diseases = weighted_network(pairs, diseases, self.gamma)  # 7
        by_mirnas = weighted_network(pairs.T, mirnas, self.delta).T  # 8
        in_disease_space = projection(by_mirnas, diseases)  # 9
        in_mirna_space = projection(by_diseases.T, mirnas.T).T  # 10
        in_disease_space *= self.omega  # 11
        in_mirna_space *= 1 - self.omega
        return np.add(in_disease_space, in_mirna_space, out=in_disease_space)

    def leave_one_out(self, full: Training) -> Shortcut | None:
        # On small data a refit is as quick, and a chance tie that float32 breaks would weigh too much.
        return shortcut(self, full) if full.associations.size >= 5000 else None
