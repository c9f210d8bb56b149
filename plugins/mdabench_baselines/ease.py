"""EASE: each column of the pairs as a ridge regression on the other columns."""

from dataclasses import dataclass

from mdabench import Matrix, Predictor, Scores, Training, parameter
from mdabench.algebra import ridge_weights


@dataclass
class Ease(Predictor):
    """EASE: predicts each disease from the other diseases, and each miRNA from the other miRNAs."""

    ridge: float = parameter(1000.0, "lambda, the penalty on the regression weights", above=0)

    citation = "Steck, The Web Conference 2019:3251"
    search_space = {"ridge": (10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0)}
    tuned_on = ("hmdd2",)
    reconstruction = "The formula was not checked against the paper; the mean of both sides is our choice."

    def score(self, train: Training) -> Scores:
        known = train.associations
        return (self._from_other_columns(known) + self._from_other_columns(known.T).T) / 2

    def _from_other_columns(self, known: Matrix) -> Matrix:
        return known @ ridge_weights(known.T @ known, self.ridge)
