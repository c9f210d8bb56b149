"""The check on leave-one-out shortcuts, which see every pair and so could cheat."""

import copy

import numpy as np

from mdabench.core.arrays import Scores, Vector
from mdabench.core.errors import PluginError, plugin_code
from mdabench.core.plugins import Fold, Predictor, Shortcut
from mdabench.core.training import Training
from mdabench.ranks import shares
from mdabench.run.fit import checked, checked_scores
from mdabench.run.ranking import Ranker

CHECKED_FOLDS = 10
SCORE_TOLERANCE = 0.02  # of the standard deviation of the refit's scores
FOLD_TOLERANCE = 5e-3  # of one fold's global rank share
BIAS_TOLERANCE = 1e-3  # of the mean global rank share
LOCAL_BIAS_TOLERANCE = 1e-2  # a disease has few candidates, so one flipped tie weighs more
UNDECIDED = 1e-4  # the share of cells whose order against the hidden pair may be left to rounding


def open_shortcut(predictor: Predictor, full: Training) -> Shortcut | None:
    """The predictor's shortcut, with its scores checked."""
    with plugin_code():
        shortcut = copy.deepcopy(predictor).leave_one_out(full)

    def scores(row: int, column: int) -> Scores:
        with plugin_code():
            return checked(shortcut(row, column), full)  # type: ignore[misc]

    return None if shortcut is None else scores


def rests_on_rounding(scores: Scores, row: int, column: int) -> bool:
    """Whether the pair's rank turns on the last bits. Such a fold is refitted, so those bits earn nothing."""
    held, margin = scores[row, column], _rounding(scores, row, column)

    def almost_tied(values: Vector) -> int:
        near = np.count_nonzero(values <= held + margin) - np.count_nonzero(values < held - margin)
        return int(near - np.count_nonzero(values == held)) if near > 1 else 0

    return almost_tied(scores[:, column]) > 0 or almost_tied(scores) > UNDECIDED * scores.size


def check_shortcut(
    predictor: Predictor, shortcut: Shortcut, full: Training, rng: np.random.Generator
) -> None:
    """Raise `PluginError` unless the shortcut agrees with true refits of some randomly drawn folds."""
    ranker = Ranker(full.associations > 0, full.associations == 0)
    gains, raw_gains = [], []
    # On tiny data, one candidate that changes places moves a rank share by more than the tolerances.
    one_place = 1 / np.count_nonzero(ranker.candidates)
    for row, column in _draw_pairs(full, rng):
        refit, fast = checked_scores(predictor, full.without(row, column)), shortcut(row, column)
        margin = max(_rounding(scores, row, column) for scores in (refit, fast))
        gain = _shares(ranker, fast, row, column, margin) - _shares(ranker, refit, row, column, margin)
        gains.append(gain)
        raw_gains.append(_shares(ranker, fast, row, column, 0) - _shares(ranker, refit, row, column, 0))
        error = max(abs(fast[row, column] - refit[row, column]), np.sqrt(np.mean((fast - refit) ** 2)))
        allowed = SCORE_TOLERANCE * refit.std() + 1e-6 * np.abs(refit).max()
        if abs(gain[0]) > FOLD_TOLERANCE + one_place or error > allowed:
            raise PluginError(
                f"its leave-one-out shortcut disagrees with a true refit: hiding {full.mirnas[row]} and "
                f"{full.diseases[column]}, it scores the pair {fast[row, column]:.6g} against "
                f"{refit[row, column]:.6g}, and moves its rank share by {gain[0]:+.4f}"
            )
    # Rounding breaks some ties, either way. It does not win them all for the hidden pair.
    always_wins = all(gain[0] > FOLD_TOLERANCE + one_place for gain in raw_gains)
    bias, local_bias = np.nan_to_num(raw_gains if always_wins else gains).mean(axis=0)
    if abs(bias) > BIAS_TOLERANCE + one_place / 2 or abs(local_bias) > LOCAL_BIAS_TOLERANCE:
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


def _rounding(scores: Scores, row: int, column: int) -> float:
    """The last bits of the pair's score, and what a float64 sum of its neighbours' size leaves of a zero."""
    largest = max(np.abs(scores[row]).max(), np.abs(scores[:, column]).max())
    return float(4 * np.spacing(np.abs(scores[row, column])) + 1e-13 * largest)


def _shares(ranker: Ranker, scores: Scores, row: int, column: int, margin: float) -> Vector:
    """The pair's global and local rank share, where a score within the margin of its own is a tie."""
    held = scores[row, column]
    levelled = np.where(np.abs(scores - held) <= margin, held, scores)
    ranks = ranker.rank(levelled, Fold(np.array([row]), np.array([column])))
    return np.concatenate([shares(ranks, "global"), shares(ranks, "local")])
