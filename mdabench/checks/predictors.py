"""The checks for predictors alone."""

from dataclasses import replace
from unittest import SkipTest

import numpy as np

from mdabench.checks.trial import Trial
from mdabench.core.errors import PluginError, plugin_code
from mdabench.core.plugins import Fold, Predictor
from mdabench.ranks import shares_among
from mdabench.run.shortcut import check_shortcut, open_shortcut
from mdabench.run.tuning import check_search_space

AUC_TOLERANCE = 0.01
RENUMBERINGS = 8
NOISE_LIMIT = 4.5  # standard deviations


def renumbering(trial: Trial) -> None:
    """The same AUC in any order of the names, within the noise of random starts and broken ties."""
    fold, rng = trial.folds[0], np.random.default_rng([trial.seed, 2])
    original, renumbered = _auc(trial, fold), []
    for _ in range(RENUMBERINGS):
        rows, columns = map(rng.permutation, trial.dataset.shape)
        moved = Fold(np.argsort(rows)[fold.rows], np.argsort(columns)[fold.columns])
        renumbered.append(_auc(trial.rearranged(rows, columns), moved))
        if abs(renumbered[-1] - original) <= AUC_TOLERANCE:
            return
    if abs(np.mean(renumbered) - original) > AUC_TOLERANCE + NOISE_LIMIT * np.std(renumbered, ddof=1):
        raise PluginError(
            f"its AUC goes from {original:.3f} to {np.mean(renumbered):.3f} when the miRNAs and diseases "
            "are renumbered: it relies on their order, as with a matrix read from the whole dataset "
            "or kept from another fit."
        )


def shortcut_equals_refit(trial: Trial) -> None:
    assert isinstance(trial.plugin, Predictor)
    full = trial.training()
    shortcut = open_shortcut(trial.plugin, full)
    if shortcut is None:
        raise SkipTest("it has no leave-one-out shortcut")
    check_shortcut(trial.plugin, shortcut, full, np.random.default_rng(trial.seed))


def search_space_in_range(trial: Trial) -> None:
    predictor = trial.plugin
    assert isinstance(predictor, Predictor)
    if not predictor.search_space:
        raise SkipTest("it has no search space")
    check_search_space(predictor)
    for name, values in predictor.search_space.items():
        with plugin_code():
            for value in values:
                replace(predictor, **{name: value})


def _auc(trial: Trial, fold: Fold) -> float:
    (scores,) = trial.fit(fold)
    candidates = np.sort(scores[trial.dataset.associations == 0])
    return float(shares_among(candidates, scores[fold.rows, fold.columns]).mean())
