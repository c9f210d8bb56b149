"""What the commonest leak adds: the same folds, with the similarities built from all pairs."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from mdabench.checks.trial import Trial
from mdabench.core.arrays import Side, mean
from mdabench.core.caching import Cached
from mdabench.core.plugins import Scope
from mdabench.core.training import Training
from mdabench.folds import training_of
from mdabench.ranks import shares
from mdabench.run.split import Split

MOST_FOLDS = 50


@dataclass(frozen=True)
class LeakEffect:
    folds: str
    """The folds measured, in words."""
    per_fold: dict[Scope, float]
    all_pairs: dict[Scope, float]


def leak_effect(trial: Trial, protocol: str, split: Split) -> LeakEffect:
    full = trial.training()

    class Leaky(Training):
        def _cached(self, name: str, side: Side) -> Cached:
            return full._cached(name, side)

    chosen = np.random.default_rng(trial.seed).permutation(len(split.folds))[:MOST_FOLDS]
    folds = [split.folds[number] for number in chosen]

    def aucs(source: Training) -> dict[Scope, float]:
        ranks = np.concatenate(
            [split.ranker.rank(trial.run(training_of(source, fold))[0], fold) for fold in folds]
        )
        return {scope: mean(shares(ranks, scope)) for scope in get_args(Scope)}

    sampled = f"{len(folds)} of " if len(folds) < len(split.folds) else ""
    leaky = Leaky(full._shared, full.associations, full._about_pairs, full.seed)
    return LeakEffect(f"{protocol}, {sampled}{len(split.folds)} folds", aucs(full), aucs(leaky))
