"""Nested tuning: parameters are chosen from training pairs alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mdabench.core.errors import PluginError
from mdabench.core.interfaces import Predictor
from mdabench.core.parameters import Option, parameter
from mdabench.core.training import Training
from mdabench.evaluation.fit import checked_scores
from mdabench.evaluation.protocols import Fold, Protocol
from mdabench.evaluation.ranking import Ranker, Ranks


@dataclass
class NoTuning(Option):
    """Use the parameters as given."""

    name = "none"


@dataclass
class Nested(Option):
    """Choose parameters inside each training fold, from the predictor's search space."""

    budget: int = parameter(16, "settings tried for each choice, the same for every method", at_least=1)
    inner_folds: int = parameter(3, "folds of the training pairs that score a setting", at_least=2)
    groups: int = parameter(5, "choices made under loocv and the cold starts", at_least=2)

    def outer_groups(self, protocol: Protocol, folds: int, seed: int) -> list[list[int]]:
        """The folds that share one choice. All their test pairs are hidden while it is made."""
        if not protocol.pools_folds:
            return [[number] for number in range(folds)]
        order = np.random.default_rng(seed).permutation(folds)
        return sorted(sorted(group.tolist()) for group in np.array_split(order, min(self.groups, folds)))

    def settings(self, space: Mapping[str, Sequence[object]], seed: int) -> list[dict[str, Any]]:
        from sklearn.model_selection import ParameterGrid, ParameterSampler

        grid = {name: list(values) for name, values in space.items()}
        count = min(self.budget, len(ParameterGrid(grid)))
        return list(ParameterSampler(grid, count, random_state=seed % 2**32))

    def choose(
        self, predictor: Predictor, settings: Sequence[dict[str, Any]], train: Training, protocol: Protocol
    ) -> int:
        """Which setting has the best headline metric on inner folds of `train`. The first wins a tie."""
        # Hidden test pairs count as candidates here: leaving them out would reveal them.
        ranker = Ranker(train.associations, train.associations == 0, protocol.local_side)
        ranks: list[list[Ranks]] = [[] for _ in settings]
        for number, fold in enumerate(self._inner_folds(train, protocol)):
            inner = train.without(fold.rows, fold.columns)
            for setting, found in zip(settings, ranks, strict=True):
                scores = checked_scores(replace(predictor, **setting), inner)
                found.append(ranker.rank(scores, fold, number))
        return int(np.argmax([_headline(np.concatenate(found), protocol) for found in ranks]))

    def _inner_folds(self, train: Training, protocol: Protocol) -> list[Fold]:
        rows, columns = np.nonzero(train.associations)
        # Under a cold start the inner folds hide whole diseases (or miRNAs) too.
        cold = columns if protocol.local_side == "disease" else rows
        units = cold if protocol.headline == "local_auc" else np.arange(len(rows))
        distinct = train.rng.permutation(np.unique(units))
        if len(distinct) < self.inner_folds:
            raise PluginError(f"too few training pairs for {self.inner_folds} inner folds")
        parts = [np.isin(units, part) for part in np.array_split(distinct, self.inner_folds)]
        return [Fold(rows[part], columns[part]) for part in parts]


def _headline(ranks: Ranks, protocol: Protocol) -> float:
    import pandas as pd

    from mdabench.evaluation.metrics import pair_shares

    shares = pair_shares(pd.DataFrame(ranks), protocol.headline)
    if np.isnan(shares).all():
        raise PluginError(f"the inner folds hold no pair that counts for {protocol.headline}")
    return float(np.nanmean(shares))
