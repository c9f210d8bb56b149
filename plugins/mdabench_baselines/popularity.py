"""The yardstick: what counting alone achieves."""

from dataclasses import dataclass

import numpy as np

from mdabench import Predictor, Scores, Shortcut, Training
from mdabench.algebra import degree_product


@dataclass
class Popularity(Predictor):
    """It scores a pair by (miRNA degree + 1) x (disease degree + 1), and knows no biology."""

    yardstick = True

    def score(self, train: Training) -> Scores:
        return degree_product(train.associations)

    def leave_one_out(self, full: Training) -> Shortcut:
        """Hiding a pair lowers two degrees, and so changes one row and one column."""
        mirnas, diseases = (full.associations.sum(axis=axis) + 1 for axis in (1, 0))
        with_all_pairs = self.score(full)
        if with_all_pairs.max() <= 2**24:  # float32 holds these whole numbers, and is quicker to rank
            with_all_pairs = with_all_pairs.astype(np.float32)

        def scores(row: int, column: int) -> Scores:
            result = with_all_pairs.copy()
            result[row] -= diseases
            result[:, column] -= mirnas
            result[row, column] += 1
            return result

        return scores
