"""`stack`: boosted trees and a logistic regression over pair features, averaged in log-odds."""

from dataclasses import dataclass

import numpy as np
import scipy

from mdabench import Mask, Matrix, Scores, Training, Vector, parameter
from mdabench_stack.learner import Model, PairLearner
from mdabench_stack.regression import logistic_regression


@dataclass
class Stack(PairLearner):
    """Boosted trees and a logistic regression over degrees, recency, paths and similarities."""

    trees: int = parameter(50, "boosting rounds", at_least=1)
    leaves: int = parameter(16, "leaves of a tree", at_least=2)
    learning_rate: float = parameter(0.14, "the weight of each tree", above=0, at_most=1)
    penalty: float = parameter(400.0, "the regression's L2 penalty", above=0)
    tree_weight: float = parameter(0.5, "the trees' share of the score", at_least=0, at_most=1)

    tuned_on = ("hmdd1", "hmdd2")
    # Only the first 60% of hmdd3_full were used, but those periods of timely draw on all of it.
    tuned_until = {"hmdd3_full": np.inf, "timely": 2020}
    search_space = {"tree_weight": [0.0, 0.5], "penalty": [100.0, 400.0, 1600.0]}
    # Most unknown pairs join two little-studied entities and teach nothing.
    degree_power = 0.5

    def score(self, train: Training) -> Scores:
        chances: Scores = scipy.special.expit(super().score(train))
        return chances

    def fit(self, features: Matrix, hidden: Mask, seed: int) -> Model:
        shares = {self._trees: self.tree_weight, self._regression: 1 - self.tree_weight}
        models = [(share, fit(features, hidden, seed)) for fit, share in shares.items() if share]
        return lambda table: np.sum([share * model(table) for share, model in models], axis=0)

    def _trees(self, features: Matrix, hidden: Mask, seed: int) -> Model:
        from sklearn.ensemble import HistGradientBoostingClassifier

        trees = HistGradientBoostingClassifier(
            max_iter=self.trees,
            max_leaf_nodes=self.leaves,
            learning_rate=self.learning_rate,
            min_samples_leaf=40,
            l2_regularization=10,
            max_features=0.25,
            max_bins=63,
            early_stopping=False,
            random_state=seed,
        )
        model: Model = trees.fit(features, hidden).decision_function
        return model

    def _regression(self, features: Matrix, hidden: Mask, seed: int) -> Model:
        regression = logistic_regression(self.penalty, max_iter=1000)
        regression.fit(_varying_with_degree(features), hidden)

        def model(table: Matrix) -> Vector:
            log_odds: Vector = regression.decision_function(_varying_with_degree(table))
            return log_odds

        return model


def _varying_with_degree(features: Matrix) -> Matrix:
    """Each feature, also times either degree: what to trust depends on how much is known."""
    return np.hstack([features, features * (features[:, :1] / 2), features * (features[:, 1:2] / 2)])
