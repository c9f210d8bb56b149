"""RWRMDA: a random walk with restart on the miRNA similarity graph."""

from dataclasses import dataclass

from mdabench import Predictor, Scores, Training, parameter
from mdabench.algebra import walk


@dataclass
class Rwrmda(Predictor):
    """RWRMDA: walks among similar miRNAs from those of a disease. Scores compare only within a disease."""

    restart: float = parameter(0.9, "the chance of a return to the disease's miRNAs", above=0, at_most=1)

    citation = "Chen et al., Mol BioSyst 2012;8:2792"
    search_space = {"restart": (0.1, 0.3, 0.5, 0.7, 0.9)}
    reconstruction = (
        "The formula was not checked against the paper, and the restart is a third party's value."
    )

    def score(self, train: Training) -> Scores:
        return walk(train.mirna_similarity, train.associations, self.restart)
