"""The check on leave-one-out shortcuts, which see every pair and so could cheat."""

import copy

import numpy as np

from mdabench.core.arrays import Scores
from mdabench.core.errors import PluginError
from mdabench.core.interfaces import Predictor, Shortcut
from mdabench.core.training import Training
from mdabench.evaluation.fit import checked, checked_scores
from mdabench.evaluation.protocols import Fold
from mdabench.evaluation.ranking import Ranker, rank_share

CHECKED_FOLDS = 10
SCORE_TOLERANCE = 0.02  # of the standard deviation of the refit's scores
FOLD_TOLERANCE = 5e-3  # of one fold's global rank share
BIAS_TOLERANCE = 1e-3  # of the mean global rank share
LOCAL_BIAS_TOLERANCE = 1e-2  # a disease has few candidates, so one flipped tie weighs more


def open_shortcut(predictor: Predictor, full: Training) -> Shortcut | None:
    return copy.deepcopy(predictor).leave_one_out(full)


def check_shortcut(
    predictor: Predictor, shortcut: Shortcut, full: Training, rng: np.random.Generator
) -> None:
    """Raise `PluginError` unless the shortcut agrees with true refits of some randomly drawn folds."""
    ranker = Ranker(full.associations, full.associations == 0, "disease")
    gains = []
    # On tiny data, one tie broken by rounding moves a rank share by more than the tolerances.
    one_tie = 1 / ranker.count
    for row, column in _draw_pairs(full, rng):
        refit = checked_scores(predictor, full.without(row, column))
        fast = checked(shortcut(row, column), full)
        fold = Fold(np.array([row]), np.array([column]))
        gain = _shares(ranker, fast, fold) - _shares(ranker, refit, fold)
        gains.append(gain)
        error = max(abs(fast[row, column] - refit[row, column]), np.sqrt(np.mean((fast - refit) ** 2)))
        rounding = 1e-6 * np.abs(refit).max()
        if abs(gain[0]) > FOLD_TOLERANCE + one_tie or error > SCORE_TOLERANCE * refit.std() + rounding:
            raise PluginError(
                f"its leave-one-out shortcut disagrees with a true refit: hiding {full.mirnas[row]} and "
                f"{full.diseases[column]}, it scores the pair {fast[row, column]:.6g} against "
                f"{refit[row, column]:.6g}, and moves its rank share by {gain[0]:+.4f}"
            )
    bias, local_bias = np.nan_to_num(gains).mean(axis=0)
    if abs(bias) > BIAS_TOLERANCE + one_tie / 2 or abs(local_bias) > LOCAL_BIAS_TOLERANCE:
        raise PluginError(
            f"its leave-one-out shortcut disagrees with true refits: over {len(gains)} folds it moves the "
            f"hidden pair's rank share by {bias:+.4f} (global) and {local_bias:+.4f} (local) on average"
        )


def _draw_pairs(full: Training, rng: np.random.Generator) -> list[tuple[int, int]]:
    """Random pairs, and one each that empties a row and a column, where shortcuts most often go wrong."""
    known = full.associations
    pairs = rng.permutation(np.argwhere(known))
    last_of_row = pairs[known.sum(axis=1)[pairs[:, 0]] == 1]
    last_of_column = pairs[known.sum(axis=0)[pairs[:, 1]] == 1]
    drawn = np.concatenate([pairs[:CHECKED_FOLDS], last_of_row[:1], last_of_column[:1]])
    return list(dict.fromkeys((int(row), int(column)) for row, column in drawn))


def _shares(ranker: Ranker, scores: Scores, fold: Fold) -> Scores:
    (found,) = ranker.rank(scores, fold, 0)
    names = [(f"{scope}below", f"{scope}tied", f"{scope}candidates") for scope in ("", "local_")]
    return np.array([rank_share(*(found[name] for name in three)) for three in names])
