"""Predictors that learn from features of pairs: `stack`, and any scikit-learn classifier."""

from mdabench import hookimpl
from mdabench_stack.classifier import Classifier
from mdabench_stack.stack import Stack


@hookimpl
def mdabench_predictors() -> list[type]:
    return [Stack, Classifier]
