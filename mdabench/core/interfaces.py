"""The three kinds of plugin."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from mdabench.core.arrays import SIDES, Matrix, Scores, Side, Vector
from mdabench.core.dataset import Dataset, PairList
from mdabench.core.parameters import Option

if TYPE_CHECKING:
    from mdabench.core.training import Training

YARDSTICK = "popularity"
"""The one method that the harness knows by name. It joins every comparison."""

Shortcut: TypeAlias = Callable[[int, int], Scores]
"""(row, column) -> all the scores of the fit with that one pair hidden."""
RowShortcut: TypeAlias = Callable[[int, int], Vector]
"""(row, column) -> the similarities of that pair's miRNA (or disease) with the pair hidden."""


@dataclass(frozen=True)
class Published:
    """A figure quoted from a paper. It is shown beside measurements, never as one."""

    value: float
    metric: str = "global_auc"
    dataset: str = "hmdd2"
    protocol: str = "loocv"
    similarity: str = "published"
    """The preset closest to the paper's inputs."""
    source: str = ""


class Predictor(Option):
    """Turns training data into a score for every pair. Keeps no state: each fold gets a new instance."""

    published: ClassVar[Sequence[Published]] = ()
    search_space: ClassVar[Mapping[str, Sequence[object]]] = {}
    """Parameter -> the values that `tune=nested` may try."""
    tuned_on: ClassVar[Sequence[str]] = ()
    """Datasets on which the defaults were chosen. Results on them are marked."""
    reconstruction: ClassVar[str] = ""
    """What could not be confirmed from the paper, if anything. Results are then marked."""
    external: ClassVar[bool] = False
    """True if the scores were computed where the harness could not watch."""

    def score(self, train: Training) -> Scores:
        """A finite miRNAs x diseases matrix; higher means more likely associated."""
        raise NotImplementedError

    def leave_one_out(self, full: Training) -> Shortcut | None:
        """Optionally, a faster way to the scores of `self.score(full.without(row, column))`.

        `full` holds every pair, so each run compares the shortcut with true refits and fails
        if they differ. Return None where the shortcut does not apply.
        """
        return None


class Similarity(Option):
    """Computes a square similarity matrix for the miRNAs or the diseases."""

    uses_associations: ClassVar[bool] = True
    """If true, it is rebuilt from each fold's training pairs; if false, it is given no pairs at all."""
    sides: ClassVar[Sequence[Side]] = SIDES

    def compute(self, train: Training, side: Side) -> Matrix:
        raise NotImplementedError

    def leave_one_out(self, full: Training, side: Side) -> RowShortcut | None:
        """Optionally, a fast way to the row that changes when a pair is hidden, for predictors' shortcuts.

        Define it only if the matrix is symmetric and hiding a pair changes nothing
        outside the row and column of that pair's miRNA (or disease).
        """
        return None


class DatasetLoader(Option):
    """Loads a dataset."""

    def load(self) -> Dataset:
        raise NotImplementedError

    def later_release(self) -> PairList | None:
        """The pairs that `protocol=temporal` tests on by default."""
        return None

    def evidence(self) -> Mapping[str, Callable[[], PairList]]:
        """Lists that `predict --evidence NAME` can check candidates against, loaded on demand."""
        return {}
