"""How much of a predictor's scores is more than a miRNA term plus a disease term."""

from unittest import SkipTest

import numpy as np

from mdabench.algebra import warm_cells
from mdabench.checks.leaks import Inconclusive
from mdabench.checks.trial import Trial
from mdabench.core.arrays import Mask, Matrix, Scores

NEGLIGIBLE = 1e-6  # far above the rounding of single precision
ROUNDS = 200


def more_than_additive(trial: Trial) -> str:
    train = trial.training(trial.folds[0])
    (scores,) = trial.run(train)
    known = train.associations
    candidates = warm_cells(known) & (known == 0)
    if candidates.sum() <= candidates.any(axis=0).sum() + candidates.any(axis=1).sum():
        raise SkipTest("this dataset has too few candidates: any scores of theirs could be additive")
    share = interaction_share(scores, candidates)
    if share < NEGLIGIBLE:
        raise Inconclusive(
            "none of its scores' variance is more than a miRNA term plus a disease term, "
            "so every disease gets the same ranking."
        )
    percent = f"{share:.1%}" if share >= 0.001 else f"{share:.4%}"
    return f"{percent} of its scores' variance is more than a miRNA term plus a disease term"


def interaction_share(scores: Scores, cells: Mask) -> float:
    """The share of the variance over these cells that no row term plus column term explains.

    A product of two terms, or the logistic function of their sum, ranks as a sum does. So this is
    the least share among the scores, their logarithms and their logits, where those exist.
    """
    values = scores[cells].astype(float)
    if values.min() == values.max():
        return 0.0
    scales = [values]
    if values.min() > 0:
        scales.append(np.log(values))
        if values.max() < 1:
            scales.append(np.log(values) - np.log1p(-values))
    return min(_unexplained(scaled, cells) for scaled in scales)


def _unexplained(values: Matrix, cells: Mask) -> float:
    """Least squares, by taking out the rows' means and the columns' in turn."""
    residuals = (values - values.mean()) / np.ptp(values)
    total, lines = residuals @ residuals, np.nonzero(cells)
    for _ in range(ROUNDS):
        before = residuals @ residuals
        for line in lines:
            residuals -= (np.bincount(line, residuals) / np.maximum(np.bincount(line), 1))[line]
        if before - residuals @ residuals < 1e-12 * total:
            break
    return float(residuals @ residuals / total)
