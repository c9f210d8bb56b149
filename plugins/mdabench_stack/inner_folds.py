"""Which training pairs are hidden, so that a model can learn to find them."""

from dataclasses import replace

import numpy as np

from mdabench import Fold, Matrix, Training
from mdabench.dates import first_reports, has_dates, time_matrix
from mdabench.folds import dated_folds, dealt_folds, hidden_cells

RECENT_SHARE = 0.5
"""The latest share of the training pairs, which the periods divide between them."""
LARGEST_SCREEN = 0.01
"""Of a period's pairs, the share that may come from one disease at one time."""


def learns_from_dates(train: Training) -> bool:
    """Whether later pairs are sought, and the training pairs can teach that."""
    if not (train.is_forecast and has_dates(train)):
        return False
    times = first_reports(train.attribute("reports"))["time"]
    if len(times) > train.associations.sum() / 2 and times.nunique() > 1:
        return True
    train.warn("too few dates among the training pairs: learned from random inner folds")
    return False


def random_folds(train: Training, count: int) -> list[Fold]:
    pairs = int(train.associations.sum())
    return dealt_folds(train.associations, min(count, pairs), train.rng) if pairs else []


def period_folds(train: Training, count: int) -> list[Fold]:
    reports = train.attribute("reports")
    folds = dated_folds(train.associations, reports, count, RECENT_SHARE / count)
    times = time_matrix(reports, train.associations.shape)
    return [_with_screens_capped(fold, times, train.rng) for fold in folds]


def _with_screens_capped(fold: Fold, times: Matrix, rng: np.random.Generator) -> Fold:
    """One screen can report a thousand miRNAs for a disease. Whole, it would drown the other examples."""
    import pandas as pd

    order = rng.permutation(len(fold.rows))
    pairs = pd.DataFrame({"row": fold.rows[order], "column": fold.columns[order]})
    place_in_screen = pairs.groupby([times[pairs["row"], pairs["column"]], "column"]).cumcount()
    kept = pairs[place_in_screen < max(5, round(LARGEST_SCREEN * len(pairs)))]
    rows, columns = kept["row"].to_numpy(), kept["column"].to_numpy()
    return replace(fold, rows=rows, columns=columns, hidden=hidden_cells(fold))
