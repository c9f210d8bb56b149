"""What papers report on as many sampled negatives as test pairs, here without the sampling.

With f the share of candidates that score at least as high as a test pair, a threshold is a cut c on f.
It finds the test pairs with f <= c, at a false-positive rate of c. No pair is judged by a cut that it
helped to choose: the pairs are dealt into five groups, and each group's cut is the best for the other four.
"""

from typing import Any

import numpy as np

from mdabench import Metric, Vector

GROUPS = 5


def recall_and_false_rate(ranks: Any) -> tuple[float, float]:
    f = (1 - ranks["below"] / ranks["candidates"]).to_numpy()
    group = groups_of(ranks)
    if len(np.unique(group)) < GROUPS:
        return np.nan, np.nan
    cuts = np.array([best_cut(f[group != own]) for own in range(GROUPS)])
    return float((f <= cuts[group]).mean()), float(cuts.mean())


def groups_of(ranks: Any) -> Any:
    """Each row's group. The repeats of a pair stay together, and the order of the rows does not matter."""
    pair = ranks.groupby(["row", "column"]).ngroup().to_numpy()
    return (np.random.default_rng(0).permutation(pair.max() + 1) % GROUPS)[pair]


def best_cut(f: Vector) -> float:
    """The c that maximises (share with f <= c) - c."""
    ascending = np.sort(f)
    return float(ascending[np.argmax(np.arange(1, len(f) + 1) / len(f) - ascending)])


class _AtOneToOne(Metric):
    shown_in = "leaderboard"

    def compute(self, ranks: Any) -> float:
        return self.of_rates(*recall_and_false_rate(ranks))

    def of_rates(self, recall: float, false_rate: float) -> float:
        raise NotImplementedError


class Accuracy(_AtOneToOne):
    """The share of right decisions if there were as many candidates as test pairs (1:1). The threshold that
    judges a test pair is chosen on other test pairs."""

    def of_rates(self, recall: float, false_rate: float) -> float:
        return (recall + 1 - false_rate) / 2


class Precision(_AtOneToOne):
    """At 1:1, the share of test pairs among all that passes the threshold."""

    def of_rates(self, recall: float, false_rate: float) -> float:
        return recall / (recall + false_rate) if recall + false_rate else np.nan


class Recall(_AtOneToOne):
    """The share of test pairs that pass the threshold."""

    def of_rates(self, recall: float, false_rate: float) -> float:
        return recall


class Specificity(_AtOneToOne):
    """The share of candidates that do not pass the threshold."""

    def of_rates(self, recall: float, false_rate: float) -> float:
        return 1 - false_rate


class F1(_AtOneToOne):
    """At 1:1, the harmonic mean of precision and recall."""

    title = "F1"

    def of_rates(self, recall: float, false_rate: float) -> float:
        return 2 * recall / (recall + false_rate + 1)


class Mcc(_AtOneToOne):
    """At 1:1, Matthews' correlation between the decisions and the truth: 0 for guessing, 1 at best."""

    title = "MCC"

    def of_rates(self, recall: float, false_rate: float) -> float:
        passed = recall + false_rate
        return 0.0 if passed in (0, 2) else (recall - false_rate) / (passed * (2 - passed)) ** 0.5


METRICS = [Accuracy, Precision, Recall, Specificity, F1, Mcc]
