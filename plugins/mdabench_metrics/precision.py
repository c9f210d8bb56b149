"""Precision and recall."""

from typing import Any

import numpy as np

from mdabench import Metric, Vector
from mdabench.ranks import (
    average_precision,
    counts,
    mean_over_pools,
    pool_sizes,
    prevalence,
    true_and_false_positives,
)


class Ap(Metric):
    """Average precision: the share of test pairs among all that scores at least as high as a test pair, on
    average. Guessing earns the prevalence, the share of test pairs among test pairs and candidates."""

    title = "AP"

    def compute(self, ranks: Any) -> float:
        return average_precision(ranks, self.scope)


class WarmAp(Ap):
    """Average precision of the warm test pairs, among the warm candidates."""

    title = "warm AP"
    shown_in = "leaderboard"
    scope = "warm"


class BalancedAp(Metric):
    """Average precision with the candidates weighted to equal the test pairs."""

    title = "balanced AP"
    shown_in = "details"

    def compute(self, ranks: Any) -> float:
        true, false = true_and_false_positives(ranks)
        return mean_over_pools(ranks, true / (true + false * pool_sizes(ranks) / ranks["candidates"]))


class Prevalence(Metric):
    """Test pairs / (test pairs + candidates): the average precision of constant scores."""

    shown_in = "csv"

    def compute(self, ranks: Any) -> float:
        return prevalence(ranks)


class RecallTop20(Metric):
    """The share of test pairs among the first 20 of their disease, with ties drawn by lot."""

    name, title, top = "recall_top_20", "recall in top 20", 20
    shown_in = "details"
    scope = "local"

    def per_pair(self, ranks: Any) -> Vector:
        # The list holds the fold's other test pairs too, as the list that a biologist gets would.
        scores = ranks.groupby(["fold", "local_index"])["score"]
        first, last = (scores.rank(method=method, ascending=False) for method in ("min", "max"))
        below, tied, candidates = counts(ranks, "local")
        above = candidates - below - tied + first - 1
        return np.asarray(np.clip((self.top - above) / (tied + last - first + 1), 0, 1))


class RecallTop50(RecallTop20):
    """The share of test pairs among the first 50 of their disease, with ties drawn by lot."""

    name, title, top = "recall_top_50", "recall in top 50", 50


METRICS = [Ap, WarmAp, BalancedAp, Prevalence, RecallTop20, RecallTop50]
