"""Protocols that hide known pairs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mdabench import Dataset, Fold, InputError, Protocol, SeriesAxis, Side, parameter

_LEARNING_CURVE = SeriesAxis(
    "train_fraction",
    title="learning curve",
    label="share of known pairs used for training",
    fewest=2,
    metric="global_auc",
    note="With few training pairs only well-linked cells stay warm, so the test itself changes. "
    "Compare methods by warm AUC, and training fractions by global AUC.",
)


@dataclass
class Loocv(Protocol):
    """Each fold hides one known pair."""

    sample: int | None = parameter(None, "run only this many folds, drawn by the seed", at_least=2)

    quicker = {"loocv.sample=500": 500, "protocol=kfold": 5}

    def split(self, dataset: Dataset, rng: np.random.Generator) -> Iterator[Fold]:
        rows, columns = np.nonzero(dataset.associations)
        for pair in np.sort(rng.permutation(len(rows))[: self.sample]):
            yield Fold(rows[[pair]], columns[[pair]])


@dataclass
class Kfold(Protocol):
    """The known pairs are split at random into equal folds, each hidden in turn."""

    folds: int = parameter(5, "parts of the pairs, each hidden in turn", at_least=2)
    repeats: int = parameter(1, "times to split afresh", at_least=1, at_most=1000)

    series = (SeriesAxis("folds"), SeriesAxis("repeats"))
    quicker = {"kfold.folds=5 kfold.repeats=1": 5, "protocol=holdout holdout.repeats=1": 1}

    def split(self, dataset: Dataset, rng: np.random.Generator) -> Iterator[Fold]:
        rows, columns = np.nonzero(dataset.associations)
        if self.folds > len(rows):
            raise InputError(f"kfold.folds is {self.folds}, but the dataset has only {len(rows)} pairs.")
        for repeat in range(self.repeats):
            for pairs in map(np.sort, np.array_split(rng.permutation(len(rows)), self.folds)):
                yield Fold(rows[pairs], columns[pairs], repeat)


@dataclass
class Holdout(Protocol):
    """Each fold trains on a random fraction of the known pairs and hides the rest."""

    train_fraction: float = parameter(0.8, "sweep it for a learning curve", above=0, below=1)
    repeats: int = parameter(5, "times to split afresh", at_least=1, at_most=1000)

    series = (_LEARNING_CURVE, SeriesAxis("repeats"))
    quicker = {"holdout.repeats=1": 1}

    def split(self, dataset: Dataset, rng: np.random.Generator) -> Iterator[Fold]:
        rows, columns = np.nonzero(dataset.associations)
        kept = round(self.train_fraction * len(rows))
        if not 0 < kept < len(rows):
            raise InputError(
                f"holdout.train_fraction={self.train_fraction} of {len(rows)} pairs "
                "leaves nothing to train on or nothing to test."
            )
        for repeat in range(self.repeats):
            pairs = np.sort(rng.permutation(len(rows))[kept:])
            yield Fold(rows[pairs], columns[pairs], repeat)


@dataclass
class NewDisease(Protocol):
    """Each fold hides every pair of one disease."""

    cold_side: ClassVar[Side] = "disease"

    def split(self, dataset: Dataset, rng: np.random.Generator) -> Iterator[Fold]:
        rows, columns = np.nonzero(dataset.associations)
        owners = columns if self.cold_side == "disease" else rows
        for owner in np.unique(owners):
            yield Fold(rows[owners == owner], columns[owners == owner])


@dataclass
class NewMirna(NewDisease):
    """Each fold hides every pair of one miRNA."""

    cold_side = "mirna"
