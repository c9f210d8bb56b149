"""RLSMDA: a regularised least-squares fit among the miRNAs and one among the diseases, averaged.

F = w Sm (Sm + eta I)^-1 A + (1 - w) A (Sd + eta I)^-1 Sd
"""

from dataclasses import dataclass

from mdabench import Predictor, Published, Scores, Shortcut, Training, parameter
from mdabench_baselines.least_squares import smoother, without_noise
from mdabench_baselines.rlsmda_shortcut import LeaveOneOut

_IN_DLRMC = "Tang et al. 2019 (the DLRMC paper), comparison with other methods"
_IN_LSGSP = "Zhang et al. 2019 (the LSGSP paper)"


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
    reconstruction = "The formula and weight are those of a sibling method's code; eta = 1 is unconfirmed."

    def score(self, train: Training) -> Scores:
        pairs = train.associations
        by_mirna = train.derived(smoother, "mirna", self.eta) @ pairs
        by_disease = pairs @ train.derived(smoother, "disease", self.eta)
        return without_noise(self.weight * by_mirna + (1 - self.weight) * by_disease)

    def leave_one_out(self, full: Training) -> Shortcut | None:
        rows = full.similarity_rows("mirna")
        if full.is_fixed("disease") and (full.is_fixed("mirna") or rows):
            return LeaveOneOut(full, rows, self.eta, self.weight)
        return None
