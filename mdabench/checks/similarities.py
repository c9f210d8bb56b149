"""The checks for similarities alone."""

from collections.abc import Iterator
from unittest import SkipTest

import numpy as np

from mdabench.checks.trial import Trial, agree
from mdabench.core.arrays import SIDES, Matrix, Side
from mdabench.core.errors import PluginError, plugin_code
from mdabench.core.training import Similarity

ASYMMETRY = 1e-3  # of the largest value; published matrices are rounded
RENUMBERING_TOLERANCE = 0.25  # of the standard deviation; a tie among neighbours may fall either way
CHECKED_PAIRS = 10


def is_a_similarity(trial: Trial) -> None:
    for side, matrix in _by_side(trial):
        check_matrix(f"its {side} matrix", matrix)


def check_matrix(label: str, matrix: Matrix) -> None:
    if not np.isfinite(matrix).all():
        raise PluginError(f"{label} holds NaN or infinity.")
    if matrix.min() < -1e-9:
        raise PluginError(
            f"{label} goes down to {matrix.min():.3g}. Methods take it for edge weights, 0 or more."
        )
    if np.abs(matrix - matrix.T).max() > ASYMMETRY * matrix.max():
        raise PluginError(f"{label} is not symmetric.")
    if matrix.diagonal().mean() < matrix.mean():
        raise PluginError(f"{label} looks like a distance: a name is less similar to itself than to others.")


def renumbering(trial: Trial) -> None:
    rows, columns = map(np.random.default_rng(trial.seed).permutation, trial.dataset.shape)
    for (side, matrix), moved in zip(_by_side(trial), trial.rearranged(rows, columns).fit(), strict=True):
        order = rows if side == "mirna" else columns
        error = np.sqrt(np.mean((matrix[np.ix_(order, order)] - moved) ** 2))
        if error > RENUMBERING_TOLERANCE * matrix.std() + 1e-9:
            raise PluginError(
                f"its {side} matrix does not follow the names when they are renumbered. "
                "Match by train.names(side), not by position."
            )


def shortcut_equals_refit(trial: Trial) -> None:
    plugin, full = trial.plugin, trial.training()
    assert isinstance(plugin, Similarity)
    with plugin_code():
        shortcuts = {side: rows for side in plugin.sides if (rows := plugin.leave_one_out(full, side))}
    if not shortcuts:
        raise SkipTest("it has no leave-one-out shortcut")
    pairs = np.random.default_rng(trial.seed).permutation(np.argwhere(full.associations))
    for axis, side in enumerate(SIDES):
        if side not in shortcuts:
            continue
        sparsest = np.argmin(full.profiles(side).sum(axis=1)[pairs[:, axis]])
        for pair in pairs[[sparsest, *range(min(CHECKED_PAIRS, len(pairs)))]].tolist():
            patched = full.similarity(plugin.name, side).copy()
            with plugin_code():
                patched[pair[axis]] = patched[:, pair[axis]] = shortcuts[side](*pair)
            if not agree([full.without(*pair).similarity(plugin.name, side)], [patched]):
                raise PluginError(
                    f"its leave-one-out shortcut disagrees with the rebuilt {side} matrix when "
                    f"{full.mirnas[pair[0]]} and {full.diseases[pair[1]]} is hidden."
                )


def _by_side(trial: Trial) -> Iterator[tuple[Side, Matrix]]:
    assert isinstance(trial.plugin, Similarity)
    return zip(trial.plugin.sides, trial.fit(), strict=True)
