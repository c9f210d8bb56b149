"""Protocols: which pairs each fold hides. A split depends on the dataset and the seed alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from mdabench.core.arrays import Indices, Mask, Side, digest
from mdabench.core.dataset import Dataset
from mdabench.core.errors import InputError
from mdabench.core.interfaces import DatasetLoader
from mdabench.core.parameters import Option, parameter


@dataclass(frozen=True, eq=False)
class Fold:
    """The test pairs of one fit. Any of them that the dataset knows is hidden from it."""

    rows: Indices
    columns: Indices
    repeat: int = 0


@dataclass(frozen=True, eq=False)
class Split:
    """A protocol's folds, and the cells that their test pairs are ranked against."""

    folds: Sequence[Fold]
    candidates: Mask
    notes: Sequence[str] = ()
    unmatched: Mapping[str, list[str]] = field(default_factory=dict)
    """Side -> the names of a later release that the dataset does not have."""

    @cached_property
    def fingerprint(self) -> str:
        cells = [(fold.repeat, fold.rows.tolist(), fold.columns.tolist()) for fold in self.folds]
        return digest(cells, self.candidates_fingerprint)

    @cached_property
    def candidates_fingerprint(self) -> str:
        return digest(self.candidates)


class Protocol(Option):
    local_side: ClassVar[Side] = "disease"
    """Local AUC ranks a pair among the candidates of its disease, or of its miRNA."""
    headline: ClassVar[str] = "warm_auc"
    """The metric that orders the leaderboard."""
    hides_one_pair: ClassVar[bool] = False
    pools_folds: ClassVar[bool] = False
    """Whether AP is taken over all pairs at once, because a fold holds too few."""

    def split(self, dataset: Dataset, seed: int, loader: DatasetLoader | None = None) -> Split:
        if not 1 < dataset.pairs < dataset.associations.size:
            raise InputError("A benchmark needs at least two known pairs and one unknown pair.")
        rows, columns = np.nonzero(dataset.associations)
        groups = self.groups(rows, columns, np.random.default_rng(seed))
        folds = [Fold(rows[group], columns[group], repeat) for repeat, group in groups]
        return Split(folds, dataset.associations == 0)

    def groups(self, rows: Indices, columns: Indices, rng: np.random.Generator) -> list[tuple[int, Indices]]:
        """For each fold, its repeat and the positions of its test pairs among the known ones."""
        raise NotImplementedError


@dataclass
class Loocv(Protocol):
    """Each fold hides one known pair."""

    sample: int | None = parameter(None, "run only this many folds, drawn by the seed", at_least=2)

    hides_one_pair = True
    pools_folds = True

    def groups(self, rows: Indices, columns: Indices, rng: np.random.Generator) -> list[tuple[int, Indices]]:
        chosen = np.sort(rng.permutation(len(rows))[: self.sample])
        return [(0, pair) for pair in chosen[:, None]]


@dataclass
class Kfold(Protocol):
    """Each fold hides a k-th of the known pairs."""

    folds: int = parameter(5, at_least=2)
    repeats: int = parameter(1, "times to split afresh", at_least=1, at_most=1000)

    def groups(self, rows: Indices, columns: Indices, rng: np.random.Generator) -> list[tuple[int, Indices]]:
        if self.folds > len(rows):
            raise InputError(f"kfold.folds is {self.folds}, but the dataset has only {len(rows)} pairs.")
        return [
            (repeat, np.sort(group))
            for repeat in range(self.repeats)
            for group in np.array_split(rng.permutation(len(rows)), self.folds)
        ]


@dataclass
class Holdout(Protocol):
    """Each fold trains on a fraction of the known pairs and hides the rest."""

    train_fraction: float = parameter(0.8, "sweep it for a learning curve", above=0, below=1)
    repeats: int = parameter(5, "times to split afresh", at_least=1, at_most=1000)

    def groups(self, rows: Indices, columns: Indices, rng: np.random.Generator) -> list[tuple[int, Indices]]:
        kept = round(self.train_fraction * len(rows))
        if not 0 < kept < len(rows):
            raise InputError(
                f"holdout.train_fraction={self.train_fraction} of {len(rows)} pairs "
                "leaves nothing to train on or nothing to test."
            )
        return [(repeat, np.sort(rng.permutation(len(rows))[kept:])) for repeat in range(self.repeats)]


@dataclass
class NewDisease(Protocol):
    """Each fold hides every pair of one disease."""

    headline = "local_auc"
    pools_folds = True

    def groups(self, rows: Indices, columns: Indices, rng: np.random.Generator) -> list[tuple[int, Indices]]:
        owners = columns if self.local_side == "disease" else rows
        return [(0, np.flatnonzero(owners == owner)) for owner in np.unique(owners)]


@dataclass
class NewMirna(NewDisease):
    """Each fold hides every pair of one miRNA."""

    local_side = "mirna"
