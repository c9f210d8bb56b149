"""The forecast protocol: train on what had been reported by some time, test on what was reported next."""

from dataclasses import dataclass, replace

import numpy as np

from mdabench import Dataset, Fold, InputError, Protocol, parameter
from mdabench.data import counted
from mdabench.dates import first_reports
from mdabench.folds import dated_folds

_CAVEAT = (
    "This forecasts what gets published, research trends included: a method gains by telling which names "
    "will be studied next. Local AUC and degree-matched AUC reward that less. Only the pairs and their "
    "reports are cut by date: the list of names and the side information, such as MeSH, are of today. "
    "protocol=forecast,kfold shows how far a random split agrees on the order of the methods."
)


@dataclass
class Forecast(Protocol):
    """Each fold trains on the pairs reported up to some time, and is tested on those first reported next."""

    periods: int = parameter(4, "folds; the last one ends with the latest report", at_least=1, at_most=100)
    share: float = parameter(0.1, "of all pairs, those that one period adds", above=0, at_most=0.9)

    needs = ("reports",)
    shown_metrics = ("local_auc", "degree_matched_auc", "warm_ap")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.periods * self.share > 0.99:
            raise InputError(
                f"{self.periods} periods of share {self.share:g} leave the first fold no pairs to train on. "
                "Lower forecast.periods or forecast.share."
            )

    def split(self, dataset: Dataset, rng: np.random.Generator) -> list[Fold]:
        reports = dataset.all_attributes["reports"].visible(dataset.associations).values
        folds = dated_folds(dataset.associations, reports, self.periods, self.share)
        if not folds:
            raise InputError(
                f"protocol=forecast needs pairs of two dates or more, which {dataset.name} does not have."
            )
        notes = [_CAVEAT]
        if undated := dataset.pairs - len(first_reports(reports)):
            notes.append(f"No fold trains on or tests the {counted(undated, 'pair')} with no date.")
        if len(folds) < self.periods:
            shares = (f"{len(fold.rows) / dataset.pairs:.0%}" for fold in folds)
            notes.append(
                f"Pairs of one date stay together, which leaves {counted(len(folds), 'period')} "
                f"of the {self.periods} asked for, with {', '.join(shares)} of the pairs."
            )
        return [replace(fold, notes=notes) for fold in folds]
