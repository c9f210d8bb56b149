"""The checks for metrics, on the ranks of made-up scores."""

from unittest import SkipTest

import numpy as np
import pandas as pd

from mdabench.core.arrays import mean
from mdabench.core.dataset import Dataset
from mdabench.core.errors import PluginError, plugin_code
from mdabench.core.plugins import Metric
from mdabench.folds import dealt_folds
from mdabench.run.ranking import Ranker, ranks_table


def gives_a_number(metric: Metric, dataset: Dataset) -> None:
    for skill in (0, 1, 100):
        if np.isinf(_value(metric, _ranks(dataset, skill))):
            raise PluginError("it returned infinity. Return NaN where it does not apply.")


def ignores_order_and_scale(metric: Metric, dataset: Dataset) -> None:
    ranks = _ranks(dataset)
    changed = {
        "the rows are shuffled": ranks.sample(frac=1, random_state=0, ignore_index=True),
        "one fold's scores are rescaled": ranks.assign(
            score=ranks["score"] * np.where(ranks["fold"], 1, 1000)
        ),
    }
    for change, other in changed.items():
        if not np.isclose(_value(metric, ranks), _value(metric, other), equal_nan=True):
            raise PluginError(f"its value changes when {change}.")


def prefers_better_ranks(metric: Metric, dataset: Dataset) -> None:
    gain = _value(metric, _ranks(dataset, 100)) - _value(metric, _ranks(dataset, -100))
    if (gain if metric.higher_is_better else -gain) < 0:
        raise PluginError(
            f"with higher_is_better = {metric.higher_is_better}, it prefers the worst scores to the best."
        )


def is_the_mean_of_per_pair(metric: Metric, dataset: Dataset) -> None:
    ranks = _ranks(dataset)
    with plugin_code():
        values = metric.per_pair(ranks.copy())
    if values is None:
        raise SkipTest("it has no per_pair")
    if np.shape(values) != (len(ranks),) or not np.isclose(
        mean(values), _value(metric, ranks), equal_nan=True
    ):
        raise PluginError("per_pair() must give a number for each row, whose mean is the metric.")


def _value(metric: Metric, ranks: pd.DataFrame) -> float:
    with plugin_code():
        return float(metric.compute(ranks.copy()))


def _ranks(dataset: Dataset, skill: float = 1) -> pd.DataFrame:
    """Of noise with ties in it, plus `skill` for a known pair."""
    rng, ranker = np.random.default_rng(0), Ranker.of(dataset)
    scores = rng.normal(size=dataset.shape).round(1) + skill * dataset.associations
    folds = dealt_folds(dataset.associations, 3, rng)
    ranks = np.concatenate([ranker.rank(scores, fold, number) for number, fold in enumerate(folds)])
    return ranks_table(ranks, dataset.mirnas, dataset.diseases)
