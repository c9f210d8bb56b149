"""`classifier`: any scikit-learn classifier as a predictor, on the features and inner folds of `stack`."""

import pkgutil
import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy

from mdabench import InputError, Mask, Matrix, Vector, parameter
from mdabench_stack.learner import Model, PairLearner


@dataclass
class Classifier(PairLearner):
    """Any scikit-learn classifier on the pair features of stack."""

    estimator: str = parameter("sklearn.linear_model.LogisticRegression", "the class, by its import path")
    params: dict[str, Any] = field(default_factory=dict, metadata={"help": "the estimator's own parameters"})

    search_space = {"negatives": (1.0, 4.0, 16.0)}

    def __post_init__(self) -> None:
        super().__post_init__()
        # scikit-learn checks values only when it fits, so fit something small before any real work.
        features, hidden = np.random.default_rng(0).normal(size=(256, 64)), np.arange(256) % 2
        estimator = self._build(seed=0)
        try:
            with warnings.catch_warnings(action="ignore"):
                estimator.fit(features, hidden)
        except (TypeError, ValueError) as error:
            raise self._bad_params(error) from error
        if not (hasattr(estimator, "decision_function") or hasattr(estimator, "predict_proba")):
            raise self._bad_estimator("has neither decision_function nor predict_proba, so it cannot rank")

    def fit(self, features: Matrix, hidden: Mask, seed: int) -> Model:
        estimator = self._build(seed).fit(features, hidden.astype(int))

        def log_odds(table: Matrix) -> Vector:
            if hasattr(estimator, "decision_function"):
                return np.asarray(estimator.decision_function(table))
            chance = estimator.predict_proba(table)[:, 1].astype(float)
            return np.asarray(scipy.special.logit(chance.clip(1e-300, 1 - 1e-16)))

        return log_odds

    def _build(self, seed: int) -> Any:
        from sklearn.base import BaseEstimator, is_classifier

        try:
            cls = pkgutil.resolve_name(self.estimator)
        except (ImportError, AttributeError, ValueError) as error:
            raise self._bad_estimator(f"cannot be imported ({error})") from error
        if not (isinstance(cls, type) and issubclass(cls, BaseEstimator)):
            raise self._bad_estimator("is not a scikit-learn estimator class")
        try:
            estimator = cls(**self.params)
        except TypeError as error:
            raise self._bad_params(error) from error
        if not is_classifier(estimator):
            raise self._bad_estimator("is not a classifier")
        if "random_state" in estimator.get_params() and "random_state" not in self.params:
            estimator.set_params(random_state=seed)
        return estimator

    def _bad_params(self, error: Exception) -> InputError:
        return InputError(f"{self.estimator} cannot be fitted with classifier.params {self.params}: {error}")

    def _bad_estimator(self, problem: str) -> InputError:
        return InputError(
            f"classifier.estimator '{self.estimator}' {problem}. "
            "Give a class such as sklearn.ensemble.RandomForestClassifier."
        )
