"""ROC and precision-recall curves from the ranks table. Their areas are the leaderboard's figures."""

import numpy as np
import pandas as pd

from mdabench.core.arrays import Vector
from mdabench.evaluation.metrics import true_and_false_positives

FALSE_RATES = np.linspace(0, 1, 151) ** 2  # Dense near zero, where the curves bend.
RECALLS = (np.arange(250) + 0.5) / 250


def roc_curve(ranks: pd.DataFrame, metric: str) -> Vector:
    """The true positive rate at each of `FALSE_RATES`. Tied scores give a sloping stretch."""
    prefix = "local_" if metric == "local_auc" else ""
    below, tied, candidates = (
        ranks[prefix + name].to_numpy(float) for name in ("below", "tied", "candidates")
    )
    kept = candidates > 0
    above, tied = (candidates - below - tied)[kept] / candidates[kept], tied[kept] / candidates[kept]
    width = np.maximum(tied, 1e-12)
    found = [np.clip((rate - above) / width, 0, 1).sum() for rate in FALSE_RATES]
    return np.array(found, np.float64) / float(max(len(above), 1))


def precision_curve(ranks: pd.DataFrame, pools_folds: bool) -> Vector:
    """The precision at each of `RECALLS`, averaged over folds as AP is."""
    pools = np.zeros(len(ranks), np.intp) if pools_folds else ranks["fold"].to_numpy()
    true, false = true_and_false_positives(ranks, pools)
    order = np.lexsort((true, pools))
    per_pool = np.split((true / (true + false))[order], np.flatnonzero(np.diff(pools[order])) + 1)
    return np.asarray(np.mean([found[(RECALLS * len(found)).astype(int)] for found in per_pool], axis=0))
