"""What the commonest leak is worth: the same folds, with the similarities built from all pairs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdabench.core.arrays import Matrix, Side
from mdabench.core.training import Training
from mdabench.evaluation.audit.trial import Trial
from mdabench.evaluation.metrics import mean, pair_shares
from mdabench.evaluation.protocols import Protocol, Split
from mdabench.evaluation.ranking import Ranker

MOST_FOLDS = 50


@dataclass(frozen=True)
class Worth:
    folds: str
    """The folds measured, in words."""
    per_fold: dict[str, float]
    all_pairs: dict[str, float]


def leak_worth(trial: Trial, protocol: Protocol, split: Split) -> Worth:
    full = trial.training()

    class Leaky(Training):
        def similarity(self, name: str, side: Side) -> Matrix:
            return full.similarity(name, side)

    chosen = np.random.default_rng(trial.seed).permutation(len(split.folds))[:MOST_FOLDS]
    folds = [split.folds[number] for number in chosen]
    ranker = Ranker(full.associations, split.candidates, protocol.local_side)

    def aucs(source: Training) -> dict[str, float]:
        ranks = [ranker.rank(trial.run(source.without(f.rows, f.columns))[0], f, 0) for f in folds]
        table = pd.DataFrame(np.concatenate(ranks))
        return {name: mean(pair_shares(table, name)) for name in ("warm_auc", "global_auc", "local_auc")}

    sampled = f"{len(folds)} of " if len(folds) < len(split.folds) else ""
    leaky = Leaky(full.associations, trial.context, trial.seed)
    return Worth(f"{protocol.name}, {sampled}{len(split.folds)} folds", aucs(full), aucs(leaky))
