"""The Python twin of neighbours.R and neighbours.m."""

from dataclasses import dataclass

from mdabench import Predictor, Scores, Training


@dataclass
class Neighbours(Predictor):
    """Adds the pairs of similar miRNAs to those of similar diseases."""

    def score(self, train: Training) -> Scores:
        pairs = train.associations
        return train.mirna_similarity**2 @ pairs + pairs @ train.disease_similarity**2
