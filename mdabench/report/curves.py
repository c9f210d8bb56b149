"""ROC and precision-recall curves from the ranks table. Their areas are the leaderboard's figures."""

import numpy as np
import pandas as pd

from mdabench.core.arrays import Vector
from mdabench.core.plugins import Scope
from mdabench.ranks import counts, true_and_false_positives

FALSE_RATES = np.linspace(0, 1, 151) ** 2  # Dense near zero, where the curves bend.
RECALLS = (np.arange(250) + 0.5) / 250


def roc_curve(ranks: pd.DataFrame, scope: Scope) -> Vector:
    """The true positive rate at each of `FALSE_RATES`. Tied scores give a sloping stretch."""
    below, tied, candidates = counts(ranks, scope)
    kept = candidates > 0
    above = (candidates - below - tied)[kept] / candidates[kept]
    width = np.maximum(tied[kept] / candidates[kept], 1e-12)
    found = [np.clip((rate - above) / width, 0, 1).sum() for rate in FALSE_RATES]
    return np.array(found, np.float64) / float(max(len(above), 1))


def precision_curve(ranks: pd.DataFrame, scope: Scope = "global") -> Vector:
    """The precision at each of `RECALLS`, averaged over folds as AP is."""
    ranks = ranks[counts(ranks, scope)[2] > 0]
    pools, (true, false) = ranks["pool"].to_numpy(), true_and_false_positives(ranks, scope)
    order = np.lexsort((true, pools))
    per_pool = np.split((true / (true + false))[order], np.flatnonzero(np.diff(pools[order])) + 1)
    return np.asarray(np.mean([found[(RECALLS * len(found)).astype(int)] for found in per_pool], axis=0))
