"""Nested tuning: parameters are chosen from training pairs alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mdabench.core.arrays import Side
from mdabench.core.errors import PluginError, plugin_code, unknown_name
from mdabench.core.plugins import Fold, Metric, Predictor
from mdabench.core.spec import Nested, RunSpec
from mdabench.core.training import Training
from mdabench.dates import has_dates
from mdabench.folds import dated_folds, dealt_folds, hidden_cells, training_of
from mdabench.run.fit import checked_scores
from mdabench.run.ranking import Ranker, Ranks, ranks_table
from mdabench.run.split import Split

_INNER_PAST = 0.3
"""In a forecast, the latest share of the training pairs, which the inner folds divide."""

Setting = dict[str, Any]
"""A value for each parameter that is tuned."""


def check_search_space(predictor: Predictor) -> None:
    if unknown := sorted(predictor.search_space.keys() - predictor.parameters().keys()):
        raise unknown_name(
            f"parameter in the search space of {predictor.name}:", unknown[0], predictor.parameters()
        )


def settings_of(spec: RunSpec) -> list[Setting]:
    """What nested tuning tries: draws from the search space, less the parameters that the user set."""
    if not isinstance(spec.tuning, Nested):
        return []
    from sklearn.model_selection import ParameterGrid, ParameterSampler

    predictor = spec.predictor
    check_search_space(predictor)
    fixed = spec.fixed | predictor.changed_parameters().keys()
    with plugin_code(f"The search space of {predictor.name} cannot be used: "):
        grid = {name: list(values) for name, values in predictor.search_space.items() if name not in fixed}
        count = min(spec.tuning.budget, len(ParameterGrid(grid))) if grid else 0
        settings = list(ParameterSampler(grid, count, random_state=spec.seed % 2**32))
        for setting in settings:
            replace(predictor, **setting)  # refuses a value that leaves its parameter's range
    return settings


def choice_record(settings: Sequence[Setting], choice: int, scores: Sequence[float]) -> dict[str, Any]:
    """What a manifest keeps of one choice."""
    tried = [{"params": setting, "score": score} for setting, score in zip(settings, scores, strict=True)]
    return {"params": settings[choice], "tried": tried}


def outer_groups(nested: Nested, split: Split, seed: int) -> list[list[int]]:
    """The folds that share one choice."""
    count = len(split.folds)
    if not split.ranker.pools_folds:
        return [[number] for number in range(count)]
    order = np.random.default_rng(seed).permutation(count)
    return sorted(sorted(group.tolist()) for group in np.array_split(order, min(nested.groups, count)))


def all_hidden(folds: Sequence[Fold]) -> Fold:
    """One fold that hides all that these hide."""
    rows, columns = np.concatenate([hidden_cells(fold) for fold in folds], axis=1)
    cut = min((fold.cut for fold in folds if fold.cut is not None), default=None)
    return Fold(rows, columns, cut=cut, is_later=all(fold.is_later for fold in folds))


def choose(
    predictor: Predictor,
    settings: Sequence[Setting],
    train: Training,
    ranker: Ranker,
    metric: Metric,
    folds: int,
) -> tuple[int, list[float]]:
    """The best setting on that many inner folds of `train`, and the score of each. The first wins a tie."""
    found: list[list[Ranks]] = [[] for _ in settings]
    for choice, ranks in inner_fits(predictor, settings, train, ranker, folds):
        found[choice].append(ranks)
    tables = [ranks_table(np.concatenate(ranks), train.mirnas, train.diseases) for ranks in found]
    with plugin_code(f"metric '{metric.name}' failed: "):
        values = np.array([metric.compute(table) for table in tables], float)
    if np.isnan(values).all():
        raise PluginError(f"the inner folds hold no pair that counts for {metric.name}")
    return int(np.nanargmax(values if metric.higher_is_better else -values)), values.tolist()


def inner_fits(
    predictor: Predictor, settings: Sequence[Setting], train: Training, ranker: Ranker, folds: int
) -> Iterator[tuple[int, Ranks]]:
    """Fits every setting on one inner fold after another. Gives the setting's number with its ranks."""
    # Hidden test pairs count as candidates here: leaving them out would reveal them.
    known = train.associations > 0
    ranker = replace(ranker, known=known, candidates=~known, pools_folds=False)
    for number, fold in enumerate(_inner_folds(train, folds, ranker.cold_side)):
        inner = training_of(train, fold)
        for choice, setting in enumerate(settings):
            yield choice, ranker.rank(checked_scores(replace(predictor, **setting), inner), fold, number)


def _inner_folds(train: Training, count: int, cold_side: Side | None) -> list[Fold]:
    """They pose the outer folds' task: by date too, unless the training pairs all have one date."""
    if train.is_forecast and not cold_side and has_dates(train):
        folds = dated_folds(train.associations, train.attribute("reports"), count, _INNER_PAST / count)
        if folds:
            return folds
    return dealt_folds(train.associations, count, train.rng, cold_side)
