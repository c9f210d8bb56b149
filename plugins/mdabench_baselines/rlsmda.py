"""RLSMDA: a regularised least-squares fit among the miRNAs and one among the diseases, averaged."""

from dataclasses import dataclass

import numpy as np

from mdabench import Matrix, Predictor, Published, Scores, Training, parameter

_IN_DLRMC = "Tang et al. 2019 (the DLRMC paper), comparison with other methods"
_IN_LSGSP = "Zhang et al. 2019 (the LSGSP paper)"


def smoother(similarity: Matrix, eta: float) -> Matrix:
    """S (S + eta I)^-1, which equals (S + eta I)^-1 S."""
    return np.linalg.solve(similarity + eta * np.eye(len(similarity)), similarity)


@dataclass
class RLSMDA(Predictor):
    """Regularised least squares on the miRNA and the disease similarity."""

    eta: float = parameter(1.0, "regularisation, on both sides", above=0)
    weight: float = parameter(0.9, "share of the miRNA side in the score", at_least=0, at_most=1)

    citation = "Chen and Yan, Sci Rep 2014;4:5501, doi:10.1038/srep05501"
    published = (
        Published(0.8030, source=f"{_IN_DLRMC}; the same figure as for WBSMDA, so perhaps a misprint"),
        Published(0.6953, "local_auc", source=_IN_DLRMC),
        Published(0.9232, "pooled_auc", "hmdd1", source=f"{_IN_LSGSP}, Figure 5"),
        Published(0.8059, "pooled_auc", "jiang2010", source=f"{_IN_LSGSP}, Figure 4"),
    )
    search_space = {"eta": (0.3, 1.0, 3.0, 10.0, 30.0), "weight": (0.1, 0.5, 0.9)}
    reconstruction = "The formula and eta = 1 were not checked against the paper."

    def score(self, train: Training) -> Scores:
        pairs = train.associations
        by_mirna = train.derived(smoother, "mirna", self.eta) @ pairs
        by_disease = pairs @ train.derived(smoother, "disease", self.eta)
        return self.weight * by_mirna + (1 - self.weight) * by_disease
