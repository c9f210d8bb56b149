"""A plugin on a dataset, and the altered copies of that dataset which checks compare it on."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mdabench.core.arrays import Indices, Matrix, frozen
from mdabench.core.dataset import Dataset
from mdabench.core.plugins import Fold, Predictor
from mdabench.core.side_information import SideInformation
from mdabench.core.training import Preset, Similarity, Training
from mdabench.folds import dealt_folds
from mdabench.run.fit import checked_scores, one_thread

Output = list[Matrix]
"""A predictor's scores, or a similarity's matrix for each of its sides."""


@dataclass(frozen=True, eq=False)
class Trial:
    plugin: Predictor | Similarity
    dataset: Dataset
    preset: Preset
    seed: int = 0

    @cached_property
    def full(self) -> Training:
        # A copy, so that compiled code which writes to a matrix leaves the dataset as it was.
        return Training.of(copy.deepcopy(self.dataset), self.preset, self.seed)

    @cached_property
    def folds(self) -> Sequence[Fold]:
        return dealt_folds(self.dataset.associations, 5, np.random.default_rng(self.seed))

    def training(self, hidden: Fold | None = None) -> Training:
        hidden = hidden or Fold(np.arange(0), np.arange(0))
        return self.full.without(hidden.rows, hidden.columns)

    def run(self, train: Training) -> Output:
        with one_thread():
            if isinstance(self.plugin, Predictor):
                return [checked_scores(self.plugin, train)]
            for side in self.plugin.sides:  # a fixed similarity would be answered from the cache
                self.full._shared.cache.pop((self.plugin.name, side), None)
            return [train.similarity(self.plugin.name, side) for side in self.plugin.sides]

    def fit(self, hidden: Fold | None = None) -> Output:
        return self.run(self.training(hidden))

    def rearranged(
        self, rows: Indices, columns: Indices, names: tuple[Sequence[str], Sequence[str]] | None = None
    ) -> "Trial":
        """These rows and columns with their attributes, under their own names or the given ones."""
        old, known = self.dataset, self.dataset.side_information
        mirnas, diseases = names or ([old.mirnas[i] for i in rows], [old.diseases[j] for j in columns])
        dataset = Dataset(
            old.associations[np.ix_(rows, columns)],
            mirnas,
            diseases,
            SideInformation(leaky=known.leaky, unavailable=known.unavailable),
            old.name,
            attributes={name: own.take(rows, columns) for name, own in old.all_attributes.items()},
        )
        trial = replace(self, dataset=dataset)
        for (name, side), cached in self.full._shared.cache.items():  # some take long to compute
            kept = rows if side == "mirna" else columns
            matrix = frozen(cached.matrix[np.ix_(kept, kept)])
            trial.full._shared.cache[name, side] = replace(cached, matrix=matrix, derived={})
        return trial

    def cropped(self, mirnas: int, diseases: int) -> "Trial":
        """At most this many miRNAs and diseases: those with the most pairs."""
        pairs = self.dataset.associations
        rows, columns = (np.argsort(-pairs.sum(axis=axis), kind="stable") for axis in (1, 0))
        return self.rearranged(np.sort(rows[:mirnas]), np.sort(columns[:diseases]))

    def sparsest_lines(self) -> tuple[Indices, Indices, Fold]:
        """The 5% of the rows and of the columns with the fewest pairs, and the fold that empties them."""
        pairs, rng = self.dataset.associations, np.random.default_rng(self.seed)
        rows, columns = (
            np.lexsort((rng.random(len(degrees)), degrees))[: -(-len(degrees) // 20)]
            for degrees in (pairs.sum(axis=1), pairs.sum(axis=0))
        )
        i, j = np.nonzero(pairs)
        inside = np.isin(i, rows) | np.isin(j, columns)
        return rows, columns, Fold(i[inside], j[inside])


def agree(first: Output, second: Output) -> bool:
    """Equal but for rounding."""
    return all(np.allclose(a, b, rtol=1e-7, atol=1e-7 * a.std()) for a, b in zip(first, second, strict=True))
