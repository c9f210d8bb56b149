"""The two ways to divide pairs into folds, at random and by date, and what a fit may see of a fold."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mdabench.core.arrays import Indices, Matrix, Side
from mdabench.core.errors import InputError
from mdabench.core.plugins import Fold
from mdabench.core.training import Training
from mdabench.dates import is_by_pubmed_id, periods, time_matrix

if TYPE_CHECKING:
    from pandas import DataFrame


def dealt_folds(
    associations: Matrix, count: int, rng: np.random.Generator, cold_side: Side | None = None
) -> list[Fold]:
    """The pairs dealt into folds at random; or a cold side's names, each with all its pairs."""
    rows, columns = np.nonzero(associations)
    units = {"mirna": rows, "disease": columns, None: np.arange(len(rows))}[cold_side]
    distinct = rng.permutation(np.unique(units))
    if len(distinct) < count:
        raise InputError(f"there are too few training pairs for {count} folds")
    parts = [np.isin(units, part) for part in np.array_split(distinct, count)]
    return [Fold(rows[part], columns[part]) for part in parts]


def dated_folds(associations: Matrix, reports: "DataFrame", count: int, share: float) -> list[Fold]:
    """For each of the `periods`, a fold that tests the pairs first reported in it and hides all later ones.

    A pair with no date may be from any time, so every fold hides it and none tests it.
    """
    rows, columns = np.nonzero(associations)
    times = time_matrix(reports, associations.shape)[rows, columns]
    unit, folds = "PMID " if is_by_pubmed_id(reports) else "", []
    for cut, end in periods(times[np.isfinite(times)], count, share):
        is_tested, is_later = (times > cut) & (times <= end), times > end
        hidden, label = (rows[is_later], columns[is_later]), f"after {unit}{cut:.10g}"
        folds.append(Fold(rows[is_tested], columns[is_tested], hidden=hidden, cut=cut, label=label))
    return folds


def hidden_cells(fold: Fold) -> tuple[Indices, Indices]:
    """The rows and columns of all that a fold hides, tested or not. Its `hidden` must be rows and columns."""
    rows, columns = ([], []) if fold.hidden is None else fold.hidden
    return np.append(fold.rows, rows).astype(np.intp), np.append(fold.columns, columns).astype(np.intp)


def training_of(full: Training, fold: Fold) -> Training:
    """What a fit may see of `full` in that fold."""
    train = full.without(*hidden_cells(fold), cut=fold.cut)
    return replace(train, is_forecast=True) if fold.is_later else train
