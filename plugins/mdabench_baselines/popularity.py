"""The yardstick: what counting alone achieves."""

from dataclasses import dataclass

import numpy as np

from mdabench import Predictor, Scores, Training


@dataclass
class Popularity(Predictor):
    """(miRNA degree + 1) x (disease degree + 1): the yardstick, which knows no biology."""

    def score(self, train: Training) -> Scores:
        pairs = train.associations
        return np.outer(pairs.sum(axis=1) + 1, pairs.sum(axis=0) + 1)
